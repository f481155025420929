"""Breaks the rows of a formula that are wider than the frame, where a typesetter would."""

from collections.abc import Iterator, Sequence

from texdeck.visuals.glyphs import RELATIONS
from texdeck.visuals.measure import Style, line_box
from texdeck.visuals.nodes import Node, Nodes, parse, source, split, trimmed

_OPENERS = {"(", "[", "\\{", "\\langle", "\\lbrace", "\\lfloor", "\\lceil", "\\lVert", "\\lvert"}
_CLOSERS = {")", "]", "\\}", "\\rangle", "\\rbrace", "\\rfloor", "\\rceil", "\\rVert", "\\rvert"}
_MAIN_RELATIONS = RELATIONS.keys() - {"\\in", "\\mid", ":", "\\colon", "\\to", "\\rightarrow"}
_TERMS = ("+", "-", "\\pm", "\\times", "\\cup", "\\land", "\\wedge", "\\lor", "\\vee", "\\oplus")
_SPACES = ("\\quad", "\\qquad")
_LONGEST_LEFT_SIDE = 0.4  # Of the line. A longer one is not aligned on.


def broken_rows(rows: Sequence[Nodes], width: float, style: Style) -> list[Nodes]:
    """The same formula on more rows of at most `width` em, as far as it has places to break."""
    cells = [split(row, "&") for row in rows]
    if max(map(len, cells)) > 2:  # Equations that stand side by side go above each other.
        cells = [row[at : at + 2] for row in cells for at in range(0, len(row), 2)]
        cells = [pair for pair in cells if any(map(trimmed, pair))]
    elif max(map(len, cells)) == 1:
        apart = [list(_packed(row, _SPACES, width, style)) for row in rows]
        if all(line_box(piece, style).width <= width for row in apart for piece in row):
            return [_unspaced(piece) for row in apart for piece in row]
        cells = [_sides(row, width, style) for row in rows]
    rest = width - max(line_box(row[0], style).width for row in cells) - 1
    broken: list[Nodes] = []
    for left, *right in cells:
        first, *others = _continued(right[0] if right else (), rest, style)
        broken.append(parse(f"{source(left)}&{source(first)}"))
        for other in others:
            indent = "" if other[0].name in (*_MAIN_RELATIONS, *_SPACES) else "\\quad {}"
            broken.append(parse(f"&{indent}{source(other)}"))
    return broken


def _continued(nodes: Nodes, width: float, style: Style) -> list[Nodes]:
    steps = _packed(nodes, (*_MAIN_RELATIONS, *_SPACES), width, style)
    return [piece for step in steps for piece in _packed(step, _TERMS, width, style)]


def _sides(row: Nodes, width: float, style: Style) -> list[list[Node]]:
    at = next(_places(row, tuple(_MAIN_RELATIONS)), 0)
    at = at if line_box(row[:at], style).width <= _LONGEST_LEFT_SIDE * width else 0
    return [list(row[:at]), list(row[at:])]


def _packed(nodes: Nodes, marks: Sequence[str], width: float, style: Style) -> Iterator[Nodes]:
    """Pieces that are as long as fits. Each but the first starts with one of the marks."""
    start = end = 0
    used = 0.0
    for place in (*_places(nodes, marks), len(nodes)):
        more = line_box(nodes[end:place], style).width + 0.2
        if used + more > width and end > start:
            yield nodes[start:end]
            start, used = end, 0
        end, used = place, used + more
    yield nodes[start:]


def _places(nodes: Nodes, marks: Sequence[str]) -> Iterator[int]:
    """Where the marks stand outside all brackets, between two operands."""
    depth = fences = 0
    before = ""
    for index, node in enumerate(nodes):
        name = node.name
        is_operand = before not in ("", "^", "_", "\\not", ":", *_TERMS) and before not in RELATIONS
        is_delimiter = before.startswith(("\\left", "\\right", "\\big", "\\Big")) and name in "<>"
        if name in marks and is_operand and not (depth or fences or is_delimiter):
            yield index
        fences += (name == "\\left") - (name == "\\right")
        depth = max(0, depth + (name in _OPENERS) - (name in _CLOSERS))
        before = before if name == " " else name or "{}"


def _unspaced(nodes: Nodes) -> Nodes:
    start = next((at for at, node in enumerate(nodes) if node.name not in (" ", *_SPACES)), 0)
    return trimmed(nodes[start:])
