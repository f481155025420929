"""Plan: spends the slide budget on the topics, by their role and not their length."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from texdeck.compose.anchors import FLOATS, Anchor
from texdeck.compose.cues import Cue
from texdeck.compose.points import Picker
from texdeck.compose.slides import Content, Filler
from texdeck.compose.topics import Topic
from texdeck.deck import Layout
from texdeck.language.roles import Role
from texdeck.paper import Sentence, VisualKind

# For each role, its weight and about how many slides of twelve it deserves.
_ROLES = {
    Role.ABSTRACT: (0.4, 1.0),
    Role.INTRODUCTION: (0.9, 2.0),
    Role.BACKGROUND: (0.85, 1.5),
    Role.METHOD: (1.0, 5.0),
    Role.RESULTS: (1.05, 4.0),
    Role.DISCUSSION: (0.8, 1.0),
    Role.CONCLUSION: (0.6, 0.7),
}
_OTHER_ROLE = (0.5, 2.0)
# What the first, second, third and fourth bullet add to a slide's value.
_BULLET_SHARES = (0.3, 0.35, 0.25, 0.1)
# Above the minimum, a slide must be worth this much.
_WORTH_A_SLIDE = 0.47
# The most that the words around a formula add to its value.
_LEAD_IN_VALUE = 0.5
# Authors show something on two frames in three.
_VISUAL_SHARE = 0.62
_FEWEST_LEFT_OVER = 4
# A float with no good remark takes one that is this much weaker, rather than none.
_ONLY_REMARK = 0.72


@dataclass(frozen=True)
class Taste:
    """How many sentences a slide takes, and how good they must be."""

    most: int = 4
    floor: float = 0.48
    fewest: int = 2
    repeats: bool = True  # What is left of a topic may give another slide.
    wordless: bool = True  # A visual may have a slide without any sentence.


# When the good material runs out below the minimum, a plain slide is better than none.
LENIENT = Taste(floor=0.08, fewest=1)


class Planner:
    def __init__(self, picker: Picker, filler: Filler, check: Callable[[], None]) -> None:
        self.chosen: list[Content] = []
        self._picker = picker
        self._filler = filler
        self._check = check
        self._counts: Counter[object] = Counter()

    def add(self, topic: Topic, taste: Taste) -> bool:
        """Gives the topic a slide, if anything of it can be shown."""
        proposal = self._propose(topic, taste)
        if proposal:
            self._accept(proposal[0])
        return proposal is not None

    def insist(self, topic: Topic) -> bool:
        """Gives the topic a slide even if none of its sentences makes a good bullet."""
        if self.add(topic, LENIENT):
            return True
        sentences = [sentence for paragraph in topic.paragraphs for sentence in paragraph.sentences]
        unsaid = [s for s in sentences if not self._picker.is_said(s) and self._filler.can_say(s)]
        content = None if topic.anchor else self._filler.fill(topic, unsaid[: LENIENT.most])
        if content:
            self._accept(content)
        return content is not None

    def add_in_order(self, topics: Iterable[Topic], taste: Taste, total: int) -> None:
        for topic in topics:
            if len(self.chosen) >= total:
                return
            self.add(topic, taste)

    def add_best(self, topics: Sequence[Topic], taste: Taste, fewest: int, most: int) -> None:
        """Adds the most valuable topic, again and again. A long one may give several slides."""
        # A topic's value only falls as the deck grows, so an old value is an upper bound.
        bounds = {topic: self._upper_bound(topic) for topic in topics}
        fresh: dict[Topic, Content] = {}
        while bounds and len(self.chosen) < most:
            topic = max(bounds, key=lambda other: bounds[other] * self._appetite(other, most))
            worth = bounds[topic] * self._appetite(topic, most)
            if len(self.chosen) >= fewest and worth < _WORTH_A_SLIDE:
                return
            if topic in fresh:
                self._accept(fresh[topic])
                fresh.clear()
                if not taste.repeats:
                    del bounds[topic]
            elif proposal := self._propose(topic, taste):
                fresh[topic], bounds[topic] = proposal
            else:
                del bounds[topic]

    def _propose(self, topic: Topic, taste: Taste) -> tuple[Content, float] | None:
        self._check()
        anchor = topic.anchor
        if self._counts[topic] if anchor else self._is_spent(topic):
            return None
        if topic.is_list:
            merits = self._list_merits(topic)
        else:
            most, floor = (
                (taste.most - 1, 1.1 * taste.floor) if anchor else (taste.most, taste.floor)
            )
            merits = self._picker.pick(topic, most, floor)
            if anchor and anchor.visuals[0].kind in FLOATS and not merits:
                weak = self._picker.pick(topic, 1, _ONLY_REMARK * floor)
                merits = {s: merit for s, merit in weak.items() if not Cue.PROCEDURE.marks(s)}
        content = self._filler.fill(topic, list(merits))
        if content is None or (not anchor and len(content.bullets) < taste.fewest):
            return None
        text = _text_value(merits[sentence] for sentence in content.sentences if sentence in merits)
        if anchor is None:
            return content, text
        if not (merits or taste.wordless):
            return None
        if (
            anchor.needs_words
            and any(map(self._picker.is_said, anchor.mentions[:1]))
            and not topic.directives
        ):
            return None
        own = [bullet for bullet in content.bullets if bullet.sentence in anchor.mentions]
        if anchor.needs_words:
            text = max(text, min(_LEAD_IN_VALUE, 0.2 * len(own)))
        return content, _visual_value(anchor.weight * _eloquence(content, anchor), text)

    def _is_spent(self, topic: Topic) -> bool:
        """Whether other slides have left too little of it. A slide of scraps is padding."""
        sentences = [sentence for paragraph in topic.paragraphs for sentence in paragraph.sentences]
        left = sum(not self._picker.is_said(sentence) for sentence in sentences)
        fixed = topic.cue or topic.is_list or topic.directives
        return not fixed and left < min(len(sentences), _FEWEST_LEFT_OVER)

    def _list_merits(self, topic: Topic) -> dict[Sentence, float]:
        sentences = self._filler.list_sentences(topic)
        hopes = self._picker.hopes(topic)
        if any(self._picker.is_said(sentence) for sentence in sentences[:2]):
            return {}
        readability = self._picker.readability
        return {s: hopes[s] * readability(s) for s in sentences if s in hopes}

    def _upper_bound(self, topic: Topic) -> float:
        text = _text_value(self._picker.hopes(topic).values())
        if topic.anchor is None:
            return text
        return _visual_value(topic.anchor.weight, max(text, _LEAD_IN_VALUE))

    def _accept(self, content: Content) -> None:
        self.chosen.append(content)
        self._picker.mark_said(content.sentences)
        topic = content.topic
        self._counts.update((topic, topic.part.role, topic.part, _chapter(topic)))
        if topic.anchor:
            self._counts.update((Anchor, (topic.part, topic.anchor.visuals[0].kind)))

    def _appetite(self, topic: Topic, budget: int) -> float:
        """Falls as the topic's role and section get their share of the talk."""
        weight, share = _ROLES.get(topic.part.role, _OTHER_ROLE)
        scale = max(1.0, budget / 12)
        fullness = self._counts[topic.part.role] / (share * scale)
        crowding = 0.15 * self._counts[topic.part] + 0.08 * self._counts[_chapter(topic)]
        if topic.anchor and topic.part.role is Role.INTRODUCTION:
            fullness /= 2  # A figure that opens a paper is one that its authors lead with.
        if topic.anchor:
            crowding += 0.18 * self._counts[topic.part, topic.anchor.visuals[0].kind]
            weight *= 1.25 if self._counts[Anchor] < _VISUAL_SHARE * len(self.chosen) else 1.0
        return weight / (1 + 0.4 * fullness**2) / (1 + crowding / scale)


