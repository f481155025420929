"""The pieces that a word is put together from, such as the three of `$k$-me\\'ans`."""

import unicodedata
from itertools import takewhile
from typing import NamedTuple

from texdeck.language.characters import escape
from texdeck.paper import Source, Word, WordKind
from texdeck.reader.nodes import GROUP, MATH, Node, spanning

Styles = tuple[str, ...]


class Piece(NamedTuple):
    """Part of a run of characters with no space in it."""

    text: str
    source: Source
    styles: Styles
    latex: str | None = None  # For maths and code, which cannot be cut.
    kind: WordKind = WordKind.TEXT


def extent(node: Node) -> Source:
    """From a node's start to the end of its last child, and of its closing mark."""
    source, last, closers = node.source, node, len(node.tail) if node.kind is MATH else 0
    while last.children:
        last = last.children[-1]
        closers += last.kind is GROUP
    end = last.source
    if end.file != source.file or end[3:] <= source[3:]:
        return source
    return Source(*source[:3], end.end_line, end.end_column + closers)


def slice_of(piece: Piece, start: int, end: int) -> Piece:
    text, source = piece.text, piece.source
    if piece.latex is not None or (not start and end >= len(text)):
        return piece
    file, line, column, _, last = source
    if last - column == len(text):
        source = Source(file, line, column + start, line, min(column + end, last))
    return Piece(text[start:end], source, piece.styles)


def word_of(pieces: list[Piece], kind: WordKind) -> Word:
    first, last = pieces[0], pieces[-1]
    if len(pieces) == 1 and first.latex is not None:
        return Word(first.text, first.latex, first.source, first.kind, styles=first.styles)
    text = "".join(piece.text for piece in pieces)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    if len(pieces) == 1:
        return Word(text, escape(text), first.source, kind, styles=first.styles)
    styles = tuple(takewhile(lambda style: all(style in p.styles for p in pieces), first.styles))
    latex = "".join(_piece_latex(piece, styles) for piece in pieces)
    if all(piece.latex is not None or not any(map(str.isalpha, piece.text)) for piece in pieces):
        kind = next((piece.kind for piece in pieces if piece.latex is not None), kind)
    return Word(text, latex, spanning(first.source, last.source), kind, styles=styles)


def _piece_latex(piece: Piece, shared: Styles) -> str:
    latex = escape(piece.text) if piece.latex is None else piece.latex
    for style in reversed(piece.styles):
        latex = latex if style in shared else f"\\{style}{{{latex}}}"
    return latex
