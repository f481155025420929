"""What every kind of visual offers the fitter."""

import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from texdeck.deck import Panel
from texdeck.paper import Sentence
from texdeck.visuals.page import Room

MOST_FRAMES = 4  # For one visual in the backup.
_VERBATIM = re.compile(r"\\begin\{(?:lstlisting|[A-Za-z]*[vV]erbatim)|\\lstset")


class Placed(NamedTuple):
    """A visual, set in a room."""

    rows: tuple[tuple[Panel, ...], ...]
    width: float
    height: float
    comfort: float  # 1 is as large as anyone needs. It falls in step with the scale.
    shown: float = 1  # The share of its rows or parts that are left.


class Shape(Protocol):
    def place(self, room: Room) -> Placed | None:
        """The whole, as large as is useful, or None if it would be unreadable."""

    def cut(self, room: Room, context: Sequence[Sentence]) -> Placed | None:
        """The rows or parts that matter most to the context, and fit."""

    def split(self, room: Room) -> list[Placed]:
        """All of it, over as many frames as it needs. Empty if that cannot be done."""


def single(latex: str, width: float, height: float, comfort: float, shown: float = 1) -> Placed:
    return Placed(((Panel(latex, 1),),), width, height, comfort, shown)


def environment(name: str, content: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{indented(content)}\n\\end{{{name}}}"


def own_width(content: str) -> str:
    """A box as wide as its longest line, so that no line sticks out of it."""
    return environment("varwidth", content, "{3\\linewidth}")


def tidied(latex: str) -> str:
    """Indented alike however the paper is, and without empty lines at either end."""
    rows = [row.rstrip() for row in latex.expandtabs(2).strip().split("\n")]
    return "\n".join([rows[0], textwrap.dedent("\n".join(rows[1:]))]).rstrip()


def indented(latex: str) -> str:
    if _VERBATIM.search(latex):  # It would print the indentation.
        return latex
    return "\n".join(f"  {line}" if line else line for line in latex.split("\n"))


def lines(*pieces: str) -> str:
    return "\n".join(piece for piece in pieces if piece)


def guard_keys(room: Room, height: float) -> str:
    """The adjustbox option that shrinks a box if its estimate was too low."""
    return f"max totalsize={{\\linewidth}}{{{room.share(height)}}}"
