"""`generate --watch`: runs again whenever one of the paper's files changes."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from texdeck import pipeline
from texdeck.cli.reports import say
from texdeck.errors import TexdeckError
from texdeck.settings.file import FILE_NAME
from texdeck.update.survey import Survey

_POLL_SECONDS = 0.25


def watch(
    request: pipeline.Request,
    workspace: pipeline.Workspace,
    generate: Callable[[pipeline.Request], None],
) -> None:
    """Runs until interrupted. Only the first run may fail: later, a draft is often half saved."""
    survey = pipeline.survey(request, workspace)
    seen = _stamps(_inputs(survey))  # Taken before a run, so that a save during it starts another.
    generate(request)
    request = replace(request, force=False, keep_mine=False)
    say("Watching the paper. Press Ctrl+C to stop.", sys.stderr)
    while True:
        while _stamps(seen) == seen:
            time.sleep(_POLL_SECONDS)
        time.sleep(_POLL_SECONDS)  # An editor may save a file in several steps.
        seen = _stamps(seen)
        try:
            survey = pipeline.survey(request, workspace)
            seen = _stamps(_inputs(survey)) | seen
            generate(request)
            seen.pop(survey.output, None)
        except TexdeckError as error:
            say(f"texdeck: {error}", sys.stderr)
            seen |= _stamps([survey.output])  # The remedy may lie in the deck.


def _inputs(survey: Survey) -> set[Path]:
    paper, template = survey.paper, survey.options.template
    shown = (name for visual in paper.visuals() for name in visual.files)
    names = {paper.root.name, FILE_NAME, *paper.files, *shown, *([template] if template else [])}
    return {paper.root.parent / name for name in names}


def _stamps(paths: Iterable[Path]) -> dict[Path, object]:
    stamps: dict[Path, object] = dict.fromkeys(paths)
    for path in stamps:
        with contextlib.suppress(OSError):
            status = path.stat()
            stamps[path] = (status.st_mtime_ns, status.st_size)
    return stamps
