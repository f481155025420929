"""Takes one of our own frames apart again, so that a repair needs nothing but its text."""

import re
from collections.abc import Collection, Iterator
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from texdeck.beamer.scan import live_text, split_list
from texdeck.beamer.text import INDENT, escape

_OPENING = re.compile(r"\\begin\{frame\}(?:\[(.*)\])?")
_EDGE = re.compile(r"\\(begin|end)\{([^{}]*)\}")
_LIST_EDGE = re.compile(r"\s*\\(begin|end)\{itemize\}")
_EMPTY_LIST = re.compile(r"^ *\\begin\{itemize\}\n *\\end\{itemize\}\n", re.MULTILINE)
_AROUND_BULLETS = {"columns", "column", "itemize"}
_MARKUP = re.compile(r"\\[A-Za-z]+\*?|[\\{}$]")


class Role(StrEnum):
    """The values are how warnings name the pieces."""

    TITLE = "the title's markup"
    BULLET = "a bullet"
    VISUAL = "the visual"
    GLOSSARY = "the glossary"
    NOTES = "the notes"


class Piece(NamedTuple):
    role: Role
    lines: tuple[int, ...]


class Anatomy:
    def __init__(self, frame: str) -> None:
        opening, *self._lines, _ = frame.split("\n")
        found = _OPENING.match(opening)
        self.options = split_list(found[1] or "") if found else []
        self.pieces = list(self._find_pieces())

    def of(self, role: Role) -> list[Piece]:
        return [piece for piece in self.pieces if piece.role is role]

    def text(self, piece: Piece) -> str:
        return "\n".join(self._lines[index] for index in piece.lines)

    def plain_title(self) -> str:
        title = "".join(map(self.text, self.of(Role.TITLE)))
        return " ".join(_MARKUP.sub("", title).split())

    def write(self, without: Collection[Piece] = (), option: str = "", size: str = "") -> str:
        """The frame less some pieces. A title is never left out, but set as plain text."""
        lines: list[str | None] = list(self._lines)
        for piece in without:
            for index in piece.lines:
                lines[index] = None
            if piece.role is Role.TITLE:
                lines[piece.lines[0]] = f"{INDENT}\\frametitle{{{escape(self.plain_title())}}}"
            elif piece.role is Role.VISUAL:
                lines[piece.lines[0]] = f"{INDENT}% A visual that did not typeset is left out."
        if size:
            lines.insert(len(self.of(Role.TITLE)), f"{INDENT}\\{size}")
        body = "".join(f"{line}\n" for line in lines if line is not None)
        body = _EMPTY_LIST.sub("", _EMPTY_LIST.sub("", body))
        options = ", ".join(dict.fromkeys(filter(None, (*self.options, option))))
        opening = f"\\begin{{frame}}[{options}]" if options else "\\begin{frame}"
        return f"{opening}\n{body}\\end{{frame}}"

    def _find_pieces(self) -> Iterator[Piece]:
        roles = list(self._read_roles())
        for role in (Role.TITLE, Role.VISUAL, Role.GLOSSARY, Role.NOTES):
            if lines := tuple(index for index, (found, _) in enumerate(roles) if found is role):
                yield Piece(role, lines)
        items = ((index, item) for index, (role, item) in enumerate(roles) if role is Role.BULLET)
        for _, group in groupby(items, key=lambda pair: pair[1]):
            yield Piece(Role.BULLET, tuple(index for index, _ in group))

    def _read_roles(self) -> Iterator[tuple[Role | None, int]]:
        """Each line's role, and how many bullets have begun. Sub-bullets go with theirs."""
        around: list[str] = []
        items, in_notes = 0, False
        for line in self._lines:
            start = line.lstrip()
            in_notes |= not around and start.startswith("\\note{")
            outside = _AROUND_BULLETS.issuperset(around)
            depth = around.count("itemize")
            edge = _LIST_EDGE.fullmatch(line)
            role: Role | None = Role.VISUAL
            if in_notes:
                role = Role.NOTES
            elif not around and start.startswith("\\frametitle"):
                role = Role.TITLE
            elif not around and start.startswith("\\slideglossary"):
                role = Role.GLOSSARY
            elif outside and edge and depth == (edge[1] == "end"):
                role = None
            elif outside and depth:
                role = Role.BULLET
                items += depth == 1 and start.startswith("\\item")
            elif not around and start.startswith(("%", "\\titlepage")):
                role = None
            yield role, items
            for side, name in _EDGE.findall(live_text(line)):
                if side == "begin":
                    around.append(name)
                elif name in around:
                    while around.pop() != name:
                        pass
