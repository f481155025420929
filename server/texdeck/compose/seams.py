"""What the expander reads and writes at a seam. Scoring and training share this format.

A block is reconstructed one paragraph at a time, last to first, each from its summary and the text
after it. Of the gain L(a) + L(b) − L(ab), all then cancels but L(a | S(a)) − L(a | S(a), b). Only
a window on each side of the seam is read. Last to first is the better order, because a summary
tends to copy its paragraph's start, which would leave little there for a neighbour to explain.
"""

from typing import NamedTuple

_SUMMARY_WORDS = 16
_ENDING_WORDS = 50
_FOLLOWING_WORDS = 80
# Windows are cut by bytes too. No token is shorter than a byte, so that a run of formulas or
# a script without spaces cannot outgrow the model.
_BYTES_PER_WORD = 8


class Seam(NamedTuple):
    alone: str  # The first paragraph's summary.
    joined: str  # The same, with the start of the second paragraph.
    ending: str  # The end of the first paragraph: the text to write from either.


def cut_seam(summary: str, first: str, second: str) -> Seam:
    alone = _head(summary, _SUMMARY_WORDS)
    ending = _head(first[::-1], _ENDING_WORDS)[::-1]
    return Seam(alone, f"{alone}\n{_head(second, _FOLLOWING_WORDS)}", ending)


def _head(text: str, words: int) -> str:
    window = " ".join(text.split(maxsplit=words)[:words])
    return window.encode()[: words * _BYTES_PER_WORD].decode(errors="ignore")
