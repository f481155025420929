"""The SciDuet layout: NAME.txt lists ids, papers/<id>.json has each paper, slides.json the talks.

A paper is written as LaTeX and then read like any other, so that training and evaluation see
the same sentences and words as `texdeck generate`.
"""

import json
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from texdeck.corpora.pairs import (
    MALFORMED,
    Pair,
    collect_pairs,
    escape_line,
    require_text,
    write_article,
)
from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor
from texdeck.reader.read import read_paper

# The data set has no paragraph breaks, so groups of this many sentences stand in for them.
PARAGRAPH_SENTENCES = 5
_LONGEST_PARENT = 80


class Record(NamedTuple):
    """A pair as plain text."""

    name: str
    title: str
    sections: list[tuple[str, list[str]]]  # Each heading with its sentences.
    slides: tuple[str, ...]


def read_split(folder: Path, split: str, monitor: Monitor, limit: int | None = None) -> list[Pair]:
    """The usable pairs of a split, or the first `limit`. The others are named in warnings."""
    paths, talks = _read_index(folder, split)
    return collect_pairs(folder / f"{split}.txt", paths, partial(_read_pair, talks), monitor, limit)


def read_records(
    folder: Path, split: str, monitor: Monitor, limit: int | None = None
) -> list[Record]:
    """The same, for work that needs only the text."""
    paths, talks = _read_index(folder, split)
    read = partial(_read_record, talks)
    return collect_pairs(folder / f"{split}.txt", paths, read, monitor, limit)


def write_latex(record: Record) -> str:
    """The title and the flat sections, without the abstract."""
    blocks = []
    for heading, sentences in record.sections:
        blocks.append(rf"\section{{{escape_line(heading)}}}")
        for start in range(0, len(sentences), PARAGRAPH_SENTENCES):
            blocks.append(escape_line(" ".join(sentences[start : start + PARAGRAPH_SENTENCES])))
    return write_article(record.title, blocks)


def _read_index(folder: Path, split: str) -> tuple[list[Path], dict[str, Any]]:
    path = folder / f"{split}.txt"
    try:
        names = path.read_text(encoding="utf-8-sig").split()
        path = folder / "slides.json"
        talks = dict(json.loads(path.read_bytes()))
    except OSError as error:
        raise TexdeckError(
            f"Cannot read {path} ({error.strerror}); name a folder in the SciDuet layout."
        ) from error
    except MALFORMED as error:
        raise TexdeckError(f"{path} is malformed ({error}); restore it.") from error
    return [folder / "papers" / f"{name}.json" for name in names], talks


def _read_pair(talks: dict[str, Any], path: Path) -> Pair:
    record = _read_record(talks, path)
    root = path.with_suffix(".tex").resolve()
    return Pair(record.name, read_paper(root, {root: write_latex(record)}), record.slides)


def _read_record(talks: dict[str, Any], path: Path) -> Record:
    paper = json.loads(path.read_bytes())
    sections = []
    for header in paper["headers"]:
        texts = [entry["string"] for entry in paper["text"][header["start"] : header["end"] + 1]]
        texts[:1] = [_without_heading(text, header["section"]) for text in texts[:1]]
        if sentences := [" ".join(text.split()) for text in texts if text.strip()]:
            sections.append((header["section"], sentences))
    talk = talks.get(path.stem, {"slides": {}})["slides"]
    slides = tuple("\n".join((slide["title"], *slide["text"])) for slide in talk.values())
    require_text(bool(sections), slides)
    return Record(path.stem, paper["title"] or "", sections, slides)


def _without_heading(sentence: str, heading: str) -> str:
    """The data set glues a heading, and at times its parent's, to the section's first sentence."""
    start = sentence.find(heading)
    return sentence[start + len(heading) :] if 0 <= start <= _LONGEST_PARENT else sentence
