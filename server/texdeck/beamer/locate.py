"""Finds where in the paper a piece of a deck comes from, for a warning about it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from texdeck.beamer.target import Target
from texdeck.paper import Paper, Phrase, Source

_TOKEN = re.compile(r"\\?\w+")


def locate(latex: str, paper: Paper) -> Source:
    """The sentence, heading or visual that shares most with the LaTeX."""
    wanted = set(_TOKEN.findall(latex))

    def likeness(place: tuple[str, Source]) -> float:
        tokens = set(_TOKEN.findall(place[0]))
        return len(tokens & wanted) ** 2 / (len(tokens | wanted) or 1)

    return max(_places(paper), key=likeness)[1]


def locate_spelling(paper: Paper, *spellings: str) -> Source:
    """The first place that holds one of the spellings."""
    places = (*_places(paper), *((item.latex, item.source) for item in paper.preamble.definitions))
    found = (source for latex, source in places if any(map(latex.__contains__, spellings)))
    return next(found, places[0][1])


def locate_line(line: int, target: Target) -> Source:
    """A line of the deck itself."""
    name = os.path.relpath(target.output, target.paper.root.parent)
    return Source(Path(name).as_posix(), max(line, 1))


def _places(paper: Paper) -> Iterator[tuple[str, Source]]:
    yield "", Source(paper.root.name, 1)
    phrases: list[Phrase] = [paper.title, *paper.authors, *paper.institutes]
    phrases += [section.title for section in paper.sections]
    phrases += [sentence.words for sentence in paper.sentences()]
    phrases += [sentence.words for visual in paper.visuals() for sentence in visual.caption]
    for phrase in filter(None, phrases):
        yield " ".join(word.latex for word in phrase), phrase[0].source
    for visual in paper.visuals():
        for part in (visual, *visual.parts):
            yield part.latex, part.source
