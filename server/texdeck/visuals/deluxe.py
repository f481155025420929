"""Rewrites the deluxetable of the astronomy journals as a plain tabular."""

import re

from texdeck.visuals.nodes import Cursor, Node, Nodes, parse, source, split, trimmed

_HEADING_ROW = re.compile(r"\\(?:cutinhead|sidehead)\s*(\{(?:[^{}]|\{[^{}]*\})*\})")
_TWO_COLUMNS = re.compile(r"\\twocolhead|\\multicolumn\s*\{?2\}?\s*\{?c\}?")


def as_tabular(table: Node) -> Node:
    cursor = Cursor(table.children)
    letters = re.findall(
        "[lcrhpLCRD]", re.sub(r"\{[^{}]*\}", "", source(cursor.arguments("om")[1]))
    )
    nodes = list(cursor)
    head = Cursor(split(nodes, "\\tablehead")[-1]).argument()
    data = source(split(split(nodes, "\\startdata")[-1], "\\enddata")[0])
    shown = [letter for letter in letters if letter != "h"]
    data = _HEADING_ROW.sub(rf"\\hline\\multicolumn{{{len(shown) or 1}}}{{l}}\1\\\\ ", data)
    columns = "".join({"D": "r", "p": "l"}.get(letter, letter.lower()) for letter in shown)
    rows = f"\\hline {_rows(head, letters)} \\hline {_rows(parse(data), letters)}"
    return parse(f"\\begin{{tabular}}{{{columns}}}{rows}\\end{{tabular}}")[0]


def _rows(nodes: Nodes, letters: list[str]) -> str:
    rows = (enumerate(split(row, "&")) for row in split(nodes, "\\\\"))
    kinds = dict(enumerate(letters))
    return "".join(
        " & ".join(_cell(cell, kinds.get(at, "c")) for at, cell in row if kinds.get(at) != "h")
        + " \\\\ "
        for row in rows
    )


def _cell(nodes: Nodes, letter: str) -> str:
    """A column of type D counts as two in the head; those of types L, C and R hold maths."""
    latex = source(trimmed(nodes))
    if letter == "D":
        return _TWO_COLUMNS.sub(r"\\colhead", latex)
    if letter in "LCR" and latex and not re.search(r"\\(?:colhead|multicolumn|hline)", latex):
        return f"${latex.replace('$', '')}$"
    return latex
