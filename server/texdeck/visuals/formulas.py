"""Displayed formulas, without numbers or closing punctuation, cut at their top-level rows."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from texdeck.paper import Sentence
from texdeck.visuals.boxes import Box
from texdeck.visuals.breaking import broken_rows
from texdeck.visuals.glyphs import OPERATORS, RELATIONS, SPACES, command_table
from texdeck.visuals.measure import DISPLAY, grid_box, is_measurable
from texdeck.visuals.nodes import (
    Cursor,
    Kind,
    Node,
    Nodes,
    one_line,
    parse,
    rewrapped,
    source,
    split,
    trimmed,
    without,
)
from texdeck.visuals.page import NORMAL, TEXT_SIZES, Room, Size
from texdeck.visuals.shape import Placed, environment, guard_keys, indented, lines, single

# The arguments that stand before the rows.
DISPLAYS = {
    **dict.fromkeys(("displaymath", "equation", "align", "flalign", "gather", "multline"), ""),
    **dict.fromkeys(("eqnarray", "subequations", "linenomath"), ""),
    **dict.fromkeys(("dmath", "mathpar"), "o"),
    **dict.fromkeys(("alignat", "xalignat"), "m"),
    **dict.fromkeys(("empheq", "IEEEeqnarray"), "om"),
}
_INNER = {"aligned": "o", "split": "", "gathered": "o", "multlined": "oo", "alignedat": "om"}
_NUMBERING = command_table(
    ("", "nonumber notag qedhere qed IEEEnonumber IEEEyesnumber allowdisplaybreaks"),
    ("", "IEEEyessubnumber numberthis shoveleft shoveright"),
    ("o", "displaybreak"),
    ("m", "label tag noalign vspace"),
)
_TAG = re.compile(r"\\l?eqno(?![A-Za-z])(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^$\\]*)")
_CLOSING_WORDS = re.compile(r"(?<![.\\])[.,;] *$|^[ ,~]*(?:and|where|with|et|où|und)[ ,]*$")
_MARGINS = 28  # The skips around a display, and the empty line that TeX puts before it.
_GUARD_FROM = 0.85  # Nearer than this to the edge, an estimate is not trusted.
_SAFE_WIDTH = 0.99
_BROKEN_WIDTH = 0.92
_BREAKING_COST = 0.92
_MOST_ROWS = 8


class _Setting(NamedTuple):
    rows: Sequence[Nodes]
    size: Size
    width: float
    height: float
    comfort: float


class Formula:
    def __init__(self, nodes: Nodes) -> None:
        text = _TAG.sub("", without(nodes, _NUMBERING))
        self._tight = "\\begin{alignat" in text or "\\begin{alignedat" in text
        self._rows = _rows(parse(text))
        self._guard_from = _GUARD_FROM if all(map(is_measurable, self._rows)) else 0

    def place(self, room: Room) -> Placed | None:
        too_long = len(self._rows) > _MOST_ROWS and not room.is_backup
        return None if too_long else self._place(0, len(self._rows), room)

    def cut(self, room: Room, context: Sequence[Sentence]) -> Placed | None:
        ends = [end for end in self._ends(0) if end <= _MOST_ROWS]
        placings = (self._place(0, end, room) for end in reversed(ends))
        return next((placed for placed in placings if placed and placed.comfort > 0.8), None)

    def split(self, room: Room) -> list[Placed]:
        frames, start = [], 0
        while start < len(self._rows):
            ends = [end for end in self._ends(start) if end - start <= 2 * _MOST_ROWS]
            fitting = ((end, self._place(start, end, room)) for end in reversed(ends))
            start, placed = next(((end, placed) for end, placed in fitting if placed), (0, None))
            if placed is None:
                return []
            frames.append(placed)
        return frames

    def in_text(self, room: Room, size: Size) -> Placed | None:
        """Set inside a statement in this size, which answers for the height."""
        best = self._best(self._rows, room._replace(height=inf), size)
        if best is None:
            return None
        plain = best.width < self._guard_from * room.width
        latex = self._write(best.rows, "" if plain else r"max width=\linewidth")
        latex = latex if best.size is size else environment(best.size.command, latex)
        return single(latex, best.width, best.height, best.comfort)

    def _place(self, start: int, end: int, room: Room) -> Placed | None:
        if start == end:
            return None
        free = room.height - _MARGINS
        rows = [*self._rows[start : end - 1], _without_closing_mark(self._rows[end - 1])]
        best = self._best(rows, room._replace(height=free), NORMAL)
        if best is None:
            return None
        plain = max(best.width / room.width, best.height / free) < self._guard_from
        latex = self._write(best.rows, "" if plain else guard_keys(room, free))
        # Unlike an alignment, \[ leaves no space under a list.
        latex = f"\\medskip\n{latex}" if latex.startswith("\\[") else latex
        latex = latex if best.size is NORMAL else environment(best.size.command, latex)
        shown = (end - start) / len(self._rows)
        return single(latex, best.width, best.height + _MARGINS, best.comfort, shown)

    def _best(self, rows: Sequence[Nodes], room: Room, largest: Size) -> _Setting | None:
        """Smaller type, unlike a scaled box, keeps its subscripts readable."""
        settings = []
        for size in TEXT_SIZES[TEXT_SIZES.index(largest) :] if rows else ():
            whole = self._set(rows, size, 1)
            if 0 < whole.width <= _SAFE_WIDTH * room.width and whole.height <= room.height:
                settings.append(whole)
                break
            if whole.height <= room.height and not self._tight:
                limit = _BROKEN_WIDTH * room.width / size.em
                more = broken_rows(rows, limit, DISPLAY._replace(size=size))
                broken = self._set(more, size, _BREAKING_COST)
                if broken.width <= _SAFE_WIDTH * room.width and broken.height <= room.height:
                    settings.append(broken)
        return max(settings, key=lambda setting: setting.comfort, default=None)

    def _set(self, rows: Sequence[Nodes], size: Size, cost: float) -> _Setting:
        box = _box(" \\\\ ".join(map(source, rows)), self._tight, size)
        comfort = cost * size.points / NORMAL.points
        return _Setting(rows, size, box.width * size.em, box.total * size.em, comfort)

    def _ends(self, start: int) -> list[int]:
        """Where the rows from `start` can stop without leaving half an expression."""
        count = len(self._rows)
        inner = range(start + 1, min(count, start + 2 * _MOST_ROWS + 1))
        return [*(i for i in inner if _starts_anew(self._rows[i - 1], self._rows[i])), count]

    def _write(self, rows: Sequence[Nodes], guard: str) -> str:
        tabs = max(len(split(row, "&")) for row in rows) - 1
        # A bracket at the start of a row would be read as the gap above it.
        texts = [("{}" if row[0].name == "[" else "") + one_line(row) for row in rows]
        body = " \\\\\n".join(texts)
        outer, inner, pairs = "gather*", "gathered", ""
        if tabs and self._tight:
            outer, inner, pairs = "alignat*", "alignedat", f"{{{tabs // 2 + 1}}}"
        elif tabs:
            outer, inner = "align*", "aligned"
        simple = len(rows) == 1 and not tabs
        if guard:
            content = body if simple else environment(inner, body, pairs)
            body = lines(f"\\adjustbox{{{guard}}}{{$\\displaystyle", indented(content), "$}")
        elif not simple:
            return environment(outer, body, pairs)
        return lines("\\[", indented(body), "\\]")


@lru_cache(maxsize=1024)
def _box(latex: str, tight: bool, size: Size) -> Box:
    return grid_box(parse(latex), "alignedat" if tight else "aligned", DISPLAY._replace(size=size))


def _rows(nodes: Nodes) -> list[list[Node]]:
    content = trimmed(nodes)
    solid = [
        node for node in content if node.kind is not Kind.SPACE and node.name not in (".", ",")
    ]
    wrappers = DISPLAYS | _INNER if len(solid) == 1 else DISPLAYS
    if solid and all(node.kind is Kind.ENVIRONMENT and node.name in wrappers for node in solid):
        return [row for node in solid for row in _environment_rows(node, wrappers[node.name])]
    rows: list[list[Node]] = [[]]
    cursor = Cursor(content)
    for node in cursor:
        if node.name in ("\\\\", "\\and"):
            cursor.row_gap()
            rows.append([])
        elif node.name in ("\\intertext", "\\shortintertext"):
            rows += [parse(f"&\\text{cursor.taken('m')}"), []]
        else:
            rows[-1].append(node)
    return [trimmed(row) for row in rows if any(n.name not in (" ", "&") for n in row)]


def _environment_rows(node: Node, signature: str) -> list[list[Node]]:
    cursor = Cursor(node.children)
    cursor.arguments(signature)
    rows = _rows(list(cursor))
    if not node.name.endswith("eqnarray"):
        return rows
    cells = (split(row, "&") for row in rows)  # Three columns become the two of an alignment.
    return [parse(f"{source(left)}&{' '.join(map(source, rest))}") for left, *rest in cells]


def _starts_anew(before: Nodes, row: Nodes) -> bool:
    last, first = _significant(before)[-1:], _significant(row)[:1]
    if not last or not first or last[0] in OPERATORS or last[0] in RELATIONS:
        return False
    depth = sum((name in "([") - (name in ")]") for name in _significant(before))
    return depth <= 0 and first[0] not in OPERATORS and first[0] not in ("\\left", "\\text")


def _significant(row: Nodes) -> list[str]:
    return [node.name for node in row if node.name not in ("", " ", "&", *SPACES)]


def _without_closing_mark(row: Nodes) -> Nodes:
    nodes = list(row)
    while len(nodes) > 2:
        last = nodes[-1]
        mark = last.name in (".", ",", ";") and not re.search(
            r"\\(?:right|[bB]igg?r?)\s*$|\.$", source(nodes[-3:-1])
        )
        if mark or last.name in (" ", "~", "&", "\\ ", *SPACES):
            nodes.pop()
        elif nodes[-2].name in ("\\text", "\\mbox", "\\textrm") and last.kind is Kind.GROUP:
            words = _CLOSING_WORDS.sub("", source(last.children))
            if words.strip():
                return [*nodes[:-1], *parse(f"{{{words}}}")]
            del nodes[-2:]
        elif last.name in ("cases", "dcases", *_INNER):
            inner = source(_without_closing_mark(last.children))
            return [*nodes[:-1], *parse(rewrapped(last, f"{inner} "))]
        else:
            break
    return nodes
