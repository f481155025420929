"""The paper as updates see it: a row of paragraphs and visuals, each a row of hashed parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from texdeck.compose.selection import is_demanded
from texdeck.paper import (
    Paper,
    Paragraph,
    Phrase,
    Section,
    Sentence,
    Source,
    Visual,
    VisualKind,
    Word,
    WordKind,
    plain_text,
)
from texdeck.update.codes import code

PART_CODE = 3


class Part(NamedTuple):
    """A sentence, a run-in heading, or the label or body of a visual."""

    code: str
    text: str
    source: Source
    sentence: Sentence | None = None


@dataclass(frozen=True, eq=False)
class Unit:
    item: Paragraph | Visual
    section: Section
    position: int
    parts: tuple[Part, ...]
    directed: bool  # A keep, break or title directive stands on it or on a heading above it.

    @cached_property
    def codes(self) -> tuple[str, ...]:
        return tuple(part.code for part in self.parts)

    @property
    def text(self) -> str:
        return " ".join(part.text for part in self.parts)

    @property
    def is_visual(self) -> bool:
        return isinstance(self.item, Visual)

    @property
    def is_list_item(self) -> bool:
        return isinstance(self.item, Paragraph) and self.item.list_depth > 0


# The reader hands back the same objects for what a keystroke did not change.
_PARTS: WeakKeyDictionary[Paragraph | Visual, tuple[Part, ...]] = WeakKeyDictionary()


def read_units(paper: Paper) -> list[Unit]:
    """In the paper's order. What is marked `skip`, or lacks its image, counts as absent."""
    units: list[Unit] = []
    above: list[Section] = []
    for section in paper.sections:
        above = [*(outer for outer in above if outer.level < section.level), section]
        skipped = any(outer.directives.skip for outer in above) and not section.directives.keep
        inherited = any(is_demanded(outer.directives) for outer in above)
        for item in _items(section):
            demanded = is_demanded(item.directives)
            absent = item.directives.skip or (isinstance(item, Visual) and item.broken)
            if not absent and (demanded or not skipped):
                if item not in _PARTS:
                    _PARTS[item] = tuple(_parts(item))
                units.append(Unit(item, section, len(units), _PARTS[item], demanded or inherited))
    return units


def _spelling(word: Word) -> str:
    """A word without what may change while the author's text does not."""
    if word.kind is WordKind.REFERENCE:
        return ",".join(word.targets)  # Moving text renumbers what it points at.
    if word.kind is WordKind.DISPLAY:
        return ""
    return "".join((word.latex if word.kind is WordKind.MATH else word.text).split())


def phrase_code(words: Phrase) -> str:
    """The same however the reader cuts the text into words."""
    pieces = []
    styles: tuple[str, ...] = ()
    for word in words:
        if not word.glued:
            pieces.append(" ")
        if word.styles != styles and word.kind is not WordKind.PUNCTUATION:
            styles = word.styles
            pieces.append(f"<{','.join(styles)}>")
        pieces.append(_spelling(word))
    return code("".join(pieces).strip(), PART_CODE)


def _items(section: Section) -> list[Paragraph | Visual]:
    places: dict[Paragraph | Visual, float] = {
        paragraph: index for index, paragraph in enumerate(section.paragraphs)
    }
    places.update((visual, visual.after - 0.5) for visual in section.visuals)
    return sorted(places, key=places.__getitem__)


def _parts(item: Paragraph | Visual) -> Iterator[Part]:
    if isinstance(item, Paragraph):
        heading, sentences = item.heading, item.sentences
    else:
        heading, sentences = item.title, item.caption + item.statement
        if item.labels:
            yield Part(code(item.labels[0], PART_CODE), "", item.source)
        # In code, indentation and line breaks have a meaning.
        body = item.latex if item.kind is VisualKind.LISTING else "".join(item.latex.split())
        yield Part(code(body, PART_CODE), item.latex, item.source)
        for panel in item.parts:
            yield from _parts(panel)
    if heading:
        yield Part(phrase_code(heading), plain_text(heading), heading[0].source)
    for sentence in sentences:
        yield Part(phrase_code(sentence.words), sentence.text, sentence.source, sentence)
