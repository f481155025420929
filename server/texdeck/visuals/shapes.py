"""Tells what a visual is made of. A figure may hold a listing, and a table may be an image."""

import re
from functools import cached_property

from texdeck.paper import Paper, Visual, VisualKind
from texdeck.visuals.captions import names_places
from texdeck.visuals.code import Algorithm, Listing, is_pseudocode
from texdeck.visuals.figures import Figure
from texdeck.visuals.formulas import DISPLAYS, Formula
from texdeck.visuals.nodes import Kind, parse, walk
from texdeck.visuals.page import has_two_columns, printed_measure
from texdeck.visuals.passages import Passage, heading_boxes
from texdeck.visuals.pieces import Splitter
from texdeck.visuals.shape import Shape
from texdeck.visuals.table_cuts import method_name
from texdeck.visuals.tables import Table

# In characters. Several frames could not hold more, so it is refused without being measured.
_LONGEST = dict.fromkeys((VisualKind.FORMULA, VisualKind.THEOREM, VisualKind.ALGORITHM), 8000)
_LONGEST_FLOAT = 1_000_000


class Shapes:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        self._two_columns = has_two_columns(paper)
        self._splitter = Splitter(paper)
        self._prints_ends = not any(
            re.search("noend|vlined|algpseudocodex", f"{package.name} {package.options}")
            for package in paper.preamble.packages
        )

    def read(self, visual: Visual) -> Shape | None:
        """None if no frame can show it."""
        if visual.broken or len(visual.latex) > _LONGEST.get(visual.kind, _LONGEST_FLOAT):
            return None
        nodes = parse(visual.latex)
        if visual.kind is VisualKind.FORMULA:
            return Formula(nodes)
        if visual.kind is VisualKind.THEOREM:
            return Passage(nodes, heading_boxes(visual.name, visual.title))
        code = [node for node in walk(nodes) if node.kind is Kind.RAW and node.name != "verb"]
        if visual.kind is VisualKind.LISTING or code:
            definitions = self._paper.preamble.definitions
            own = {item.name for item in definitions if item.command == "lstnewenvironment"}
            return Listing(visual.latex, own) if len(code) < 2 else None
        if is_pseudocode(nodes):
            return Algorithm(nodes, self._prints_ends)
        contents = self._splitter.split(visual, printed_measure(visual, self._two_columns))
        pieces = [piece for row in contents.rows for group in row for piece in group.pieces]
        if len(pieces) == 1 and pieces[0].table:
            return Table(pieces[0].table, contents.prelude, contents.note, self._method_name)
        if pieces:
            return Figure(contents, names_places(visual))
        if len(visual.latex) > _LONGEST[VisualKind.FORMULA]:
            return None
        solid = [node for node in nodes if node.kind not in (Kind.SPACE, Kind.COMMAND)]
        if solid and all(node.kind is Kind.ENVIRONMENT and node.name in DISPLAYS for node in solid):
            return Formula(solid)
        return Passage(nodes)

    @cached_property
    def _method_name(self) -> str:
        return method_name(self._paper)
