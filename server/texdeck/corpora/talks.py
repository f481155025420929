"""A folder of LaTeX projects, each with one paper and the Beamer talk that was given on it."""

import re
from pathlib import Path

from texdeck.corpora.pairs import Pair, collect_pairs
from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor
from texdeck.paper import Paper, Section, plain_text
from texdeck.reader.files import read_text
from texdeck.reader.read import read_paper

_CLASS = re.compile(r"^[^%\n]*?\\documentclass\s*(?:\[[^]]*\])?\s*\{([^}]*)\}", re.MULTILINE)
_NOT_PAPERS = ("", "beamer", "standalone", "subfiles")
_OPTIONS = r"(?:\s*(?:<[^<>\n]*>|\[[^][]*\]))*"
# The reader knows papers, so a talk is rewritten as one with a section for each frame.
_REWRITES = (
    (r"(\\documentclass)\s*(?:\[[^]]*\])?\s*\{beamer\}", r"\1{article}"),
    (rf"\\begin\{{frame\}}{_OPTIONS}\s*(?=\{{)", r"\\section"),
    (rf"\\begin\{{frame\}}{_OPTIONS}|\\frame\b{_OPTIONS}", r"\\section{}"),
    (rf"\\begin\{{column\}}{_OPTIONS}\{{[^{{}}]*\}}", "\n\n"),
    (rf"\\(?:begin|end)\{{(?:frame|columns?|(?:alert|example)?block)\}}{_OPTIONS}", "\n\n"),
    (rf"\\(?:frame(?:sub)?title|pause|only|uncover|visible|onslide|alert)\b{_OPTIONS}", ""),
    (r"(\\[a-z]+|\})<[\d+.,| -]+>", r"\1"),
)


def read_talks(folder: Path, monitor: Monitor) -> list[Pair]:
    return collect_pairs(folder, _projects(folder), _read_pair, monitor)


def read_papers(folder: Path, monitor: Monitor, limit: int | None = None) -> list[Paper]:
    """The paper of each project, which needs no talk."""
    return collect_pairs(folder, _projects(folder), _read_paper, monitor, limit)


def _projects(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.is_dir())


def _read_pair(project: Path) -> Pair:
    texts = _read_texts(project)
    talks = [path for path, text in texts.items() if _class_of(text) == "beamer"]
    if not talks:
        raise TexdeckError("it has no Beamer talk")
    as_articles = {path: _as_article(text) for path, text in texts.items()}
    talk = max((read_paper(path, as_articles) for path in talks), key=_size)
    return Pair(project.name, _read_paper(project), tuple(map(_slide_text, talk.sections)))


def _read_paper(project: Path) -> Paper:
    texts = _read_texts(project)
    roots = [path for path, text in texts.items() if _class_of(text) not in _NOT_PAPERS]
    # Of several, such as a cover letter or a short version, the longest is meant.
    paper = max(map(read_paper, roots), key=_size, default=None)
    if paper is None or not _size(paper):
        raise TexdeckError("it has no paper with prose in it")
    return paper


def _read_texts(project: Path) -> dict[Path, str]:
    return {path.resolve(): read_text(str(path)) for path in sorted(project.rglob("*.tex"))}


def _class_of(text: str) -> str:
    return found[1].strip() if (found := _CLASS.search(text)) else ""


def _as_article(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def _size(paper: Paper) -> int:
    return sum(len(sentence.words) for sentence in paper.sentences())


def _slide_text(frame: Section) -> str:
    return "\n".join((plain_text(frame.title), *(p.prose for p in frame.paragraphs)))
