"""Picks the sentences that a topic's slide says."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from texdeck.compose.anchors import Anchor
from texdeck.compose.bullets import BulletWriter
from texdeck.compose.cues import Cue
from texdeck.compose.material import Material
from texdeck.compose.standalone import Reliance
from texdeck.compose.topics import Topic
from texdeck.language.roles import Role
from texdeck.language.weights import Weights, terms
from texdeck.paper import Sentence, VisualKind, WordKind

# The share of their terms above which two bullets say the same thing.
_REPEAT = 0.6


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
        self._weights = weights
        self._writer = writer
        self._scores = scores
        self._said: dict[Sentence, frozenset[str]] = {}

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
                if sentence not in picked and self._may_follow(sentence, picked):
                    merits[sentence] = hope * self._writer.draft(sentence).quality
                    if merits[sentence] > (merits[best] if best else floor):
                        best = sentence
            if best is None:
                break
            picked[best] = merits[best]
        return picked

    def hopes(self, topic: Topic) -> dict[Sentence, float]:
        """The most merit that each unused sentence can have, the highest first."""
        sentences = [s for paragraph in topic.paragraphs for s in paragraph.sentences]
        nearness = self._nearness(topic.anchor, sentences) if topic.anchor else {}
        hopes = {
            sentence: self._scores[sentence]
            * self._suitability(sentence, topic)
            * nearness.get(sentence, 1.0)
            for sentence in sentences
            if sentence in self._scores and sentence not in self._said
        }
        return dict(sorted(hopes.items(), key=lambda item: -item[1]))

    def mark_said(self, sentences: Iterable[Sentence]) -> None:
        for sentence in sentences:
            self._said[sentence] = self._terms(sentence)

    def is_said(self, sentence: Sentence) -> bool:
        return sentence in self._said

    def _may_follow(self, sentence: Sentence, picked: Mapping[Sentence, float]) -> bool:
        leans = self._writer.draft(sentence).reliance
        if leans >= Reliance.PREVIOUS and self._material.previous.get(sentence) not in picked:
            return False
        own = self._terms(sentence)
        others = (*self._said.values(), *map(self._terms, picked))
        return not any(2 * len(own & other) > _REPEAT * (len(own) + len(other)) for other in others)

    def _terms(self, sentence: Sentence) -> frozenset[str]:
        bullets = self._writer.draft(sentence).bullets
        words = [sentence.words[index] for bullet in bullets for index in bullet.kept]
        return frozenset((*terms(words), *(w.text for w in words if w.kind is WordKind.MATH)))

    def _suitability(self, sentence: Sentence, topic: Topic) -> float:
        if topic.cue is Cue.PROBLEM:
            if Cue.CONTRIBUTION.marks(sentence) or self._follows_own_work(sentence):
                return 0.0
            return 1.3 if Cue.PROBLEM.marks(sentence) else 1.0
        if topic.cue is Cue.CONTRIBUTION:
            if Cue.CONTRIBUTION.marks(sentence):
                return 1.5
            return 0.9 if self._follows_own_work(sentence) else 0.2
        if topic.cue is Cue.FINDING:
            return self._as_takeaway(sentence)
        return 1.0

    def _as_takeaway(self, sentence: Sentence) -> float:
        if Cue.FUTURE.marks(sentence):
            return 0.7
        own = Cue.CONTRIBUTION.marks(sentence)
        part = self._material.part_of[self._material.paragraph_of[sentence]]
        if part.role is Role.ABSTRACT and not own and not self._follows_own_work(sentence):
            return 0.3  # An abstract opens with background.
        return 1.5 if Cue.FINDING.marks(sentence) else 1.1 if own else 0.9

    def _follows_own_work(self, sentence: Sentence) -> bool:
        siblings = self._material.paragraph_of[sentence].sentences
        return any(map(Cue.CONTRIBUTION.marks, siblings[: siblings.index(sentence)]))

    def _nearness(self, anchor: Anchor, sentences: Sequence[Sentence]) -> dict[Sentence, float]:
        """How surely each sentence is about the visual."""
        visual = anchor.visuals[0]
        described = [word for s in (*visual.caption, *visual.statement) for word in s.words]
        position = self._material.position
        nearness = {}
        for sentence in sentences:
            places = [position[mention] for mention in anchor.mentions] or [anchor.position]
            # The text after a pointer discusses the thing; the text before a formula leads to it.
            forward, backward = (0.3, 0.15) if visual.kind is VisualKind.FORMULA else (0.1, 0.25)
            distance = min(
                max((position[sentence] - place) * forward, (place - position[sentence]) * backward)
                for place in places
            )
            apart = self._material.paragraph_of[sentence] not in anchor.paragraphs
            shared = self._weights.similarity(sentence.words, described)
            nearness[sentence] = min(1.2, max(0.25, 1.1 - distance - 0.25 * apart) + shared)
            points = any(word.kind is WordKind.REFERENCE for word in sentence.words)
            if points and sentence not in anchor.mentions:
                nearness[sentence] *= 0.5
        return nearness
