"""Draws the passages of a corpus from which the expander learns what follows what."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from texdeck.training.corpus import Document

_PASSAGE_SENTENCES = 5
# The share of foreign texts that open their section, which is that of paragraphs that do.
_OPENING_SHARE = 0.3
# Sections this far apart count as distant.
_DISTANCE = 2
# How often a summary starts with each sentence of its paragraph, roughly.
_SUMMARY_ODDS = (9, 4, 3, 2, 2)


class Passage(NamedTuple):
    sentences: tuple[str, ...]
    after: str | None  # The text after it in its section. None where it closes the section.
    foreign: str | None  # Text from another section. None where the paper has none to offer.

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def list_passages(documents: Sequence[Document], chance: random.Random) -> list[Passage]:
    """The passage that ends at each sentence, in random order.

    The foreign text of a section's last passage is the start of the next section. That of any
    other comes from a distant section, and has as many sentences as the text after it.
    """
    passages = [passage for document in documents for passage in _passages(document, chance)]
    chance.shuffle(passages)
    return passages


def pick_summary(passage: Passage, chance: random.Random) -> str:
    """A sentence to stand in for a summary, as the summariser mostly copies one."""
    return chance.choices(passage.sentences, _SUMMARY_ODDS[: len(passage.sentences)])[0]


def _passages(document: Document, chance: random.Random) -> Iterator[Passage]:
    for number, section in enumerate(document):
        distant = [
            other for place, other in enumerate(document) if abs(place - number) >= _DISTANCE
        ]
        for end in range(1, len(section) + 1):
            sentences = tuple(section[max(0, end - _PASSAGE_SENTENCES) : end])
            if after := section[end : end + _PASSAGE_SENTENCES]:
                yield Passage(sentences, " ".join(after), _draw(distant, len(after), chance))
            else:
                following = next(filter(None, document[number + 1 :]), [])
                yield Passage(sentences, None, " ".join(following[:_PASSAGE_SENTENCES]) or None)


def _draw(sections: Document, count: int, chance: random.Random) -> str | None:
    long_enough = [section for section in sections if len(section) >= count]
    if not long_enough:
        return None
    [section] = chance.choices(long_enough, list(map(len, long_enough)))
    start = 0 if chance.random() < _OPENING_SHARE else chance.randint(0, len(section) - count)
    return " ".join(section[start : start + count])
