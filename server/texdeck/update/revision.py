"""Changes a deck frame by frame, keeps its records in step, and writes the result."""

import contextlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from texdeck.beamer.document import write_head
from texdeck.beamer.preamble import needed_lines
from texdeck.beamer.target import Target
from texdeck.deck import Slide, SlideKind
from texdeck.paper import fingerprint, plain_text
from texdeck.update.codes import code, latex_code, sketch
from texdeck.update.frame_text import plain, title_of
from texdeck.update.ledger import Ledger, Record, write_ledger
from texdeck.update.pairing import FRAME_CODE
from texdeck.update.preamble import Merged, Wanted, is_untouched, merge_preamble
from texdeck.update.sources import Ties, cite_code
from texdeck.update.standing import Frame, Standing
from texdeck.update.units import Unit


@dataclass
class Changes:
    """The titles of the frames that a run has touched."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


class Revision:
    def __init__(self, standing: Standing, target: Target, remembered: Mapping[str, str]) -> None:
        self.standing = standing
        self.target = target
        self.stand_in = standing.ledger.stand_in
        self.unjudged: list[Unit] = []
        self.overruled: list[tuple[int, str]] = []
        self._remembered = remembered
        self._document = standing.document
        self._sources = standing.sources
        self._before = {f: (f.text, standing.title(f)) for f in standing.present()}
        self._failing: list[str] = []

    def add(self, slide: Slide, index: int, part: int = 0) -> Frame:
        identity = slide.id
        while any(frame.record.id == identity for frame in self.standing.frames):
            identity = fingerprint(identity)[:8]
        record = Record(identity, slide.kind, "", "", "", part=part)
        frame = Frame(record, Ties(), *self._document.insert(index, identity))
        self.standing.frames.append(frame)
        self.rewrite(frame, slide)
        return frame

    def rewrite(self, frame: Frame, slide: Slide) -> None:
        # These are slow to import, and a run with nothing to do needs neither.
        from texdeck.beamer.frames import write_frame
        from texdeck.compose.appendix import cited_keys

        sources = self._sources
        text = write_frame(slide, self.target)
        title = plain_text(slide.title)
        frame.ties = self.ties_of(slide)
        frame.record = replace(
            frame.record,
            kind=slide.kind,
            heading=sources.heading_in(slide.title),
            name="" if slide.kind is SlideKind.TITLE or title == title_of(text) else title,
            cites=tuple(sorted(set(map(cite_code, cited_keys(slide))))),
            cut=bool(slide.exhibit and slide.exhibit.cut),
        )
        self._set_text(frame, text)
        self._tie(frame, [b.kept for b in slide.bullets if sources.find(b.sentence)])

    def remove(self, frame: Frame) -> None:
        assert frame.marker and frame.piece
        self._document.remove(frame.marker, frame.piece)
        self.standing.frames.remove(frame)

    def accept(self, frame: Frame) -> None:
        """Takes the frame to be right for the paper as it is now."""
        frame.ties = replace(frame.ties, bullets=tuple(filter(None, frame.ties.bullets)))
        self._tie(frame, [()] * len(frame.ties.bullets))

    def repair(self, texts: Sequence[str]) -> None:
        """Puts in other texts for the frames that are `ours`."""
        before = self._needs_of_all()
        for frame, text in zip(self.ours(), texts, strict=True):
            self._set_text(frame, text)
        after = self._needs_of_all()
        self._failing = [line for line in (*self._failing, *before) if line not in after]

    def ours(self) -> list[Frame]:
        return [frame for frame in self.standing.present() if frame.is_ours]

    def ties_of(self, slide: Slide) -> Ties:
        sources = self._sources
        units = map(sources.unit_of.get, slide.paragraphs + slide.visuals)
        said = (sources.find(bullet.sentence) for bullet in slide.bullets)
        title = sources.find(slide.title_sentence)
        return Ties(tuple(filter(None, units)), tuple(filter(None, said)), title)

    def changes(self) -> Changes:
        changes = Changes()
        present = self.standing.present()
        for frame in present:
            if frame not in self._before:
                changes.added.append(self.standing.title(frame))
            elif frame.text != self._before[frame][0]:
                changes.updated.append(self.standing.title(frame))
        changes.removed += [title for f, (_, title) in self._before.items() if f not in present]
        return changes

    def render(self) -> str | None:
        """The new text of the deck, or None if the old one serves as well."""
        old = self.standing.ledger
        setup = self._setup_code()
        changed = self.changes() != Changes()
        merged = Merged(self._document.preamble, old.preamble, [])
        if changed or setup != old.setup:
            merged = self._merge_preamble()
        self.overruled = merged.overruled
        root = Path(os.path.relpath(self.target.paper.root, self.target.output.parent)).as_posix()
        new = Ledger(root, self._remembered, self.stand_in, setup, merged.codes, self._records())
        new = self._sources.remember(new, self.unjudged)
        judged = set(self.standing.new_material).difference(self.unjudged)
        if not (changed or judged or _essence(new) != _essence(old)):
            return None
        for frame in self.standing.present():
            assert frame.marker and frame.piece
            self._document.attach(frame.marker, frame.piece)
        return self._document.write(merged.text, write_ledger(new))

    def _set_text(self, frame: Frame, text: str) -> None:
        assert frame.piece
        written = latex_code(text, FRAME_CODE)
        # Where only its layout differs, the author's formatter has had its say.
        if written != latex_code(frame.text, FRAME_CODE):
            frame.piece.text = self._document.native(f"{text}\n")
        if written != frame.record.text:
            # The notes are left out, as they are the first thing that an author deletes.
            sample = sketch(plain(text.partition("\\note{")[0]), self._sources.word_counts)
            frame.record = replace(frame.record, text=written, sketch=sample)
        frame.edited = False

    def _tie(self, frame: Frame, kept: Iterable[Sequence[int]]) -> None:
        sources, ties = self._sources, frame.ties
        frame.record = replace(
            frame.record,
            units=tuple(map(sources.name, ties.units)),
            bullets=tuple(map(sources.quote, filter(None, ties.bullets), kept)),
            title=sources.quote(ties.title) if ties.title else None,
            changed="",
        )
        frame.record = replace(frame.record, basis=self.standing.basis(frame))

    def _records(self) -> tuple[Record, ...]:
        """In the deck's order. Those of deleted frames stay where they were."""
        standing = self.standing
        frames = standing.present()
        for index, frame in enumerate(standing.frames):
            if frame.piece is None:
                frames.insert(frames.index(standing.frames[index - 1]) + 1 if index else 0, frame)
        records = []
        for frame in frames:
            outdated = standing.is_outdated(frame)
            part = self._sources.changed_part(frame.record, frame.ties) if outdated else None
            records.append(replace(frame.record, changed=part.code) if part else frame.record)
        return tuple(records)

    def _setup_code(self) -> str:
        paper, options = self.target.paper, self.target.options
        preamble = paper.preamble
        pieces = [
            *(preamble.document_class, preamble.class_options, preamble.engine, paper.language),
            *(f"{package.name}[{package.options}]" for package in preamble.packages),
            *(definition.latex for definition in preamble.definitions),
            *(word.latex for phrase in (*paper.authors, *paper.institutes) for word in phrase),
            *(word.latex for word in paper.title),
            *self._remembered.values(),
            self.target.path_to(paper.root.parent),
        ]
        with contextlib.suppress(OSError):  # Rendering the template says what is wrong with it.
            pieces += [Path(options.template).read_text("latin-1")] if options.template else []
        return code(" ".join(" ".join(pieces).split()), 6)

    def _merge_preamble(self) -> Merged:
        document, written, target = self._document, self.standing.ledger.preamble, self.target
        # An edited frame may use the author's own commands, which would only get placeholders.
        frames = [f for f in self.standing.present() if f.is_ours or f.kind is SlideKind.TITLE]
        texts = [frame.text for frame in frames]
        head = write_head(texts, target).removesuffix("\\begin{document}\n")
        wanted = Wanted(document.native(head), needed_lines(texts, target), failing=self._failing)
        if self._is_all_ours() and not is_untouched(document.preamble, wanted.codes):
            return Merged(wanted.text, wanted.codes, [])
        earlier = needed_lines([self._before[f][0] for f in frames if f in self._before], target)
        urgent = [line for line in wanted.needs if line not in earlier]
        return merge_preamble(document.preamble, written, wanted._replace(urgent=urgent))

    def _is_all_ours(self) -> bool:
        frames, document = self.standing.frames, self._document
        ours = {piece for frame in frames for piece in (frame.marker, frame.piece)}
        others = "".join(piece.text for piece in document.body if piece not in ours)
        return (
            all(frame.is_ours for frame in frames)
            and others.strip() in ("", "\\appendix")
            and is_untouched(document.preamble, self.standing.ledger.preamble)
        )

    def _needs_of_all(self) -> list[str]:
        return needed_lines([piece.text for piece in self._document.frames()], self.target)


def _essence(ledger: Ledger) -> object:
    """What a later run could not do without. Rewriting a deck for less would only churn it."""
    rows = (seen for section in ledger.sections for seen in section)
    return (
        (dict(ledger.options), ledger.stand_in, ledger.damaged),
        (set(ledger.preamble), set(ledger.records)),
        {seen for seen in rows if seen.names or seen.directed},
    )
