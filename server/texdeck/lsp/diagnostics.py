"""Keeps the editor's warnings current: the reader's, the last run's, and stale frames."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types

from texdeck.errors import ForeignDeckError, UsageError
from texdeck.lsp.actions import lens_title
from texdeck.lsp.editor import Editor
from texdeck.lsp.surveyor import Query, Surveyor
from texdeck.paper import Problem, Source

if TYPE_CHECKING:
    from texdeck.pipeline import Result

SOURCE = "texdeck"
# A paper uses these, but cannot be found from them.
SIDE_FILES = (".bib", ".toml")

_log = logging.getLogger(__name__)


_Key = tuple[Path, Path]  # A root file and a deck. One paper may have several decks.


@dataclass(frozen=True)
class _Project:
    entry: Path  # The root file or the deck: the one from which the other was found.
    files: set[Path]
    lens: str
    found: list[tuple[str, types.Diagnostic]]  # Each with its URI.


class Diagnostics:
    def __init__(self, editor: Editor, surveyor: Surveyor) -> None:
        self._editor = editor
        self._surveyor = surveyor
        self._projects: dict[_Key, _Project] = {}
        # What only a run can know, such as a frame that overflows.
        self._run_problems: dict[_Key, list[Problem]] = {}
        self._pending: set[Path] = set()
        self._task: asyncio.Task[None] | None = None

    def refresh_opened(self, uri: str) -> None:
        if path := self._editor.documents.path_of(uri):
            self._schedule({path} | self._entries_to(path))

    def refresh_edited(self, uri: str) -> None:
        path = self._editor.documents.path_of(uri)
        if path is None:
            return
        # An edit moves lines, so the last run's warnings in that file no longer hold.
        for (root, _), problems in self._run_problems.items():
            problems[:] = [one for one in problems if root.parent / one.source.file != path]
        self._schedule(self._entries_to(path) or {path})

    def refresh_all(self) -> None:
        opened = set(self._editor.documents.buffers)
        for key, project in list(self._projects.items()):
            if not project.files & opened:
                self._publish(key, None)
        self._schedule(opened | {project.entry for project in self._projects.values()})

    def add_run(self, result: Result) -> None:
        paper = result.survey.paper
        self._run_problems[paper.root, result.output] = [
            problem for problem in result.problems if problem not in paper.problems
        ]
        self._schedule({result.output})

    def _entries_to(self, path: Path) -> set[Path]:
        return {
            project.entry
            for project in self._projects.values()
            if path in project.files or path.suffix in SIDE_FILES
        }

    def _schedule(self, paths: set[Path]) -> None:
        """Keystrokes that arrive during one survey share the next."""
        self._pending |= {path for path in paths if path.suffix not in SIDE_FILES}
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work_through())

    async def _work_through(self) -> None:
        while self._pending:
            paths, self._pending = self._pending, set()
            while paths:
                path = paths.pop()
                try:
                    paths -= await self._check(path)
                except Exception:
                    _log.exception("Checking %s failed.", path)

    async def _check(self, path: Path) -> set[Path]:
        """Gives the other files whose check would be the same."""
        query = await self._surveyor.query(self._editor.documents.uri_of(path))
        key = (query.survey.paper.root, query.survey.output) if query else None
        for known, project in list(self._projects.items()):
            if project.entry == path and known != key:
                self._publish(known, None)
        if query is None or key is None:
            return set()
        paper = query.survey.paper
        found = [
            _diagnostic(query.locate(problem.source), problem.message, "warning")
            for problem in (*paper.problems, *self._run_problems.get(key, ()))
        ]
        found += [*_stale_frames(query), *_failure(query)]
        entry = path if query.in_deck else paper.root
        self._publish(key, _Project(entry, query.files, lens_title(query), found))
        return set() if query.in_deck else query.files - {query.survey.output}

    def _publish(self, key: _Key, project: _Project | None) -> None:
        """A file that several projects share gets the diagnostics of them all."""
        documents = self._editor.documents
        before = self._projects.pop(key, None)
        uris = {uri for one in (before, project) if one for uri, _ in one.found}
        if project:
            self._projects[key] = project
            uris.update(map(documents.uri_of, project.files & documents.buffers.keys()))
        else:
            self._run_problems.pop(key, None)
        everything = [pair for one in self._projects.values() for pair in one.found]
        for uri in uris:
            unique = {(repr(one.range), one.message): one for at, one in everything if at == uri}
            notice = types.PublishDiagnosticsParams(uri, list(unique.values()))
            self._editor.server.text_document_publish_diagnostics(notice)
        if before and project and before.lens != project.lens:
            self._editor.refresh_lenses()


def _stale_frames(query: Query) -> Iterator[tuple[str, types.Diagnostic]]:
    """Marks each stale frame, and the sentence that made it so."""
    for frame in query.survey.stale:
        place = query.locate_frame(frame)
        if frame.source is None:
            yield _diagnostic(place, frame.message, "stale")
            continue
        source = query.locate(frame.source)
        yield _diagnostic(place, frame.message, "stale", (source, "Its source."))
        message = f'The frame "{frame.title}" is stale: this has changed.'
        uri, note = _diagnostic(source, message, "stale", (place, "The frame."))
        if not frame.edited:  # The next update mends it, so it need not disturb the writing.
            note.severity = types.DiagnosticSeverity.Information
        yield uri, note


def _failure(query: Query) -> Iterator[tuple[str, types.Diagnostic]]:
    """What would stop the next run. An author's own slides.tex is no fault until then."""
    survey = query.survey
    if survey.failure and not isinstance(survey.failure, ForeignDeckError):
        file = survey.paper.root if isinstance(survey.failure, UsageError) else survey.output
        yield _diagnostic(query.locate(Source(str(file), 1)), str(survey.failure), "failure")


def _diagnostic(
    place: types.Location, message: str, code: str, *related: tuple[types.Location, str]
) -> tuple[str, types.Diagnostic]:
    severity = types.DiagnosticSeverity
    return place.uri, types.Diagnostic(
        place.range,
        message,
        severity=severity.Error if code == "failure" else severity.Warning,
        code=code,
        source=SOURCE,
        related_information=[types.DiagnosticRelatedInformation(*pair) for pair in related] or None,
    )
