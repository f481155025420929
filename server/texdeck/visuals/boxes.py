"""Boxes as TeX builds them, in em, and the ways to put them together."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

AXIS = 0.25  # The height at which fractions and matrices are centred.


class Box(NamedTuple):
    width: float = 0
    height: float = 0
    depth: float = 0
    is_space: bool = False  # A line may break here.

    @property
    def total(self) -> float:
        return self.height + self.depth


NEWLINE = Box(is_space=True, width=0, height=-1)


def beside(boxes: Iterable[Box]) -> Box:
    width = height = depth = 0.0
    for box in boxes:
        width += box.width
        height = box.height if box.height > height else height
        depth = box.depth if box.depth > depth else depth
    return Box(width, height, depth)


def centred(width: float, total: float) -> Box:
    return Box(width, total / 2 + AXIS, total / 2 - AXIS)


def scaled(box: Box, factor: float) -> Box:
    if box is NEWLINE:
        return box
    return Box(box.width * factor, box.height * factor, box.depth * factor, box.is_space)


def grid(rows: Sequence[Sequence[Box]], gaps: Sequence[float], strut: float, lead: float) -> Box:
    """Aligned cells. The column gaps repeat; `lead` is added between rows."""
    columns = zip_longest(*rows, fillvalue=Box())
    widths = [max(cell.width for cell in column) for column in columns]
    width = sum(widths) + sum(gaps[index % len(gaps)] for index in range(len(widths) - 1))
    lines = (beside([Box(0, 0.7 * strut, 0.3 * strut), *row]) for row in rows)
    return centred(width, sum(line.total + lead for line in lines) - lead)


def break_lines(boxes: Sequence[Box], width: float) -> list[Box]:
    """Ragged-right lines, each filled before the next. A word too long sticks out."""
    lines: list[Box] = []
    line: Box | None = None
    space = 0.0
    word: list[Box] = []
    for box in (*boxes, NEWLINE):
        if not box.is_space:
            word.append(box)
            continue
        if word:
            whole, word = beside(word), []
            if line and line.width + space + whole.width <= width:
                whole = beside((line, Box(space), whole))
            elif line:
                lines.append(line)
            line, space = whole, 0.0
        space = max(space, box.width)
        if box is NEWLINE and line:
            lines.append(line)
            line = None
    return lines


def stack_height(lines: Iterable[Box], line: float) -> float:
    """Lines stand `line` apart, unless they would touch."""
    total, depth = 0.0, 0.25
    for box in lines:
        total += max(line, depth + box.height + 0.1)
        depth = box.depth
    return total + max(0, depth - 0.25)
