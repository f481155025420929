"""Estimates the boxes that TeX makes of text and maths, in em."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from texdeck.paper import Word, WordKind
from texdeck.visuals import glyphs
from texdeck.visuals.boxes import NEWLINE, Box, beside, break_lines, centred, grid, scaled
from texdeck.visuals.glyphs import command_table, text_width
from texdeck.visuals.lengths import key_values, length
from texdeck.visuals.nodes import (
    Cursor,
    Kind,
    Node,
    Nodes,
    UnmeasurableError,
    parse,
    source,
    split,
    trimmed,
    walk,
)
from texdeck.visuals.page import NORMAL, POINTS, SCRIPT, Size

UNKNOWN_BOX = Box(12, 3, 2.5)  # For a picture inside text. Its frame is guarded against worse.
_EM = 9.6  # Points, for lengths that do not follow the font.


class Style(NamedTuple):
    face: str = "sans"
    level: int | None = None  # None in text; in maths 0 is display, 1 inline, 2 and 3 scripts.
    text_face: str = "sans"  # What \text goes back to.
    size: Size = NORMAL

    def in_text(self, face: str) -> "Style":
        return Style(face, None, face, self.size)

    def smaller(self) -> "Style":
        return self._replace(level=min(3, max(2, (self.level or 0) + 1)))


TEXT = Style()
DISPLAY = Style("italic", 0)


class _Grid(NamedTuple):
    signature: str
    gaps: tuple[float, ...]
    margin: float  # Delimiters and outer padding.
    level: int | None = 1
    strut: float = 1.24
    lead: float = 0


_ALIGNED = _Grid("o", (0, 1.0), 0, level=0, lead=0.3)
_DIAGRAMS = ("tikzcd", "quantikz", "CD")
GRIDS = {
    "array": _Grid("om", (1.0,), 1.0),
    "tabular": _Grid("om", (1.3,), 1.3, level=None),
    "matrix": _Grid("o", (1.0,), 0),
    "smallmatrix": _Grid("", (0.4,), 0.4, level=2, strut=0.7),
    "subarray": _Grid("m", (0,), 0, level=2, strut=0.7),
    "alignedat": _Grid("om", (0,), 0, level=0, lead=0.3),
    **dict.fromkeys(_DIAGRAMS, _Grid("o", (3.4,), 1.0, lead=2.5)),
    **dict.fromkeys(("aligned", "split", "gathered", "multlined"), _ALIGNED),
    **dict.fromkeys(("cases", "rcases"), _Grid("", (1.0,), 1.2, strut=1.49)),
    **dict.fromkeys(("dcases", "drcases"), _Grid("", (1.0,), 1.2, level=0, strut=1.49, lead=0.3)),
    **{f"{fence}matrix": _Grid("o", (1.0,), 1.8) for fence in "pbBvV"},
}


def text_boxes(nodes: Nodes, style: Style = TEXT) -> list[Box]:
    """A horizontal list, ready for line breaking."""
    return _Line(nodes, style).boxes


def line_box(nodes: Nodes, style: Style = TEXT) -> Box:
    return beside(text_boxes(nodes, style))


def is_measurable(nodes: Nodes) -> bool:
    """Whether its estimate rests on known commands alone, with no diagram among them."""
    return all(
        node.name in _KNOWN or not node.name[1:].isalpha()
        for node in walk(nodes)
        if node.kind in (Kind.COMMAND, Kind.ENVIRONMENT, Kind.RAW)
    )


def word_boxes(words: Iterable[Word], face: str = "sans", size: Size = NORMAL) -> list[Box]:
    boxes: list[Box] = []
    for word in words:
        if word.kind is WordKind.DISPLAY:
            continue
        if boxes and not word.glued:
            boxes.append(Box(text_width(" ", face), is_space=True))
        faces = [glyphs.TEXT_FACES.get(f"\\{style}") for style in word.styles]
        own = next(filter(None, reversed(faces)), face)
        boxes += latex_boxes(word.latex, Style(own, None, own, size))
    return boxes


def grid_box(nodes: Nodes, environment: str, style: Style = DISPLAY) -> Box:
    """Rows and cells, set as this environment sets them."""
    form = GRIDS[environment]
    face = style.text_face if form.level is None else "italic"
    inner = style._replace(face=face, level=form.level)
    cursor, extra = Cursor(nodes), 0.0
    rows: list[list[Node]] = [[]]
    for node in cursor:
        if node.name == "\\\\":
            extra += (length(source(cursor.row_gap())) or 0) / _EM
            rows.append([])
        else:
            rows[-1].append(node)
    if len(rows) > 1 and not line_box(trimmed(rows[-1]), inner).width:
        rows.pop()
    cells = [[line_box(trimmed(cell), inner) for cell in split(row, "&")] for row in rows]
    box = grid(cells, form.gaps, form.strut, form.lead)
    return centred(box.width + form.margin, box.total + extra)


@lru_cache(maxsize=8192)
def latex_boxes(latex: str, style: Style) -> tuple[Box, ...]:
    if latex.isalnum():
        return (Box(text_width(latex, style.face), 0.72, 0.2),)
    try:
        return tuple(text_boxes(parse(latex), style))
    except (UnmeasurableError, RecursionError):  # It is too long for any line.
        return (Box(text_width(latex, style.face), 0.72, 0.2),)


class _Line:
    """Turns sibling nodes into boxes."""

    def __init__(self, nodes: Nodes, style: Style) -> None:
        self.boxes: list[Box] = []
        self._cursor = Cursor(nodes)
        self._style = style
        self._stacks_scripts = False  # The last box takes its scripts above and below.
        for node in self._cursor:
            self._add(node)

    @property
    def _scale(self) -> float:
        size = self._style.size
        return (size.em, size.em, size.script, SCRIPT.script)[self._style.level or 0] / size.em

    def _add(self, node: Node) -> None:
        name, style = node.name, self._style
        in_math = style.level is not None
        if node.kind is Kind.SPACE:
            if not in_math:
                self._space()
        elif in_math and name in ("^", "_"):
            self._scripts(name)
        elif in_math and (name in glyphs.RELATIONS or name in glyphs.OPERATORS):
            self._operator(name)
        elif node.kind is Kind.TEXT:
            comma = 0.17 if name in ",;" and style.level in (0, 1) else 0
            self._glyph(text_width(name, style.face) + comma)
        elif node.kind is Kind.COMMAND:
            self._command(node)
        elif node.kind is Kind.GROUP and not in_math:
            self.boxes += text_boxes(node.children, style)
        elif node.kind is Kind.GROUP:
            self._put(line_box(node.children, style))
        elif node.kind is Kind.MATH:
            self.boxes += text_boxes(node.children, Style("italic", 1, style.face, style.size))
        elif node.kind is Kind.RAW:
            self._glyph(text_width(node.latex[7:], "mono"))
        elif name in GRIDS:
            content = Cursor(node.children)
            content.arguments(GRIDS[name].signature)
            self._put(grid_box(list(content), name, style))
        elif name == "minipage":
            self._paragraph_box(Cursor(node.children))
        else:
            self._put(UNKNOWN_BOX)

    def _command(self, node: Node) -> None:
        name, style, cursor = node.name, self._style, self._cursor
        if name in glyphs.SYMBOLS:
            self._glyph(glyphs.SYMBOLS[name])
        elif name in glyphs.TEXT_FACES:
            face = glyphs.TEXT_FACES[name] or style.text_face
            inner = text_boxes(cursor.argument(), style.in_text(face))
            self.boxes += inner if style.level is None else [scaled(beside(inner), self._scale)]
        elif name in glyphs.MATH_FACES:
            level = 1 if style.level is None else style.level
            cursor.optional()
            face = glyphs.MATH_FACES[name]
            box = line_box(cursor.argument(), style._replace(face=face, level=level))
            margin = Box(0.25 if name == "\\operatorname" else 0)
            self._put(beside((box, margin)), stacks=node.latex.endswith("*") and level == 0)
        elif name == "\\else":  # Only one branch of a condition is printed.
            next((node for node in cursor if node.name == "\\fi"), None)
        elif name in glyphs.SILENT:
            cursor.arguments(glyphs.SILENT[name])
        elif name in glyphs.TRANSPARENT:
            self.boxes += text_boxes(cursor.arguments(glyphs.TRANSPARENT[name])[-1], style)
        elif name in glyphs.SPACES:
            self._put(Box(glyphs.SPACES[name]))
        elif name in glyphs.FACE_SWITCHES:
            self._style = style._replace(face=glyphs.FACE_SWITCHES[name])
        elif name in _BUILDERS:
            _BUILDERS[name](self, name)
        elif name[1:] not in POINTS:
            self._unknown(name)

    def _put(self, box: Box, stacks: bool = False) -> None:
        self.boxes.append(box)
        self._stacks_scripts = stacks

    def _glyph(self, width: float) -> None:
        scale = self._scale
        tall = scale if scale == 1 else scale - 0.12
        self._put(Box(width * scale, 0.72 * tall, 0.2 * tall))

    def _space(self, _name: str = "") -> None:
        self._put(Box(text_width(" ", self._style.face), is_space=True))

    def _unknown(self, name: str) -> None:
        """It may print its own name, as an operator does, or only dress its arguments."""
        after = self._cursor.peek()
        has_argument = after is not None and after.kind is Kind.GROUP
        self._glyph(min(text_width(name[1:], "roman"), 1.0 if has_argument else 3.0))

    def _operator(self, name: str) -> None:
        relation = name in glyphs.RELATIONS
        unary = not relation and bool(self.boxes) and self.boxes[-1].is_space
        unary = unary or (name in "+-" and not self.boxes and self._style.level == 1)
        gap = 0 if unary or (self._style.level or 0) > 1 else 0.278 if relation else 0.222
        self._glyph((glyphs.RELATIONS.get(name) or glyphs.OPERATORS[name]) + gap)
        if gap and not (self._cursor.sees("^") or self._cursor.sees("_")):
            self._put(Box(gap, is_space=True))

    def _scripts(self, first: str) -> None:
        base = self.boxes.pop() if self.boxes else Box()
        small, other = self._style.smaller(), "_" if first == "^" else "^"
        scripts = {first: line_box(self._cursor.argument(), small), other: Box()}
        if self._cursor.sees(other):
            scripts[other] = line_box(self._cursor.arguments("mm")[1], small)
        above, below = scripts["^"], scripts["_"]
        if self._stacks_scripts:
            self._put(_stacked(base, above, below))
            return
        raised = max(0.38 * self._scale, base.height - 0.36) + above.height if above.width else 0
        lowered = max(0.2 * self._scale, base.depth - 0.05) + below.depth if below.width else 0
        width = base.width + max(above.width, below.width) + 0.04
        self._put(Box(width, max(base.height, raised), max(base.depth, lowered)))

    def _fraction(self, name: str) -> None:
        level = {"\\dfrac": 0, "\\cfrac": 0, "\\tfrac": 1}.get(name, self._style.level)
        style = self._style._replace(face="italic", level=level)
        inner = style._replace(level=1) if level == 0 else style.smaller()
        above, below = (line_box(part, inner) for part in self._cursor.arguments("omm")[1:])
        up, down = (0.68, 0.69) if level == 0 else (0.4, 0.35)
        width = max(above.width, below.width) + (1.5 if "binom" in name else 0.24)
        height = above.height + max(up, above.depth + 0.34)
        self._put(Box(width, height, below.depth / 2 + max(down, below.total - 0.2)))

    def _function(self, name: str) -> None:
        self._glyph(text_width(name[1:], "roman") + 0.25)
        self._stacks_scripts = name in glyphs.LIMIT_FUNCTIONS and self._style.level == 0

    def _big_operator(self, name: str) -> None:
        display, signs = self._style.level == 0, glyphs.INTEGRALS.get(name)
        if signs:
            box = Box(0.6 * signs + 0.5, 1.36, 0.86) if display else Box(0.9 * signs, 0.8, 0.3)
        else:
            box = Box(1.7, 1.05, 0.55) if display else Box(1.25, 0.75, 0.25)
        self._put(box, stacks=self._cursor.sees("\\limits") or (display and not signs))

    def _accent(self, name: str) -> None:
        above, below = glyphs.ACCENTS[name]
        box = line_box(self._cursor.argument(), self._style)
        self._put(Box(box.width, box.height + above, box.depth + below), stacks="brace" in name)

    def _root(self, _name: str) -> None:
        box = line_box(self._cursor.arguments("om")[1], self._style)
        self._put(Box(box.width + 1.0, box.height + 0.3, box.depth + 0.15))

    def _delimiter(self, name: str) -> None:
        self._cursor.argument()
        total = glyphs.DELIMITER_SIZES.get(name)
        if total is None:  # \left and \right reach a little past what they hold.
            inner = beside(self.boxes[-12:]) if name == "\\right" else Box()
            total = 2 * max(inner.height - 0.25, inner.depth + 0.25)
        self._put(centred(0.5 + 0.11 * max(total, 1), total))

    def _over(self, name: str) -> None:
        note = line_box(self._cursor.arguments("om")[1], self._style.smaller())
        arrow = name.startswith("\\x")
        base = (
            Box(note.width + 1.4, 0.5) if arrow else line_box(self._cursor.argument(), self._style)
        )
        self._put(_stacked(base, *((Box(), note) if name == "\\underset" else (note, Box()))))

    def _lines(self, name: str) -> None:
        content = self._cursor.arguments("om")[1]
        box = grid_box(content, "subarray" if name == "\\substack" else "tabular", self._style)
        self._put(box if name == "\\substack" else box._replace(width=box.width - 1.3))

    def _level(self, name: str) -> None:
        self._style = self._style._replace(level=int(name == "\\textstyle"))

    def _newline(self, _name: str) -> None:
        self._cursor.row_gap()
        self._put(NEWLINE)

    def _skip(self, _name: str) -> None:
        self._put(Box((length(source(self._cursor.argument())) or 0) / _EM))

    def _rule(self, _name: str) -> None:
        lift, width, height = (length(source(part)) or 0 for part in self._cursor.arguments("omm"))
        self._put(Box(width / _EM, (height + lift) / _EM, -lift / _EM))

    def _rotated(self, _name: str) -> None:
        box = line_box(self._cursor.arguments("omm")[2], self._style)
        self._put(Box(max(box.total, 1.0), box.width))

    def _image(self, _name: str) -> None:
        options = dict(key_values(source(self._cursor.arguments("om")[0])))
        width, height = (length(options.get(key, "")) for key in ("width", "height"))
        side = width or height or UNKNOWN_BOX.width * _EM
        self._put(Box(side / _EM, (height or 0.8 * side) / _EM))

    def _arrow(self, _name: str) -> None:
        self._cursor.optional()
        self._cursor.groups()

    def _diagram(self, _name: str) -> None:
        cells = next((node for node in self._cursor if node.kind is Kind.GROUP), None)
        self._put(grid_box(cells.children if cells else (), "tikzcd", self._style))

    def _parbox(self, _name: str) -> None:
        options = self._cursor.arguments("ooom")
        self._put(_paragraph_box(options[-1], self._cursor.argument()))

    def _paragraph_box(self, content: Cursor) -> None:
        self._put(_paragraph_box(content.arguments("ooom")[-1], list(content)))


def _paragraph_box(width: Nodes, content: Nodes) -> Box:
    ems = (length(source(width)) or UNKNOWN_BOX.width * _EM) / _EM
    lines = break_lines(text_boxes(content), ems)
    return centred(ems, sum(max(1.24, line.total) for line in lines))


def _stacked(base: Box, above: Box, below: Box) -> Box:
    height = base.height + (above.total + 0.2 if above.width else 0)
    depth = base.depth + (below.total + 0.25 if below.width else 0)
    return Box(max(base.width, above.width + 0.2, below.width + 0.2), height, depth)


_BUILDERS: dict[str, Callable[[_Line, str], None]] = {
    **command_table(
        (_Line._fraction, "frac dfrac tfrac cfrac binom dbinom tbinom inferrule infer inference"),
        (_Line._root, "sqrt"),
        (_Line._delimiter, "left right"),
        (_Line._over, "overset underset stackrel xrightarrow xleftarrow xmapsto"),
        (_Line._lines, "substack makecell thead shortstack"),
        (_Line._level, "displaystyle textstyle"),
        (_Line._newline, "\\ newline par linebreak"),
        (_Line._skip, "hspace mspace"),
        (_Line._rule, "rule"),
        (_Line._rotated, "rotatebox"),
        (_Line._image, "includegraphics"),
        (_Line._arrow, "arrow ar"),
        (_Line._parbox, "parbox"),
        (_Line._diagram, "xymatrix Qcircuit"),
    ),
    **dict.fromkeys(("\\ ", "\\\n"), _Line._space),
    **dict.fromkeys(glyphs.FUNCTIONS | glyphs.LIMIT_FUNCTIONS, _Line._function),
    **dict.fromkeys((*glyphs.BIG_OPERATORS, *glyphs.INTEGRALS), _Line._big_operator),
    **dict.fromkeys(glyphs.ACCENTS, _Line._accent),
    **dict.fromkeys(glyphs.DELIMITER_SIZES, _Line._delimiter),
}
_KNOWN = {
    *(glyphs.SYMBOLS | glyphs.SPACES | glyphs.RELATIONS | glyphs.OPERATORS),
    *(glyphs.TEXT_FACES | glyphs.MATH_FACES | glyphs.FACE_SWITCHES),
    *(glyphs.SILENT | glyphs.TRANSPARENT),
    *_BUILDERS,
    *GRIDS,
} - {*_DIAGRAMS, "\\xymatrix", "\\Qcircuit", "\\includegraphics"}
