"""Looks at a paper and its deck as they stand in the editor. Loads no model."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from texdeck.errors import TexdeckError
from texdeck.lsp.editor import Editor
from texdeck.lsp.text import Text
from texdeck.paper import Source

if TYPE_CHECKING:
    from texdeck.pipeline import Workspace
    from texdeck.update.survey import FrameView, Survey


@dataclass(frozen=True)
class Query:
    """One file of a project, with what is known about the project."""

    path: Path
    survey: Survey
    editor: Editor

    @property
    def uri(self) -> str:
        return self.editor.documents.uri_of(self.path)

    @property
    def text(self) -> Text:
        return self.editor.documents.text_of(self.path)

    @property
    def in_deck(self) -> bool:
        return self.path == self.survey.output

    @cached_property
    def files(self) -> set[Path]:
        return {self.survey.output, *map(self.file_named, self.survey.paper.files)}

    def file_named(self, name: str) -> Path:
        return (self.survey.paper.root.parent / name).resolve()

    def locate(self, source: Source) -> types.Location:
        return self._locate(self.file_named(source.file), source)

    def locate_frame(self, frame: FrameView) -> types.Location:
        return self._locate(self.survey.output, Source(self.survey.output.name, frame.line))

    def _locate(self, path: Path, source: Source) -> types.Location:
        documents = self.editor.documents
        return types.Location(documents.uri_of(path), documents.text_of(path).range_of(source))


class Surveyor:
    """Owns the reader that remembers its work from one keystroke to the next."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._thread = ThreadPoolExecutor(1, "survey")
        self._workspace: Workspace | None = None

    async def query(self, uri: str) -> Query | None:
        """None for a file that belongs to no paper. Generating from it says why."""
        path = self._editor.documents.path_of(uri)
        if path is None:
            return None
        settings = await self._editor.settings(path)
        try:
            survey = await asyncio.wrap_future(self._thread.submit(self._survey, path, settings))
        except TexdeckError:
            return None
        return Query(path, survey, self._editor)

    def _survey(self, path: Path, settings: Mapping[str, Any]) -> Survey:
        # Importing the pipeline here keeps it out of the time that `initialize` takes.
        from texdeck import pipeline
        from texdeck.lsp.workspace import EditorWorkspace

        self._workspace = self._workspace or EditorWorkspace(self._editor)
        return pipeline.survey(pipeline.Request(path, settings=settings), self._workspace)
