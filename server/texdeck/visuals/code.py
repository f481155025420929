"""Algorithms and listings, which are measured line by line."""

import re
import textwrap
from collections.abc import Sequence
from math import ceil, inf
from typing import NamedTuple

from texdeck.paper import Sentence
from texdeck.visuals.boxes import beside
from texdeck.visuals.glyphs import MONO, command_table
from texdeck.visuals.lengths import key_values, split_commas
from texdeck.visuals.measure import text_boxes
from texdeck.visuals.nodes import Cursor, Kind, Node, Nodes, ends_paragraph, parse, walk, without
from texdeck.visuals.page import POINTS, SMALL, TEXT_SIZES, Room, Size
from texdeck.visuals.prose import lines_height
from texdeck.visuals.shape import Placed, environment, guard_keys, lines, single, tidied

ALGORITHMS = ("algorithmic", "pseudo", "pseudocode", "codebox", "algorithm")
_LANGUAGES = {name.lower(): name for name in (
    "Python", "C", "C++", "Java", "Haskell", "SQL", "R", "bash", "Matlab", "Fortran", "Ruby",
    "Perl", "Lisp", "Prolog", "XML", "HTML", "Scala", "Go",
)} | {"cpp": "C++"}  # fmt: skip
_LISTING = re.compile(
    r"\\begin\s*\{(?P<name>[^{}]*)\}[ \t]*(?:\[(?P<options>(?:[^\[\]]|\[[^\[\]]*\])*+)\])?"
    r"(?:\{(?P<language>[^{}\n]*)\})?[^\n]*\n(?P<code>.*)\\end\s*\{",
    re.DOTALL,
)
# Options that place a listing on the paper's page, or that a frame sets itself.
_REPLACED_OPTIONS = {
    *("float", "caption", "title", "label", "captionpos", "multicols", "linewidth", "numbers"),
    *("xleftmargin", "xrightmargin", "aboveskip", "belowskip", "basicstyle", "firstnumber"),
}
_LISTING_MARGINS = 20


class Listing:
    def __init__(self, latex: str) -> None:
        match = _LISTING.search(latex)
        parts = match.groupdict("") if match else dict.fromkeys(_LISTING.groupindex, "")
        self._lines = textwrap.dedent(parts["code"].expandtabs(4)).strip("\n").rstrip().split("\n")
        self._name = "verbatim"
        self._options: list[str] = []
        if parts["name"] == "minted" and parts["code"].isascii():
            language = _LANGUAGES.get(parts["language"].lower())
            self._name, self._options = "lstlisting", [f"language={language}"] if language else []
        elif parts["name"] == "lstlisting":
            self._name = "lstlisting"
            self._options = [
                " ".join(option.split())
                for option in split_commas(parts["options"])
                if key_values(option)[0][0] not in _REPLACED_OPTIONS
            ]
        self._widths = [self._printed_length(line) * MONO for line in self._lines]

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
        for size in TEXT_SIZES[1:]:
            limit = 0.96 * room.width / size.em
            extra = sum(ceil((width - limit) / (0.6 * limit)) for width in widths if width > limit)
            height = (len(widths) + extra) * size.line + _LISTING_MARGINS
            may_wrap = self._name == "lstlisting" and size is TEXT_SIZES[-1] and room.width > 280
            if max(widths) and height <= room.height and (may_wrap or not extra):
                latex = self._write(self._lines[start:end], size, room, height)
                width = min(room.width, max(widths) * size.em / 0.95)
                shown = len(widths) / len(self._lines)
                return single(latex, width, height, size.points / SMALL.points, shown)
        return None

    def _printed_length(self, line: str) -> int:
        if self._name == "lstlisting":  # A command in escaped maths prints one symbol.
            line = re.sub(r"\$[^$]*\$", lambda math: re.sub(r"\\[A-Za-z]+|\$", "x", math[0]), line)
        return len(line.rstrip())

    def _write(self, code: Sequence[str], size: Size, room: Room, height: float) -> str:
        options = ""
        if self._name == "lstlisting":
            own = f"basicstyle=\\ttfamily{size.switch}, numbers=none, breaklines"
            options = f"[{', '.join([*self._options, own, 'columns=fullflexible, keepspaces'])}]"
        text = "\n".join([f"\\begin{{{self._name}}}{options}", *code, f"\\end{{{self._name}}}"])
        if options and height < 0.85 * room.height:
            return text
        keys = f"minipage=\\linewidth, {guard_keys(room, room.height - 2)}"
        switch = "" if options else size.switch
        return lines(f"\\begin{{adjustbox}}{{{keys}}}", switch, text, "\\end{adjustbox}")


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
_ALGORITHM_MARGINS = 12


class Algorithm:
    def __init__(self, nodes: Nodes) -> None:
        self._latex = tidied(without(nodes, _NOT_ON_A_FRAME))
        content = parse(self._latex)
        # The lines of algorithm2e stand directly in its float.
        self._is_bare = not any(f"\\begin{{{name}" in self._latex for name in ALGORITHMS)
        self._lines: list[tuple[int, list[Node]]] = []
        self._read(content, 0)
        self._boxes = [(depth, text_boxes(line)) for depth, line in self._lines]

    def place(self, room: Room) -> Placed | None:
        free = room.height - 2
        widest = max((beside(b).width + d * _INDENT for d, b in self._boxes), default=0) + _NUMBERS
        for size in TEXT_SIZES[1:]:
            scale = 1.0
            height = self._height(room.width, size)
            if height > free and size is TEXT_SIZES[-1]:
                scale = free / height
            if not self._boxes or height * scale > free + 0.1:
                continue
            wraps = widest * size.em > room.width
            if size.points * scale < room.smallest * 1.04 or (wraps and room.width < 280):
                continue
            keys = f"{{minipage=\\linewidth, {guard_keys(room, free)}}}"
            latex = environment("adjustbox", lines(size.switch, self._body()), keys)
            width = min(room.width, 1.08 * widest * size.em)
            return single(latex, width, height * scale + 2, scale * size.points / SMALL.points)
        return None

    def cut(self, room: Room, context: Sequence[Sentence]) -> Placed | None:
        return None  # Half an algorithm computes nothing.

    def split(self, room: Room) -> list[Placed]:
        return []

    def _body(self) -> str:
        if not self._is_bare:
            return self._latex
        return environment("algorithm", lines(r"\SetAlgoNlRelativeSize{0}", self._latex), "[H]")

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
            self._lines.append((depth, parse("end")))  # Or the "else" between two blocks.


def is_pseudocode(nodes: Nodes) -> bool:
    return any(
        node.name in ALGORITHMS if node.kind is Kind.ENVIRONMENT else node.name in _ALGORITHM2E
        for node in walk(nodes)
    )
