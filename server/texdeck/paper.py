"""The paper as the reader saw it. Every later step works from these types alone."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple


class Source(NamedTuple):
    """A range in a file. Lines count from 1; columns count code points from 0."""

    file: str  # Relative to the root file's folder, with forward slashes.
    line: int
    column: int = 0
    end_line: int = 0
    end_column: int = 0


class Problem(NamedTuple):
    """Something that the author should know, and that did not stop the run."""

    source: Source
    message: str

    def __str__(self) -> str:
        return f"{self.source.file}:{self.source.line}: {self.message}"


class WordKind(StrEnum):
    TEXT = "text"  # Keeps inner marks: "don't", "e.g.", "3.5", "1,000", "95%", "two-level".
    PUNCTUATION = "punctuation"  # One stop, comma, colon, dash, bracket or quotation mark.
    MATH = "math"  # Inline maths or a quantity with its unit. Its text has no spaces.
    CODE = "code"  # Verbatim text or a URL.
    CITATION = "citation"  # One that the sentence can do without: "(Ng, 2020)".
    NAMED_CITATION = "named-citation"  # One that acts as a noun: "Ng (2020)".
    REFERENCE = "reference"  # A pointer, with the noun before it: "Figure 3", "Eq. (2)".
    DISPLAY = "display"  # Where a displayed formula stands. Its target is the visual's id.


class Word(NamedTuple):
    """The smallest piece of a sentence that a slide can take or leave."""

    text: str  # Plain Unicode, in NFC.
    latex: str  # Balanced LaTeX that prints the word, without its styles.
    source: Source
    kind: WordKind = WordKind.TEXT
    glued: bool = False  # No space separates it from the word before.
    styles: tuple[str, ...] = ()  # One-argument commands, outermost first: ("emph", "texttt").
    targets: tuple[str, ...] = ()  # Citation keys, or the labels that it points at.


Phrase = tuple[Word, ...]


@dataclass(frozen=True, eq=False)
class Sentence:
    """At least one word. Sentences compare by identity, so that they are cheap keys."""

    words: Phrase

    @cached_property
    def text(self) -> str:
        return plain_text(self.words)

    @cached_property
    def prose(self) -> str:
        """What models read: the text without bracketed citations and displayed formulas."""
        skipped = (WordKind.CITATION, WordKind.DISPLAY)
        return plain_text(word for word in self.words if word.kind not in skipped)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_words(self.words)

    @property
    def source(self) -> Source:
        return self.words[0].source


@dataclass(frozen=True)
class Directives:
    """The `% texdeck:` comments that stand before a heading, paragraph or visual."""

    skip: bool = False
    keep: bool = False
    starts_slide: bool = False  # Written `break`.
    title: Phrase = ()
    source: Source | None = None


@dataclass(frozen=True, eq=False)
class Paragraph:
    """At least one sentence of running text, or one item of a list."""

    sentences: tuple[Sentence, ...]
    heading: Phrase = ()  # A run-in heading or an item's label. It is in no sentence.
    list_depth: int = 0  # 0 outside a list, 1 for an item, 2 for an item of an item.
    numbered: bool = False  # Its list is an enumeration.
    in_proof: bool = False
    directives: Directives = Directives()

    @cached_property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @cached_property
    def prose(self) -> str:
        return " ".join(sentence.prose for sentence in self.sentences)

    @cached_property
    def fingerprint(self) -> str:
        """Depends on the words alone, not on their place or their line breaks."""
        sentences = (sentence.fingerprint for sentence in self.sentences)
        return fingerprint(fingerprint_words(self.heading), *sentences)

    @property
    def source(self) -> Source:
        return self.sentences[0].source


class VisualKind(StrEnum):
    FIGURE = "figure"
    TABLE = "table"
    FORMULA = "formula"
    THEOREM = "theorem"  # Definitions, lemmas and examples too.
    ALGORITHM = "algorithm"
    LISTING = "listing"


@dataclass(frozen=True, eq=False)
class Visual:
    """Something that a slide shows as the paper does.

    `latex` is the content alone: no float wrapper, caption, label, footnote or comment.
    References and citations in it are already words. Paths in it name existing files,
    relative to the root file's folder. The author's macros are expanded, except inside
    pictures and where they cannot be followed; `Preamble.definitions` has those.
    A formula or a listing keeps its environment; a theorem is its body.
    """

    id: str  # Its first label, or else made from its content. Unique in the paper.
    kind: VisualKind
    latex: str
    source: Source
    environment: str = ""  # As the paper has it: "figure*", "align", "lemma".
    name: str = ""  # As the paper prints it: "Figure", "Lemma".
    number: str = ""
    labels: tuple[str, ...] = ()  # Those of its parts and rows too.
    title: Phrase = ()  # A theorem's optional name.
    caption: tuple[Sentence, ...] = ()
    statement: tuple[Sentence, ...] = ()  # A theorem's body, as words.
    parts: tuple["Visual", ...] = ()  # Subfigures or subtables, each with its own caption.
    files: tuple[str, ...] = ()  # The images, pictures and data files that it loads.
    cites: tuple[str, ...] = ()
    after: int = 0  # How many of its section's paragraphs begin before it.
    broken: bool = False  # A file is missing or the source is unbalanced. A warning says which.
    directives: Directives = Directives()

    @cached_property
    def fingerprint(self) -> str:
        caption = (sentence.fingerprint for sentence in self.caption)
        parts = (part.fingerprint for part in self.parts)
        title = fingerprint_words(self.title)
        return fingerprint("".join(self.latex.split()), title, *caption, *parts)


@dataclass(frozen=True, eq=False)
class Section:
    """The text between one heading and the next."""

    title: Phrase  # Empty for text before the first heading.
    level: int  # The paper's top level is 1.
    source: Source
    paragraphs: tuple[Paragraph, ...] = ()
    visuals: tuple[Visual, ...] = ()
    appendix: bool = False
    abstract: bool = False
    directives: Directives = Directives()


@dataclass(frozen=True)
class Reference:
    """An entry of the bibliography. The strings are LaTeX that needs no package."""

    key: str
    label: str  # "Ng et al., 2020"
    authors: str = ""
    year: str = ""
    title: str = ""  # The whole entry, where it could not be taken apart.
    venue: str = ""


@dataclass(frozen=True)
class Package:
    name: str
    options: str
    source: Source
    local: bool = False  # Its .sty file is part of the project.


@dataclass(frozen=True)
class Definition:
    """One statement that defines or configures something, as the paper wrote it."""

    command: str  # "newcommand", "definecolor", "tikzset", "usetikzlibrary", "lstset".
    name: str  # The macro (with its backslash), environment or colour. Empty for a setting.
    latex: str
    source: Source
    from_class: bool = False  # It stands in the project's own class file.


@dataclass(frozen=True)
class Preamble:
    """What the paper loads and defines, in order, wherever it does so."""

    document_class: str = "article"
    class_options: str = ""
    engine: str = "pdflatex"  # Or "xelatex" or "lualatex".
    packages: tuple[Package, ...] = ()
    definitions: tuple[Definition, ...] = ()


@dataclass(frozen=True, eq=False)
class Paper:
    root: Path  # Absolute.
    title: Phrase = ()
    authors: tuple[Phrase, ...] = ()
    institutes: tuple[Phrase, ...] = ()
    sections: tuple[Section, ...] = ()  # Flat and in order, the abstract first.
    references: Mapping[str, Reference] = field(default_factory=dict)
    preamble: Preamble = Preamble()
    language: str = "english"  # As babel names it.
    files: tuple[str, ...] = ()  # Every file that was read.
    problems: tuple[Problem, ...] = ()

    def paragraphs(self) -> Iterator[Paragraph]:
        for section in self.sections:
            yield from section.paragraphs

    def sentences(self) -> Iterator[Sentence]:
        for paragraph in self.paragraphs():
            yield from paragraph.sentences

    def visuals(self) -> Iterator[Visual]:
        for section in self.sections:
            yield from section.visuals


def plain_text(words: Iterable[Word]) -> str:
    return "".join(word.text if word.glued else f" {word.text}" for word in words).strip()


def fingerprint(*pieces: str) -> str:
    return hashlib.blake2b("\0".join(pieces).encode(), digest_size=8).hexdigest()


def fingerprint_words(words: Iterable[Word]) -> str:
    # A reference counts by its label, because moving text renumbers what it points at.
    return fingerprint(
        *(
            ",".join(word.targets)
            if word.kind in (WordKind.REFERENCE, WordKind.DISPLAY)
            else "".join((*word.styles, *word.latex.split()))
            for word in words
        )
    )
