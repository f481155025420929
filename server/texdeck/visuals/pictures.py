"""The size of a picture that TeX draws, and of the smallest type in it."""

import re
from collections.abc import Iterable
from math import isfinite
from pathlib import Path
from typing import NamedTuple

from texdeck.paper import Paper
from texdeck.visuals.lengths import key_values, length
from texdeck.visuals.macros import Macros
from texdeck.visuals.measure import grid_box, line_box
from texdeck.visuals.nodes import Cursor, Kind, Node, Nodes, parse, source, walk
from texdeck.visuals.page import POINTS, SMALL, Measure
from texdeck.visuals.tikz import Tracer

TRACED = ("tikzpicture", "circuitikz")
_PAGE_LENGTHS = re.compile(r"\\(linewidth|columnwidth|textwidth|textheight)(?![A-Za-z])")
_INPUT = re.compile(
    r"\\(?:input|includestandalone(?:\[[^\]]*\])?|(?:sub)?import\{([^{}]*)\})\s*\{([^{}]*)\}"
)
_LONGEST_FILE = 4 << 20
_LONGEST_TRACED = 40_000  # Characters. Longer pictures are exported, and state their size.
# What matplotlib, tikzDevice, gnuplot, Inkscape and xfig write to state a picture's size.
_STATED_SIZES = (
    r"\\pgfpathrectangle\{\\pgfpointorigin\}\{\\pgfqpoint\{([^{}]+)\}\{([^{}]+)\}\}",
    r"\[x=1pt,y=1pt\][^;]{0,200}use as bounding box[^;]{0,99}rectangle \(([\d.]+),([\d.]+)\)",
    r"\\begin\{picture\}\(([\d. ]+),([\d. ]+)\)",
)


class Picture(NamedTuple):
    width: float
    height: float
    type_size: float
    settings: str = ""  # LaTeX that gives it the page lengths that it was drawn for.


class Pictures:
    """Estimates pictures with the paper's macros and styles in force, set in \\small."""

    def __init__(self, paper: Paper) -> None:
        self.macros = Macros(paper.preamble.definitions)
        self._folder = paper.root.parent
        self._styles = _styles(definition.latex for definition in paper.preamble.definitions)

    def estimate(self, latex: str, prelude: str, measure: Measure) -> Picture | None:
        """None if nothing in it draws. The `prelude` is what its float defines."""
        text = prelude + "\n" + _INPUT.sub(lambda match: self._read(*match.groups("")), latex)
        picture = _stated(text, measure)
        if picture is None:
            text = self.macros.expand(parse(text[:_LONGEST_TRACED]))
            picture = self._drawn(parse(text), measure)
        if picture is None or not isfinite(picture.width + picture.height):
            return None
        values = {"textwidth": measure.text, "textheight": measure.height}
        used = sorted(set(_PAGE_LENGTHS.findall(text + self._styles.get("every axis", ""))))
        settings = (f"\\setlength{{\\{n}}}{{{values.get(n, measure.line):.0f}pt}}" for n in used)
        return picture._replace(settings="".join(settings))

    def _read(self, folder: str, name: str) -> str:
        path = Path(self._folder, folder, name)
        try:
            path = path if path.is_file() else path.with_name(f"{path.name}.tex")
            with path.open(encoding="utf-8", errors="replace") as file:
                return file.read(_LONGEST_FILE)
        except (OSError, ValueError):
            return ""

    def _drawn(self, nodes: Nodes, measure: Measure) -> Picture | None:
        """Pictures that follow each other stand side by side."""
        found = [picture for node in nodes if (picture := self._one(node, measure))]
        if not found:
            return None
        width, height = sum(p.width for p in found), max(p.height for p in found)
        return Picture(width, height, min(picture.type_size for picture in found))

    def _one(self, node: Node, measure: Measure) -> Picture | None:
        if node.name in TRACED:
            tracer = Tracer(self._styles, measure, SMALL.points)
            tracer.trace(node.children)
            size = tracer.size() + (4 + 4j)
            if min(size.real, size.imag) < 12:
                return _unknown(node, measure)
            return Picture(size.real, size.imag, min(tracer.fonts, default=_NO_TEXT))
        if node.kind is Kind.ENVIRONMENT and node.name in _ESTIMATES:
            width, height = _ESTIMATES[node.name](node.children)
            return Picture(width * SMALL.em + 1, height * SMALL.em + 1, _type_size(node))
        if node.name in UNTRACED:
            return _unknown(node, measure)
        return self._drawn(node.children, measure)


