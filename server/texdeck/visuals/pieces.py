"""Takes a float apart into the images, pictures and tables that it shows, row by row."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from texdeck.paper import Paper, Phrase, Visual, Word
from texdeck.visuals.captions import names_letters, part_caption
from texdeck.visuals.columns import column_types
from texdeck.visuals.glyphs import command_table
from texdeck.visuals.images import read_image
from texdeck.visuals.lengths import length
from texdeck.visuals.measure import line_box
from texdeck.visuals.nodes import (
    Cursor,
    Kind,
    Node,
    Nodes,
    UnmeasurableError,
    ends_paragraph,
    one_line,
    parse,
    source,
    walk,
)
from texdeck.visuals.page import FOOTNOTE, POINTS, SCRIPT, SMALL, Measure
from texdeck.visuals.pictures import PICTURES, Pictures
from texdeck.visuals.shape import lines, own_width, tidied
from texdeck.visuals.tables import natural_size
from texdeck.visuals.tabular import TABULARS, Tabular, read_tabular

# Boxes of a stated width, by their arguments up to that width.
_COLUMNS = dict.fromkeys(("minipage", "subfigure", "subtable", "subcaptionblock"), "ooom")
# What stands before the content of an environment or a command that only places it.
_ENVIRONMENTS = {"adjustbox": "m", "spacing": "m", "multicols": "m", "turn": "m"}
_WRAPPERS = command_table(
    ("", "centerline mbox hbox vbox fbox frame gridline"),
    ("oo", "makebox framebox subfloat subfigure subtable"),
    ("m", "adjustbox colorbox href"),
    ("mo", "scalebox"),
    ("moo", "raisebox subcaptionbox"),
    ("mm", "resizebox fcolorbox floatconts"),
    ("ooom", "parbox"),
)
_PLACING = command_table(
    ("", " ".join([*POINTS, "smaller larger centering raggedright raggedleft noindent hfill"])),
    ("", "hfil vfill quad qquad smallskip medskip bigskip selectfont leavevmode null relax hss"),
    ("", "sffamily rmfamily begingroup endgroup ContinuedFloat phantomsubcaption squeezetable"),
    ("", "hrule hrulefill vrule lineup , ; !"),
    ("m", "vspace hspace label epsscale tikzsetnextfilename linespread setstretch"),
    ("om", "captionsetup Description"),
    ("mm", "fontsize setcounter addtocounter"),
    ("omm", "rule"),
)
_SETTINGS = command_table(
    ("m", "tikzset pgfplotsset sisetup usetikzlibrary newlength graphicspath pgfplotstableset"),
    ("mm", "setlength addtolength colorlet pgfmathsetmacro pgfplotstableread"),
    ("mmm", "definecolor"),
    ("ommm", "rowcolors"),
    ("mmo", "tikzstyle"),
    ("moom", "newcommand renewcommand providecommand newcolumntype"),
)
# The frame's sizes that match those of a paper, whose text is a point smaller.
_SIZES = command_table((FOOTNOTE, "small"), (SCRIPT, "footnotesize scriptsize tiny"))
_PAGE_SETTING = re.compile(r"tabcolsep|arraystretch|extrarowheight|skip|rulesep|newcolumntype")
_SKIPS = ("\\vskip", "\\hskip", "\\kern", "\\tabcolsep", "\\epsfxsize", "\\epsfysize")
_FILES = {"\\input": "m", "\\includestandalone": "om", "\\import": "mm", "\\subimport": "mm"}
_DRAWING_COMMANDS = ("\\chemfig", "\\feynmandiagram", "\\smartdiagram")
_DRAWING = {*PICTURES, *_FILES, *_DRAWING_COMMANDS, "\\includegraphics", "\\tikz"}
_TURNING = re.compile(r"\\rotatebox\s*(?:\[[^\]]*\])?\{[^{}]*\}")
_PART = "\\texdeckpart"


class Piece(NamedTuple):
    """One image, picture or table, at the size that the paper gives it."""

    latex: str  # For an image, its file.
    width: float
    height: float
    type_size: float = 0  # That of its smallest text. An image has none.
    options: tuple[str, ...] = ()  # Those of an image.
    table: Tabular | None = None
    is_mirrored: bool = False


class Group(NamedTuple):
    """The pieces that share a caption."""

    pieces: tuple[Piece, ...]
    caption: Phrase = ()
    labels: tuple[str, ...] = ()


class Contents(NamedTuple):
    rows: list[list[Group]]
    prelude: str  # What the float defines for itself.
    note: str  # Its text that belongs to no picture.


class Splitter:
    def __init__(self, paper: Paper) -> None:
        self.folder = paper.root.parent
        self.pictures = Pictures(paper)
        self.column_types = column_types(item.latex for item in paper.preamble.definitions)

    def split(self, visual: Visual, measure: Measure) -> Contents:
        reading = _Reading(self, visual)
        rows = reading.rows(parse(_with_marks(visual)), measure)
        return Contents(rows, lines(*reading.prelude), " ".join(reading.notes))


class _Reading:
    def __init__(self, splitter: Splitter, visual: Visual) -> None:
        self.prelude: list[str] = []
        self.notes: list[str] = []
        self._splitter = splitter
        self._visual = visual
        self._types = dict(splitter.column_types)
        self._size = SMALL  # As large as a paper's text.

    def rows(self, nodes: Nodes, measure: Measure) -> list[list[Group]]:
        """As the paper breaks them: where it says so, and where its line is full."""
        rows: list[list[Group]] = [[]]
        texts: list[list[Node]] = [[]]
        used = 0.0
        cursor = Cursor(nodes)
        for node in cursor:
            if node.name in ("\\\\", "\\newline", "\\linebreak") or ends_paragraph(node):
                cursor.row_gap()
                rows, texts, used = [*rows, []], [*texts, []], 0
                continue
            inner, width = self._read(node, cursor, measure)
            if inner is None:
                texts[-1].append(node)
                continue
            width = width or max((_width(row) for row in inner), default=0)
            if inner and (used + width > 1.04 * measure.line or len(inner) > 1):
                rows, texts, used = [*rows, []], [*texts, []], 0
            for index, row in enumerate(inner):
                if index:
                    rows, texts = [*rows, []], [*texts, []]
                rows[-1] += row
            used += width if len(inner) < 2 else measure.line
            texts[-1] += parse(" ")
        return self._labelled(rows, [one_line(text) for text in texts])

    def _read(
        self, node: Node, cursor: Cursor, measure: Measure
    ) -> tuple[list[list[Group]] | None, float]:
        """What a node shows, or None for text, and its width if it states one."""
        name = node.name
        if name in _PLACING:
            self._size = _SIZES.get(name, self._size)
            cursor.arguments(_PLACING[name])
        elif name in _SKIPS:
            _skip_length(cursor)
        elif name in _SETTINGS or name == "\\def":
            self._setting(node, cursor)
        elif name in _WRAPPERS:
            arguments = cursor.arguments(_WRAPPERS[name] + "m")
            rows = self.rows(arguments[-1], measure)
            stated = length(source(arguments[0]), measure) if name == "\\resizebox" else None
            return rows, stated or 0
        elif name == _PART:
            return self._part(self._visual.parts[int(source(cursor.argument()))], measure), 0
        elif piece := self._piece(node, cursor, measure):
            return [[Group((piece,))]], 0
        elif name in TABULARS:
            return self._grid(read_tabular(node, self._types), measure), 0
        elif name == "tablenotes":
            notes = re.sub(r"\\item\s*(?:\[([^\]]*)\])?", r"\\textsuperscript{\1}", _content(node))
            self.rows(parse(notes.replace("\\textsuperscript{}", "")), measure)
        elif node.kind is Kind.ENVIRONMENT and name in _COLUMNS:
            content = Cursor(node.children)
            width = length(source(content.arguments(_COLUMNS[name])[-1]), measure) or measure.line
            return self.rows(list(content), Measure(width, width)), width
        elif _shows_something(node.children):
            content = Cursor(node.children)
            content.arguments(_ENVIRONMENTS.get(name, "o" if name else ""))
            return self.rows(list(content), measure), 0
        else:
            return None, 0
        return [], 0

    def _piece(self, node: Node, cursor: Cursor, measure: Measure) -> Piece | None:
        name, pictures = node.name, self._splitter.pictures
        if name == "\\includegraphics":
            options, file = map(source, cursor.arguments("om"))
            return self._image(options, file, measure)
        if name in ("\\reflectbox", "\\rotatebox"):
            return self._turned(name, cursor, measure)
        if name in TABULARS:
            if any(inner.name in _DRAWING or inner.name == _PART for inner in walk(node.children)):
                grid = read_tabular(node, self._types)
                cells = [cell.latex for row in grid.rows for cell in row.cells]
                # Small icons and markers belong to a table of text.
                if not grid.is_ruled or 3 * sum(_shows_something(parse(c)) for c in cells) > len(
                    cells
                ):
                    return None
            table = read_tabular(node, self._types)
            if not table.rows:
                return None
            latex, width, height = natural_size(table, measure.line)
            return Piece(lines(SMALL.switch, latex), width, height, SMALL.points, table=table)
        if name in _FILES:
            latex = name + cursor.taken(_FILES[name])
        elif name in PICTURES:
            latex = tidied(node.latex)
        elif name in _DRAWING_COMMANDS:
            latex = name + cursor.taken("om")
        elif name == "\\tikz":
            options, drawing = cursor.taken("o"), source(cursor.argument())
            latex = f"\\begin{{tikzpicture}}{options}{drawing}\\end{{tikzpicture}}"
        elif pictures.macros.draws(name, _DRAWING):
            latex = name + cursor.taken("o") + source(cursor.groups())
        else:
            return None
        picture = pictures.estimate(latex, lines(*self.prelude), measure, self._size)
        latex = own_width(latex) if picture.is_paragraph else latex
        latex = lines(self._size.switch, picture.settings and f"{picture.settings}%", latex)
        return Piece(latex, picture.width, picture.height, picture.type_size)

    def _image(self, options: str, file: str, measure: Measure) -> Piece:
        image = read_image(
            Path(self._splitter.folder, re.sub(r'[{}"]', "", file)), options, measure
        )
        if image is None:
            raise UnmeasurableError
        return Piece(file, image.width, image.height, options=image.options)

    def _turned(self, name: str, cursor: Cursor, measure: Measure) -> Piece | None:
        angle = source(cursor.arguments("om")[1]) if name == "\\rotatebox" else ""
        content = cursor.argument()
        if not _shows_something(content):
            cursor.push([*parse("{}"), *content])
            return None
        pieces = [p for row in self.rows(content, measure) for group in row for p in group.pieces]
        if len(pieces) != 1:
            raise UnmeasurableError
        piece = pieces[0]
        if piece.type_size:  # A table or picture is only turned to fit the paper's page.
            return piece
        if abs(length(angle) or 0) in (90, 270):
            piece = piece._replace(width=piece.height, height=piece.width)
        turn = (f"angle={angle}",) if angle else ()
        return piece._replace(options=piece.options + turn, is_mirrored=not angle)

    def _setting(self, node: Node, cursor: Cursor) -> None:
        if node.name == "\\def":
            statement = node.name
            for part in cursor:
                statement += part.latex
                if part.kind is Kind.GROUP:
                    break
        elif node.name == "\\tikzstyle":
            statement = (
                f"{node.name}{cursor.taken('m')}{source(cursor.argument())}{cursor.taken('o')}"
            )
        else:
            statement = node.latex + cursor.taken(_SETTINGS[node.name])
        self._types |= column_types([statement])
        if not _PAGE_SETTING.search(statement[:40]):
            self.prelude.append(f"{tidied(statement)}%")

    def _part(self, part: Visual, measure: Measure) -> list[list[Group]]:
        inner = _Reading(self._splitter, part)
        inner.prelude, inner._size = self.prelude, self._size
        rows = inner.rows(parse(_with_marks(part)), measure)
        pieces = tuple(piece for row in rows for group in row for piece in group.pieces)
        if not pieces:
            raise UnmeasurableError
        caption = part_caption(part)
        if part.number[-1:].isalpha() and names_letters(self._visual):
            caption = (*self._words(f"({part.number[-1]})"), *caption)
        return [[Group(pieces, caption, (part.id, *part.labels))]]

    def _grid(self, table: Tabular, measure: Measure) -> list[list[Group]]:
        """A tabular that lays pictures out. Its text becomes their captions."""
        cells = [{at: cell.latex for at, cell in row.placed() if cell.latex} for row in table.rows]
        drawn = [{at for at in row if _shows_something(parse(row[at]))} for row in cells]
        rows = []
        for index, row in enumerate(cells):
            # A grid that opens with text has its names above the pictures, and any other below.
            near = index + (1 if drawn[0] else -1)
            names = cells[near] if 0 <= near < len(cells) and not drawn[near] else {}
            label = [row[at] for at in row if at not in drawn[index]]
            groups = []
            for at in sorted(drawn[index]):
                found = [group for line in self.rows(parse(row[at]), measure) for group in line]
                name = _TURNING.sub("", ", ".join(filter(None, (*label, names.get(at)))))
                groups += [self._captioned(group, name) for group in found[:1]] + found[1:]
                label = []
            rows.append(groups)
        return list(filter(None, rows))

    def _labelled(self, rows: list[list[Group]], texts: list[str]) -> list[list[Group]]:
        """Short texts, one for each picture, are their captions. Any other text is a note."""
        filled = [row for row in rows if row]
        groups = [group for row in filled for group in row]
        texts = [text for text in texts if line_box(parse(text)).width > 0.4]
        names = texts
        if len(names) != len(groups):
            names = [name for name in re.split(r"(?=\([a-z]\))", " ".join(texts)) if name.strip()]
        is_table = len(groups) == 1 and groups[0].pieces[0].table
        if len(names) != len(groups) or is_table or not all(map(_is_name, names)):
            self.notes += texts
            return filled
        pending = iter(names)
        return [[self._captioned(group, next(pending).strip()) for group in row] for row in filled]

    def _captioned(self, group: Group, latex: str) -> Group:
        return group._replace(caption=group.caption + self._words(latex)) if latex else group

    def _words(self, latex: str) -> Phrase:
        return (Word(latex, latex, self._visual.source),)


def _with_marks(visual: Visual) -> str:
    """The source with a mark in the place of each part."""
    pieces, rest = [], visual.latex
    for index, part in enumerate(visual.parts):
        before, found, after = rest.partition(part.latex.strip() or "\0")
        if found:
            pieces.append(f"{before}{_PART}{{{index}}}")
            rest = after
    return "".join([*pieces, rest])


def _shows_something(nodes: Nodes) -> bool:
    return any(n.name in _DRAWING or n.name in TABULARS or n.name == _PART for n in walk(nodes))


def _is_name(latex: str) -> bool:
    balanced = latex.count("{") == latex.count("}") and latex.count("$") % 2 == 0
    return balanced and len(latex) < 90 and "\\begin" not in latex


def _content(node: Node) -> str:
    cursor = Cursor(node.children)
    cursor.optional()
    return source(cursor)


def _skip_length(cursor: Cursor) -> None:
    for node in cursor:
        if node.kind is Kind.COMMAND or re.search(r"(?:pt|mm|cm|in|em|ex|fill?)$", node.name):
            return


def _width(row: Sequence[Group]) -> float:
    return sum(piece.width for group in row for piece in group.pieces)
