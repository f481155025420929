"""An editor for the protocol tests: pytest-lsp's client, with buffers that can be typed in."""

import asyncio
import contextlib
import os
import sys
from pathlib import Path

import psutil
from lsprotocol import types
from pygls.protocol import default_converter
from pygls.uris import to_fs_path
from pytest_lsp.client import LanguageClient, register_lsp_features

SERVER = (sys.executable, "-m", "texdeck", "serve", "--stdio")
PATIENCE_SECONDS = 60
_CODECS = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}


def full_capabilities(encoding="utf-16"):
    return types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        window=types.WindowClientCapabilities(work_done_progress=True),
        workspace=types.WorkspaceClientCapabilities(
            apply_edit=True,
            configuration=True,
            workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True),
            code_lens=types.CodeLensWorkspaceClientCapabilities(refresh_support=True),
        ),
    )


@contextlib.asynccontextmanager
async def start_editor(capabilities, command=SERVER, options=None, **environment):
    editor = Editor()
    await editor.start_io(*command, env=os.environ | environment)
    try:
        params = types.InitializeParams(capabilities, initialization_options=options)
        editor.greeting = await editor.initialize_session(params)
        yield editor
    finally:
        with contextlib.suppress(ProcessLookupError):
            editor._server.terminate()
        await editor.stop()


async def until(condition, seconds=PATIENCE_SECONDS):
    async with asyncio.timeout(seconds):
        while not (value := condition()):
            await asyncio.sleep(0.01)
    return value


class Editor(LanguageClient):
    def __init__(self):
        super().__init__(converter_factory=_converter)
        self.greeting = None
        self.texts = {}
        self.versions = {}
        self.edits = []  # Those that the server asked for and got.
        self.before_edit = []  # Each runs once, when the server next asks for an edit.
        self.lens_refreshes = 0
        register_lsp_features(self)
        self.feature(types.WORKSPACE_APPLY_EDIT)(lambda params: self._answer_edit(params.edit))
        self.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda params: self._count_refresh())

    @property
    def process(self):
        return psutil.Process(self._server.pid)

    def units(self, text):
        codec, size = self._codec
        return len(text.encode(codec)) // size

    def open(self, path, text=None):
        self.texts[path] = path.read_bytes().decode() if text is None else text
        self.versions[path] = 1
        item = types.TextDocumentItem(path.as_uri(), "latex", 1, self.texts[path])
        self.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def close(self, path):
        del self.texts[path]
        self.text_document_did_close(types.DidCloseTextDocumentParams(_named(path)))

    def type(self, path, old, new):
        """Replaces the first `old`, without saving."""
        start = self.texts[path].index(old)
        span = types.Range(self._position(path, start), self._position(path, start + len(old)))
        self._change(path, span, new)

    def apply(self, edit):
        """False if the edit was made for another version."""
        (change,) = edit.document_changes
        path = Path(to_fs_path(change.text_document.uri))
        if change.text_document.version != self.versions[path]:
            return False
        for one in reversed(change.edits):
            self._change(path, one.range, one.new_text)
        return True

    def read(self, path, span):
        return self.texts[path][self._offset(path, span.start) : self._offset(path, span.end)]

    def warnings(self, path, code):
        return [one for one in self.diagnostics.get(path.as_uri(), ()) if one.code == code]

    def steps(self):
        return [step for steps in self.progress_reports.values() for step in steps]

    async def reach_stage(self, stage):
        await until(lambda: any(stage in (step.message or "") for step in self.steps()), 600)

    async def generate(self, path, engine="rules", request_id=None, **arguments):
        argument = {"uri": path.as_uri(), **({"engine": engine} if engine else {}), **arguments}
        command = types.Command("", "texdeck.generateSlides", arguments=[argument])
        return await self.run(command, request_id)

    async def run(self, command, request_id=None):
        params = types.ExecuteCommandParams(command.command, command.arguments)
        method = types.WORKSPACE_EXECUTE_COMMAND
        return await self.protocol.send_request_async(method, params, request_id)

    async def hover(self, path, line):
        position = types.Position(line, 8)
        return await self.text_document_hover_async(types.HoverParams(_named(path), position))

    async def definition(self, path, line, character):
        params = types.DefinitionParams(_named(path), types.Position(line, character))
        return await self.text_document_definition_async(params)

    async def actions(self, path, line, only=None):
        """By title."""
        span = types.Range(types.Position(line, 0), types.Position(line, 0))
        params = types.CodeActionParams(_named(path), span, types.CodeActionContext([], only))
        found = await self.text_document_code_action_async(params)
        return {action.title: action for action in found or ()}

    async def lenses(self, path):
        found = await self.text_document_code_lens_async(types.CodeLensParams(_named(path)))
        return [lens.command for lens in found or ()]

    @property
    def _codec(self):
        return _CODECS[self.greeting.capabilities.position_encoding]

    def _answer_edit(self, edit):
        if self.before_edit:
            self.before_edit.pop()()
        applied = self.apply(edit)
        self.edits += [edit] if applied else []
        return types.ApplyWorkspaceEditResult(applied)

    def _count_refresh(self):
        self.lens_refreshes += 1

    def _change(self, path, span, new):
        text = self.texts[path]
        start, end = self._offset(path, span.start), self._offset(path, span.end)
        self.texts[path] = text[:start] + new + text[end:]
        self.versions[path] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[path], path.as_uri())
        change = types.TextDocumentContentChangePartial(span, new)
        self.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def _position(self, path, offset):
        *above, line = self.texts[path][:offset].split("\n")
        return types.Position(len(above), self.units(line))

    def _offset(self, path, position):
        codec, size = self._codec
        lines = self.texts[path].split("\n")
        before = lines[position.line].encode(codec)[: position.character * size].decode(codec)
        return sum(len(line) + 1 for line in lines[: position.line]) + len(before)


def _converter():
    """lsprotocol takes any code action that has a command for a bare command."""
    converter = default_converter()
    converter.register_structure_hook(
        types.Command | types.CodeAction,
        lambda action, _: converter.structure(action, types.CodeAction),
    )
    return converter


def _named(path):
    return types.TextDocumentIdentifier(path.as_uri())
