"""Finds where each word of a slide or summary was cut from, with a hidden Markov model.

The model is that of "slides from corpus statistics", 4.1: a state is a place in the source, and
the next word most likely comes from the next place, less likely from the same sentence, and so on.
"""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from texdeck.paper import Sentence

# The log probabilities P1 to P7.
_NEXT_WORD = math.log(1.0)
_LATER_WORD = math.log(0.9)
_EARLIER_WORD = math.log(0.8)
_LATER_SENTENCE = math.log(0.3)
_EARLIER_SENTENCE = math.log(0.2)
_JUMP = math.log(0.01)
_INSERTION = _EARLIER_SENTENCE
_NEAR_SENTENCES = 5
_NEAR_PARAGRAPHS = 3
# Both sides are cut alike, so that maths matches however a summary spaces it.
_PIECE = re.compile(r"[^\W_]+")


class Place(NamedTuple):
    sentence: int  # Counted through all paragraphs.
    piece: int  # "two-level" is one word and two pieces.
    word: int
    paragraph: int


class _Path(NamedTuple):
    score: float
    step: Place | None  # Where its last piece came from; None for an inserted one.
    before: "_Path | None"


_NOWHERE = Place(-_NEAR_SENTENCES, 0, 0, 0)


class Decomposer:
    """Aligns any number of texts with one source, which is given as paragraphs of sentences."""

    def __init__(self, paragraphs: Iterable[Sequence[Sentence]]) -> None:
        self.sentences: list[Sentence] = []
        self._places: dict[str, list[Place]] = defaultdict(list)
        for paragraph, sentences in enumerate(paragraphs):
            for sentence in sentences:
                words = enumerate(sentence.words)
                pieces = [(index, piece) for index, word in words for piece in split(word.text)]
                for number, (index, piece) in enumerate(pieces):
                    self._places[piece].append(Place(len(self.sentences), number, index, paragraph))
                self.sentences.append(sentence)

    def align(self, text: str, preferred: Collection[int] = ()) -> list[Place | None]:
        """The likeliest place for each piece of the text, or None where it was inserted.

        `preferred` numbers the paragraphs that the text is known to come from.
        """
        pieces = split(text)
        paths = {_NOWHERE: _Path(0.0, None, None)}
        for piece in filter(self.contains, pieces):
            paths = _advance(paths, self._places[piece], preferred)
        path, steps = max(paths.values(), key=_score), []
        while path.before:
            steps.append(path.step)
            path = path.before
        return [steps.pop() if self.contains(piece) else None for piece in pieces]

    def contains(self, piece: str) -> bool:
        """Without the insertion P7, exactly these pieces would be aligned."""
        return piece in self._places


def split(text: str) -> list[str]:
    return _PIECE.findall(text.casefold())


def _advance(
    paths: dict[Place, _Path], places: list[Place], preferred: Collection[int]
) -> dict[Place, _Path]:
    """One step of the Viterbi algorithm, which never compares every pair of places."""
    by_sentence: dict[int, list[tuple[Place, _Path]]] = defaultdict(list)
    for place, path in paths.items():
        by_sentence[place.sentence].append((place, path))
    nearby = _best_nearby(by_sentence)
    best = max(paths.values(), key=_score)
    favourite = _closest_paragraph(places, preferred)
    stranded = _best_stranded(paths, places) if favourite is not None else None

    advanced = {place: _Path(path.score + _INSERTION, None, path) for place, path in paths.items()}
    for place in places:
        options = [(best.score + _JUMP, best), *nearby.get(place.sentence, ())]
        if stranded and place.paragraph == favourite:
            options.append((stranded.score + _EARLIER_SENTENCE, stranded))
        if start := paths.get(_NOWHERE):
            # The first aligned word may come from anywhere, but rather from the known paragraph.
            unwanted = favourite is not None and place.paragraph != favourite
            options.append((start.score + unwanted * (_JUMP - _EARLIER_SENTENCE), start))
        for earlier, path in by_sentence.get(place.sentence, ()):
            options.append((path.score + _within_sentence(earlier, place), path))
        score, path = max(options, key=lambda option: option[0])
        if place not in advanced or score >= advanced[place].score:
            advanced[place] = _Path(score, place, path)
    # A path that trails the best by more than a jump can never overtake it.
    floor = max(map(_score, advanced.values())) + _JUMP
    return {place: path for place, path in advanced.items() if path.score >= floor}


def _within_sentence(earlier: Place, place: Place) -> float:
    if place.piece == earlier.piece + 1:
        return _NEXT_WORD
    if place.piece == earlier.piece:
        return -math.inf  # To stay in place is an insertion.
    return _LATER_WORD if place.piece > earlier.piece else _EARLIER_WORD


def _best_nearby(
    by_sentence: dict[int, list[tuple[Place, _Path]]],
) -> dict[int, list[tuple[float, _Path]]]:
    """For each sentence, the ways into it from the sentences around it."""
    ways = defaultdict(list)
    for sentence, entries in by_sentence.items():
        path = max((path for _, path in entries), key=_score)
        for distance in range(1, _NEAR_SENTENCES):
            ways[sentence + distance].append((path.score + _LATER_SENTENCE, path))
            ways[sentence - distance].append((path.score + _EARLIER_SENTENCE, path))
    return ways


def _closest_paragraph(places: list[Place], preferred: Collection[int]) -> int | None:
    paragraphs = {place.paragraph for place in places}
    distances = ((abs(known - found), found) for known in preferred for found in paragraphs)
    distance, closest = min(distances, default=(_NEAR_PARAGRAPHS, 0))
    return closest if distance < _NEAR_PARAGRAPHS else None


def _best_stranded(paths: dict[Place, _Path], places: list[Place]) -> _Path | None:
    """The best path from which every one of the places is a jump."""
    sentences = [place.sentence for place in places]
    stranded = (
        path
        for place, path in paths.items()
        if bisect_left(sentences, place.sentence - _NEAR_SENTENCES + 1)
        == bisect_left(sentences, place.sentence + _NEAR_SENTENCES)
    )
    return max(stranded, key=_score, default=None)


def _score(path: _Path) -> float:
    return path.score
