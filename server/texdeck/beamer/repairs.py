"""Mends frames that fail or overflow, each by the mildest change that TeX accepts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from texdeck.beamer.anatomy import Anatomy, Piece, Role
from texdeck.beamer.log import Fault, Kind

# Typesets frames, each as if it stood alone, and gives the faults of each.
Trial = Callable[[Sequence[str]], list[list[Fault]]]

_BATCH = 4  # How many repairs of a frame are tried in one run of TeX.


class Repair(NamedTuple):
    frame: str
    action: str  # Ends the sentence "The frame is too high, so ...".
    subject: str  # The LaTeX that was at fault.


def mend_errors(frames: Mapping[int, str], trial: Trial) -> Iterator[tuple[int, Repair]]:
    """Typesets each piece of each frame alone, and leaves out those that fail."""
    anatomies = {key: Anatomy(frame) for key, frame in frames.items()}
    probes = [
        anatomy.write([other for other in anatomy.pieces if other != piece])
        for anatomy in anatomies.values()
        for piece in anatomy.pieces
    ]
    fragile = [anatomy.write(option="fragile") for anatomy in anatomies.values()]
    tried = [*probes, *fragile]
    fails = {
        frame: any(map(is_failure, faults))
        for frame, faults in zip(tried, trial(tried), strict=True)
    }
    results = map(fails.__getitem__, probes)
    for (key, anatomy), guarded in zip(anatomies.items(), fragile, strict=True):
        failing = [piece for piece in anatomy.pieces if next(results)]
        if not fails[guarded]:
            yield key, Repair(guarded, "it is marked fragile", guarded)
        elif failing := failing or anatomy.of(Role.VISUAL) or anatomy.pieces:
            yield key, _leave_out(anatomy, failing)


def mend_overflows(frames: Mapping[int, str], trial: Trial) -> Iterator[tuple[int, Repair]]:
    """A frame that no repair helps is not in the result."""
    pending = {key: _refits(Anatomy(frame)) for key, frame in frames.items()}
    while batch := [(key, repair) for key in pending for repair in islice(pending[key], _BATCH)]:
        results = trial([repair.frame for _, repair in batch])
        for (key, repair), faults in zip(batch, results, strict=True):
            if key in pending and all(fault.kind is Kind.PAGE_OVERFLOW for fault in faults):
                del pending[key]
                yield key, repair


def is_failure(fault: Fault) -> bool:
    return fault.kind in (Kind.ERROR, Kind.UNDEFINED)


def _refits(anatomy: Anatomy) -> Iterator[Repair]:
    bullets, visual = anatomy.of(Role.BULLET), anatomy.of(Role.VISUAL)
    whole = anatomy.write()
    subject = anatomy.text(visual[0]) if visual else whole
    yield Repair(anatomy.write(size="small"), "its type is smaller", subject)
    # Up to here, captions stay above 7 pt.
    yield Repair(anatomy.write(option="shrink=10"), "it is shrunk by 10%", subject)
    for bullet in reversed(bullets if len(bullets) > 1 or visual else []):
        yield _leave_out(anatomy, [bullet])
    for kept in reversed(range(0 if visual else 1, len(bullets) - 1)):
        yield _leave_out(anatomy, bullets[kept:])
    for percent in (20, 30, 45):
        yield Repair(
            anatomy.write(option=f"shrink={percent}"), f"it is shrunk by {percent}%", subject
        )
    for pieces in filter(None, (visual, anatomy.of(Role.TITLE), anatomy.of(Role.NOTES), bullets)):
        yield _leave_out(anatomy, pieces)
    if visual and bullets:
        yield _leave_out(anatomy, visual + bullets)


def _leave_out(anatomy: Anatomy, pieces: Sequence[Piece]) -> Repair:
    bullets = sum(piece.role is Role.BULLET for piece in pieces)
    names = dict.fromkeys(
        f"{bullets} bullets" if piece.role is Role.BULLET and bullets > 1 else piece.role.value
        for piece in pieces
    )
    action = f"it does without {' and '.join(names)}"
    return Repair(anatomy.write(pieces), action, anatomy.text(pieces[0]))
