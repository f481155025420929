"""How much room the frame's own words take: bullets, captions and titles."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf

from texdeck.deck import Bullet
from texdeck.paper import Phrase
from texdeck.visuals.boxes import Box, break_lines, stack_height
from texdeck.visuals.measure import word_boxes
from texdeck.visuals.page import FOOTNOTE, NORMAL, SMALL, TITLE, Page, Size

CAPTION_GAP = 4
_SAFE_WIDTH = 0.98  # A line that only just fits is counted as two.
_ITEM_GAP = 0.6 * NORMAL.em
_LIST_MARGINS = 6
_SUBLIST_MARGINS = 4
_SUBLIST_INDENT = 22


def bullets_height(bullets: Sequence[Bullet], width: float, page: Page) -> float:
    """Infinite if a word or formula is too long for a line."""
    total = _LIST_MARGINS if bullets else 0.0
    for index, bullet in enumerate(bullets):
        if bullet.depth and index:
            total += _bullet_height(bullet, width - page.indent - _SUBLIST_INDENT, SMALL)
            total += 0 if bullets[index - 1].depth else _SUBLIST_MARGINS
        else:
            total += _bullet_height(bullet, width - page.indent, NORMAL)
            total += _ITEM_GAP if index else 0
    return total


@lru_cache(maxsize=1024)
def caption_height(caption: Phrase, width: float) -> float:
    return (
        CAPTION_GAP + lines_height(word_boxes(caption, size=FOOTNOTE), width, FOOTNOTE)
        if caption
        else 0
    )


def title_lines(title: Phrase, width: float) -> float:
    """Infinite if a word or formula is too long for a line."""
    limit = _SAFE_WIDTH * width / TITLE.em
    lines = break_lines(word_boxes(title, "bold"), limit)
    return inf if any(line.width > limit for line in lines) else len(lines)


def lines_height(boxes: Sequence[Box], width: float, size: Size) -> float:
    limit = _SAFE_WIDTH * width / size.em
    lines = break_lines(boxes, limit)
    if any(line.width > limit for line in lines):
        return inf
    return stack_height(lines, size.line / size.em) * size.em


@lru_cache(maxsize=1024)
def _bullet_height(bullet: Bullet, width: float, size: Size) -> float:
    label = [*word_boxes(bullet.label, "bold"), Box(0.7, is_space=True)] if bullet.label else []
    return lines_height([*label, *word_boxes(bullet.words, size=size)], width, size)
