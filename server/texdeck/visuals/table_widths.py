"""Sets a table in a font size and a width: which columns wrap, and how large it comes out."""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import inf
from typing import NamedTuple

from texdeck.visuals.boxes import NEWLINE, Box, beside, break_lines
from texdeck.visuals.columns import Column
from texdeck.visuals.measure import TEXT, latex_boxes
from texdeck.visuals.page import Size
from texdeck.visuals.tabular import Cell, Row, Tabular

_NEEDS_PARAGRAPH = re.compile(r"\\(?:newline|par|linebreak|item)(?![A-Za-z])")
_SHORTEST_WRAPPED = 7  # In em. A narrower cell of a table's body stays on one line.
_RULE = 5.7  # A rule of booktabs, with its padding.
_OUTER_RULES = 7
_SLACK = 1.03


class Setting(NamedTuple):
    width: float
    height: float
    paragraphs: dict[tuple[int, int], float]  # Their widths, by first column and span.


class _Entry(NamedTuple):
    start: int
    cell: Cell
    boxes: tuple[Box, ...]
    line: Box  # All of it on one line.
    natural: float
    least: float
    has_breaks: bool


def set_table(table: Tabular, size: Size, padding: float, limit: float) -> Setting:
    """It is wider than the limit only if no wrapping helps."""
    rows = [
        list(_entries(table, row, size, index < table.header))
        for index, row in enumerate(table.rows)
    ]
    entries = [entry for row in rows for entry in row]
    gaps = [_gap(column.right, size, 2 * padding) for column in table.columns]
    gaps[-1] = _gap(table.columns[-1].right, size, padding)
    around = sum(gaps) + _gap(table.columns[0].left, size, padding)
    natural, least = [0.0] * len(gaps), [0.0] * len(gaps)
    forced = set()
    for entry in entries:
        if entry.cell.span == 1:
            natural[entry.start] = max(natural[entry.start], entry.natural)
            least[entry.start] = max(least[entry.start], entry.least)
            if entry.has_breaks:
                forced.add(entry.start)
    widths = _shared(natural, least, limit - around)
    paragraphs = {
        (index, 1): width
        for index, width in enumerate(widths)
        if table.columns[index].can_wrap and (width < natural[index] or index in forced)
    }
    for entry in sorted((e for e in entries if e.cell.span > 1), key=lambda e: e.cell.span):
        start, end = entry.start, entry.start + entry.cell.span
        has = sum(widths[start:end]) + sum(gaps[start : end - 1])
        spare = max(0, limit - around - sum(widths))
        wants = min(entry.natural, max(entry.least, has + spare))
        widths[end - 1] += max(0, wants - has)
        if wants < entry.natural or entry.has_breaks:
            paragraphs[start, entry.cell.span] = max(wants, has)
    height = sum(_row_height(row, paragraphs, size) for row in rows) + _rules_height(table)
    return Setting(sum(widths) + around, height, paragraphs)


def _entries(table: Tabular, row: Row, size: Size, in_head: bool) -> Iterator[_Entry]:
    for start, cell in row.placed():
        yield _entry(start, cell, cell.column or table.columns[start], size, in_head)


@lru_cache(maxsize=8192)
def _entry(start: int, cell: Cell, column: Column, size: Size, in_head: bool) -> _Entry:
    style = TEXT._replace(size=size)
    latex = f"{column.before} {cell.latex}{column.after}" if column.before else cell.latex
    is_number = column.align[0] in "SDd" and latex[:1] not in ("", "{")
    boxes = latex_boxes(f"${latex}$" if is_number else latex, style)
    lines = break_lines(boxes, inf) if NEWLINE in boxes else [beside(boxes)]
    natural = max((line.width for line in lines), default=0)
    if is_number and column.centres_point:
        sides = (beside(latex_boxes(f"${side} $", style)).width for side in latex.split(".", 1))
        natural = 2 * max(sides) + 0.3
    least, floor = natural, 0 if in_head else _SHORTEST_WRAPPED
    if natural > floor and cell.rows == 1 and column.can_wrap:
        # A cell on many lines, of a word or two each, is hard to read.
        words = max((word.width for word in break_lines(boxes, 0)), default=0)
        least = min(natural, _SLACK * max(words, floor, min(natural / 2.6, 11)))
    has_breaks = bool(_NEEDS_PARAGRAPH.search(cell.latex))
    return _Entry(start, cell, boxes, beside(boxes), natural * size.em, least * size.em, has_breaks)


def _gap(separator: str, size: Size, padding: float) -> float:
    texts = re.findall(r"[@!]\{(.*)\}", separator)
    own = sum(beside(latex_boxes(text, TEXT)).width for text in texts) * size.em
    return own + 0.4 * separator.count("|") + (0 if "@" in separator else padding)


def _shared(natural: list[float], least: list[float], room: float) -> list[float]:
    """Columns that must give way get room by the root of their need, which keeps rows low."""
    if sum(natural) <= room:
        return list(natural)

    def widths(level: float) -> list[float]:
        return [max(a, min(b, level * b**0.5)) for a, b in zip(least, natural, strict=True)]

    low, high = 0.0, max(natural) ** 0.5
    for _ in range(12):
        middle = (low + high) / 2
        low, high = (middle, high) if sum(widths(middle)) <= room else (low, middle)
    return widths(low)


def _row_height(row: list[_Entry], paragraphs: dict[tuple[int, int], float], size: Size) -> float:
    height, depth = 0.7 * size.line, 0.3 * size.line
    for entry in row:
        if entry.cell.rows != 1:
            continue
        width = paragraphs.get((entry.start, entry.cell.span)) if paragraphs else None
        wraps = width and (entry.has_breaks or entry.natural > width)
        lines = break_lines(entry.boxes, width / size.em) if width and wraps else [entry.line]
        if lines:
            below = max(lines[-1].depth * size.em, 0.3 * size.line)
            height = max(height, lines[0].height * size.em)
            depth = max(depth, (len(lines) - 1) * size.line + below)
    return height + depth


def _rules_height(table: Tabular) -> float:
    if table.is_boxed:
        return 0.4 * (2 + sum(row.has_line for row in table.rows))
    inner = sum(bool(r.has_line or r.has_space or r.partial_lines) for r in table.rows[1:])
    return inner * _RULE + _OUTER_RULES * table.is_ruled
