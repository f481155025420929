"""A paper with its talk, and the way from a data set's plain text to a Paper."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from texdeck.errors import TexdeckError
from texdeck.language.characters import escape
from texdeck.monitor import Monitor
from texdeck.paper import Paper, Paragraph, Problem, Source

# What reading JSON of the wrong shape raises.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError)
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Pair:
    name: str
    paper: Paper
    slides: tuple[str, ...]  # The text of each slide: its title, then its lines.
    # For each slide, the paragraphs that it was made from. None where the data set does not say.
    key: tuple[tuple[Paragraph, ...], ...] | None = None

    def __post_init__(self) -> None:
        require_text(any(self.paper.sentences()), self.slides)


def require_text(has_prose: bool, slides: Sequence[str]) -> None:
    if not has_prose or not any(map(str.strip, slides)):
        raise TexdeckError(f"the {'talk' if has_prose else 'paper'} has no usable text")


def collect_pairs(
    source: Path,
    paths: Sequence[Path],
    read_pair: Callable[[Path], _Item],
    monitor: Monitor,
    limit: int | None = None,
) -> list[_Item]:
    """The usable pairs, or the first `limit`. Each of the others is named in a warning."""
    pairs: list[_Item] = []
    for done, path in enumerate(paths):
        if len(pairs) == limit:
            break
        monitor.check()
        monitor.report("Reading papers", done, len(paths))
        try:
            pairs.append(read_pair(path))
        except (OSError, TexdeckError, *MALFORMED) as error:
            monitor.warn(Problem(Source(str(path), 1), f"skipped: {_describe(error)}"))
    if not pairs:
        raise TexdeckError(f"{source} gives no usable paper; check the path and the layout.")
    return pairs


def escape_line(text: str) -> str:
    """Plain text as one line of LaTeX."""
    return " ".join(map(escape, text.split()))


def write_article(title: str, blocks: list[str]) -> str:
    """A LaTeX document whose block n, counting from 0, is on line 2n + 3."""
    head = rf"\documentclass{{article}}\title{{{escape_line(title)}}}\begin{{document}}\maketitle"
    return "\n\n".join((head, *blocks, "\\end{document}\n"))


def _describe(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"cannot read {error.filename} ({error.strerror})"
    if isinstance(error, TexdeckError):
        return str(error)
    return f"the paper or its talk is malformed ({type(error).__name__}: {error})"
