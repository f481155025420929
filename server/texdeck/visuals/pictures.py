"""The size of a picture that TeX draws, and of the smallest type in it."""

import re
from collections.abc import Iterable
from math import isfinite
from pathlib import Path
from typing import NamedTuple

from texdeck.paper import Paper
from texdeck.visuals.images import read_image
from texdeck.visuals.lengths import key_values, length
from texdeck.visuals.macros import Macros
from texdeck.visuals.measure import grid_box, line_box
from texdeck.visuals.nodes import Cursor, Kind, Node, Nodes, UnmeasurableError, parse, source, walk
from texdeck.visuals.page import POINTS, Measure, Size
from texdeck.visuals.tikz import Tracer

TRACED = ("tikzpicture", "circuitikz")
_PAGE_LENGTHS = re.compile(r"\\(linewidth|columnwidth|textwidth|textheight)(?![A-Za-z])")
_INPUT = re.compile(
    r"\\(?:input|includestandalone(?:\[[^\]]*\])?|(?:sub)?import\{([^{}]*)\})\s*\{([^{}]*)\}"
)
_IMAGE = re.compile(
    r"(?:\\includegraphics\*?|(?P<overpic>\\begin\{overpic\}))\s*"
    r"(?:\[(?P<options>[^\]]*)\])?\s*\{(?P<file>[^{}]*)\}"
)
_PARAGRAPHS = re.compile(r"\\begin\{(?:center|flushleft|prooftree)\}")
_LABELLED = re.compile(r"\bto ?\[[^\]]*=|\\(?:graph|Vertex|vertex|diagram|tkzLabel|pie)|\"")
_LONGEST_FILE = 4 << 20
_LONGEST_TRACED = 20_000  # Characters. Longer pictures are exported, and state their size.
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
    is_paragraph: bool = False  # It cannot stand in a line, but needs a box of its own.


class Pictures:
    """Estimates pictures with the paper's macros and styles in force."""

    def __init__(self, paper: Paper) -> None:
        self.macros = Macros(paper.preamble.definitions)
        self._folder = paper.root.parent
        self._styles = _styles(definition.latex for definition in paper.preamble.definitions)

    def estimate(self, latex: str, prelude: str, measure: Measure, size: Size) -> Picture:
        """`prelude` is what its float defines, and `size` the font that it is set in."""
        text = f"{prelude}\n{_INPUT.sub(self._read, latex)}"
        picture = _stated(text, measure, size)
        if picture is None:
            text = self.macros.expand(parse(text[:_LONGEST_TRACED]))
            nodes = parse(_IMAGE.sub(lambda match: self._as_rule(match, measure), text))
            picture = self._drawn(nodes, measure, size)
        if picture is None or not isfinite(picture.width + picture.height):
            picture = _unknown(parse(latex), measure, size)
        values = {"textwidth": measure.text, "textheight": measure.height}
        used = sorted(set(_PAGE_LENGTHS.findall(text + self._styles.get("every axis", ""))))
        settings = (f"\\setlength{{\\{n}}}{{{values.get(n, measure.line):.0f}pt}}" for n in used)
        is_paragraph = bool(_PARAGRAPHS.search(text))
        return picture._replace(settings="".join(settings), is_paragraph=is_paragraph)

    def _read(self, command: re.Match[str]) -> str:
        path = Path(self._folder, *command.groups(""))
        if "\\" in command[2] or "#" in command[2]:  # Only TeX can tell which file it is.
            return ""
        try:
            path = path if path.is_file() else path.with_name(f"{path.name}.tex")
            if not path.is_file():
                raise UnmeasurableError
            with path.open(encoding="utf-8", errors="replace") as file:
                return file.read(_LONGEST_FILE)
        except (OSError, ValueError) as error:
            raise UnmeasurableError from error

    def _as_rule(self, command: re.Match[str], measure: Measure) -> str:
        """Puts a box of its size in the place of an image."""
        image = read_image(Path(self._folder, command["file"]), command["options"] or "", measure)
        if image is None:
            return command[0]
        return f"{command['overpic'] or ''}\\rule{{{image.width:.1f}pt}}{{{image.height:.1f}pt}}"

    def _drawn(self, nodes: Nodes, measure: Measure, size: Size) -> Picture | None:
        """Pictures that follow each other stand side by side."""
        found = [picture for node in nodes if (picture := self._one(node, measure, size))]
        if not found:
            return None
        width, height = sum(p.width for p in found), max(p.height for p in found)
        return Picture(width, height, min(picture.type_size for picture in found))

    def _one(self, node: Node, measure: Measure, size: Size) -> Picture | None:
        if node.name in TRACED:
            tracer = Tracer(self._styles, measure, size.points)
            tracer.trace(node.children)
            extent = tracer.size() + (4 + 4j)
            if min(extent.real, extent.imag) < 12:
                return _unknown([node], measure, size)
            plain = size.points if _LABELLED.search(node.latex) else _NO_TEXT
            return Picture(extent.real, extent.imag, min(tracer.fonts, default=plain))
        if node.kind is Kind.ENVIRONMENT and node.name in _ESTIMATES:
            width, height = _ESTIMATES[node.name](node.children)
            return Picture(width * size.em + 1, height * size.em + 1, _type_size([node], size))
        if node.name in UNTRACED:
            return _unknown([node], measure, size)
        return self._drawn(node.children, measure, size)


_NO_TEXT = 16  # A drawing with no text may shrink as far as type of this size could.


def _stated(text: str, measure: Measure, size: Size) -> Picture | None:
    head = text[:8000]
    match = next(filter(None, (re.search(pattern, head) for pattern in _STATED_SIZES)), None)
    if match is None:
        return None
    units = re.findall(r"\\unitlength\s*\}?\s*[={]\s*([^{}%\n]+)", head)
    unit = (length(units[0], measure) or 1) if units else 1
    width, height = (length(side, measure, unit) or 0 for side in match.groups())
    sizes = [float(points) for points in re.findall(r"\\fontsize\{(\d+\.?\d*)\}", text)]
    sizes += [size.points * float(s) for s in re.findall(r" scale= +(\d\.\d+)\] at", text)]
    if min(width, height) <= 0:
        return None
    return Picture(width, height, min(sizes, default=size.points))


def _unknown(nodes: Nodes, measure: Measure, size: Size) -> Picture:
    """All that is known is that it fits the paper's column."""
    return Picture(0.9 * measure.line, 0.5 * measure.line, _type_size(nodes, size))


def _type_size(nodes: Nodes, size: Size) -> float:
    return min([size.points, *(POINTS.get(node.name[1:], size.points) for node in walk(nodes))])


def _diagram(nodes: Nodes) -> tuple[float, float]:
    cursor = Cursor(nodes)
    cursor.optional()
    box = grid_box(list(cursor), "tikzcd")
    return box.width, box.total


def _annotated_image(nodes: Nodes) -> tuple[float, float]:
    box = line_box(nodes[:3] if nodes and nodes[0].name == "\\rule" else parse("\\rule{9cm}{6cm}"))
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


_ESTIMATES = {
    "tikzcd": _diagram,
    "quantikz": _diagram,
    "forest": _forest,
    "prooftree": _proof_tree,
    "overpic": _annotated_image,
}
UNTRACED = (
    *("pgfpicture", "picture", "pspicture", "dependency", "sequencediagram", "xy", "fmffile"),
    *("tikztimingtable", "bytefield", "ganttchart", "istgame", "game", "venndiagram3sets"),
)
PICTURES = (*TRACED, *_ESTIMATES, *UNTRACED)
