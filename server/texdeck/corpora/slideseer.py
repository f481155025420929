"""The SlideSeer layout: N.para.tsv, N.slide.tsv and N.key.tsv for each pair."""

import re
from collections import defaultdict
from pathlib import Path

from texdeck.corpora.pairs import Pair, collect_pairs, escape_line, write_article
from texdeck.monitor import Monitor
from texdeck.paper import Paragraph, Problem, Source
from texdeck.reader.files import read_text
from texdeck.reader.read import read_paper

PAPERS = "*.para.tsv"
_HEADING = re.compile(r"(\d+(\.\d+)*\.? +[A-Z]|ABSTRACT|REFERENCES|ACKNOWLEDG|APPENDIX)[^.]{0,70}")
_FIRST_BLOCK_LINE = 3


def read_slideseer(folder: Path, monitor: Monitor, limit: int | None = None) -> list[Pair]:
    pairs = collect_pairs(folder, sorted(folder.glob(PAPERS)), _read_pair, monitor, limit)
    files = [path for pair in pairs for path in sorted(folder.glob(f"{pair.name}.*.tsv"))]
    if lossy := [path for path in files if "\ufffd" in read_text(str(path))]:
        message = (
            f"this file and {len(lossy) - 1} more are not in UTF-8, so their letters outside ASCII"
            " are lost; save them as UTF-8"
        )
        monitor.warn(Problem(Source(str(lossy[0]), 1), message))
    return pairs


def _read_pair(path: Path) -> Pair:
    name = path.name.partition(".")[0]
    rows = {int(number): text for number, text in _read_rows(path)}
    root = path.with_suffix(".tex").resolve()
    latex = write_article(next(iter(rows.values()), ""), list(map(_write_block, rows.values())))
    paper = read_paper(root, {root: latex})
    numbers = list(rows)
    paragraphs: dict[int, list[Paragraph]] = defaultdict(list)
    for paragraph in paper.paragraphs():
        paragraphs[numbers[(paragraph.source.line - _FIRST_BLOCK_LINE) // 2]].append(paragraph)

    slides = {int(number): text for number, text in _read_rows(path.with_name(f"{name}.slide.tsv"))}
    key_file = path.with_name(f"{name}.key.tsv")
    if not key_file.exists():
        return Pair(name, paper, tuple(slides.values()))
    # The key counts slides from 1, and the slide file from 0.
    sources = {
        int(slide) - 1: [int(n) for n in columns.partition("\t")[0].split(";") if n.isdigit()]
        for slide, columns in _read_rows(key_file)
    }
    key = (tuple(p for n in sources.get(slide, ()) for p in paragraphs[n]) for slide in slides)
    return Pair(name, paper, tuple(slides.values()), tuple(key))


def _read_rows(path: Path) -> list[tuple[str, str]]:
    """The numbered rows, which leaves out a header."""
    rows = (line.partition("\t") for line in read_text(str(path)).split("\n"))
    return [(number, text.strip()) for number, _, text in rows if number.strip().isdigit()]


def _write_block(text: str) -> str:
    if not _HEADING.fullmatch(text):
        return escape_line(text)
    command = "subsection" if re.match(r"\d+\.\d", text) else "section"
    return rf"\{command}{{{escape_line(text.lstrip('0123456789. '))}}}"
