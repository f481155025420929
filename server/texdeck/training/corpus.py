"""Reads training text: a folder of LaTeX projects, the SciDuet layout, or JSON lines."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from texdeck.corpora.sciduet import PARAGRAPH_SENTENCES, read_records
from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor
from texdeck.paper import Paper, Problem, Source
from texdeck.reader.read import read_paper

# The keys of a JSON line, with CNN/DailyMail's names for them.
_TEXT_KEYS = ("text", "article")
_SUMMARY_KEYS = ("summary", "highlights")

Document = list[list[str]]  # The sentences of each section.


class Example(NamedTuple):
    """A text that a model reads, and the one that it should write."""

    source: str
    target: str


@dataclass
class Corpus:
    documents: list[Document] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)
    slides: list[str] = field(default_factory=list)
    summarised: list[Example] = field(default_factory=list)  # From summary to text.


def read_corpus(path: Path, split: str, monitor: Monitor) -> Corpus:
    """Names each file or line that it cannot use in a warning, and refuses an empty corpus."""
    try:
        if (path / "slides.json").exists() or (path / f"{split}.txt").exists():
            corpus = _read_sciduet(path, split, monitor)
        elif path.is_dir():
            corpus = _from_papers(_read_projects(path, monitor))
        else:
            examples = _read_lines(path, monitor)
            corpus = Corpus(
                [], [e.target for e in examples], [e.source for e in examples], examples
            )
    except OSError as error:
        raise TexdeckError(
            f"Cannot read {error.filename} ({error.strerror}); name a folder of LaTeX projects,"
            " a folder in the SciDuet layout, or a file of JSON lines."
        ) from error
    if not corpus.paragraphs:
        raise TexdeckError(f"{path} has no usable text; name a corpus that has some.")
    return corpus


def read_slides(path: Path) -> list[str]:
    """One slide's text on each line."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise TexdeckError(f"Cannot read {path} ({error.strerror}); check its name.") from error
    except UnicodeError as error:
        raise TexdeckError(f"{path} is not UTF-8; save it in that encoding.") from error
    return [" ".join(line.split()) for line in lines if line.strip()]


def _read_sciduet(folder: Path, split: str, monitor: Monitor) -> Corpus:
    records = read_records(folder, split, monitor)
    documents = [[sentences for _, sentences in record.sections] for record in records]
    paragraphs = [
        " ".join(section[start : start + PARAGRAPH_SENTENCES])
        for document in documents
        for section in document
        for start in range(0, len(section), PARAGRAPH_SENTENCES)
    ]
    slides = [" ".join(slide.split()) for record in records for slide in record.slides]
    return Corpus(documents, paragraphs, slides)


def _from_papers(papers: list[Paper]) -> Corpus:
    documents = [
        [
            [sentence.prose for paragraph in section.paragraphs for sentence in paragraph.sentences]
            for section in paper.sections
        ]
        for paper in papers
    ]
    return Corpus(documents, [each.prose for paper in papers for each in paper.paragraphs()])


def _read_projects(folder: Path, monitor: Monitor) -> list[Paper]:
    projects = sorted(
        path
        for path in folder.iterdir()
        if not path.name.startswith(".") and (path.is_dir() or path.suffix == ".tex")
    )
    papers: dict[Path, Paper] = {}
    for done, project in enumerate(projects):
        monitor.report("Reading papers", done, len(projects))
        try:
            paper = _read_project(project)
        except TexdeckError as error:
            monitor.warn(Problem(Source(str(project), 1), f"skipped: {error}"))
        else:
            papers[paper.root] = paper
    return list(papers.values())


def _read_project(project: Path) -> Paper:
    """Any file of a project leads to its root, but a talk or a picture beside it may not."""
    files = sorted(project.rglob("*.tex"), key=lambda path: (len(path.parts), path))
    failure = TexdeckError("it has no LaTeX file with prose in it")
    for path in files if project.is_dir() else [project]:
        try:
            paper = read_paper(path)
        except TexdeckError as error:
            failure = error
        else:
            if any(paper.sentences()):
                return paper
    raise failure


def _read_lines(path: Path, monitor: Monitor) -> list[Example]:
    examples = []
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
                examples.append(Example(_field(record, _SUMMARY_KEYS), _field(record, _TEXT_KEYS)))
            except ValueError as error:
                monitor.warn(Problem(Source(str(path), number), f"skipped: {error}"))
    return examples


def _field(record: object, keys: tuple[str, ...]) -> str:
    for key in keys:
        if isinstance(record, dict) and isinstance(value := record.get(key), str) and value.strip():
            return " ".join(value.split())
    raise ValueError(f'the line has no "{keys[0]}"')
