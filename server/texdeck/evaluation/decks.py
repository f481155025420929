"""`texdeck eval decks`: generates a deck for each paper of a folder, and measures them."""

import argparse
import csv
import re
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path
from typing import Any

from texdeck import pipeline
from texdeck.beamer.log import read_log
from texdeck.beamer.target import Target
from texdeck.beamer.tex import find_ghostscript, open_tex
from texdeck.deck import SlideKind
from texdeck.errors import TexdeckError, UsageError
from texdeck.evaluation import common
from texdeck.monitor import Monitor
from texdeck.paper import Paper, Source
from texdeck.settings.fields import OPTIONS
from texdeck.update.survey import Survey

_PASSED_ON = ("engine", "min-slides", "max-slides", "theme", "aspect-ratio")
_TOKEN = re.compile(r"\w+")
_SPAN = re.compile(r'<span [^>]*font="(?:[A-Z]{6}\+)?([^"]*)" size="([\d.]+)"')
_DECK_FONTS = ("LM", "MSAM", "MSBM")
_TEX_POINTS = 72.27 / 72


@dataclass
class Measures:
    """Of one deck. The counts cover the frames before the appendix."""

    faults: list[str]  # What keeps it from being clean.
    warnings: list[str] = field(default_factory=list)
    slides: int = 0
    content_slides: int = 0
    with_visual: int = 0
    repeated_titles: int = 0
    over_bound: bool = False
    under_bound: bool = False
    bullet_words: list[int] = field(default_factory=list)
    untraced: list[str] = field(default_factory=list)
    smallest_type: float | None = None  # In the deck's own fonts, in points.
    smallest_in_images_too: float | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="a folder with one folder for each paper")
    add("names", nargs="*", metavar="NAME", help="measure only these papers")
    for name in _PASSED_ON:
        kind = common.positive if name.endswith("slides") else str
        add(f"--{name}", type=kind, help="as for `texdeck generate`")
    add("--pdf", action="store_true", help="let `generate --pdf` repair the decks first")
    add("--keep", type=Path, metavar="DIR", help="keep each deck and its PDF in DIR/NAME")
    add("--json", action="store_true", help="print JSON instead of a table")


