"""`texdeck outline`: what the reader saw."""

import argparse
import json
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from texdeck.cli.reports import say
from texdeck.paper import Paper, Paragraph, Section, Source, Visual, plain_text
from texdeck.reader.read import read_paper

_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paper", type=Path, metavar="PAPER.tex", help="any file of the project")
    parser.add_argument("--json", action="store_true", help="print the outline as JSON")


def run(arguments: argparse.Namespace) -> int:
    paper = read_paper(arguments.paper)
    text = json.dumps(_as_json(paper), indent=2) if arguments.json else "\n".join(_lines(paper))
    say(text, sys.stdout)
    for problem in paper.problems:
        say(str(problem), sys.stderr)
    return 0


def _as_json(paper: Paper) -> dict[str, object]:
    sections = [
        {
            "title": plain_text(section.title),
            "level": section.level,
            "paragraphs": [
                {"text": _text(paragraph), "source": _place(paragraph.source)}
                for paragraph in section.paragraphs
            ],
            "visuals": [
                {"kind": visual.kind, "source": _place(visual.source)} for visual in section.visuals
            ],
        }
        for section in paper.sections
    ]
    warnings = [{**_place(p.source), "message": p.message} for p in paper.problems]
    return {"title": plain_text(paper.title), "sections": sections, "warnings": warnings}


def _place(source: Source) -> dict[str, object]:
    return {"file": source.file, "line": source.line}


def _text(paragraph: Paragraph) -> str:
    heading = plain_text(paragraph.heading)
    return f"{heading}: {paragraph.text}" if heading else paragraph.text


def _lines(paper: Paper) -> Iterator[str]:
    yield plain_text(paper.title) or "(no title)"
    for people in filter(None, (paper.authors, paper.institutes)):
        yield textwrap.fill("; ".join(map(plain_text, people)), _WIDTH)
    for section in paper.sections:
        title = plain_text(section.title) or "(no heading)"
        yield f"\n{'#' * section.level} {title}{' (appendix)' * section.appendix}"
        for source, text in _blocks(section):
            yield textwrap.fill(
                f"{source.file}:{source.line}: {text}", _WIDTH, subsequent_indent="    "
            )


def _blocks(section: Section) -> Iterator[tuple[Source, str]]:
    placed = [
        ((index + 1, 0), paragraph.source, "- " * paragraph.list_depth + _text(paragraph))
        for index, paragraph in enumerate(section.paragraphs)
    ]
    placed += [((visual.after, 1), visual.source, _describe(visual)) for visual in section.visuals]
    return ((source, text) for _, source, text in sorted(placed, key=lambda block: block[0]))


def _describe(visual: Visual) -> str:
    name = f"{visual.name} {visual.number}".strip() + ", broken" * visual.broken
    text = " ".join(sentence.text for sentence in visual.caption or visual.statement)
    return f"[{name}] {text}".strip()
