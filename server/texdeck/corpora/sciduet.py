"""The SciDuet layout: NAME.txt lists ids, papers/<id>.json has each paper, slides.json the talks.

A paper is written as LaTeX and then read like any other, so that training and evaluation see
the same sentences and words as `texdeck generate`.
"""

import json
from pathlib import Path
from typing import Any

from texdeck.corpora.pairs import Pair, escape_line, skip_pair, write_article
from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor
from texdeck.reader.read import read_paper

# The data set has no paragraph breaks, so groups of this many sentences stand in for them.
PARAGRAPH_SENTENCES = 5
_LONGEST_PARENT = 80
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError)


def read_split(folder: Path, split: str, monitor: Monitor, limit: int | None = None) -> list[Pair]:
    """The usable pairs of a split, or the first `limit`. The others are named in warnings."""
    names, talks = _read_index(folder, split)
    pairs: list[Pair] = []
    for done, name in enumerate(names):
        if len(pairs) == limit:
            break
        monitor.check()
        monitor.report("Reading papers", done, len(names))
        path = folder / "papers" / f"{name}.json"
        try:
            pair = _read_pair(path, talks.get(name, {"slides": {}}))
        except OSError as error:
            skip_pair(path, str(error.strerror).lower(), monitor)
        except (*_MALFORMED, TexdeckError) as error:
            skip_pair(path, f"the paper or its talk is malformed ({error})", monitor)
        else:
            if pair.usable:
                pairs.append(pair)
            else:
                skip_pair(path, "the paper or its talk has no usable text", monitor)
    if not pairs:
        raise TexdeckError(f"{folder / f'{split}.txt'} lists no usable paper; check the data set.")
    return pairs


def write_latex(record: dict[str, Any]) -> str:
    """The title and flat sections of a paper's record, without the abstract."""
    blocks = []
    for header in record["headers"]:
        entries = record["text"][header["start"] : header["end"] + 1]
        sentences = [entry["string"] for entry in entries]
        if not sentences:
            continue
        sentences[0] = _without_heading(sentences[0], header["section"])
        blocks.append(rf"\section{{{escape_line(header['section'])}}}")
        for start in range(0, len(sentences), PARAGRAPH_SENTENCES):
            blocks.append(escape_line(" ".join(sentences[start : start + PARAGRAPH_SENTENCES])))
    return write_article(record["title"] or "", blocks)


def _without_heading(sentence: str, heading: str) -> str:
    """The data set glues a heading, and at times its parent's, to the section's first sentence."""
    start = sentence.find(heading)
    return sentence[start + len(heading) :] if 0 <= start <= _LONGEST_PARENT else sentence


def _read_index(folder: Path, split: str) -> tuple[list[str], dict[str, Any]]:
    path = folder / f"{split}.txt"
    try:
        names = path.read_text(encoding="utf-8-sig").split()
        path = folder / "slides.json"
        return names, dict(json.loads(path.read_bytes()))
    except OSError as error:
        raise TexdeckError(
            f"Cannot read {path} ({error.strerror}); name a folder in the SciDuet layout."
        ) from error
    except _MALFORMED as error:
        raise TexdeckError(f"{path} is malformed ({error}); restore it.") from error


def _read_pair(path: Path, talk: dict[str, Any]) -> Pair:
    root = path.with_suffix(".tex").resolve()
    paper = read_paper(root, {root: write_latex(json.loads(path.read_bytes()))})
    slides = ("\n".join((slide["title"], *slide["text"])) for slide in talk["slides"].values())
    return Pair(path.stem, paper, tuple(slides))
