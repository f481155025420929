"""Shortens a sentence to a bullet by deleting whole phrases.

Rules list the versions that are safe, and the word classifier chooses among them.
"""

from collections.abc import Sequence
from statistics import fmean

from texdeck.language.classifier import Classifier
from texdeck.language.cuts import safe_versions
from texdeck.language.framing import drop_framing
from texdeck.language.tags import tagged_tokens
from texdeck.language.tokens import Tokens, count_words, positions
from texdeck.language.weights import Weights
from texdeck.paper import Sentence, WordKind

# Each word over the target costs as much as this many average words are worth.
_EXCESS_COST = 2.5


class Reducer:
    def __init__(self, weights: Weights, classifier: Classifier) -> None:
        self._weights = weights
        self._classifier = classifier

    def reduce(
        self, sentence: Sentence, kept: tuple[int, ...] | None = None, target: int = 11
    ) -> tuple[int, ...]:
        """The indices of the words that stay, out of `kept`.

        It aims at `target` words, and leaves more where no safe cut exists.
        """
        tokens = tagged_tokens(sentence.words)
        claim = drop_framing(tuple(tokens[index] for index in kept) if kept else tokens)
        versions = safe_versions(claim) if count_words(claim) > target else [claim]
        if len(versions) == 1:
            return positions(claim)
        chances = self._classifier.score_words(sentence, self._weights)
        average = fmean(_word_chances(claim, chances)) or 1.0

        def merit(version: Tokens) -> float:
            worth = sum(_word_chances(version, chances)) / average
            # Whole numbers, so that a small change in the term weights seldom changes the choice.
            return round(worth - _EXCESS_COST * max(0, count_words(version) - target))

        return positions(max(versions, key=merit))


def _word_chances(tokens: Tokens, chances: Sequence[float]) -> list[float]:
    return [
        chances[token.position] for token in tokens if token.word.kind is not WordKind.PUNCTUATION
    ]
