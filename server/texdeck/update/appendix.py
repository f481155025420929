"""Keeps the references and the backup frames in step with the talk."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from texdeck.deck import Exhibit, Layout, Slide, SlideKind
from texdeck.paper import Source, Visual, Word, WordKind
from texdeck.update.revision import Revision
from texdeck.update.standing import Frame, Standing

if TYPE_CHECKING:
    from texdeck.compose.composer import Composer


def update_appendix(revision: Revision, composer: "Composer", due: Callable[[Frame], bool]) -> None:
    """Adds and removes frames as the talk needs them, and rewrites those that are `due`."""
    standing = revision.standing
    # The talk's deleted frames count too: the author may want to keep their backups.
    talk = [_outline(standing, frame) for frame in standing.frames if not frame.kind.in_appendix]
    slides = composer.appendix(talk)
    # The backup frames cite works too, so they are settled first.
    for kind in (SlideKind.BACKUP, SlideKind.REFERENCES):
        _settle(revision, kind, [slide for slide in slides if slide.kind is kind], due)


def _settle(
    revision: Revision, kind: SlideKind, slides: Sequence[Slide], due: Callable[[Frame], bool]
) -> None:
    standing, document = revision.standing, revision.standing.document
    frames = [frame for frame in standing.frames if frame.kind is kind]
    waiting = {(frame.ties.visuals, frame.record.part): frame for frame in frames}
    refused = {frame.ties.visuals for frame in frames if frame.piece is None}
    parts: Counter[tuple[Visual, ...]] = Counter()
    settled = []
    previous = None
    for slide in slides:
        frame = waiting.get((slide.visuals, parts[slide.visuals]))
        if frame and due(frame):
            revision.rewrite(frame, slide)
        elif frame is None and slide.visuals not in refused:
            index = document.place_after(previous) if previous else _first_place(standing, kind)
            frame = revision.add(slide, index, parts[slide.visuals])
        settled.append(frame)
        previous = (frame and frame.piece) or previous
        parts[slide.visuals] += 1
    for frame in frames:
        if frame not in settled and frame.is_ours and due(frame):
            revision.remove(frame)


def _first_place(standing: Standing, kind: SlideKind) -> int:
    document = standing.document
    start = document.start_of_appendix()
    references = [f.piece for f in standing.frames if f.kind is SlideKind.REFERENCES and f.piece]
    if kind is SlideKind.BACKUP and references:
        return max(start, *map(document.place_after, references))
    return start


def _outline(standing: Standing, frame: Frame) -> Slide:
    """As much of a slide as the appendix depends on: its title, citations and visuals."""
    record, visuals = frame.record, frame.ties.visuals
    keys = tuple(key for cite in record.cites for key in standing.sources.cited_keys.get(cite, ()))
    title = Word(standing.title(frame), "", Source("", 1), WordKind.CITATION, targets=keys)
    exhibit = Exhibit(visuals, (), Layout.ALONE, 1, 1, cut=record.cut) if visuals else None
    return Slide(record.id, record.kind, (title,), exhibit=exhibit)
