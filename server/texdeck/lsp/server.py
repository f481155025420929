"""Connects the protocol's messages to the parts that answer them.

The event loop only passes messages. Reading runs on one thread and generating on another, so
a hover is answered while a deck is being made.
"""

import logging
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from texdeck import __version__
from texdeck.lsp import actions, navigation
from texdeck.lsp.command import GENERATE_SLIDES
from texdeck.lsp.diagnostics import Diagnostics
from texdeck.lsp.editor import Editor
from texdeck.lsp.generator import Generator
from texdeck.lsp.surveyor import Query, Surveyor

# pygls's own handlers hide a command's progress token, do not pass on its cancellation, and
# misplace a change that follows a form feed.
_TAKEN_OVER = (
    types.WORKSPACE_EXECUTE_COMMAND,
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)


def serve() -> NoReturn:
    # A stray `print` in any library would corrupt the stream, so it goes to the log instead.
    stream = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.basicConfig(format="%(name)s: %(message)s")
    # pygls logs a traceback for every refused request. We log the unexpected ones ourselves.
    logging.getLogger("pygls.protocol.json_rpc").setLevel(logging.CRITICAL)

    server = LanguageServer("texdeck", __version__)
    for method in _TAKEN_OVER:
        del server.protocol.fm.builtin_features[method]
    editor = Editor(server)
    surveyor = Surveyor(editor)
    diagnostics = Diagnostics(editor, surveyor)
    generator = Generator(editor, diagnostics)
    _follow_changes(server, editor, diagnostics)
    _answer_queries(server, surveyor)
    _answer_command(server, generator)

    asked_to_stop = threading.Event()
    server.feature(types.SHUTDOWN)(lambda params: asked_to_stop.set())

    def leave(status: int) -> NoReturn:
        # A normal exit would wait for a model or a download to finish.
        generator.stop()
        os._exit(status)

    signal.signal(signal.SIGTERM, lambda *_: leave(0))
    server.start_io(stdout=stream)
    leave(0 if asked_to_stop.is_set() else 1)


def _answer_command(server: LanguageServer, generator: Generator) -> None:
    @server.feature(types.WORKSPACE_EXECUTE_COMMAND)
    @server.command(GENERATE_SLIDES)
    async def execute(params: types.ExecuteCommandParams) -> dict[str, str]:
        if params.command != GENERATE_SLIDES:
            raise JsonRpcInvalidParams(f"There is no command {params.command}.")
        return await generator.execute(params)


def _follow_changes(server: LanguageServer, editor: Editor, diagnostics: Diagnostics) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        editor.configure(params.initialization_options)

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configure(params: types.DidChangeConfigurationParams) -> None:
        editor.configure(params.settings)
        diagnostics.refresh_all()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def open_document(params: types.DidOpenTextDocumentParams) -> None:
        editor.documents.open(params.text_document)
        diagnostics.refresh_opened(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def change_document(params: types.DidChangeTextDocumentParams) -> None:
        editor.documents.change(params)
        diagnostics.refresh_edited(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def close_document(params: types.DidCloseTextDocumentParams) -> None:
        editor.documents.close(params.text_document.uri)
        diagnostics.refresh_all()

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def change_disk(
        params: types.DidSaveTextDocumentParams | types.DidChangeWatchedFilesParams,
    ) -> None:
        diagnostics.refresh_all()


def _answer_queries(server: LanguageServer, surveyor: Surveyor) -> None:
    def handler(answer: Callable[[Query, Any], Any]) -> Callable[[Any], Awaitable[Any]]:
        async def handle(params: Any) -> Any:
            query = await surveyor.query(params.text_document.uri)
            return answer(query, params) if query else None

        return handle

    server.feature(types.TEXT_DOCUMENT_DEFINITION)(handler(navigation.find_definition))
    server.feature(types.TEXT_DOCUMENT_HOVER)(handler(navigation.describe_bullet))
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION)(handler(actions.list_actions))
    server.feature(types.TEXT_DOCUMENT_CODE_LENS)(handler(actions.list_lenses))
