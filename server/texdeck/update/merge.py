"""The three-way merge of what we wrote, what the author made of it, and the paper as it is now."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from texdeck.compose.selection import is_demanded
from texdeck.deck import Recipe, SlideKind
from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor
from texdeck.options import Options
from texdeck.paper import Paragraph, Problem, Source, Visual
from texdeck.settings.layers import changes_layout, changes_plan, remembered_options
from texdeck.update.appendix import update_appendix
from texdeck.update.bullets import wording
from texdeck.update.placement import find_place
from texdeck.update.replanning import replan, trim
from texdeck.update.revision import Changes, Revision
from texdeck.update.standing import Frame
from texdeck.update.units import Unit

if TYPE_CHECKING:
    from texdeck.compose.composer import Composer

# A draft that has grown by this share needs a plan for the whole talk, not single frames.
_GROWN = 1 / 3


class Merge:
    def __init__(
        self,
        revision: Revision,
        monitor: Monitor,
        open_composer: Callable[[Options], "Composer"],
        stand_in: str,
    ) -> None:
        self._revision = revision
        self._standing = revision.standing
        self._monitor = monitor
        self._open_composer = open_composer
        chosen = revision.target.options
        self._stand_in = "" if stand_in == chosen.engine else stand_in
        self._options = replace(chosen, engine=self._stand_in or chosen.engine)

    def update(self, keep_mine: bool) -> None:
        revision, standing = self._revision, self._standing
        ledger, chosen = standing.ledger, revision.target.options
        before = remembered_options(ledger.options, standing.paper.root.parent)
        relieved = bool(ledger.stand_in) and not self._stand_in
        is_empty = not standing.document.frames() and not standing.frames
        replans = is_empty or (not ledger.damaged and (relieved or changes_plan(before, chosen)))
        everything = replans or changes_layout(before, chosen)

        def due(frame: Frame) -> bool:
            return frame.is_ours and (everything or standing.is_outdated(frame))

        if replans:
            self._plan(lambda frame: frame.is_ours)
            revision.stand_in = self._stand_in
        else:
            self._update_talk(due)
        self._accept_title()
        self._update_appendix(due)
        for frame in standing.frames:
            if keep_mine and standing.is_outdated(frame):
                revision.accept(frame)

    def regenerate(self, frame_id: str) -> None:
        """Replaces one frame, edited or not, and leaves the rest of the talk for a later update."""
        chosen = self._single(frame_id)
        if not chosen.kind.in_appendix:
            self._rebuild(chosen)
        chosen.edited = False
        self._update_appendix(
            lambda frame: frame is chosen or (frame.is_ours and self._standing.is_outdated(frame))
        )

    def keep(self, frame_id: str) -> None:
        self._revision.accept(self._single(frame_id))

    @cached_property
    def _composer(self) -> "Composer":
        return self._open_composer(self._options)

    def _update_talk(self, due: Callable[[Frame], bool]) -> None:
        standing = self._standing
        # A paragraph that is to have its own slide leaves the one that it shared.
        leaving = {unit for unit in standing.new_demands if is_demanded(unit.item.directives)}
        for frame in standing.present():
            shares = frame.is_ours and not leaving.isdisjoint(frame.ties.units)
            if not frame.kind.in_appendix and (due(frame) or shares):
                self._rebuild(frame, leaving)
        if standing.new_demands:
            self._serve_demands()
        used = {unit for frame in standing.frames for unit in frame.ties.units}
        new = [unit for unit in standing.new_material if unit not in used]
        size = sum(len(unit.parts) for unit in standing.sources.units)
        if sum(len(unit.parts) for unit in new) > _GROWN * size:
            self._plan(lambda frame: False)
        elif new:
            self._extend(new)

    def _plan(self, yields: Callable[[Frame], bool]) -> None:
        revision, standing = self._revision, self._standing
        low, high = self._options.slide_bounds
        generated = {frame.piece for frame in standing.frames}
        theirs = sum(piece not in generated for piece in standing.document.main_frames())
        if theirs:
            fewest, most = max(1, low - theirs), max(1, high - theirs)
            options = replace(self._options, min_slides=fewest, max_slides=most)
            composer = self._open_composer(options)
        else:
            composer = self._composer
        pinned = [frame for frame in standing.frames if not yields(frame)]
        replan(revision, [s for s in composer.deck().slides if not s.kind.in_appendix], yields)
        planned = [frame for frame in standing.frames if frame not in pinned]
        trim(revision, -standing.room(high), planned)
        if standing.room(high) < 0:
            message = f"your own and edited frames keep the deck above max-slides ({high})"
            self._monitor.warn(Problem(Source(standing.paper.root.name, 1), message))
        titles = {standing.title(frame) for frame in pinned if frame.piece}
        for frame in standing.present():
            if (
                frame in planned
                and frame.kind is SlideKind.CONTENT
                and standing.title(frame) in titles
            ):
                self._rebuild(frame)

    def _rebuild(self, frame: Frame, leaving: Collection[Unit] = ()) -> None:
        self._monitor.check()
        ties, trace = frame.ties, self._standing.sources.trace
        units = tuple(unit for unit in ties.units if unit not in leaving)
        said = [found for found in ties.bullets if found and found.unit not in leaving]
        ties = replace(ties, units=units, bullets=tuple(said))
        sentences = [found.part.sentence for found in said]
        if sum(found.unit.is_list_item for found in said) > 1:
            items = (unit.item for unit in units if unit in trace.new_items)
            sentences += [item.sentences[0] for item in items if isinstance(item, Paragraph)]
        recipe = Recipe(
            frame.record.id,
            frame.kind,
            ties.paragraphs,
            tuple(dict.fromkeys(filter(None, sentences))),
            ties.visuals,
            ties.title.part.sentence if ties.title else None,
            {} if frame.edited else wording(frame),
        )
        is_gone = frame.kind is SlideKind.CONTENT and not ties.all_units
        slide = None if is_gone else self._composer.rebuild(recipe, self._standing.titles(frame))
        if slide:
            self._revision.rewrite(frame, slide)
        else:
            self._revision.remove(frame)

    def _serve_demands(self) -> None:
        """The author's request outranks a slide that we chose, so it may take that one's place."""
        standing = self._standing
        high = self._options.slide_bounds[1]
        room = max(0, standing.room(high))
        plain = [
            frame
            for frame in self._revision.ours()
            if frame.kind is SlideKind.CONTENT and not any(u.directed for u in frame.ties.units)
        ]
        asked = {u if is_demanded(u.item.directives) else u.section for u in standing.new_demands}
        added = self._add(standing.new_demands, min(len(asked), room + len(plain)))
        trim(self._revision, added - room, plain)

    def _extend(self, new: list[Unit]) -> None:
        high = self._options.slide_bounds[1]
        room = self._standing.room(high)
        if room > 0:
            self._add(new, room)
        else:
            message = f"this is new, but the deck is at max-slides ({high}); raise it to make room"
            self._monitor.warn(Problem(new[0].item.source, message))

    def _add(self, units: list[Unit], room: int) -> int:
        revision = self._revision
        paragraphs = [unit.item for unit in units if isinstance(unit.item, Paragraph)]
        visuals = [unit.item for unit in units if isinstance(unit.item, Visual)]
        slides = self._composer.extend(paragraphs, visuals, room, self._standing.titles())
        for slide in slides:
            revision.add(slide, find_place(self._standing, revision.ties_of(slide), slide.kind))
        return len(slides)

    def _accept_title(self) -> None:
        """The title page shows what the preamble says, and that is merged by itself."""
        for frame in self._standing.frames:
            shows = "\\titlepage" in frame.text or "\\maketitle" in frame.text
            if frame.kind is SlideKind.TITLE and shows:
                self._revision.accept(frame)

    def _update_appendix(self, due: Callable[[Frame], bool]) -> None:
        frames = [frame for frame in self._standing.frames if frame.kind.in_appendix]
        if self._revision.changes() != Changes() or any(map(due, frames)):
            update_appendix(self._revision, self._composer, due)

    def _single(self, frame_id: str) -> Frame:
        standing = self._standing
        self._revision.unjudged = list(dict.fromkeys(standing.new_material + standing.new_demands))
        for frame in standing.present():
            if frame.record.id == frame_id:
                return frame
        name = self._revision.target.output.name
        raise TexdeckError(f"{name} has no generated frame {frame_id!r}. It may have been deleted.")
