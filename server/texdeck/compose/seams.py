"""What the expander reads and writes at a seam. Scoring and training share this format.

A block is reconstructed one paragraph at a time, each from its summary and the text before it.
Of the gain L(a) + L(b) − L(ab), all then cancels but L(b | S(b)) − L(b | S(b), a). Nearly all of
that difference lies next to the seam, so only a window on each side of it is read.
"""

from typing import NamedTuple

_SUMMARY_WORDS = 16
_CONTEXT_WORDS = 70
_OPENING_WORDS = 45
# Windows are cut by bytes too. No token is shorter than a byte, so that a run of formulas or
# a script without spaces cannot outgrow the model.
_BYTES_PER_WORD = 9


class Seam(NamedTuple):
    alone: str  # The second paragraph's summary.
    joined: str  # The same, with the end of the first paragraph.
    opening: str  # The start of the second paragraph: the text to write from either.


def cut_seam(first: str, summary: str, second: str) -> Seam:
    alone = _head(summary, _SUMMARY_WORDS)
    context = _head(first[::-1], _CONTEXT_WORDS)[::-1]
    return Seam(alone, f"{alone}\n{context}", _head(second, _OPENING_WORDS))


def _head(text: str, words: int) -> str:
    window = " ".join(text.split(maxsplit=words)[:words])
    return window.encode()[: words * _BYTES_PER_WORD].decode(errors="ignore")
