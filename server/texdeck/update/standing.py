"""How a deck stands against the paper: whose each frame is, and which are out of date."""

from dataclasses import dataclass
from functools import cached_property

from texdeck.compose.selection import is_demanded, select
from texdeck.deck import SlideKind
from texdeck.paper import Paper, plain_text
from texdeck.update.codes import latex_code
from texdeck.update.document import Document, Piece
from texdeck.update.frame_text import title_of
from texdeck.update.ledger import Ledger, Record
from texdeck.update.pairing import FRAME_CODE, pair_frames
from texdeck.update.sources import Sources, Ties
from texdeck.update.units import Unit


@dataclass(eq=False)
class Frame:
    """A frame that we generated, at some time."""

    record: Record
    ties: Ties
    # Both are None if the author has deleted the frame, or has taken it over.
    marker: Piece | None = None
    piece: Piece | None = None
    edited: bool = False

    @property
    def kind(self) -> SlideKind:
        return self.record.kind

    @property
    def text(self) -> str:
        """With plain line ends, and without the last one."""
        return self.piece.text.replace("\r\n", "\n").rstrip("\n") if self.piece else ""

    @property
    def is_ours(self) -> bool:
        """Whether an update may rewrite or remove it."""
        return self.piece is not None and not self.edited


class Standing:
    def __init__(self, paper: Paper, document: Document, ledger: Ledger) -> None:
        self.paper = paper
        self.document = document
        self.ledger = ledger
        self.sources = Sources(paper, ledger)
        pairs = pair_frames(document, ledger.records)
        self.frames = [
            Frame(record, self.sources.follow(record), *pairs.get(record.id, (None, None)))
            for record in ledger.records
        ]
        for frame in self.frames:
            if frame.piece:
                frame.edited = latex_code(frame.piece.text, FRAME_CODE) != frame.record.text

    def present(self) -> list[Frame]:
        """Those that are in the deck, in its order."""
        frames = {frame.piece: frame for frame in self.frames}
        return [frames[piece] for piece in self.document.body if piece in frames]

    def title(self, frame: Frame) -> str:
        if frame.kind is SlideKind.TITLE:
            return plain_text(self.paper.title)
        return frame.record.name if frame.record.name and not frame.edited else title_of(frame.text)

    def titles(self, besides: Frame | None = None) -> list[str]:
        """Those of all frames, the author's own too."""
        ours = {frame.piece: frame for frame in self.frames}
        return [
            self.title(ours[piece]) if piece in ours else title_of(piece.text)
            for piece in self.document.frames()
            if not (besides and piece is besides.piece)
        ]

    def basis(self, frame: Frame) -> str:
        cites = (cite for other in self.frames for cite in other.record.cites)
        return self.sources.basis(frame.record, frame.ties, cites)

    def is_outdated(self, frame: Frame) -> bool:
        return frame.piece is not None and self.basis(frame) != frame.record.basis

    def room(self, most: int) -> int:
        return most - len(self.document.main_frames())

    @cached_property
    def new_material(self) -> list[Unit]:
        """What a talk could show and the last run did not see."""
        trace = self.sources.trace
        new = [
            unit
            for unit in self.sources.units
            if not trace.origins(unit) and any(map(trace.is_new, unit.parts))
        ]
        # With a damaged ledger, old material would look new and deleted frames would return.
        if not new or self.ledger.damaged:
            return []
        usable = {item for part in select(self.paper) for item in (*part.paragraphs, *part.visuals)}
        return [unit for unit in new if unit.item in usable]

    @cached_property
    def new_demands(self) -> list[Unit]:
        """What the author has asked for since the last run, and has no slide of its own."""
        origins = self.sources.trace.origins
        return [
            unit
            for unit in self.sources.units
            if unit.directed
            and not any(seen.directed for seen in origins(unit))
            and not self.ledger.damaged
            and not any(_serves(frame, unit) for frame in self.frames if frame.piece)
        ]


def _serves(frame: Frame, unit: Unit) -> bool:
    if frame.kind.in_appendix:
        return False
    if not is_demanded(unit.item.directives):  # The directive stands on a heading.
        return any(other.section is unit.section for other in frame.ties.units)
    alone = {found.unit for found in frame.ties.said} == {unit}
    return unit in frame.ties.units and (unit.is_visual or unit.is_list_item or alone)