def run(arguments: argparse.Namespace) -> int:
    papers = find_papers(arguments.folder)
    if unknown := [name for name in arguments.names if name not in papers]:
        raise UsageError(
            f"{arguments.folder} has no paper {unknown[0]}; it has {', '.join(papers)}."
        )
    if not find_ghostscript():
        raise TexdeckError(
            "Measuring type sizes needs Ghostscript; `texdeck doctor` says how to get it."
        )
    given = {OPTIONS[name].camel: getattr(arguments, name.replace("-", "_")) for name in _PASSED_ON}
    options = {name: value for name, value in given.items() if value is not None}
    workspace, decks = pipeline.Workspace(), {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.names or papers:
            arguments.monitor.report(name)
            output = (arguments.keep or Path(scratch)).resolve() / name / "slides.tex"
            settings = {**options, "output": str(output)}
            request = pipeline.Request(papers[name], settings, force=True, pdf=arguments.pdf)
            decks[name] = measure(request, workspace)
    rows = {name: _row(deck) if arguments.json else _line(deck) for name, deck in decks.items()}
    common.print_report({"decks": rows, "all": summarise(list(decks.values()))}, arguments.json)
    return 0


def find_papers(folder: Path) -> dict[str, Path]:
    """By the columns `name` and `main` of index.tsv, or else a file of each folder's paper."""
    index = folder / "index.tsv"
    if index.is_file():
        rows = csv.DictReader(index.read_text("utf-8-sig").splitlines(), delimiter="\t")
        if not {"name", "main"} <= set(rows.fieldnames or ()):
            raise UsageError(f"{index} needs the columns `name` and `main`.")
        return {row["name"]: folder / row["name"] / (row["main"] or "") for row in rows}
    roots = {inner.name: next(_roots(inner), None) for inner in sorted(folder.glob("*/"))}
    if not any(roots.values()):
        raise UsageError(f"{folder} has no folder with a LaTeX paper in it.")
    return {name: root for name, root in roots.items() if root}


def measure(request: pipeline.Request, workspace: pipeline.Workspace) -> Measures:
    """Generates the deck, then typesets it twice as it stands."""
    monitor = Monitor()
    try:
        Path(str(request.arguments["output"])).parent.mkdir(parents=True, exist_ok=True)
        result = pipeline.generate(request, monitor, workspace)
        survey = result.survey
        deck = _count(survey)
        deck.warnings = list(map(str, result.problems))
        with open_tex(Target(survey.paper, survey.options, survey.output), monitor) as tex:
            logs = [tex.run(result.after) for _ in range(2)]
            deck.faults = [fault.message for fault in read_log(logs[-1]).faults]
            if tex.pdf.exists():
                _measure_type(Path(shutil.copy(tex.pdf, survey.output.with_suffix(".pdf"))), deck)
            else:
                deck.faults.append("TeX wrote no PDF")
    except UsageError:
        raise
    except (TexdeckError, OSError) as error:
        return Measures([str(error)])
    return deck


def summarise(decks: Sequence[Measures]) -> dict[str, Any]:
    words = sorted(count for deck in decks for count in deck.bullet_words)
    content = sum(deck.content_slides for deck in decks)
    return {
        "papers": len(decks),
        "clean": sum(not deck.faults for deck in decks),
        "fewest_content_slides": min((deck.content_slides for deck in decks), default=0),
        "fewest_bullets": min((len(deck.bullet_words) for deck in decks), default=0),
        "content_slides": content,
        "share_with_visual": sum(deck.with_visual for deck in decks) / (content or 1),
        "bullets": len(words),
        "median_words": statistics.median(words) if words else 0,
        "95th_percentile_words": words[ceil(0.95 * len(words)) - 1] if words else 0,
        "untraced_bullets": sum(len(deck.untraced) for deck in decks),
        "repeated_titles": sum(deck.repeated_titles for deck in decks),
        "over_bound": sum(deck.over_bound for deck in decks),
        "under_bound": sum(deck.under_bound for deck in decks),
        **{
            name: min(filter(None, (getattr(deck, name) for deck in decks)), default=None)
            for name in ("smallest_type", "smallest_in_images_too")
        },
    }


def is_traced(text: str, sentence: str) -> bool:
    """Whether the sentence has every word of the text, in the same order."""
    source = iter(_TOKEN.findall(sentence.casefold()))
    return all(word in source for word in _TOKEN.findall(text.casefold()))


def _roots(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*.tex"), key=lambda path: (len(path.parts), path)):
        found = re.search(rb"^[^%\n]*\\documentclass[^{]*\{(.*?)\}", path.read_bytes(), re.M)
        if found and found[1] not in (b"beamer", b"standalone", b"subfiles"):
            yield path


def _count(survey: Survey) -> Measures:
    talk = [frame for frame in survey.frames if not frame.kind.in_appendix]
    content = [frame for frame in talk if frame.kind is SlideKind.CONTENT]
    bullets = [bullet for frame in talk for bullet in survey.bullets_of(frame)]
    titles = [frame.title.casefold() for frame in talk]
    low, high = survey.options.slide_bounds
    sentences = _sentences_by_place(survey.paper)
    return Measures(
        faults=[],
        slides=len(talk),
        content_slides=len(content),
        with_visual=sum(bool(frame.visuals) for frame in content),
        repeated_titles=len(titles) - len(set(titles)),
        over_bound=len(talk) > high,
        under_bound=len(talk) < low,
        bullet_words=[len(bullet.text.split()) for bullet in bullets],
        untraced=[
            text
            for text, source in bullets
            if not any(is_traced(text, sentence) for sentence in sentences.get(source, ()))
        ],
    )


def _sentences_by_place(paper: Paper) -> Mapping[Source, set[str]]:
    """The words that one macro prints share a place, and may lie in several sentences."""
    shown = (s for visual in paper.visuals() for s in (*visual.caption, *visual.statement))
    places: dict[Source, set[str]] = {}
    for sentence in (*paper.sentences(), *shown):
        for word in sentence.words:
            places.setdefault(word.source, set()).add(sentence.text)
    return places


def _measure_type(pdf: Path, deck: Measures) -> None:
    flags = ("-q", "-dSAFER", "-sDEVICE=txtwrite", "-dTextFormat=0", f"-dLastPage={deck.slides}")
    command = [str(find_ghostscript()), *flags, "-o", "-", "-f", str(pdf)]
    spans = _SPAN.findall(subprocess.run(command, capture_output=True).stdout.decode("latin-1"))
    # Text that is turned on its side may get the size 0.
    sizes = {(round(float(size) * _TEX_POINTS, 2), name) for name, size in spans if float(size)}
    own = (size for size, name in sizes if name.startswith(_DECK_FONTS))
    deck.smallest_type = min(own, default=None)
    deck.smallest_in_images_too = min((size for size, _ in sizes), default=None)


def _row(deck: Measures) -> dict[str, Any]:
    return {"clean": not deck.faults, **vars(deck)}


def _line(deck: Measures) -> str:
    state = f"NOT CLEAN: {deck.faults[0]}" if deck.faults else "clean"
    return (
        f"{deck.slides:2} slides, {deck.with_visual:2} of {deck.content_slides:2} with a visual,"
        f" {len(deck.bullet_words):2} bullets, type from {deck.smallest_type} pt, {state}"
    )
