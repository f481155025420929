"""Picks the sentences that a topic's slide says."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice, pairwise

from texdeck.compose.bullets import BulletWriter
from texdeck.compose.cues import Cue
from texdeck.compose.material import Material
from texdeck.compose.relevance import Relevance
from texdeck.compose.standalone import Reliance, count_words
from texdeck.compose.topics import Topic
from texdeck.language.roles import Role
from texdeck.language.weights import Weights, terms
from texdeck.paper import Sentence, WordKind

# The share of their terms above which two bullets say the same thing.
_REPEAT = 0.55
_NEIGHBOUR_REPEAT = 0.42
_ECHO = 0.8
# A deck may have one overlong bullet, and one more for so many other sentences.
_SENTENCES_PER_OVERLONG = 30
_LONGEST_ITEM = 22
_POINTERS = ("this", "these", "such")
# An abstract is one line of thought, so there a bullet that leans on the last costs little.
_READS_ON = 1.4
# From the third on, a sentence needs this share of the best one's promise, or it is filler.
_FILLER = 0.4


def best_sentences(
    scores: Mapping[Sentence, float], writer: BulletWriter, count: str
) -> dict[Sentence, float]:
    """The best that can stand alone. `count` is a number, or a percentage of all."""
    share = float(count.removesuffix("%"))
    wanted = max(1, round(len(scores) * share / 100 if count.endswith("%") else share))
    drafts = ((s, writer.draft(s)) for s in sorted(scores, key=lambda s: -scores[s]))
    usable = (s for s, draft in drafts if draft.quality and draft.reliance < Reliance.PREVIOUS)
    return {sentence: scores[sentence] for sentence in islice(usable, wanted)}


class Picker:
    """Remembers what the deck has said, so that nothing is said twice."""

    def __init__(
        self,
        material: Material,
        weights: Weights,
        writer: BulletWriter,
        scores: Mapping[Sentence, float],
    ) -> None:
        self._material = material
        self._relevance = Relevance(material, weights)
        self._writer = writer
        self._scores = scores
        self._said: dict[Sentence, frozenset[str]] = {}
        self._terms = cache(self._find_terms)

    def pick(self, topic: Topic, most: int, floor: float) -> dict[Sentence, float]:
        """Up to `most` sentences whose merit is above the floor, the best first."""
        hopes = self.hopes(topic)
        merits: dict[Sentence, float] = {}
        picked: dict[Sentence, float] = {}
        while len(picked) < most:
            best = None
            for sentence, hope in hopes.items():
                # Drafting can only lower a merit, so most sentences are never drafted.
                if hope <= (merits[best] if best else floor):
                    break
                if sentence not in picked and self._may_follow(sentence, topic, picked):
                    merits[sentence] = hope * self._fitness(sentence, topic, picked)
                    if merits[sentence] > (merits[best] if best else floor):
                        best = sentence
            if best is None:
                break
            picked[best] = merits[best]
            if topic.cue and len(picked) == 2:
                least = _FILLER * max(hopes[sentence] for sentence in picked)
                hopes = {sentence: hope for sentence, hope in hopes.items() if hope >= least}
        return picked

    def hopes(self, topic: Topic) -> dict[Sentence, float]:
        """The most merit that each unused sentence can have, the highest first."""
        # Where a slide has a purpose, suiting it matters more than a sentence's own worth.
        base = 0.4 if topic.anchor or topic.cue else 0.0
        hopes = {
            sentence: (base + (1 - base) * self._scores[sentence]) * relevance
            for sentence, relevance in self._relevance.of(topic).items()
            if sentence in self._scores and sentence not in self._said
        }
        return dict(sorted(hopes.items(), key=lambda item: -item[1]))

    def mark_said(self, sentences: Iterable[Sentence]) -> None:
        for sentence in sentences:
            self._said[sentence] = self._terms(sentence)

    def readability(self, item: Sentence) -> float:
        """An item is shown whatever its faults, but a long or unfinished one counts for little."""
        bullets = self._writer.draft(item).bullets
        long = sum(count_words(bullet.words) for bullet in bullets) > _LONGEST_ITEM
        return 0.2 if Cue.SETUP.marks(item) else 0.4 if long else 1.0

    def is_said(self, sentence: Sentence) -> bool:
        return sentence in self._said

    def _fitness(self, sentence: Sentence, topic: Topic, picked: Mapping[Sentence, float]) -> float:
        """At most 1: how well the sentence's bullet would read on this slide."""
        draft = self._writer.draft(sentence)
        fitness = draft.quality
        if draft.overlong and not (self._is_key(sentence, topic) and self._has_room(picked)):
            fitness *= 0.4
        if self._material.previous.get(sentence) not in picked:
            fitness *= 0.8 if draft.reliance else 1.0
            related = any(self._terms(sentence) & self._terms(other) for other in picked)
            fitness *= 1.0 if related or topic.anchor or not picked else 0.8
        elif draft.reliance is Reliance.PREVIOUS:
            fitness *= _READS_ON if self._material.role_of(sentence) is Role.ABSTRACT else 1.0
        if Cue.FUTURE.marks(sentence) and any(map(Cue.FUTURE.marks, picked)):
            fitness *= 0.5
        return fitness

    def _is_key(self, sentence: Sentence, topic: Topic) -> bool:
        if topic.anchor:
            return sentence in topic.anchor.mentions and Cue.FINDING.marks(sentence)
        return topic.cue is not None and self._relevance.of(topic)[sentence] > 1.4

    def _has_room(self, picked: Iterable[Sentence]) -> bool:
        overlong = sum(self._writer.draft(s).overlong for s in (*self._said, *picked))
        return overlong <= len(self._said) // _SENTENCES_PER_OVERLONG

    def _may_follow(
        self, sentence: Sentence, topic: Topic, picked: Mapping[Sentence, float]
    ) -> bool:
        leans = self._writer.draft(sentence).reliance
        if leans >= Reliance.PREVIOUS and not self._has_antecedent(sentence, picked):
            return False
        own = self._terms(sentence)
        if any(_repeats(own, self._terms(other), _NEIGHBOUR_REPEAT) for other in picked):
            return False
        # The summary may echo what a figure shows.
        limit = _ECHO if topic.anchor and self._is_key(sentence, topic) else _REPEAT
        return not any(_repeats(own, other, limit) for other in self._said.values())

    def _has_antecedent(self, sentence: Sentence, picked: Mapping[Sentence, float]) -> bool:
        """The sentence before it is on the slide, and has not lost what "these pumps" points at."""
        before = self._material.previous.get(sentence)
        if before is None or before not in picked:
            return False
        pairs = pairwise(sentence.words)
        named = terms(word for pointer, word in pairs if pointer.text.lower() in _POINTERS)
        return set(terms(before.words)).intersection(named) <= self._terms(before)

    def _find_terms(self, sentence: Sentence) -> frozenset[str]:
        bullets = self._writer.draft(sentence).bullets
        words = [sentence.words[index] for bullet in bullets for index in bullet.kept]
        symbols = (w.text for w in words if w.kind is WordKind.MATH or w.text[:1].isdigit())
        return frozenset((*terms(words), *symbols))


def _repeats(first: frozenset[str], second: frozenset[str], limit: float) -> bool:
    shared = len(first & second)
    contained = shared >= 3 and shared == min(len(first), len(second))
    if any(term[:1].isdigit() for term in first - second):
        limit = max(limit, _ECHO)  # A new number is news.
    return contained or 2 * shared > limit * (len(first) + len(second))
