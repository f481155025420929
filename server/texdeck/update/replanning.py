"""Lays a freshly planned talk over the deck, around whatever the author has made their own."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from texdeck.deck import Slide, SlideKind
from texdeck.update.placement import find_place, home_of
from texdeck.update.revision import Revision
from texdeck.update.sources import Ties
from texdeck.update.standing import Frame


def replan(revision: Revision, slides: Sequence[Slide], yields: Callable[[Frame], bool]) -> None:
    """Frames that yield take the new plan's text where they stand, or go. The others stay."""
    standing = revision.standing
    old = [frame for frame in standing.frames if not frame.kind.in_appendix]
    waiting = [frame for frame in old if yields(frame)]
    pinned = [frame for frame in old if frame not in waiting]
    ties = {index: revision.ties_of(slide) for index, slide in enumerate(slides)}
    free = [at for at in ties if not any(_overlap(f, slides[at], ties[at]) for f in pinned)]
    overlaps = {(at, f): _overlap(f, slides[at], ties[at]) for at in free for f in waiting}
    heirs: dict[int, Frame] = {}
    for (index, frame), overlap in sorted(overlaps.items(), key=lambda pair: -pair[1]):
        if overlap and index not in heirs and frame in waiting:
            heirs[index] = frame
            waiting.remove(frame)
    for frame in waiting:
        revision.remove(frame)
    for index, frame in heirs.items():
        revision.rewrite(frame, slides[index])
    previous = None
    for index in free:
        if index not in heirs:
            if previous and not pinned:
                place = standing.document.place_after(previous)
            else:
                place = find_place(standing, ties[index], slides[index].kind)
            heirs[index] = revision.add(slides[index], place)
        previous = heirs[index].piece


def trim(revision: Revision, count: int, among: Collection[Frame]) -> None:
    """Removes up to `count` frames that the talk will miss least."""
    standing = revision.standing
    for _ in range(count):
        main = standing.document.main_frames()
        homes = {f: home_of(f.ties) for f in standing.present() if f.piece in main}
        crowds = Counter(home.section for home in homes.values() if home)
        spare = {
            frame: (frame.kind is SlideKind.CONTENT, not frame.ties.visuals, crowds[home.section])
            for frame, home in reversed(homes.items())
            if home and frame in among and not any(unit.directed for unit in frame.ties.units)
        }
        if not spare:
            return
        revision.remove(max(spare, key=spare.__getitem__))


def _overlap(frame: Frame, slide: Slide, ties: Ties) -> int:
    """How much speaks for the two being the same slide."""
    if frame.kind is not SlideKind.CONTENT or slide.kind is not SlideKind.CONTENT:
        return 100 * (frame.kind is slide.kind)
    shown = set(frame.ties.visuals) & set(ties.visuals)
    if ties.visuals and not shown:
        return 0  # One paragraph may discuss two figures.
    said = {found.part for found in frame.ties.said} & {found.part for found in ties.said}
    # Many slides quote the abstract, so a paragraph counts only if one of the two stands for it.
    shared = set(frame.ties.all_units) & set(ties.all_units) & {*frame.ties.units, *ties.units}
    return 20 * len(shown) + 10 * (frame.record.id == slide.id) + 3 * len(said) + len(shared)
