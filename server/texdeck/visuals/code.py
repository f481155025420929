"""Algorithms and listings, which are measured line by line."""

import re
import textwrap
from collections.abc import Container, Sequence
from math import ceil, inf
from typing import NamedTuple

from texdeck.paper import Sentence
from texdeck.visuals.boxes import beside
from texdeck.visuals.glyphs import MONO, command_table
from texdeck.visuals.lengths import key_values, split_commas
from texdeck.visuals.measure import TEXT, latex_boxes, text_boxes
from texdeck.visuals.nodes import Cursor, Kind, Node, Nodes, ends_paragraph, parse, walk, without
from texdeck.visuals.page import POINTS, SCRIPT, SMALL, TEXT_SIZES, Room, Size
from texdeck.visuals.prose import lines_height
from texdeck.visuals.shape import Placed, environment, guard_keys, lines, own_width, single, tidied

ALGORITHMS = ("algorithmic", "pseudo", "pseudocode", "codebox", "algorithm")
_LANGUAGES = {name.lower(): name for name in (
    "Python", "C", "C++", "Java", "Haskell", "SQL", "R", "bash", "Matlab", "Fortran", "Ruby",
    "Perl", "Lisp", "Prolog", "XML", "HTML", "Scala", "Go",
)} | {"cpp": "C++"}  # fmt: skip
_LISTING = re.compile(
    r"\\begin\s*\{(?!minipage|center|lrbox|adjustbox|mdframed|tcolorbox)(?P<name>[^{}]*)\}"
    r"[ \t]*(?:\[(?P<options>(?:[^\[\]]|\[[^\[\]]*\])*+)\])?"
    r"(?:\{(?P<language>[^{}\n]*)\})?[^\n]*\n(?P<code>.*?)\\end\s*\{(?P=name)\}",
    re.DOTALL,
)
# Options that place a listing on the paper's page, or that a frame sets itself.
_REPLACED_OPTIONS = {
    *("float", "caption", "title", "label", "captionpos", "multicols", "linewidth", "numbers"),
    *("xleftmargin", "xrightmargin", "aboveskip", "belowskip", "basicstyle", "firstnumber"),
}
_ESCAPE = re.compile(r"\(\*@?(\$.*?\$|.*?(?=@))@?\s*\*\)|(\$[^$]*\$)")
_LISTING_MARGINS = 14
_SPARE_WIDTH = 40
_WIDE = 280
_SKIP = "\n\\par\\smallskip"


