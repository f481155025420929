"""Draws the passages of a corpus from which the expander learns what follows what."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from texdeck.training.corpus import Document

_PASSAGE_SENTENCES = 5
# A passage has at least this much before it, so that its context's length gives nothing away.
_LEAD_SENTENCES = 3
# Sections this far apart count as distant.
_DISTANCE = 2
# How often a summary starts with each sentence of its paragraph, roughly.
_SUMMARY_ODDS = (9, 4, 3, 2, 2)


class Passage(NamedTuple):
    sentences: tuple[str, ...]
    before: str | None  # The text before it in its section. None where it opens the section.
    foreign: str | None  # Text from another section. None where the paper has none to offer.

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def list_passages(documents: Sequence[Document], chance: random.Random) -> list[Passage]:
    """One passage from nearly every sentence on, in random order.

    The foreign text of a section's opening is the end of the section before. That of any other
    passage comes from a distant section.
    """
    passages = [passage for document in documents for passage in _passages(document, chance)]
    chance.shuffle(passages)
    return passages


def pick_summary(passage: Passage, chance: random.Random) -> str:
    """A sentence to stand in for a summary, as the summariser mostly copies one."""
    return chance.choices(passage.sentences, _SUMMARY_ODDS[: len(passage.sentences)])[0]


def _passages(document: Document, chance: random.Random) -> list[Passage]:
    passages = []
    for number, section in enumerate(document):
        if not section:
            continue
        previous = _ending_at(document[number - 1], len(document[number - 1])) if number else ""
        passages.append(Passage(tuple(section[:_PASSAGE_SENTENCES]), None, previous or None))
        distant = [
            (other, end)
            for place, other in enumerate(document)
            if abs(place - number) >= _DISTANCE
            for end in range(_LEAD_SENTENCES, len(other) + 1)
        ]
        for start in range(_LEAD_SENTENCES, len(section)):
            sentences = tuple(section[start : start + _PASSAGE_SENTENCES])
            foreign = _ending_at(*chance.choice(distant)) if distant else None
            passages.append(Passage(sentences, _ending_at(section, start), foreign))
    return passages


def _ending_at(section: list[str], end: int) -> str:
    return " ".join(section[max(0, end - _PASSAGE_SENTENCES) : end])
