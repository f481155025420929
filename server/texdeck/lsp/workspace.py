"""The pipeline's view of the editor. Its methods run on a working thread."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

from texdeck.lsp.editor import Editor
from texdeck.pipeline import Workspace


class EditorWorkspace(Workspace):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor

    def buffers(self) -> Mapping[Path, str]:
        return self._editor.documents.contents()


class WritingWorkspace(EditorWorkspace):
    """Changes an open deck through the editor, where it can; otherwise the deck is on disk."""

    def __init__(self, editor: Editor, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(editor)
        self._loop = loop
        self.deck: Path | None = None

    def buffers(self) -> Mapping[Path, str]:
        # The buffer of a deleted deck is a leftover: its author wants a new file.
        deck = self.deck
        hidden = deck is not None and not (self._editor.can.apply_edits and deck.exists())
        contents = super().buffers()
        return {path: text for path, text in contents.items() if not (hidden and path == deck)}

    def replace(self, path: Path, old: str, new: str) -> bool:
        edit = self._editor.replace(path, old, new)
        return asyncio.run_coroutine_threadsafe(edit, self._loop).result()
