"""Decomposes a talk into its paper, which tells what the speaker took from each sentence."""

from collections import Counter, defaultdict
from itertools import chain

from texdeck.corpora.pairs import Pair
from texdeck.language.decomposition import Decomposer, Place, split
from texdeck.language.sentences import plain_words
from texdeck.language.weights import Weights, cosine
from texdeck.paper import Sentence, Source

# A sentence counts as selected when the slides take more than this many of its words.
SELECTION_CUTOFF = 3
# Below this cosine a slide is aligned with no paragraph.
_LEAST_SIMILARITY = 0.15
# About how many words a talk has for each word of its paper.
_TALK_SHARE = 0.15


def taken_words(pair: Pair) -> dict[Sentence, set[int]]:
    """For each sentence that gave any, the indices of the words that are on the slides."""
    decomposer = paper_decomposer(pair)
    taken = defaultdict(set)
    for place in filter(None, align_slides(pair, decomposer)):
        taken[decomposer.sentences[place.sentence]].add(place.word)
    return dict(taken)


def echoes(pair: Pair) -> dict[Sentence, float]:
    """For each sentence, how much of its wording the slides have anywhere, from 0 to 1.

    A word counts in full once the slides use it as often as they would if they were a fair
    extract of the paper, so "the" does not make every sentence a match.
    """
    pieces = {sentence: split(sentence.text) for sentence in pair.paper.sentences()}
    written = Counter(chain.from_iterable(pieces.values()))
    shown = Counter(split("\n".join(pair.slides)))
    credit = {p: min(1.0, shown[p] / max(1.0, _TALK_SHARE * n)) for p, n in written.items()}
    return {s: sum(map(credit.__getitem__, own)) / max(1, len(own)) for s, own in pieces.items()}


def paper_decomposer(pair: Pair) -> Decomposer:
    return Decomposer(paragraph.sentences for paragraph in pair.paper.paragraphs())


def align_slides(pair: Pair, decomposer: Decomposer) -> list[Place | None]:
    """The place of each word of the talk, in order."""
    if pair.key is None:
        key = _key_by_similarity(pair)
    else:
        numbers = {paragraph: number for number, paragraph in enumerate(pair.paper.paragraphs())}
        key = [[numbers[paragraph] for paragraph in paragraphs] for paragraphs in pair.key]
    slides = zip(pair.slides, key, strict=True)
    return [place for slide, preferred in slides for place in decomposer.align(slide, preferred)]


def _key_by_similarity(pair: Pair) -> list[list[int]]:
    weights = Weights(pair.paper)
    paragraphs = [
        weights.vector(word for sentence in paragraph.sentences for word in sentence.words)
        for paragraph in pair.paper.paragraphs()
    ]
    key = []
    for slide in pair.slides:
        vector = weights.vector(plain_words(slide, Source(pair.name, 1)))
        similarities = [cosine(vector, paragraph) for paragraph in paragraphs]
        best = max(similarities)
        key.append([similarities.index(best)] if best >= _LEAST_SIMILARITY else [])
    return key
