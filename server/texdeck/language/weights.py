"""Term weights: frequent in this paper and rare in general text means thematic (tf·idf)."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from Stemmer import Stemmer

from texdeck.language.frequencies import LANGUAGE_CODES, UNLISTED_RARITY, word_rarities
from texdeck.language.tokens import word_set
from texdeck.paper import Paper, Sentence, Word, WordKind

# In any language, a word that is more than one in a thousand is a function word, but for a few.
_STOP_RARITY = 3.0
_COMMON_TERMS = frozenset(("good", "new", "people", "temps", "time"))
# English function words that are rarer than one in a thousand.
_STOP_WORDS = word_set("""
    above across after again against al almost along already although always among another any
    around because been before being below between both cannot could did does doing done during
    e.g. each either else et etc. even ever every few following further furthermore given had having
    hence here herein him how however i.e. indeed instead into itself just let less many may might
    moreover most much must namely neither never nevertheless nor now off often once only onto other
    others otherwise ours ourselves over per perhaps quite rather respectively same several shall
    should since still such than themselves then thereby therefore these those though through
    throughout thus too toward towards under unless until upon us very via well whereas where
    whether whereby while whom whose why within without would yet
""")
_PIECE = re.compile(r"[^\s\-‐–/'’]+")


class _Term(NamedTuple):
    stem: str
    rarity: float


class Weights:
    """The tf·idf of one paper's words. A word's rarity in general text stands for its idf."""

    def __init__(self, paper: Paper) -> None:
        self._language = paper.language
        self.counts = Counter(
            stem for sentence in paper.sentences() for stem in terms(sentence.words, paper.language)
        )

    def word(self, word: Word) -> float:
        """0 for a function word, a number, maths or punctuation."""
        return max(map(self._weigh, _word_terms(word, self._language)), default=0.0)

    def sentence(self, sentence: Sentence) -> float:
        """The mean over its content words."""
        weights = [weight for weight in map(self.word, sentence.words) if weight]
        return sum(weights) / len(weights) if weights else 0.0

    def similarity(self, first: Iterable[Word], second: Iterable[Word]) -> float:
        """The cosine of two texts, from 0 to 1. It depends on nothing else in the paper."""
        return cosine(self.vector(first), self.vector(second))

    def vector(self, words: Iterable[Word]) -> dict[str, float]:
        """A text's tf·idf vector, of length 1. Keep it to compare one text with many."""
        sums: dict[str, float] = {}
        for word in words:
            for stem, rarity in _word_terms(word, self._language):
                sums[stem] = sums.get(stem, 0.0) + _idf(rarity)
        length = math.hypot(*sums.values())
        return {stem: value / length for stem, value in sums.items()}

    def _weigh(self, term: _Term) -> float:
        return math.log1p(max(self.counts[term.stem], 1)) * _idf(term.rarity)


def terms(words: Iterable[Word], language: str = "english") -> list[str]:
    """The stems of the content words, in order. A compound gives one for each part."""
    return [term.stem for word in words for term in _word_terms(word, language)]


def is_stop_word(text: str, language: str = "english") -> bool:
    """Whether it is a function word, such as "the", "dans" or "und"."""
    text, code = text.casefold(), LANGUAGE_CODES.get(language, "en")
    common = word_rarities(code).get(text, UNLISTED_RARITY) <= _STOP_RARITY
    return (common and text not in _COMMON_TERMS) or (code == "en" and text in _STOP_WORDS)


def cosine(first: dict[str, float], second: dict[str, float]) -> float:
    """The similarity of two results of `Weights.vector`."""
    if len(second) < len(first):
        first, second = second, first
    return min(1.0, sum(value * second.get(stem, 0.0) for stem, value in first.items()))


def _idf(rarity: float) -> float:
    # A word that is one in a hundred is in every document.
    return rarity - 2


def _word_terms(word: Word, language: str) -> tuple[_Term, ...]:
    return _text_terms(word.text, language) if word.kind is WordKind.TEXT else ()


@lru_cache(maxsize=1 << 16)
def _text_terms(text: str, language: str) -> tuple[_Term, ...]:
    code = LANGUAGE_CODES.get(language, "en")
    # A stemmer is cheap to make, and must not be shared between threads.
    stemmer = Stemmer(code, 0)
    return tuple(
        _Term(stemmer.stemWord(piece), word_rarities(code).get(piece, UNLISTED_RARITY))
        for piece in _PIECE.findall(text.casefold())
        if len(piece) > 1 and any(map(str.isalpha, piece)) and not is_stop_word(piece, language)
    )
