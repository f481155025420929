"""Reads the title and the bullets out of a frame, which the author may have rewritten."""

import re
from functools import lru_cache
from typing import NamedTuple

from texdeck.beamer.scan import group_end
from texdeck.update.document import split_lines

_TITLE = re.compile(
    r"\\frametitle\s*(?:<[^<>]*>)?(?:\[[^][]*\])?(?=\{)"
    r"|\\begin\s*\{frame\}(?:<[^<>]*>|\[[^][]*\])*(?=\{)"
)
_ITEM = re.compile(r"\\item\b(?:<[^<>]*>)?")
_ENDS_ITEM = re.compile(r"\\(?:item\b|(?:begin|end)\s*\{)")


class Item(NamedTuple):
    lines: range  # Counted from the frame's first line, which is 0.
    text: str


@lru_cache(maxsize=1_000)
def title_of(frame: str) -> str:
    frame = _without_comments(frame)
    found = _TITLE.search(frame)
    return plain(frame[found.end() : group_end(frame, found.end())]) if found else ""


def items_of(frame: str) -> list[Item]:
    frame = _without_comments(frame)
    items = []
    for found in _ITEM.finditer(frame):
        end = _ENDS_ITEM.search(frame, found.end())
        latex = frame[found.end() : end.start() if end else None].rstrip()
        first = frame.count("\n", 0, found.start())
        items.append(Item(range(first, first + latex.count("\n") + 1), plain(latex)))
    return items


def _without_comments(frame: str) -> str:
    lines = (line.rstrip("\r\n") for line in split_lines(frame))
    return "\n".join(re.sub(r"(\\.)|%.*", r"\1", line) for line in lines)


def plain(latex: str) -> str:
    """Near enough to name a frame and to compare words."""
    text = re.sub(r"\\([%&_#$])|\\(?:begin|end)\{[\w*]+\}|\\[A-Za-z]+\*?|[{}$\\]", r"\1", latex)
    return " ".join(text.replace("~", " ").split())