class Listing:
    def __init__(self, latex: str, own_environments: Container[str]) -> None:
        """`own_environments` are those that the paper made with the listings package."""
        match = _LISTING.search(latex)
        parts = match.groupdict("") if match else dict.fromkeys(_LISTING.groupindex, "")
        self._lines = textwrap.dedent(parts["code"].expandtabs(4)).strip("\n").rstrip().split("\n")
        self._name, self._argument = "verbatim", ""
        self._options: list[str] = []
        if parts["name"] == "minted" and parts["code"].isascii():
            language = _LANGUAGES.get(parts["language"].lower())
            self._name, self._options = "lstlisting", [f"language={language}"] if language else []
        elif parts["name"] == "lstlisting" or parts["name"] in own_environments:
            self._name = parts["name"]
            self._argument = parts["language"] and f"{{{parts['language']}}}"
            self._options = [
                " ".join(option.split())
                for option in split_commas(parts["options"])
                if key_values(option)[0][0] not in _REPLACED_OPTIONS
            ]
        self._widths = [self._printed_width(line) for line in self._lines]

    def place(self, room: Room) -> Placed | None:
        return self._place(0, len(self._lines), room)

    def cut(self, room: Room, context: Sequence[Sentence]) -> Placed | None:
        """The first definitions: up to an empty line before an unindented one."""
        most = min(len(self._lines) - 1, int(room.height / TEXT_SIZES[-1].line))
        ends = (
            end
            for end in range(most, 3, -1)
            if not self._lines[end - 1].strip() and self._lines[end][:1].strip()
        )
        return next(filter(None, (self._place(0, end - 1, room) for end in ends)), None)

    def split(self, room: Room) -> list[Placed]:
        count = len(self._lines)
        most = max(1, int((room.height - _LISTING_MARGINS) / TEXT_SIZES[-1].line))
        for longest in (most, most * 3 // 4 + 1, most // 2 + 1):
            step = ceil(count / ceil(count / longest))
            frames = [self._place(at, min(at + step, count), room) for at in range(0, count, step)]
            if all(frames):
                return list(filter(None, frames))
        return []

    def _place(self, start: int, end: int, room: Room) -> Placed | None:
        widths = self._widths[start:end]
        for size in TEXT_SIZES:
            limit = 0.96 * room.width / size.em
            extra = sum(ceil((width - limit) / (0.6 * limit)) for width in widths if width > limit)
            height = (len(widths) + extra) * size.line + _LISTING_MARGINS
            may_wrap = self._name != "verbatim" and size is TEXT_SIZES[-1] and room.width > _WIDE
            if max(widths) and height <= room.height and (may_wrap or not extra):
                width = min(room.width, max(widths) * size.em + _SPARE_WIDTH)
                latex = self._write(self._lines[start:end], size, room, width)
                shown = len(widths) / len(self._lines)
                return single(latex, width, height, min(1, size.points / SMALL.points), shown)
        return None

    def _printed_width(self, line: str) -> float:
        """In em. A listing may escape to LaTeX, for maths above all."""
        escapes = list(_ESCAPE.finditer(line)) if self._name != "verbatim" else []
        latex = sum(
            beside(latex_boxes(match[1] or match[2] or "", TEXT)).width for match in escapes
        )
        return MONO * (len(line.rstrip()) - sum(len(match[0]) for match in escapes)) + latex

    def _write(self, code: Sequence[str], size: Size, room: Room, width: float) -> str:
        if self._name == "verbatim":
            return _unbroken("\n".join(["\\begin{verbatim}", *code, "\\end{verbatim}"]), size, room)
        own = f"basicstyle=\\ttfamily{size.switch}, numbers=none, breaklines"
        own += ", columns=fullflexible, keepspaces"
        # Only lstlisting is sure to take options, and there they outrank the paper's style.
        options = [*self._options, own] if self._name == "lstlisting" else self._options
        setting = [] if own in options else [f"\\lstset{{{own}}}"]
        listed = f"[{', '.join(options)}]" if options else ""
        opening = f"\\begin{{{self._name}}}{listed}{self._argument}"
        return _boxed("\n".join([*setting, opening, *code, f"\\end{{{self._name}}}"]), width, room)


class _Step(NamedTuple):
    """A command of algorithmic, algpseudocode or algorithm2e that starts a line."""

    before: int = 0  # The change of indentation before the line,
    after: int = 0  # and after it.
    keywords: float = 0  # The width of the words that it prints, in em.
    blocks: int = 0  # In algorithm2e, how many arguments after the condition hold lines.


_STEPS = command_table(
    (_Step(), "state statex li zi item blankline"),
    (_Step(keywords=4.5), "require ensure input output kwin kwout kwdata kwresult"),
    (_Step(0, 1, 4.5, 1), "if uif for forall foreach while loop repeat switch case ucase"),
    (_Step(0, 1, 6, 1), "function procedure fn"),
    (_Step(0, 1, 4.5, 2), "eif"),
    (_Step(-1, 1, 6, 1), "elsif elseif uelseif"),
    (_Step(-1, 1, 2), "else uelse"),
    (_Step(-1, 0, 5), "endif endfor endwhile endloop endfunction endprocedure until"),
)
_ALGORITHM2E = command_table((True, "KwIn KwOut KwData KwResult For ForEach While If eIf Fn"))
_LINE_ENDS = ("\\\\", "\\;")
_NOT_ON_A_FRAME = command_table(("", " ".join([*POINTS, "centering hrule"])), ("m", "vspace"))
_INDENT = 1.5
_NUMBERS = 2.2
_ALGORITHM_MARGINS = 14


class Algorithm:
    def __init__(self, nodes: Nodes, prints_ends: bool) -> None:
        self._unprinted = () if prints_ends else [name for name in _STEPS if name[1:4] == "end"]
        self._latex = tidied(without(nodes, _NOT_ON_A_FRAME))
        content = parse(self._latex)
        # The lines of algorithm2e stand directly in its float.
        self._is_bare = not any(f"\\begin{{{name}" in self._latex for name in ALGORITHMS)
        self._lines: list[tuple[int, list[Node]]] = []
        self._read(content, 0)
        self._boxes = [(depth, text_boxes(line)) for depth, line in self._lines]
        self._widths = [beside(b).width + depth * _INDENT + _NUMBERS for depth, b in self._boxes]
        self._is_table = "\\begin{pseudo}" in self._latex or "\\begin{codebox}" in self._latex

    def place(self, room: Room) -> Placed | None:
        for size in TEXT_SIZES[1:] if self._widths else ():
            widths = [width * size.em for width in self._widths]
            # A narrow column may break a long line or two, but no more.
            broken = sum(width > room.width for width in widths)
            if broken > (0 if self._is_table else 2 if room.width < _WIDE else inf):
                continue
            height = self._height(room.width, size)
            scale = min(1, room.height / height) if room.is_backup and size is SCRIPT else 1
            if height * scale > room.height + 0.1 or size.points * scale < room.smallest:
                continue
            width = min(room.width, max(widths) + _SPARE_WIDTH)
            if self._is_table:
                latex = _unbroken(self._latex, size, room)
            else:
                latex = _boxed(lines(size.switch, self._body()), width, room)
            comfort = scale * size.points / SMALL.points - 0.03 * min(broken, 3)
            return single(latex, width, height * scale, comfort)
        return None

    def cut(self, room: Room, context: Sequence[Sentence]) -> Placed | None:
        return None  # Half an algorithm computes nothing.

    def split(self, room: Room) -> list[Placed]:
        return []

    def _body(self) -> str:
        if not self._is_bare:
            return self._latex
        # The ruled styles leave an empty band where the caption was.
        steps = environment("algorithm", self._latex, "[H]")
        return lines(r"\RestyleAlgo{plain}\SetAlgoNlRelativeSize{0}", steps)

    def _height(self, width: float, size: Size) -> float:
        heights = (
            lines_height(boxes, width - (_NUMBERS + depth * _INDENT) * size.em, size)
            for depth, boxes in self._boxes
        )
        return _ALGORITHM_MARGINS + sum(heights) if width > 0 else inf

    def _read(self, nodes: Nodes, depth: int) -> None:
        cursor, line = Cursor(nodes), list[Node]()

        def end_line() -> None:
            if any(node.kind is not Kind.SPACE for node in line):
                self._lines.append((max(depth, 0), line.copy()))
            line.clear()

        pending = 0
        for node in cursor:
            step = _STEPS.get(node.name.lower())
            if node.kind is Kind.ENVIRONMENT and node.name in ALGORITHMS:
                end_line()
                content = Cursor(node.children)
                content.optional()
                self._read(list(content), depth)
            elif node.name.lower() in self._unprinted:
                end_line()
                depth += pending - 1
                pending = 0
            elif step or node.name in _LINE_ENDS or (self._is_bare and ends_paragraph(node)):
                end_line()
                depth += pending + (step.before if step and not self._is_bare else 0)
                pending = step.after if step and not self._is_bare else 0
                line += parse(f"\\hspace{{{step.keywords}em}} " if step and step.keywords else "")
                if step and self._is_bare:
                    cursor.optional("()")
                    line += cursor.argument() if step.keywords > 2 else ()
                    end_line()
                    self._read_blocks(cursor, step.blocks or (step.keywords == 2), depth)
            else:
                line.append(node)
        end_line()

    def _read_blocks(self, cursor: Cursor, count: int, depth: int) -> None:
        for _ in range(count):
            self._read(cursor.argument(), depth + 1)
            if count > 1 or not self._unprinted:
                self._lines.append((depth, parse("end")))  # Or the "else" between two blocks.


def _boxed(latex: str, width: float, room: Room) -> str:
    share = f"{width / room.width:.2f}" if width < 0.9 * room.width else ""
    keys = f"minipage={share}\\linewidth, {guard_keys(room, room.height - 3)}"
    return environment("adjustbox", latex, f"{{{keys}}}") + _SKIP


def _unbroken(latex: str, size: Size, room: Room) -> str:
    """For lines that TeX cannot break: the box is as wide as they are, and shrinks if need be."""
    box = own_width(lines(size.switch, latex))
    return environment("adjustbox", box, f"{{{guard_keys(room, room.height - 3)}}}") + _SKIP


def is_pseudocode(nodes: Nodes) -> bool:
    return any(
        node.name in ALGORITHMS if node.kind is Kind.ENVIRONMENT else node.name in _ALGORITHM2E
        for node in walk(nodes)
    )
