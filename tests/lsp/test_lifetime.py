"""Cancelling, leaving, and when the models are in memory."""

import asyncio
import shutil
from pathlib import Path

import psutil
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.editing import full_capabilities, start_editor, until
from support.garden import ENDLESS

EXAMPLE = Path(__file__).parents[2] / "examples" / "two-choices"
CANCELLED = types.LSPErrorCodes.RequestCancelled


def processor_seconds(process):
    return sum(process.cpu_times()[:2])


def runs_models(process):
    return any("ctranslate2" in mapped.path for mapped in process.memory_maps())


def tex_of(process):
    return [child for child in process.children(recursive=True) if child.name() == "pdflatex"]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def start_endless_build(editor, paper, deck):
    await editor.generate(paper)
    editor.open(deck)
    editor.type(deck, "\\end{frame}", f"{ENDLESS}\n\\end{{frame}}")
    editor.progress_reports.clear()
    build = asyncio.ensure_future(editor.generate(paper, pdf=True))
    return build, await until(lambda: tex_of(editor.process))


async def test_the_bart_engine_answers_queries_stops_and_frees_its_models(tmp_path):
    paper = shutil.copytree(EXAMPLE, tmp_path / "paper") / "paper.tex"
    async with start_editor(full_capabilities()) as editor:
        server = editor.process
        editor.open(paper)
        assert await editor.lenses(paper)
        assert not runs_models(server)

        run = asyncio.ensure_future(editor.generate(paper, "bart", "run", threads=1, idleSeconds=2))
        await editor.reach_stage("Summarising")
        await until(lambda: server.memory_info().rss > 400e6)
        assert await editor.lenses(paper)
        assert runs_models(server)
        assert not run.done()

        # Processor time, because the clock also counts whatever else the machine is doing.
        before = processor_seconds(server)
        editor.protocol.notify(types.CANCEL_REQUEST, types.CancelParams("run"))
        with pytest.raises(JsonRpcException) as caught:
            await run
        assert caught.value.code == CANCELLED
        # Work holds on to its model, so once the model is freed all work has ended.
        await until(lambda: server.memory_info().rss < 400e6)
        assert processor_seconds(server) - before < 2
        assert not paper.with_name("slides.tex").exists()


@pytest.mark.needs("pdflatex")
async def test_the_progress_bars_button_stops_tex(paper, deck):
    async with start_editor(full_capabilities()) as editor:
        build, tex = await start_endless_build(editor, paper, deck)
        (token,) = editor.progress_reports
        editor.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
        with pytest.raises(JsonRpcException) as caught:
            await build
        assert caught.value.code == CANCELLED
        await until(lambda: all(map(has_ended, tex)), 10)

        editor.close(deck)
        await editor.generate(paper, pdf=True)
    assert deck.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.needs("pdflatex")
@pytest.mark.parametrize("way", ["shutdown", "closed pipe", "signal"])
async def test_the_server_ends_with_its_editor_in_mid_run(paper, deck, way):
    async with start_editor(full_capabilities()) as editor:
        build, tex = await start_endless_build(editor, paper, deck)
        server = editor.process
        if way == "shutdown":
            await editor.shutdown_session()
            assert editor._server.returncode == 0
        elif way == "closed pipe":
            editor._server.stdin.close()
        else:
            server.terminate()
        await until(lambda: all(map(has_ended, [server, *tex])), 10)
        await asyncio.gather(build, return_exceptions=True)
