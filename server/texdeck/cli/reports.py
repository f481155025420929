"""What `generate` prints: the summary, the plan, the diff and the JSON."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from texdeck.paper import Problem, Source
from texdeck.pipeline import Result
from texdeck.update.document import split_lines
from texdeck.update.survey import FrameView, Survey

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str, stream: TextIO) -> None:
    """Prints text from the paper, whatever the terminal can show, without steering it."""
    encoding = stream.encoding or "utf-8"
    if text:
        shown = _CONTROLS.sub("", text).encode(encoding, "replace").decode(encoding)
        print(shown, file=stream, flush=True)


def summary(result: Result, dry_run: bool) -> str:
    changes = result.changes
    groups = {
        "updated": changes.updated,
        "added": changes.added,
        "removed": changes.removed,
        "kept": [frame.title for frame in result.survey.frames if frame.edited and not frame.stale],
        "stale": [frame.title for frame in result.survey.stale],
    }
    lines = [result.summary]
    if dry_run:
        lines = [f"Dry run, nothing written. A real run would report: {result.summary}"]
    if not result.afresh:
        lines += [f"  {what:8}{title}" for what, titles in groups.items() for title in titles]
    if result.pdf:
        lines.append(f"Wrote {result.pdf.name}.")
    return "\n".join(lines)


def plan(survey: Survey) -> str:
    lines = []
    for number, frame in enumerate(survey.frames, 1):
        lines.append(f"{number:2}. {frame.title}  [{frame.kind}]")
        for visual in frame.visuals:
            lines.append(f"      [{visual.kind}]  ({visual.source.file}:{visual.source.line})")
        for text, source in survey.bullets_of(frame):
            lines.append(f"      - {text}  ({source.file}:{source.line})")
    return "\n".join(lines)


def diff(result: Result) -> str:
    name = _name(result.output)
    before, after = (split_lines(text or "") for text in (result.before, result.after))
    lines = difflib.unified_diff(before, after, name, name)
    return "\n".join(line.rstrip("\r\n") for line in lines)


def describe(result: Result, problems: Sequence[Problem]) -> dict[str, object]:
    return {
        "output": _name(result.output),
        "slides": [_describe_frame(result.survey, frame) for frame in result.survey.frames],
        "warnings": [{**_place(source), "message": message} for source, message in problems],
    }


def _describe_frame(survey: Survey, frame: FrameView) -> dict[str, object]:
    visual = frame.visuals[0] if frame.visuals else None
    return {
        "kind": frame.kind,
        "title": frame.title,
        "visual": {"kind": visual.kind} if visual else None,
        "bullets": [{"text": text, "source": _place(at)} for text, at in survey.bullets_of(frame)],
        "edited": frame.edited,
        "stale": frame.stale,
    }


def _place(source: Source) -> dict[str, object]:
    return {"file": source.file, "line": source.line}


def _name(path: Path) -> str:
    here = Path.cwd()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()
