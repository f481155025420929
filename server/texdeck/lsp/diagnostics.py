"""Keeps the editor's warnings current: the reader's, the last run's, and stale frames."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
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


@dataclass
class _Project:
    files: set[Path] = field(default_factory=set)
    lens: str = ""
    found: dict[str, list[types.Diagnostic]] = field(default_factory=dict)  # By URI.


class Diagnostics:
    def __init__(self, editor: Editor, surveyor: Surveyor) -> None:
        self._editor = editor
        self._surveyor = surveyor
        self._projects: dict[Path, _Project] = {}  # By root file.
        # What only a run can know, such as a frame that overflows. By root file.
        self._run_problems: dict[Path, list[Problem]] = {}
        self._pending: set[Path] = set()
        self._task: asyncio.Task[None] | None = None

    def refresh(self, uri: str) -> None:
        path = self._editor.documents.path_of(uri)
        if path and path.suffix in SIDE_FILES:
            self.refresh_all()
        elif path:
            self._schedule({path})

    def refresh_edited(self, uri: str) -> None:
        """An edit moves lines, so the last run's warnings in that file no longer hold."""
        path = self._editor.documents.path_of(uri)
        for root, problems in self._run_problems.items():
            problems[:] = [one for one in problems if root.parent / one.source.file != path]
        self.refresh(uri)

    def refresh_all(self) -> None:
        opened = {path for path in self._editor.documents.buffers if path.suffix not in SIDE_FILES}
        for root, project in list(self._projects.items()):
            if not project.files & opened:
                self._forget(root)
        self._schedule(opened)

    def add_run(self, result: Result) -> None:
        paper = result.survey.paper
        self._run_problems[paper.root] = [
            problem for problem in result.problems if problem not in paper.problems
        ]
        self._schedule({paper.root})

    def _schedule(self, paths: set[Path]) -> None:
        """Keystrokes that arrive during one survey share the next."""
        self._pending |= paths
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
        """Gives the other files that this check has covered."""
        query = await self._surveyor.query(self._editor.documents.uri_of(path))
        if query is None:
            for root in [root for root, known in self._projects.items() if path in known.files]:
                self._forget(root)
            return set()
        found: dict[str, list[types.Diagnostic]] = {query.uri: []}
        for uri, diagnostic in (*self._warnings(query), *_stale_frames(query), *_failure(query)):
            found.setdefault(uri, []).append(diagnostic)
        self._publish(query.survey.paper.root, _Project(query.files, lens_title(query), found))
        return query.files

    def _warnings(self, query: Query) -> Iterator[tuple[str, types.Diagnostic]]:
        paper = query.survey.paper
        for problem in (*paper.problems, *self._run_problems.get(paper.root, ())):
            yield _diagnostic(query.locate(problem.source), problem.message, "warning")

    def _publish(self, root: Path, project: _Project) -> None:
        before = self._projects.get(root, _Project())
        self._projects[root] = project
        for uri in {*project.found, *(uri for uri, old in before.found.items() if old)}:
            notice = types.PublishDiagnosticsParams(uri, project.found.get(uri, []))
            self._editor.server.text_document_publish_diagnostics(notice)
        if before.lens and before.lens != project.lens:
            self._editor.refresh_lenses()

    def _forget(self, root: Path) -> None:
        self._publish(root, _Project())
        del self._projects[root]
        self._run_problems.pop(root, None)


def _stale_frames(query: Query) -> Iterator[tuple[str, types.Diagnostic]]:
    """Marks each stale frame, and the sentence that made it so."""
    for frame in query.survey.stale:
        place = query.locate_frame(frame)
        if frame.source is None:
            yield _diagnostic(place, frame.message, "stale")
            continue
        source = query.locate(frame.source)
        yield _diagnostic(place, frame.message, "stale", (source, "Its source."))
        message = f"The slide “{frame.title}” is stale: this has changed."
        yield _diagnostic(source, message, "stale", (place, "The slide."))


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