_NO_TEXT = 16  # A drawing with no text may shrink as far as type of this size could.


def _stated(text: str, measure: Measure) -> Picture | None:
    head = text[:8000]
    match = next(filter(None, (re.search(pattern, head) for pattern in _STATED_SIZES)), None)
    if match is None:
        return None
    units = re.findall(r"\\unitlength\s*\}?\s*[={]\s*([^{}%\n]+)", head)
    unit = (length(units[0], measure) or 1) if units else 1
    width, height = (length(side, measure, unit) or 0 for side in match.groups())
    sizes = [float(size) for size in re.findall(r"\\fontsize\{(\d+\.?\d*)\}", text)]
    sizes += [SMALL.points * float(s) for s in re.findall(r" scale= +(\d\.\d+)\] at", text)]
    if min(width, height) <= 0:
        return None
    return Picture(width, height, min(sizes, default=SMALL.points))


def _unknown(node: Node, measure: Measure) -> Picture:
    """All that is known is that it fits the paper's column."""
    return Picture(0.9 * measure.line, 0.5 * measure.line, _type_size(node))


def _type_size(node: Node) -> float:
    return min([SMALL.points, *(POINTS.get(n.name[1:], SMALL.points) for n in walk([node]))])


def _diagram(nodes: Nodes) -> tuple[float, float]:
    cursor = Cursor(nodes)
    cursor.optional()
    box = grid_box(list(cursor), "tikzcd")
    return box.width, box.total


def _forest(nodes: Nodes) -> tuple[float, float]:
    """As wide as its leaves in a row, and as high as its depth."""
    width, depth, deepest = 0.0, 0, 0
    label: list[Node] | None = None
    for node in nodes:
        if node.name == "[":
            depth, deepest, label = depth + 1, max(deepest, depth + 1), []
        elif node.name == "]":
            text = source(label or ()).partition(",")[0]
            width += line_box(parse(text)).width + 1.4 if label is not None else 0
            depth, label = depth - 1, None
        elif label is not None:
            label.append(node)
    return width, 3.0 * deepest - 1


def _proof_tree(nodes: Nodes) -> tuple[float, float]:
    """Follows the stack of bussproofs: a step joins the last few trees above its conclusion."""
    arities = {"Axiom": 0, "Unary": 1, "Binar": 2, "Trina": 3, "Quate": 4, "hypo": 0, "infer": 1}
    trees: list[tuple[float, float]] = []
    label = 0.0
    cursor = Cursor(nodes)
    for node in cursor:
        if node.name.endswith("Label"):
            label += line_box(cursor.argument()).width + 0.3
        elif node.kind is Kind.COMMAND and (arity := arities.get(node.name[1:6])) is not None:
            if (digit := cursor.peek()) and digit.name in list("012345"):
                arity = int(source(cursor.argument()))
            above = [trees.pop() for _ in range(min(arity, len(trees)))]
            own = line_box(cursor.arguments("om")[1]).width + 0.8
            width = max(own, sum(tree[0] + 1.5 for tree in above) - 1.5) + label
            trees.append((width, max((tree[1] for tree in above), default=0) + 1.5))
            label = 0
    return sum(tree[0] for tree in trees), max((tree[1] for tree in trees), default=0)


def _styles(statements: Iterable[str]) -> dict[str, str]:
    styles: dict[str, str] = {}
    for statement in statements:
        if not statement.startswith(("\\tikzset", "\\tikzstyle", "\\pgfplotsset")):
            continue
        cursor = Cursor(parse(statement))
        command, argument = map(source, cursor.arguments("mm"))
        if command == "\\tikzstyle":
            styles[argument] = source(cursor.arguments("mo")[1])
            continue
        for key, value in key_values(argument):
            name, _, handler = key.partition("/.")
            if not handler and command == "\\pgfplotsset":
                name, value = "every axis", f"{key}={{{value}}}"
            styles[name] = f"{styles.get(name, '')}, {value}"
    return styles


_ESTIMATES = {"tikzcd": _diagram, "quantikz": _diagram, "forest": _forest, "prooftree": _proof_tree}
UNTRACED = ("pgfpicture", "picture", "pspicture", "overpic", "dependency", "sequencediagram")
PICTURES = (*TRACED, *_ESTIMATES, *UNTRACED)
