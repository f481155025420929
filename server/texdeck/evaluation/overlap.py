"""ROUGE, with stemming, between lines of text and the authors' slides."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

_STEMMING = DefaultTokenizer(use_stemmer=True)


class Overlap(NamedTuple):
    precision: float
    recall: float
    f: float


def rouge(lines: Iterable[str], slides: Iterable[str], kinds: Sequence[str]) -> dict[str, Overlap]:
    """`kinds` are rouge-score's names, such as "rouge1". For Lsum, each line is a sentence."""
    scorer = RougeScorer(list(kinds), tokenizer=_Tokenizer())
    scores = scorer.score("\n".join(slides), "\n".join(lines))
    return {kind: Overlap(*scores[kind]) for kind in kinds}


def stems(text: str) -> list[str]:
    """The tokens that ROUGE compares."""
    return [stem for word in text.split() for stem in _word_stems(word)]


class _Tokenizer:
    """The library's own, but it stems each word once. Stemming is most of its time."""

    tokenize = staticmethod(stems)


@cache
def _word_stems(word: str) -> tuple[str, ...]:
    return tuple(_STEMMING.tokenize(word))
