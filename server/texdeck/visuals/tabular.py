"""Any of LaTeX's table environments as rows and cells, and back as one plain tabular."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from texdeck.visuals.columns import Column, ColumnTypes, read_columns, with_room_for
from texdeck.visuals.deluxe import as_tabular
from texdeck.visuals.glyphs import command_table
from texdeck.visuals.lengths import key_values
from texdeck.visuals.nodes import (
    Cursor,
    Kind,
    Node,
    Nodes,
    UnmeasurableError,
    one_line,
    parse,
    source,
    split,
    trimmed,
    without,
)
from texdeck.visuals.page import POINTS
from texdeck.visuals.shape import environment

# The arguments that stand before the column specification.
TABULARS = {
    **dict.fromkeys(("tabular", "longtable", "supertabular", "xtabular", "NiceTabular"), "o"),
    **dict.fromkeys(("tblr", "longtblr", "talltblr", "tabu", "longtabu", "deluxetable"), "o"),
    **dict.fromkeys(("tabularx", "tabulary", "xltabular", "NiceTabularX"), "omo"),
}
_LINES = command_table(
    ("", "hline colrule botrule tableline br mr svhline tophline middlehline bottomhline"),
    ("", "thickhline Hline firsthline lasthline"),
    ("o", "toprule midrule bottomrule hdashline"),
    ("m", "Xhline hhline"),
    ("mmm", "specialrule"),
)
_PARTIAL_LINES = command_table(("opm", "cmidrule cline cdashline"), ("mm", "Xcline"))
# A frame picks the font size and the spacing itself.
_PAGE_TUNING = command_table(
    ("", " ".join([*POINTS, "smaller larger centering arraybackslash morecmidrules newpage"])),
    ("", "ms ns bs nopagebreak pagebreak decimals decimalcolnumbers colnumbers"),
    ("m", "vspace noalign label SetRow rowstyle"),
    ("o", "bigstrut"),
    ("om", "arrayrulecolor caption SetCell"),
    ("mm", "fontsize"),
)
_ROW_ENDS = ("\\\\", "\\tabularnewline", "\\cr")
_LONGTABLE_PARTS = ("\\endfirsthead", "\\endhead", "\\endfoot", "\\endlastfoot")
_DEEPEST_HEADER = 4
_MOST_COLUMNS = 60


class Cell(NamedTuple):
    latex: str
    span: int = 1
    column: Column | None = None  # That of its \multicolumn.
    rows: int = 1  # That its \multirow covers: upwards if negative.


class Row(NamedTuple):
    cells: tuple[Cell, ...]
    has_line: bool = False  # Above it, as are the next two.
    has_space: bool = False
    partial_lines: tuple[tuple[int, int], ...] = ()  # From and to a column, counted from 1.
    colour: str = ""  # Its \rowcolor command.

    def placed(self) -> Iterator[tuple[int, Cell]]:
        """Each cell with the index of its first column."""
        start = 0
        for cell in self.cells:
            yield start, cell
            start += cell.span


class Tabular(NamedTuple):
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    header: int  # How many of the rows are its head.
    is_ruled: bool
    note: str = ""  # The rows at its foot that run across all columns.

    @property
    def is_boxed(self) -> bool:
        """Vertical lines do not meet the rules of booktabs."""
        return any("|" in column.left + column.right for column in self.columns)


def read_tabular(node: Node, types: ColumnTypes) -> Tabular:
    node = as_tabular(node) if node.name == "deluxetable" else node
    cursor = Cursor(node.children)
    cursor.arguments("mo" if "{tabular*}" in node.latex[:18] else TABULARS[node.name])
    while node.name.endswith("tabu") and (ahead := cursor.peek()) and ahead.kind is not Kind.GROUP:
        cursor.argument()  # "to \linewidth"
    specification = source(cursor.argument())
    if "tblr" in node.name and "=" in specification:
        specification = dict(key_values(specification)).get("colspec", "")
    cursor.arguments("o" if node.name.startswith("Nice") else "")
    columns = read_columns(specification, types)
    body = _once(parse(without(list(cursor), _PAGE_TUNING)))
    rows, ends_in_line = _rows(body, types)
    width = max((sum(cell.span for cell in row.cells) for row in rows), default=0)
    if width > _MOST_COLUMNS:
        raise UnmeasurableError
    columns = (columns + [Column()] * width)[:width]
    for at, column in enumerate(columns):
        own = (c.latex for row in rows for start, c in row.placed() if start == at and not c.column)
        columns[at] = with_room_for(column, own)
    notes: list[str] = []
    while len(rows) > 2 and width > 1 and _is_note(rows[-1], width):
        ends_in_line = ends_in_line or rows[-1].has_line
        notes.insert(0, rows.pop().cells[-1].latex.removesuffix("."))
    lines = (index for index, row in enumerate(rows[: _DEEPEST_HEADER + 1]) if row.has_line)
    header = next((index for index in lines if index), 1)
    is_ruled = ends_in_line or any(row.has_line for row in rows)
    table = Tabular(tuple(columns), tuple(rows), header, is_ruled, ". ".join(notes))
    if not table.is_boxed and all(row.has_line for row in rows[1:]):
        rows[header + 1 :] = [row._replace(has_line=False) for row in rows[header + 1 :]]
    return table._replace(rows=tuple(rows))


def write_tabular(table: Tabular, widths: dict[tuple[int, int], str]) -> str:
    """`widths` makes paragraphs of cells, by their first column and their span."""
    boxed = table.is_boxed
    top, middle, bottom = ["\\hline"] * 3 if boxed else ("\\toprule", "\\midrule", "\\bottomrule")
    partial = "\\cline" if boxed else "\\cmidrule(lr)"
    lines = [top] if table.is_ruled else []
    for index, row in enumerate(table.rows):
        if row.has_line and index:
            lines.append(middle)
        elif row.partial_lines and index:
            lines.append(" ".join(f"{partial}{{{a}-{b}}}" for a, b in row.partial_lines))
        elif row.has_space and index and not boxed:
            lines.append("\\addlinespace")
        cells = (_write_cell(cell, widths.get((at, cell.span), "")) for at, cell in row.placed())
        text = " & ".join(cells)
        # The end of the row before would take these for its own arguments.
        guard = "{}" if text.startswith(("[", "*")) else ""
        lines.append(f"{row.colour} {guard}{text} \\\\".strip())
    lines += [bottom] if table.is_ruled else []
    columns = (column.write(widths.get((at, 1), "")) for at, column in enumerate(table.columns))
    return environment("tabular", "\n".join(lines), f"{{{''.join(columns)}}}")


def with_columns(table: Tabular, kept: Sequence[int]) -> Tabular:
    """The table with only these columns."""

    def narrowed(row: Row) -> Row:
        spans = ((cell, sum(at <= i < at + cell.span for i in kept)) for at, cell in row.placed())
        ranges = (
            [n for n, i in enumerate(kept, 1) if a <= i + 1 <= b] for a, b in row.partial_lines
        )
        return row._replace(
            cells=tuple(cell._replace(span=span) for cell, span in spans if span),
            partial_lines=tuple((numbers[0], numbers[-1]) for numbers in ranges if numbers),
        )

    columns = tuple(table.columns[index] for index in kept)
    return table._replace(columns=columns, rows=tuple(map(narrowed, table.rows)))


def _is_note(row: Row, width: int) -> bool:
    """Across the whole table, or after the word "Note:"."""
    *label, text = row.cells
    if not label:
        return text.span >= max(2, width - 1)
    return len(label) == 1 and "Note" in label[0].latex and text.span == width - 1


def _write_cell(cell: Cell, width: str) -> str:
    latex = cell.latex if cell.rows == 1 else f"\\multirow{{{cell.rows}}}{{*}}{{{cell.latex}}}"
    if cell.column is None:
        return latex
    return f"\\multicolumn{{{cell.span}}}{{{cell.column.write(width)}}}{{{latex}}}"


def _once(nodes: Nodes) -> Nodes:
    """The rows, without what a longtable repeats on each page."""
    names = [node.name for node in nodes]
    parts = split(nodes, *_LONGTABLE_PARTS)
    marks = [name for name in names if name in _LONGTABLE_PARTS]
    heads = dict(zip(marks, parts, strict=False))
    return [*heads.get("\\endfirsthead", heads.get("\\endhead", ())), *parts[-1]]


def _rows(nodes: Nodes, types: ColumnTypes) -> tuple[list[Row], bool]:
    """The rows, and whether a line closes them."""
    rows: list[Row] = []
    row, content = Row(()), list[Node]()
    cursor = Cursor([*nodes, *parse("\\\\")])
    for node in cursor:
        if node.name in _ROW_ENDS:
            cursor.row_gap()
            cells = tuple(_cell(cell, types) for cell in split(content, "&"))
            if any(cell.latex for cell in cells):
                rows.append(row._replace(cells=cells))
                row = Row(())
            else:
                row = row._replace(has_space=True)
            content = []
        elif node.name in _LINES:
            cursor.arguments(_LINES[node.name])
            row = row._replace(has_line=True)
        elif node.name in _PARTIAL_LINES:
            ends = re.findall(r"\{\s*(\d+)\s*-\s*(\d+)", cursor.taken(_PARTIAL_LINES[node.name]))
            ranges = tuple((int(first), int(last)) for first, last in ends)
            row = row._replace(partial_lines=row.partial_lines + ranges)
        elif node.name == "\\addlinespace":
            cursor.optional()
            row = row._replace(has_space=True)
        elif node.name == "\\rowcolor":
            row = row._replace(colour=node.name + cursor.taken("om"))
        else:
            content.append(node)
    return rows, row.has_line


def _cell(nodes: Nodes, types: ColumnTypes) -> Cell:
    cursor = Cursor(nodes)
    if cursor.sees("\\multicolumn"):
        _, count, specification, content = cursor.arguments("mmmm")
        column = next(iter(read_columns(source(specification), types)), Column())
        span = source(count).strip()
        cell = _cell([*content, *cursor], types)
        return cell._replace(span=min(int(span), 99) if span.isdecimal() else 1, column=column)
    if cursor.sees("\\colhead"):
        return Cell(one_line(cursor.arguments("mm")[1]), column=Column())
    if cursor.sees("\\multirow"):
        _, _, count, _, width, _, content = cursor.arguments("momomom")
        text = one_line([*content, *cursor])
        if source(width).strip() != "*" and (len(text) > 24 or "\\\\" in text):
            text = f"\\parbox{{8em}}{{\\raggedright {text}}}"
        rows = re.match(r"\s*-?\d{1,3}", source(count))
        return Cell(text, rows=int(rows[0]) or 1 if rows else 1)
    return Cell(one_line(trimmed(nodes)))
