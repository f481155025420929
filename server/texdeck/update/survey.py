"""Answers questions about a paper and its deck. Loads no model and changes nothing."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from texdeck.deck import SlideKind
from texdeck.errors import TexdeckError
from texdeck.options import Options
from texdeck.paper import Paper, Paragraph, Problem, Sentence, Source, Visual
from texdeck.update.bullets import generated_bullets, trace_items
from texdeck.update.document import split_lines
from texdeck.update.standing import Frame, Standing


class BulletView(NamedTuple):
    text: str
    source: Source


@dataclass(frozen=True)
class FrameView:
    id: str
    kind: SlideKind
    lines: range  # From \begin{frame} to \end{frame}.
    title: str
    edited: bool
    visuals: tuple[Visual, ...]
    stale: bool = False
    source: Source | None = None  # What made it stale, unless that is gone from the paper.
    message: str = ""

    @property
    def line(self) -> int:
        return self.lines.start


@dataclass(frozen=True, eq=False)
class Survey:
    paper: Paper
    output: Path
    options: Options
    exists: bool
    standing: Standing | None = None
    failure: TexdeckError | None = None  # What would stop an update.

    @property
    def frames(self) -> list[FrameView]:
        """The generated frames, edited or not, in the order of the deck."""
        return list(self._frames)

    @property
    def stale(self) -> list[FrameView]:
        return [view for view in self._frames if view.stale]

    def uncovered(self) -> list[Problem]:
        """New material and directives that an update would weigh, one for each section."""
        standing = self.standing
        if standing is None:
            return []
        has_room = standing.room(self.options.slide_bounds[1]) > 0
        units = [*standing.new_demands, *(standing.new_material if has_room else ())]
        firsts = {unit.section: unit for unit in reversed(units)}
        message = "This is new since the last update, and may deserve a slide."
        return [Problem(unit.item.source, message) for unit in reversed(firsts.values())]

    def frame_at(self, line: int) -> FrameView | None:
        for view, frame in self._frames.items():
            if line in view.lines or (frame.marker and line == frame.marker.line):
                return view
        return None

    def sentence_at(self, line: int) -> Sentence | None:
        """The sentence behind the bullet on this line of the deck."""
        view = self.frame_at(line)
        if view is None:
            return None
        pairs = trace_items(self._frames[view])
        return next((sentence for item, sentence in pairs if line - view.line in item.lines), None)

    def paragraph_at(self, path: Path, line: int) -> Paragraph | None:
        folder = self.paper.root.parent
        names = {name for name in self.paper.files if (folder / name).resolve() == path}
        for paragraph in self.paper.paragraphs():
            words = (*paragraph.heading, *(w for s in paragraph.sentences for w in s.words))
            places = [word.source for word in words if word.source.file in names]
            if places and places[0].line <= line <= max(places[-1].line, places[-1].end_line):
                return paragraph
        return None

    def frames_of(self, paragraph: Paragraph) -> list[FrameView]:
        """The frames that stand for the paragraph or quote it."""
        return [
            view
            for view, frame in self._frames.items()
            if any(unit.item is paragraph for unit in frame.ties.all_units)
        ]

    def bullets_of(self, view: FrameView) -> list[BulletView]:
        frame = self._frames[view]
        bullets = generated_bullets(frame)
        if bullets is None:
            return [BulletView(item.text, s.source) for item, s in trace_items(frame)]
        return [BulletView(bullet.text, bullet.source) for bullet in bullets]

    def locate(self, line: int) -> Source:
        """A line of the deck."""
        return Source(Path(os.path.relpath(self.output, self.paper.root.parent)).as_posix(), line)

    def explain(self, view: FrameView) -> Problem:
        """Why a frame is stale, told at its source if that is still in the paper."""
        place = self.locate(view.line)
        if view.source is None:
            return Problem(place, view.message)
        return Problem(view.source, f"{view.message} It is at {place.file}:{place.line}.")

    @cached_property
    def _frames(self) -> dict[FrameView, Frame]:
        standing = self.standing
        return {_view(standing, frame): frame for frame in standing.present()} if standing else {}


def _view(standing: Standing, frame: Frame) -> FrameView:
    assert frame.piece is not None
    lines = range(frame.piece.line, frame.piece.line + len(split_lines(frame.piece.text)))
    title = standing.title(frame)
    facts = (frame.record.id, frame.kind, lines, title, frame.edited, frame.ties.visuals)
    if not standing.is_outdated(frame):
        return FrameView(*facts)
    source, cause = _cause(standing, frame)
    outcome = ", and your edits are kept" if frame.edited else ""
    return FrameView(*facts, True, source, f'The frame "{title}" is stale: {cause}{outcome}.')


def _cause(standing: Standing, frame: Frame) -> tuple[Source | None, str]:
    record, ties, paper = frame.record, frame.ties, standing.paper
    if part := standing.sources.changed_part(record, ties):
        return part.source, "its source has changed"
    if frame.kind is SlideKind.TITLE:
        source = paper.title[0].source if paper.title else None
        return source, "the title or the authors have changed"
    if frame.kind is SlideKind.OUTLINE:
        return None, "the sections have changed"
    if frame.kind is SlideKind.REFERENCES:
        return None, "the cited works have changed"
    if not ties.all_units:
        return None, "its source is gone from the paper"
    first = ties.all_units[0]
    if record.heading and record.heading not in standing.sources.headings:
        return first.section.source, "its heading has changed"
    return first.item.source, "its source has changed"