def _eloquence(content: Content, anchor: Anchor) -> float:
    """How much of its visual's worth the slide gets across."""
    visual, exhibit = anchor.visuals[0], content.exhibit
    if exhibit is None:
        return 0.0
    if anchor.needs_words:
        own = [bullet for bullet in content.bullets if bullet.sentence in anchor.mentions]
        if not own or exhibit.layout is Layout.ABOVE:
            return 0.45 if content.bullets else 0.1
        named = 1.0 if Cue.NAMING.is_in(own[0].text) else 0.8
        return named * (1.0 if len(content.bullets) > 1 else 0.6)
    if visual.kind is VisualKind.FIGURE and visual.caption:
        return 0.65 if exhibit.cut else 1.0 if content.sentences else 0.9
    if content.sentences:
        return 1.0
    if visual.kind is VisualKind.TABLE and anchor.part.role is not Role.RESULTS:
        return 0.5  # It lists settings or constants that the text does not stop for.
    # With no words, a small thing leaves the frame empty.
    return 0.75 if exhibit.height > 0.4 else 0.55


def _chapter(topic: Topic) -> object:
    return topic.part.parents[0] if topic.part.parents else topic.part.section


def _text_value(merits: Iterable[float]) -> float:
    best = sorted(merits, reverse=True)
    return sum(share * merit for share, merit in zip(_BULLET_SHARES, best, strict=False))


def _visual_value(weight: float, text: float) -> float:
    return 0.15 + 0.8 * weight + 0.5 * text
