"""A paper with its talk, and the way from a data set's plain text to a Paper."""

from dataclasses import dataclass
from pathlib import Path

from texdeck.language.characters import escape
from texdeck.monitor import Monitor
from texdeck.paper import Paper, Paragraph, Problem, Source


@dataclass(frozen=True)
class Pair:
    name: str
    paper: Paper
    slides: tuple[str, ...]  # The text of each slide: its title, then its lines.
    # For each slide, the paragraphs that it was made from. None where the data set does not say.
    key: tuple[tuple[Paragraph, ...], ...] | None = None

    @property
    def usable(self) -> bool:
        return any(self.paper.sentences()) and any(slide.strip() for slide in self.slides)


def skip_pair(path: Path, reason: str, monitor: Monitor) -> None:
    monitor.warn(Problem(Source(str(path), 1), f"skipped: {reason}"))


def escape_line(text: str) -> str:
    """Plain text as one line of LaTeX."""
    return " ".join(map(escape, text.split()))


def write_article(title: str, blocks: list[str]) -> str:
    """A LaTeX document whose block n, counting from 0, is on line 2n + 3."""
    head = rf"\documentclass{{article}}\title{{{escape_line(title)}}}\begin{{document}}\maketitle"
    return "\n\n".join((head, *blocks, "\\end{document}\n"))
