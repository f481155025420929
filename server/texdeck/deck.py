"""The talk as compose planned it, with no Beamer syntax."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from texdeck.paper import Paragraph, Phrase, Reference, Sentence, Source, Visual, plain_text


class SlideKind(StrEnum):
    TITLE = "title"
    OUTLINE = "outline"
    CONTENT = "content"
    SUMMARY = "summary"
    REFERENCES = "references"
    BACKUP = "backup"

    @property
    def in_appendix(self) -> bool:
        return self in (SlideKind.REFERENCES, SlideKind.BACKUP)


@dataclass(frozen=True)
class Bullet:
    """Some words of one sentence, in the sentence's order."""

    sentence: Sentence
    kept: tuple[int, ...]  # Rising indices into the sentence's words.
    depth: int = 0  # 1 for a sub-bullet of the bullet before.
    label: Phrase = ()  # The item's own label, printed in bold before the words.
    highlighted: frozenset[int] = frozenset()  # The indices to print in the accent colour.
    reads_on: bool = False  # It continues the sentence of the bullet before, so has no capital.

    @property
    def words(self) -> Phrase:
        return (spaced if self.reads_on else excerpt)(self.sentence, self.kept)

    @property
    def text(self) -> str:
        return plain_text(self.words)

    @property
    def source(self) -> Source:
        return self.sentence.words[self.kept[0]].source


class Layout(StrEnum):
    """Where a visual stands relative to the bullets."""

    ALONE = "alone"
    ABOVE = "above"
    BESIDE = "beside"
    BELOW = "below"


class Panel(NamedTuple):
    """One picture, table, formula or statement, as LaTeX that keeps to its size."""

    latex: str
    width: float  # The share of the text width that it takes.
    caption: Phrase = ()  # Its own sub-caption.


@dataclass(frozen=True)
class Exhibit:
    """A visual, or a pair of one kind, fitted to a frame."""

    visuals: tuple[Visual, ...]  # The paper's own, whole.
    rows: tuple[tuple[Panel, ...], ...]  # What the frame shows, row by row.
    layout: Layout
    width: float  # The share of the text width that it takes.
    height: float  # The share of the text height that it takes, without the caption.
    caption: Phrase = ()
    cut: bool = False  # Rows or parts were left out, so the whole belongs in a backup frame.
    lead: int = 0  # In the BELOW layout, how many bullets come before it; 0 means all.
    caption_aside: bool = False  # In the BESIDE layout, the caption stands under the bullets.


@dataclass(frozen=True)
class Slide:
    id: str  # Made from its kind and its source, so it does not depend on its position.
    kind: SlideKind
    title: Phrase
    bullets: tuple[Bullet, ...] = ()
    exhibit: Exhibit | None = None
    notes: tuple[Sentence, ...] = ()
    # The paragraphs that it stands for. No paragraph belongs to two slides. A bullet or
    # the title may come from a sentence outside them, and then it depends on that too.
    paragraphs: tuple[Paragraph, ...] = ()
    title_sentence: Sentence | None = None  # Where the title comes from, unless a heading.
    glossary: tuple[Phrase, ...] = ()  # The paper's words for its symbols and abbreviations.
    topics: tuple[Phrase, ...] = ()  # The entries of an outline frame.
    references: tuple[Reference, ...] = ()  # The entries of a references frame.

    @property
    def visuals(self) -> tuple[Visual, ...]:
        return self.exhibit.visuals if self.exhibit else ()


@dataclass(frozen=True)
class Deck:
    slides: tuple[Slide, ...]  # The main deck, then the references and backup frames.


@dataclass(frozen=True)
class Recipe:
    """What an existing slide was made from, traced to the paper as it is now."""

    id: str
    kind: SlideKind
    paragraphs: tuple[Paragraph, ...] = ()
    sentences: tuple[Sentence, ...] = ()  # Those that its bullets came from, in order.
    visuals: tuple[Visual, ...] = ()
    title_sentence: Sentence | None = None
    # The words of each sentence that it showed, so that it shows the same part again.
    wording: Mapping[Sentence, str] = field(default_factory=dict)


def spaced(sentence: Sentence, kept: tuple[int, ...]) -> Phrase:
    """The chosen words, spaced so that they read well across the cuts."""
    words = []
    previous = -1
    for index in kept:
        word = sentence.words[index]
        if index != previous + 1:
            closes = word.text in (",", ".", ";", ":", ")", "]", "?", "!", "”")
            opened = previous >= 0 and sentence.words[previous].text in ("(", "[", "“")
            word = word._replace(glued=closes or opened)
        words.append(word)
        previous = index
    return tuple(words)


def excerpt(sentence: Sentence, kept: tuple[int, ...]) -> Phrase:
    """The chosen words, with a capital."""
    words = list(spaced(sentence, kept))
    if words:
        first = words[0]
        # Names in code type or mixed case, such as "iPhone", keep their spelling.
        plain = set(first.styles) <= {"emph", "textit", "textbf"}
        if plain and first.text.islower() and first.text.isascii() and first.latex == first.text:
            words[0] = first._replace(text=first.text.capitalize(), latex=first.text.capitalize())
    return tuple(words)
