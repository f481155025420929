"""Finds the place for a new frame among those that the author may have reordered."""

from collections.abc import Mapping
from statistics import median_low

from texdeck.deck import SlideKind
from texdeck.update.sources import Ties
from texdeck.update.standing import Frame, Standing
from texdeck.update.units import Unit


def find_place(standing: Standing, ties: Ties, kind: SlideKind) -> int:
    """Next to the frame whose source is nearest in the paper, if possible in the same section."""
    document = standing.document
    main = document.main_frames()
    frames = [frame for frame in standing.present() if frame.piece in main]
    homes = {
        frame: home
        for frame in frames
        if frame.kind is SlideKind.CONTENT and (home := home_of(frame.ties))
    }
    own = home_of(ties)
    if kind is SlideKind.TITLE:
        return 0
    if kind is SlideKind.SUMMARY:
        return document.end_of_main()
    if own and homes:
        near = [frame for frame in homes if homes[frame].section is own.section] or _in_order(homes)
        earlier = [frame for frame in near if homes[frame].position <= own.position]
        if not earlier and near[0].piece:
            return document.place_before(near[0].piece)
        if piece := max(reversed(earlier), key=lambda frame: homes[frame].position).piece:
            return document.place_after(piece)
    opening = [
        f.piece for f in frames if f.kind in (SlideKind.TITLE, SlideKind.OUTLINE) and f.piece
    ]
    pieces = opening or main[:1]
    return document.place_after(pieces[-1]) if pieces else 0


def home_of(ties: Ties) -> Unit | None:
    """The middle one of a frame's paragraphs. A float may stand far from its text."""
    units = [unit for unit in ties.units if not unit.is_visual] or ties.all_units
    by_position = {unit.position: unit for unit in units}
    return by_position[median_low(by_position)] if units else None


def _in_order(homes: Mapping[Frame, Unit]) -> list[Frame]:
    """The longest row of frames that follows the paper. The others were moved."""
    rows: list[list[Frame]] = []
    for frame, home in homes.items():
        fitting = (row for row in rows if homes[row[-1]].position <= home.position)
        rows.append([*max(fitting, key=len, default=[]), frame])
    return max(rows, key=len)
