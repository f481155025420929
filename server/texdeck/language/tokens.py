"""A sentence in the form that the deletion rules read, and patterns over that form.

A pattern is a regular expression over lower-case tokens with one space after each. A word that is
not plain text stands as a placeholder: <math>, <code>, <cite>, <named>, <ref>, <display>, <num>.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from texdeck.paper import Word, WordKind

_PLACEHOLDERS = {
    WordKind.MATH: "<math>",
    WordKind.CODE: "<code>",
    WordKind.CITATION: "<cite>",
    WordKind.NAMED_CITATION: "<named>",
    WordKind.REFERENCE: "<ref>",
    WordKind.DISPLAY: "<display>",
}
_NUMBER = re.compile(r"[-−+±~≈]?\.?\d[\d.,–-]*[%a-z×]?")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "“": "”", "«": "»", "„": "“", '"': '"'}
_LONGEST_PATTERN = 40


class Token(NamedTuple):
    position: int  # In the sentence's words.
    text: str
    tag: str
    depth: int  # How many brackets and quotations enclose it. A bracket is inside itself.
    word: Word


Tokens = tuple[Token, ...]


class Pattern:
    """Matches whole tokens. It is compiled on first use, because start-up time counts."""

    def __init__(self, *alternatives: str) -> None:
        self._alternatives = alternatives

    @cached_property
    def _expression(self) -> re.Pattern[str]:
        return re.compile(f"(?<![^ ])(?:{'|'.join(self._alternatives)}) ")

    def match(self, tokens: Tokens, start: int = 0) -> int:
        """How many tokens it covers from `start` on, or 0."""
        found = self._expression.match(_join(tokens[start : start + _LONGEST_PATTERN]))
        return found.group().count(" ") if found else 0

    def spans(self, tokens: Tokens) -> list[tuple[int, int]]:
        """The start and end of every match."""
        text = _join(tokens)
        found = self._expression.finditer(text)
        return [(text.count(" ", 0, one.start()), text.count(" ", 0, one.end())) for one in found]

    def occurs(self, tokens: Tokens) -> bool:
        return self._expression.search(_join(tokens)) is not None


def tokenise(words: Sequence[Word], tags: Sequence[str] = ()) -> Tokens:
    texts = [token_text(word) for word in words]
    columns = zip(texts, tags or [""] * len(words), _depths(texts), words, strict=True)
    return tuple(Token(position, *row) for position, row in enumerate(columns))


def token_text(word: Word) -> str:
    if word.kind in _PLACEHOLDERS:
        return _PLACEHOLDERS[word.kind]
    if _NUMBER.fullmatch(word.text):
        return "<num>"
    return "_".join(word.text.lower().replace("’", "'").split()) or "_"


def positions(tokens: Iterable[Token]) -> tuple[int, ...]:
    return tuple(token.position for token in tokens)


def count_words(tokens: Iterable[Token]) -> int:
    """As a reader counts: no punctuation, and nothing that is glued to the word before."""
    count, in_word = 0, False
    for token in tokens:
        in_word = in_word and token.word.glued
        if token.word.kind is not WordKind.PUNCTUATION and not in_word:
            count, in_word = count + 1, True
    return count


def bracket_spans(tokens: Tokens) -> list[tuple[int, int]]:
    """The start and end of each outermost bracket or quotation that is closed."""
    pairs = sorted(_pair_brackets([token.text for token in tokens]))
    outermost: list[tuple[int, int]] = []
    for start, end in pairs:
        if not outermost or start >= outermost[-1][1]:
            outermost.append((start, end))
    return outermost


def without(tokens: Tokens, spans: Iterable[tuple[int, int]]) -> Tokens:
    dropped = {index for start, end in spans for index in range(start, end)}
    return tuple(token for index, token in enumerate(tokens) if index not in dropped)


def word_set(text: str) -> frozenset[str]:
    """A vocabulary table, from its words with spaces between."""
    return frozenset(text.split())


def _join(tokens: Tokens) -> str:
    return " ".join([token.text for token in tokens]) + " "


def _depths(texts: Sequence[str]) -> list[int]:
    steps = [0] * (len(texts) + 1)
    for start, end in _pair_brackets(texts):
        steps[start] += 1
        steps[end] -= 1
    depths, depth = [], 0
    for step in steps[:-1]:
        depth += step
        depths.append(depth)
    return depths


def _pair_brackets(texts: Sequence[str]) -> list[tuple[int, int]]:
    pairs, opened = [], list[int]()
    for index, text in enumerate(texts):
        if opened and text == _CLOSERS[texts[opened[-1]]]:
            pairs.append((opened.pop(), index + 1))
        elif text in _CLOSERS:
            opened.append(index)
    return pairs
