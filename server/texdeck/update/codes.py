"""The short hashes that a deck stores. Decks depend on them, so they never change."""

import functools
import hashlib
import re
import string
import textwrap
from collections.abc import Container, Mapping

VERBATIM = re.compile(
    r"^[ \t]*\\begin\{([vV]erbatim\*?|lstlisting|minted)\}[^\n]*\n(.*?)(?:\\end\{\1\}|\Z)",
    re.DOTALL | re.MULTILINE,
)
_LETTERS = string.ascii_letters
_PROBE = 2
_PROBES_IN_A_SKETCH = 6


def code(text: str, length: int) -> str:
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    number = int.from_bytes(digest, "big")
    letters = ""
    for _ in range(length):
        number, digit = divmod(number, len(_LETTERS))
        letters += _LETTERS[digit]
    return letters


def unused_code(text: str, length: int, used: Container[str]) -> str:
    attempt = 0
    while (letters := code(f"{text}/{attempt}", length)) in used:
        attempt += 1
    return letters


@functools.lru_cache(maxsize=1_000)
def latex_code(latex: str, length: int) -> str:
    """Blind to what a formatter changes: indentation, line breaks and table alignment."""
    latex = latex.replace("\r\n", "\n")
    # Formatters leave code listings and the breaks between paragraphs alone.
    listings = [textwrap.dedent(found[2]).rstrip() for found in VERBATIM.finditer(latex)]
    paragraphs = (" ".join(text.split()) for text in re.split(r"\n\s*\n", latex.strip()))
    flat = re.sub(r" ?(&|\\\\|\\(?:begin|end)\{[\w*]+\}) ?", r"\1", "\n".join(paragraphs))
    return code(re.sub(r"(?m)[ \t]+$", "", "\n".join([flat, *listings])), length)


def chunks(letters: str, length: int) -> tuple[str, ...]:
    return tuple(letters[start : start + length] for start in range(0, len(letters), length))


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def sketch(text: str, counts: Mapping[str, int]) -> str:
    """A sample of the words of a text that are rarest in the paper, to know it when reworded."""
    words = (word for word in words_of(text) if word in counts)
    rarest = sorted(words, key=lambda word: (counts[word], _probe(word)))
    return "".join(map(_probe, rarest[:_PROBES_IN_A_SKETCH]))


@functools.lru_cache(maxsize=1_000)  # Each keystroke asks again for all that has been edited.
def probes_of(text: str) -> frozenset[str]:
    return frozenset(map(_probe, words_of(text)))


def probes_in(sample: str) -> tuple[str, ...]:
    return chunks(sample, _PROBE)


def likeness(sample: str, text: str) -> float:
    """The share of a sketch's words that a text holds."""
    wanted, held = probes_in(sample), probes_of(text)
    return sum(probe in held for probe in wanted) / len(wanted) if wanted else 0.0


@functools.lru_cache(maxsize=20_000)
def _probe(word: str) -> str:
    return code(word, _PROBE)
