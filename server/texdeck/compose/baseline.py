"""The baseline of "slides from corpus statistics": position and tf·idf, and nothing else."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from texdeck.language.weights import Weights
from texdeck.paper import Paragraph, Sentence

SENTENCES_PER_SLIDE = 3


def rank_paragraphs(sections: Iterable[Sequence[Paragraph]], weights: Weights) -> list[Paragraph]:
    """Paragraphs below headings first, then by tf·idf. Those too short for a slide come last."""
    keys = {
        paragraph: (
            len(paragraph.sentences) >= SENTENCES_PER_SLIDE,
            index == 0,
            fmean(weights.sentence(sentence) for sentence in paragraph.sentences),
        )
        for paragraphs in sections
        for index, paragraph in enumerate(paragraphs)
    }
    return sorted(keys, key=keys.__getitem__, reverse=True)


def score_sentences(paragraph: Paragraph, weights: Weights) -> dict[Sentence, float]:
    """Half position, 1 at either end and 0 in the middle, and half tf·idf, both from 0 to 1."""
    values = [weights.sentence(sentence) for sentence in paragraph.sentences]
    highest = max(values) or 1.0
    middle = (len(values) - 1) / 2
    return {
        sentence: 0.5 * (abs(index - middle) / middle if middle else 1.0) + 0.5 * value / highest
        for index, (sentence, value) in enumerate(zip(paragraph.sentences, values, strict=True))
    }
