"""Makes whole sentences of what the summariser wrote."""

import re

# This rule is part of every cached summary, so it does not follow the reader's as that improves.
_ABBREVIATION = re.compile(
    r"al|alg|app|approx|cf|ch|chap|cor|def|dr|eq|eqn|eqs|figs?|lem|mrs?|ms|no|pp|prof|prop|refs?"
    r"|resp|sect?|st|tab|thm|viz|vol|vs|([^\W\d]\.)+[^\W\d]"  # The last is "e.g" or "U.S".
)
_FINISHED = re.compile(r"\D[.!?]$")  # "0." may be half a number.
_ANCHOR_WORDS = range(8, 1, -1)


def split_summary(summary: str, source: str) -> list[str]:
    """The last sentence may be unfinished."""
    words = summary.split()
    sentences, start = [], 0
    for index in range(1, len(words)):
        if _ends_sentence(words[index - 1], words[index], source):
            sentences.append(" ".join(words[start:index]))
            start = index
    return [*sentences, " ".join(words[start:])] if words else []


def finish_summary(sentences: list[str], source: str) -> list[str]:
    """Ends a summary that was stopped in mid-sentence as the source goes on.

    By then BART is nearly always copying. If it is not, the piece is dropped, unless it is all
    that there is.
    """
    if not sentences or _FINISHED.search(sentences[-1]):
        return sentences
    *whole, piece = sentences
    written = piece.split()[:-1]  # The last word may be half a word.
    originals = [f" {sentence}" for sentence in split_summary(source, source)]
    for length in (length for length in _ANCHOR_WORDS if length <= len(written)):
        anchor = f" {' '.join(written[-length:])} "
        for original in originals:
            if rest := original.partition(anchor)[2]:
                return [*whole, " ".join([*written, rest])]
    return whole or sentences


def _ends_sentence(word: str, following: str, source: str) -> bool:
    if word.endswith(")") and following[0].isupper() and f") {following}" not in source:
        return True  # BART learnt from news highlights, which have no stop after a bracket.
    bare = word.rstrip("\"'”’)]")
    if not bare.endswith((".", "!", "?")):
        return False
    stem = bare[:-1].lstrip("\"'“‘([").lower()
    if _ABBREVIATION.fullmatch(stem):
        return False
    # A sentence may well open in lower case, with a symbol or a program's name.
    return not (following[0].islower() and (stem == "etc" or not word.endswith(".")))
