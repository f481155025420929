"""Finds the frame that belongs to each marker, also when the author has parted the two."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from texdeck.update.codes import latex_code, likeness
from texdeck.update.document import Document, Piece, Role
from texdeck.update.ledger import Record

FRAME_CODE = 8
_ALIKE = 0.5


class _Spot(NamedTuple):
    marker: Piece
    below: Piece
    after: str  # The id in the marker before it.


def pair_frames(document: Document, records: Sequence[Record]) -> dict[str, tuple[Piece, Piece]]:
    """The marker and the frame of each record whose frame is still there and still marked."""
    known = {record.id: record for record in records}
    free = {frame: latex_code(frame.text, FRAME_CODE) for frame in document.frames()}
    forerunners = {second.id: first.id for first, second in pairwise(records)}
    spots: dict[str, _Spot] = {}
    for name, found in _find_spots(document).items():
        spot = _original(found, known.get(name), forerunners.get(name, ""), free)
        if spot:
            spots[name] = spot
        for other in found:
            if other is not spot:
                free.pop(other.below, None)
    pristine = {record.text for record in records}

    def same(record: Record, frame: Piece) -> bool:
        return free[frame] == record.text

    def alike(record: Record, frame: Piece) -> bool:
        return free[frame] not in pristine and likeness(record.sketch, frame.text) >= _ALIKE

    # From the surest evidence to the weakest. True means that the frame may stand anywhere.
    steps: list[tuple[Callable[[Record, Piece], bool], bool]] = [
        (same, False),
        (alike, False),
        (same, True),
        (alike, True),
        (lambda record, frame: free[frame] not in pristine, False),
    ]
    pairs = {}
    for fits, anywhere in steps:
        for name, spot in list(spots.items()):
            frames = free if anywhere else free.keys() & {spot.below}
            if frame := next((frame for frame in frames if fits(known[name], frame)), None):
                pairs[name] = (spots.pop(name).marker, frame)
                del free[frame]
    return pairs


def _find_spots(document: Document) -> dict[str, list[_Spot]]:
    spots = defaultdict(list)
    before = ""
    pieces = (piece for piece in document.body if not _leads_in(piece))
    for piece, following in pairwise([*pieces, Piece(Role.TEXT, "")]):
        if piece.role is Role.MARKER:
            spots[piece.frame_id].append(_Spot(piece, following, before))
            before = piece.frame_id
    return spots


def _leads_in(piece: Piece) -> bool:
    """A line that an author may put between a marker and its frame, such as a comment."""
    return piece.role is Role.TEXT and not piece.is_blank and "{frame}" not in piece.text


def _original(
    spots: list[_Spot], record: Record | None, forerunner: str, codes: Mapping[Piece, str]
) -> _Spot | None:
    """Of a frame and its copies, the one that is unedited, or else the one in its old place."""
    if record is None or (len(spots) > 1 and any(spot.below not in codes for spot in spots)):
        return None
    return max(
        spots, key=lambda spot: (codes.get(spot.below) == record.text, spot.after == forerunner)
    )
