"""Greedy segmentation: neighbouring blocks of paragraphs merge, the highest gain first."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from texdeck.paper import Paragraph

# BART reads 1,024 tokens, two of which mark the start and the end.
TEXT_TOKENS = 1022

Block = tuple[Paragraph, ...]


class Merge(NamedTuple):
    """Two neighbouring blocks that could become one."""

    first: Block
    second: Block
    tokens: int  # Of both together.


class Gain(Protocol):
    def count_tokens(self, paragraphs: Sequence[Paragraph]) -> list[int]:
        """The size of each paragraph."""

    def score(self, merges: Sequence[Merge]) -> list[float]:
        """What each merge would gain. A positive gain is worth having for its own sake."""


def segment(
    runs: Sequence[Sequence[Paragraph]], gain: Gain, minimum: int, maximum: int
) -> list[Block]:
    """Merges down to `maximum` blocks at any price, and on towards `minimum` while that gains.

    No block crosses a run or grows past TEXT_TOKENS, even if that leaves more than `maximum`.
    A paragraph that is longer by itself stays whole, as a block of its own.
    """
    paragraphs = [paragraph for run in runs for paragraph in run]
    count = len(paragraphs)
    if count <= min(minimum, maximum):
        return [(paragraph,) for paragraph in paragraphs]
    chain = _Chain(runs, gain)
    while count > min(minimum, maximum) and (best := chain.best_offer()):
        if count <= maximum and best.cost >= 0:
            break
        chain.accept(best)
        count -= 1
    return chain.blocks()


@dataclass
class _Span:
    run: int
    block: Block
    tokens: int


class _Offer(NamedTuple):
    """The merge of the paragraphs from `start` to `middle` with those from there to `end`."""

    cost: float  # The gain, negated for the heap.
    start: int
    middle: int
    end: int


class _Chain:
    """The blocks so far, by the place of their first paragraph, and the merges on offer."""

    def __init__(self, runs: Sequence[Sequence[Paragraph]], gain: Gain) -> None:
        placed = [(number, paragraph) for number, run in enumerate(runs) for paragraph in run]
        sizes = gain.count_tokens([paragraph for _, paragraph in placed])
        self._gain = gain
        self._spans = {
            start: _Span(run, (paragraph,), sizes[start])
            for start, (run, paragraph) in enumerate(placed)
        }
        self._before = {start + 1: start for start in self._spans}
        self._offers: list[_Offer] = []
        self._unscored = list(self._spans)

    def best_offer(self) -> _Offer | None:
        # Scoring waits until here, so that nothing is scored after the last merge.
        self._add_offers(self._unscored)
        self._unscored = []
        while self._offers:
            offer = heapq.heappop(self._offers)
            if self._end(offer.start) == offer.middle and self._end(offer.middle) == offer.end:
                return offer
        return None

    def accept(self, offer: _Offer) -> None:
        first, second = self._spans[offer.start], self._spans.pop(offer.middle)
        first.block += second.block
        first.tokens += second.tokens
        self._before[offer.end] = offer.start
        self._unscored = [self._before[offer.start], offer.start] if offer.start else [0]

    def blocks(self) -> list[Block]:
        return [span.block for span in self._spans.values()]

    def _add_offers(self, starts: Iterable[int]) -> None:
        merges = {start: merge for start in starts if (merge := self._merge_with_next(start))}
        if not merges:
            return
        gains = self._gain.score(list(merges.values()))
        for (start, merge), gain in zip(merges.items(), gains, strict=True):
            middle = start + len(merge.first)
            heapq.heappush(self._offers, _Offer(-gain, start, middle, middle + len(merge.second)))

    def _merge_with_next(self, start: int) -> Merge | None:
        first = self._spans[start]
        second = self._spans.get(start + len(first.block))
        if not second or second.run != first.run or first.tokens + second.tokens > TEXT_TOKENS:
            return None
        return Merge(first.block, second.block, first.tokens + second.tokens)

    def _end(self, start: int) -> int | None:
        """Where the block that starts here ends, unless it has been merged away."""
        span = self._spans.get(start)
        return start + len(span.block) if span else None
