"""Runs `texdeck.generateSlides`: one call at a time, on the thread that owns the models."""

from __future__ import annotations

import asyncio
import gc
import logging
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from texdeck.errors import TexdeckError
from texdeck.lsp.command import STAND_IN, Call, DownloadNeededError, describe_failure, read_call
from texdeck.lsp.diagnostics import Diagnostics
from texdeck.lsp.editor import Editor
from texdeck.lsp.progress import Progress
from texdeck.options import Options

if TYPE_CHECKING:
    from texdeck.lsp.workspace import WritingWorkspace
    from texdeck.pipeline import Result

# Long enough for cancelled work to stop TeX and to remove its temporary files.
EXIT_SECONDS = 1.5

_log = logging.getLogger(__name__)


class Generator:
    def __init__(self, editor: Editor, diagnostics: Diagnostics) -> None:
        self._editor = editor
        self._diagnostics = diagnostics
        self._thread = ThreadPoolExecutor(1, "generate")
        self._workspace: WritingWorkspace | None = None
        self._idle_seconds = Options.idle_seconds
        self._idle_timer: asyncio.TimerHandle | None = None
        self._running: set[Progress] = set()
        self._jobs: set[Future[Result]] = set()

    async def execute(self, params: types.ExecuteCommandParams) -> dict[str, str]:
        documents = self._editor.documents
        try:
            call = read_call(params.arguments, documents)
            result = await self._run(call, Progress(self._editor, params.work_done_token))
        except TexdeckError as error:
            raise describe_failure(error, documents) from error
        except Exception as error:
            _log.exception("Generating failed.")
            fault = TexdeckError(f"texdeck has a fault ({error!r}). Its log has the details.")
            raise describe_failure(fault, documents) from error
        self._diagnostics.add_run(result)
        return {"uri": documents.uri_of(result.output)}

    def stop(self) -> None:
        """A signal handler calls this, so it must not need the executor's locks."""
        for progress in self._running:
            progress.cancelled.set()
        wait([job for job in self._jobs.copy() if job.running()], EXIT_SECONDS)

    async def _run(self, call: Call, progress: Progress) -> Result:
        loop = asyncio.get_running_loop()
        summary = None
        self._running.add(progress)
        try:
            await progress.begin()
            settings = await self._editor.settings(call.path)
            work = self._thread.submit(self._work, call, settings, progress, loop)
            self._jobs.add(work)
            work.add_done_callback(self._jobs.remove)
            result = await asyncio.wrap_future(work)
            summary = result.summary + (f" Built {result.pdf.name}." if result.pdf else "")
            return result
        finally:
            # A cancelled request is answered at once. Its work stops at the next check.
            progress.cancelled.set()
            progress.end(summary)
            self._running.remove(progress)
            if self._idle_timer:
                self._idle_timer.cancel()
            self._idle_timer = loop.call_later(self._idle_seconds, self._release_models)

    def _work(
        self,
        call: Call,
        settings: Mapping[str, Any],
        progress: Progress,
        loop: asyncio.AbstractEventLoop,
    ) -> Result:
        # Importing the pipeline here keeps it out of the time that `initialize` takes.
        from texdeck import pipeline
        from texdeck.lsp.workspace import WritingWorkspace

        workspace = self._workspace = self._workspace or WritingWorkspace(self._editor, loop)
        request = pipeline.Request(call.path, call.options, settings, call.force, call.pdf)
        progress.report("Reading the paper")
        survey = pipeline.survey(request, workspace)
        workspace.deck = survey.output
        self._idle_seconds = survey.options.idle_seconds
        if call.keep_frame:
            return pipeline.mark_current(request, call.keep_frame, progress, workspace)
        if not survey.failure or call.force:
            request = replace(request, stand_in=_stand_in(call, survey.options))
        if call.regenerate_frame:
            return pipeline.regenerate_frame(request, call.regenerate_frame, progress, workspace)
        return pipeline.generate(request, progress, workspace)

    def _release_models(self) -> None:
        if self._workspace and not self._running:
            # A cancelled run's traceback holds the models in a cycle, and an idle Python leaves it.
            self._thread.submit(gc.collect)
            self._thread.submit(self._workspace.release)


def _stand_in(call: Call, options: Options) -> str | None:
    """The engine to use while the models are not on disk, if the caller wants no download."""
    from texdeck.models.store import missing_megabytes

    if options.engine != "bart" or call.if_models_missing == "download":
        return None
    megabytes = missing_megabytes(options)
    if megabytes and call.if_models_missing == "ask":
        raise DownloadNeededError(megabytes)
    return STAND_IN if megabytes else None
