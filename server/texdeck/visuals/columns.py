"""A table's column specification, with the paper's own column types expanded."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from texdeck.visuals.nodes import Cursor, Kind, UnmeasurableError, parse, source

# By their arguments: the types that set a paragraph, and those that align numbers.
_PARAGRAPHS = {**dict.fromkeys("pmb", "m"), **dict.fromkeys("XQ", "o")}
_NUMBERS = {"S": "o", "D": "mmm", "d": ""}
# What only tunes a column to the paper's page.
_TUNING = re.compile(
    r"\\(?:hspace\*?|extracolsep|vspace\*?)\s*\{[^{}]*\}|\\(?:hskip|kern)\s*[-\d.]+\s*(?:\\\w+|\w\w)"
    r"|\\let\\newline\\\\|\\hsize\s*=?\s*[\d.]*\\hsize|\\linewidth\s*=\s*\\hsize"
    r"|\\(?:centering|[Rr]agged(?:[rR]ight|[lL]eft)|Centering|arraybackslash|q?quad|hfill?"
    r"|tiny|scriptsize|footnotesize|small|normalsize)(?![A-Za-z])"
)
_DIGITS = re.compile(
    r"(?:table-format ?= ?|\{(?=[\d.,]+\}$))(?P<sign>[-+]?)(?P<before>\d?)[.,]?(?P<after>\d?)"
)
_MOST_STEPS = 2000


class ColumnType(NamedTuple):
    parameters: int
    body: str


ColumnTypes = Mapping[str, ColumnType]


class Column(NamedTuple):
    align: str = "c"  # l, c, r, or a type that aligns numbers, with its arguments.
    is_paragraph: bool = False
    before: str = ""  # What >{} and <{} put around each cell.
    after: str = ""
    left: str = ""  # The lines and @{} at its sides. Only a first column has any at its left.
    right: str = ""

    @property
    def can_wrap(self) -> bool:
        return self.align in "lcr" and "$" not in self.before and "\\(" not in self.before

    @property
    def centres_point(self) -> bool:
        """Whether the decimal point stands in its middle, which makes it wider than its cells."""
        return self.align[0] in "SDd" and not _DIGITS.search(self.align)

    def write(self, width: str = "") -> str:
        """With a width, it sets paragraphs."""
        before, kind = self.before, self.align
        if width:
            ragged = {"c": "centering", "r": "raggedleft"}.get(kind, "raggedright")
            before, kind = f"\\{ragged}\\arraybackslash {before}".strip(), f"p{{{width}}}"
        around = (before and f">{{{before}}}", kind, self.after and f"<{{{self.after}}}")
        return self.left + "".join(around) + self.right


def column_types(statements: Iterable[str]) -> dict[str, ColumnType]:
    types = {}
    for statement in statements:
        if statement.startswith("\\newcolumntype"):
            _, name, count, _, body = map(source, Cursor(parse(statement)).arguments("mmoom"))
            types[name.strip()] = ColumnType(int(count) if count.isdecimal() else 0, body)
    return types


def read_columns(specification: str, types: ColumnTypes) -> list[Column]:
    columns: list[Column] = []
    before = left = ""
    cursor = Cursor(parse(specification))
    for _ in range(_MOST_STEPS):
        node = cursor.peek()
        if node is None:
            return columns
        taken = cursor.argument()
        letter = source(taken)
        if node.kind is Kind.GROUP:
            cursor.push(taken)
        elif letter in types:
            cursor.push(parse(_expanded(types[letter], cursor)))
        elif letter == "*":
            count, repeated = map(source, cursor.arguments("mm"))
            cursor.push(parse(repeated * min(int(count), 99) if count.isdecimal() else repeated))
        elif letter == ">":
            before += source(cursor.argument())
        elif letter == "<" and columns:
            columns[-1] = columns[-1]._replace(after=_untuned(source(cursor.argument())))
        elif letter.isalpha():
            columns.append(_column(letter, before, cursor)._replace(left="" if columns else left))
            before = ""
        elif columns:
            columns[-1] = columns[-1]._replace(right=columns[-1].right + _between(letter, cursor))
        else:
            left += _between(letter, cursor)
    raise UnmeasurableError


def with_room_for(column: Column, cells: Iterable[str]) -> Column:
    """A column of numbers forgets its stated digits if a cell, with its stars, would stick out."""
    stated = _DIGITS.search(column.align)
    if stated is None:
        return column
    before, after = stated["before"] or "9", stated["after"] or "0"
    if column.align[0] == "D" and not stated["after"]:
        before, after = "9", before
    number = re.compile(
        rf"{stated['sign'] and '[-+]?'}\d{{0,{before}}}(?:\.\d{{0,{after}}})?|\{{.*\}}"
    )
    if all(map(number.fullmatch, cells)):
        return column
    free = "S" if column.align[0] == "S" else f"{column.align[: stated.start()]}{{-1}}"
    return column._replace(align=free)


def _expanded(kind: ColumnType, cursor: Cursor) -> str:
    body = kind.body
    for number in range(1, min(kind.parameters, 9) + 1):
        body = body.replace(f"#{number}", source(cursor.argument()))
    return body


def _column(letter: str, before: str, cursor: Cursor) -> Column:
    if letter in _NUMBERS:
        own = letter + " ".join(cursor.taken(_NUMBERS[letter]).split())
        cursor.groups()
        return Column(own, before=_untuned(before))
    if letter in "lcr":
        return Column(letter, before=_untuned(before))
    # A type that nothing defines is taken for a paragraph, aligned as its name suggests.
    hint = f"{before.lower()} {source(cursor.arguments(_PARAGRAPHS.get(letter, 'o'))[0])}"
    cursor.groups()
    centred = "centering" in hint or letter in "CY"
    align = "c" if centred else "r" if "raggedleft" in hint or letter == "R" else "l"
    return Column(align, True, _untuned(before))


def _between(letter: str, cursor: Cursor) -> str:
    if letter in ("|", ":", ";"):
        cursor.arguments("m" if letter == ";" else "o")
        return "|"
    if letter not in ("@", "!"):
        return ""
    text = source(cursor.argument()).strip()
    if "\\vrule" in text or "\\vline" in text:
        return "|"
    return f"{letter}{{{_untuned(text)}}}" if _untuned(text) or not text else ""


def _untuned(text: str) -> str:
    return " ".join(_TUNING.sub("", text).split())
