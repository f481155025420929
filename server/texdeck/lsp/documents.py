"""The editor's open documents, and the way between its URIs and our paths."""

from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from texdeck.lsp.text import Text


class Buffer(NamedTuple):
    uri: str
    version: int
    text: Text


class Documents:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.buffers: dict[Path, Buffer] = {}
        # Real folders, by the linked name under which the editor knows them.
        self._aliases: dict[Path, Path] = {}

    def open(self, document: types.TextDocumentItem) -> None:
        if path := self.path_of(document.uri):
            self.buffers[path] = Buffer(document.uri, document.version, self._text(document.text))

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        path = self.path_of(params.text_document.uri)
        if path is None or path not in self.buffers:
            return
        text = self.buffers[path].text
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                text = self._text(text.replaced(change.range, change.text))
            else:
                text = self._text(change.text)
        self.buffers[path] = Buffer(params.text_document.uri, params.text_document.version, text)

    def close(self, uri: str) -> None:
        if path := self.path_of(uri):
            self.buffers.pop(path, None)

    def contents(self) -> dict[Path, str]:
        """A snapshot, safe to take from any thread."""
        return {path: buffer.text.content for path, buffer in self.buffers.copy().items()}

    def text_of(self, path: Path) -> Text:
        if path in self.buffers:
            return self.buffers[path].text
        try:
            return self._text(path.read_text("utf-8-sig", errors="replace"))
        except OSError:
            return self._text("")

    def path_of(self, uri: str) -> Path | None:
        """None for a document that is no file, such as one that was never saved."""
        name = to_fs_path(uri)
        if name is None:
            return None
        path = Path(name).resolve()
        if path != Path(name):
            self._aliases.update({folder.resolve(): folder for folder in Path(name).parents})
        return path

    def uri_of(self, path: Path) -> str:
        """Spelled as the editor would, or it would open the same file a second time."""
        if path in self.buffers:
            return self.buffers[path].uri
        for folder in path.parents:
            if folder in self._aliases:
                return (self._aliases[folder] / path.relative_to(folder)).as_uri()
        return path.as_uri()

    def _text(self, content: str) -> Text:
        return Text(content, self._server.workspace.position_codec)
