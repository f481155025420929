"""What we ask of the editor. Each request is made only if the editor said that it can answer."""

import asyncio
import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from texdeck.errors import TexdeckError
from texdeck.lsp.documents import Documents

SECTION = "texdeck"
# How long after refusing an edit an editor may take to report the typing that caused it.
TYPING_SECONDS = 2.0
POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Abilities:
    apply_edits: bool
    check_versions: bool
    give_settings: bool
    show_progress: bool
    refresh_lenses: bool


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.documents = Documents(server)
        self._pushed_settings: Mapping[str, Any] = {}
        self._settings_by_folder: dict[Path, Mapping[str, Any]] = {}

    @cached_property
    def can(self) -> Abilities:
        def declares(name: str) -> bool:
            return bool(get_capability(self.server.client_capabilities, name, False))

        return Abilities(
            apply_edits=declares("workspace.apply_edit"),
            check_versions=declares("workspace.workspace_edit.document_changes"),
            give_settings=declares("workspace.configuration"),
            show_progress=declares("window.work_done_progress"),
            refresh_lenses=declares("workspace.code_lens.refresh_support"),
        )

    def configure(self, settings: object) -> None:
        """Takes the settings that an editor sends unasked, with or without their section."""
        self._settings_by_folder = {}
        if isinstance(settings, dict) and isinstance(settings.get(SECTION, settings), dict):
            self._pushed_settings = settings.get(SECTION, settings)

    async def settings(self, path: Path) -> Mapping[str, Any]:
        """The settings for one file. They differ between the folders of a workspace."""
        known = self._settings_by_folder  # A change while we wait replaces this dictionary.
        if path.parent not in known:
            known[path.parent] = await self._ask_settings(path) or self._pushed_settings
        return known[path.parent]

    async def replace(self, path: Path, old: str, new: str) -> bool:
        """Changes an open document in one undoable step, unless it no longer reads `old`."""
        buffer = self.documents.buffers.get(path)
        if buffer is None or buffer.text.content != old:
            return False
        edit = self.edit_of(path, buffer.text.edits_to(new))
        with contextlib.suppress(JsonRpcException):
            request = types.ApplyWorkspaceEditParams(edit, label="Update slides")
            if (await self.server.workspace_apply_edit_async(request)).applied:
                return True
        for _ in range(round(TYPING_SECONDS / POLL_SECONDS)):
            if self.documents.buffers.get(path) is not buffer:
                return False
            await asyncio.sleep(POLL_SECONDS)
        raise TexdeckError(f"The editor would not change {path.name}. Close it and try again.")

    def edit_of(self, path: Path, edits: list[types.TextEdit]) -> types.WorkspaceEdit:
        uri = self.documents.uri_of(path)
        buffer = self.documents.buffers.get(path)
        if buffer is None or not self.can.check_versions:
            return types.WorkspaceEdit(changes={uri: edits})
        document = types.OptionalVersionedTextDocumentIdentifier(uri, buffer.version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])

    def refresh_lenses(self) -> None:
        if self.can.refresh_lenses:
            self.server.workspace_code_lens_refresh(None)

    async def _ask_settings(self, path: Path) -> Mapping[str, Any]:
        if self.can.give_settings:
            item = types.ConfigurationItem(self.documents.uri_of(path), SECTION)
            with contextlib.suppress(JsonRpcException):
                request = types.ConfigurationParams([item])
                answers = await self.server.workspace_configuration_async(request)
                if answers and isinstance(answers[0], dict):
                    return answers[0]
        return {}
