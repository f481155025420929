"""Shows a run's progress in the editor, and carries a cancellation back to the run."""

import asyncio
import contextlib
import uuid

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from texdeck.lsp.editor import Editor
from texdeck.monitor import Monitor

TITLE = "Generating slides"


class Progress(Monitor):
    """`report` is called on the working thread; everything else on the event loop."""

    def __init__(self, editor: Editor, token: types.ProgressToken | None) -> None:
        super().__init__()
        self._editor = editor
        self._bars = editor.server.work_done_progress
        self._loop = asyncio.get_running_loop()
        self._token = token
        self._editors_own = token is not None
        self._last: types.WorkDoneProgressReport | None = None

    async def begin(self) -> None:
        if self._token is None and self._editor.can.show_progress:
            with contextlib.suppress(JsonRpcException):
                token = str(uuid.uuid4())
                await self._bars.create_async(token)
                self._token = token
        if self._token is not None:
            self._bars.begin(self._token, types.WorkDoneProgressBegin(TITLE, cancellable=True))
            # The bar's Cancel button does what cancelling the request does.
            if request := asyncio.current_task():
                self._bars.tokens[self._token].add_done_callback(lambda _: request.cancel())

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        percentage = min(100 * done // total, 100) if total else None
        step = types.WorkDoneProgressReport(cancellable=True, message=stage, percentage=percentage)
        if step != self._last and not self.cancelled.is_set():
            self._last = step
            self._loop.call_soon_threadsafe(self._show, step)

    def end(self, summary: str | None) -> None:
        """An editor that brought its own token shows the summary its own way."""
        if self._token is not None:
            self._bars.end(self._token, types.WorkDoneProgressEnd(message=summary))
            self._token = None
        if summary and not self._editors_own:
            message = types.ShowMessageParams(types.MessageType.Info, summary)
            self._editor.server.window_show_message(message)

    def _show(self, step: types.WorkDoneProgressReport) -> None:
        if self._token is not None:
            self._bars.report(self._token, step)
