"""The three ways to score a merge of two blocks."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from texdeck.compose.seams import cut_seam
from texdeck.compose.segmentation import Block, Merge
from texdeck.compose.summaries import summarise_paragraphs
from texdeck.language.weights import Weights
from texdeck.paper import Paragraph, Word

if TYPE_CHECKING:
    from texdeck.models.pool import Models

# Most neighbours have something in common, so without a cost for size most sections would end as
# one block. With these, a typical seam stops paying when the block reaches a few hundred tokens.
_NATS_PER_TOKEN = 0.02
_COSINE_PER_WORD = 0.0006


class _ModelGain:
    def __init__(self, models: "Models") -> None:
        self._models = models

    def count_tokens(self, paragraphs: Sequence[Paragraph]) -> list[int]:
        # A first word takes other tokens after a space. Count the worse case.
        opening = self._models.count_tokens([paragraph.prose for paragraph in paragraphs])
        following = self._models.count_tokens([f" {paragraph.prose}" for paragraph in paragraphs])
        return list(map(max, opening, following))


class SeamGain(_ModelGain):
    """The reconstruction loss saved where the two blocks meet, less a cost for their size."""

    def __init__(self, models: "Models") -> None:
        super().__init__(models)
        self._saved: dict[tuple[Paragraph, Paragraph], float] = {}

    def score(self, merges: Sequence[Merge]) -> list[float]:
        seams = [(merge.first[-1], merge.second[0]) for merge in merges]
        if new := [seam for seam in seams if seam not in self._saved]:
            self._saved.update(zip(new, self._measure(new), strict=True))
        return [
            self._saved[seam] - _NATS_PER_TOKEN * merge.tokens
            for seam, merge in zip(seams, merges, strict=True)
        ]

    def _measure(self, neighbours: Sequence[tuple[Paragraph, Paragraph]]) -> list[float]:
        summaries = summarise_paragraphs([first for first, _ in neighbours], self._models)
        seams = [
            cut_seam(summary[0], first.prose, second.prose)
            for (first, second), summary in zip(neighbours, summaries, strict=True)
        ]
        losses = self._models.losses(
            [(source, seam.ending) for seam in seams for source in (seam.alone, seam.joined)]
        )
        return [alone - joined for alone, joined in zip(losses[::2], losses[1::2], strict=True)]


class ExactGain(_ModelGain):
    """L(a) + L(b) − L(ab) of the whole blocks, each summarised afresh, as in the thesis."""

    def __init__(self, models: "Models") -> None:
        super().__init__(models)
        self._losses: dict[Block, float] = {}

    def score(self, merges: Sequence[Merge]) -> list[float]:
        triples = [(first, second, first + second) for first, second, _ in merges]
        blocks = dict.fromkeys(block for triple in triples for block in triple)
        if new := [block for block in blocks if block not in self._losses]:
            self._losses.update(zip(new, self._measure(new), strict=True))
        loss = self._losses
        return [loss[first] + loss[second] - loss[both] for first, second, both in triples]

    def _measure(self, blocks: Sequence[Block]) -> list[float]:
        texts = [" ".join(paragraph.prose for paragraph in block) for block in blocks]
        summaries = map(" ".join, self._models.summarise(texts, None))
        return self._models.losses(list(zip(summaries, texts, strict=True)))


class OverlapGain:
    """The tf·idf cosine of the two blocks, less a cost for their size. Words stand for tokens."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def count_tokens(self, paragraphs: Sequence[Paragraph]) -> list[int]:
        return [sum(len(sentence.words) for sentence in each.sentences) for each in paragraphs]

    def score(self, merges: Sequence[Merge]) -> list[float]:
        return [
            self._weights.similarity(_words(first), _words(second)) - _COSINE_PER_WORD * tokens
            for first, second, tokens in merges
        ]


def _words(block: Block) -> Iterator[Word]:
    for paragraph in block:
        for sentence in paragraph.sentences:
            yield from sentence.words
