"""How well each sentence suits a topic, whatever its own worth. 1 is neutral."""

from collections.abc import Sequence
from functools import cached_property

from texdeck.compose.anchors import FLOATS, Anchor
from texdeck.compose.cues import Cue
from texdeck.compose.material import Material
from texdeck.compose.topics import Topic
from texdeck.language.framing import drop_framing
from texdeck.language.roles import Role
from texdeck.language.syntax import main_verb
from texdeck.language.tags import tagged_tokens
from texdeck.language.weights import Weights, cosine
from texdeck.paper import Phrase, Sentence, Visual, VisualKind, Word, WordKind, plain_text


class Relevance:
    def __init__(self, material: Material, weights: Weights) -> None:
        self._material = material
        self._weights = weights
        self._known: dict[Topic, dict[Sentence, float]] = {}

    def of(self, topic: Topic) -> dict[Sentence, float]:
        if topic not in self._known:
            sentences = [s for paragraph in topic.paragraphs for s in paragraph.sentences]
            if topic.anchor:
                values = self._to_visual(topic.anchor, sentences)
            elif topic.cue:
                values = [self._to_cue(topic.cue, s) * self._to_paper(s) for s in sentences]
            else:
                values = self._to_block(topic, sentences)
            self._known[topic] = dict(zip(sentences, values, strict=True))
        return self._known[topic]

    def _to_cue(self, cue: Cue, sentence: Sentence) -> float:
        # An abstract is written to stand alone, and with the most care.
        care = 1.2 if self._material.role_of(sentence) is Role.ABSTRACT else 1.0
        if cue is Cue.PROBLEM:
            return care * self._as_problem(sentence)
        if cue is Cue.CONTRIBUTION:
            return care * self._as_contribution(sentence)
        return self._as_takeaway(sentence)

    def _as_problem(self, sentence: Sentence) -> float:
        if Cue.CONTRIBUTION.marks(sentence) or self._follows_own_work(sentence):
            return 0.0
        if Cue.FIRST_PERSON.marks(sentence):
            return 0.0 if self._material.role_of(sentence) is Role.ABSTRACT else 0.5
        in_abstract = self._material.role_of(sentence) is Role.ABSTRACT
        # After an abstract's own background, the introduction would start over.
        if not in_abstract and self._abstract_has_background:
            return 0.8 if Cue.PROBLEM.marks(sentence) else 0.4
        # A sentence with several citations surveys the field.
        cited = sum(len(w.targets) for w in sentence.words if w.kind is WordKind.CITATION)
        own = 0.7 if cited > 2 and sentence in self._material.previous else 1.0
        if Cue.PROBLEM.marks(sentence) or in_abstract:
            return 1.4 * own
        return own * (1.25 if Cue.IMPORTANCE.marks(sentence) else self._as_opening(sentence))

    def _as_contribution(self, sentence: Sentence) -> float:
        if Cue.TOUR.marks(sentence):
            return 0.5
        if Cue.CONTRIBUTION.marks(sentence):
            # The first claim is the main one, and results are saved for the summary.
            if not self._follows_own_work(sentence):
                return 1.7
            return 0.9 if Cue.FINDING.marks(sentence) else 1.3
        if not self._follows_own_work(sentence) or Cue.FINDING.marks(sentence):
            return 0.0
        # Outside the abstract, a sentence that is not marked as ours may be about a rival.
        if self._material.role_of(sentence) is Role.ABSTRACT:
            return 0.85
        return 0.7 if Cue.FIRST_PERSON.marks(sentence) else 0.0

    def _as_takeaway(self, sentence: Sentence) -> float:
        part = self._material.part_of[self._material.paragraph_of[sentence]]
        heading = plain_text(part.section.title)
        if Cue.FUTURE.marks(sentence):
            return 0.7
        if Cue.TOUR.marks(sentence):
            return 0.4
        if Cue.FUTURE.is_in(heading) and not Cue.CLOSING.is_in(heading):
            return 0.4
        own = Cue.CONTRIBUTION.marks(sentence)
        follows = self._follows_own_work(sentence)
        if part.role is not Role.ABSTRACT:
            if Cue.FINDING.marks(sentence):
                return 1.3 if own or follows or Cue.FIRST_PERSON.marks(sentence) else 1.1
            return 1.1 if own else 0.42 * self._as_opening(sentence)
        last = sentence is part.paragraphs[-1].sentences[-1]
        if not (own or follows or last):
            # An abstract opens with background, but some never say "we".
            siblings = self._material.paragraph_of[sentence].sentences
            late = 2 * siblings.index(sentence) >= len(siblings)
            return 1.2 if late and Cue.FINDING.marks(sentence) else 0.0
        return 1.8 if Cue.FINDING.marks(sentence) else 1.3 if last else 1.0 if own else 0.75

    def _as_opening(self, sentence: Sentence) -> float:
        """A paragraph's first sentence names its subject; later ones take it for granted."""
        if sentence not in self._material.previous:
            return 1.3
        place = self._material.paragraph_of[sentence].sentences.index(sentence)
        return (1.15, 1.0, 0.95)[place] if place < 3 else 0.9

    def _follows_own_work(self, sentence: Sentence) -> bool:
        paragraph = self._material.paragraph_of[sentence]
        before = paragraph.sentences[: paragraph.sentences.index(sentence)]
        part = self._material.part_of[paragraph]
        if part.role is not Role.ABSTRACT:
            return any(map(Cue.CONTRIBUTION.marks, before))
        earlier = part.section.paragraphs[: part.section.paragraphs.index(paragraph)]
        before += tuple(s for other in earlier for s in other.sentences)
        return any(Cue.CONTRIBUTION.marks(s) or Cue.FIRST_PERSON.marks(s) for s in before)

    def _to_paper(self, sentence: Sentence) -> float:
        return min(1.1, 0.7 + 2 * cosine(self._weights.vector(sentence.words), self._gist))

    def _to_block(self, topic: Topic, sentences: Sequence[Sentence]) -> list[float]:
        vector = self._weights.vector
        theme = vector(word for sentence in sentences for word in sentence.words)
        heading = vector(topic.paragraphs[0].heading or topic.part.section.title)
        values = []
        for sentence in sentences:
            own = vector(sentence.words)
            value = min(1.15, 0.75 + 0.4 * cosine(own, theme) + 0.6 * cosine(own, heading))
            value *= self._as_opening(sentence) * self._as_report(sentence)
            if not Cue.DEFINITION.marks(sentence):
                value *= 0.5 if Cue.SETUP.marks(sentence) else 1.0
                value *= 0.85 ** min(3, sum(_is_symbol(word) for word in sentence.words))
            # Without the figure, talk of its lines and columns is lost on the audience.
            unseen = sentence in self._subjects and not Cue.FINDING.marks(sentence)
            values.append(value * (0.3 if Cue.LEGEND.marks(sentence) else 0.6 if unseen else 1))
        return values

    def _as_report(self, sentence: Sentence) -> float:
        """Among results, what was found counts for more than what was done."""
        if self._material.role_of(sentence) is not Role.RESULTS or Cue.FINDING.marks(sentence):
            return 1.0
        return 0.55 if Cue.FIRST_PERSON.marks(sentence) else 0.9

    def _as_comment(self, sentence: Sentence, anchor: Anchor, shared: float) -> float:
        """A figure with its caption does better alone than with a remark beside the point."""
        if Cue.PROCEDURE.marks(sentence) and not Cue.VERDICT.marks(sentence):
            return 0.35
        if Cue.FINDING.marks(sentence):
            return 1.35 if self._is_about_own_method(sentence) else 1.0
        if Cue.DEFINITION.marks(sentence):
            return 1.0
        if anchor.part.role in (Role.RESULTS, Role.DISCUSSION):
            has_number = any(word.text[:1].isdigit() for word in sentence.words)
            return 1.0 if has_number else 0.85 if sentence in anchor.mentions else 0.6
        return 1.0 if sentence in anchor.mentions or shared >= 0.1 else 0.7

    def _to_visual(self, anchor: Anchor, sentences: Sequence[Sentence]) -> list[float]:
        visual = anchor.visuals[0]
        described = tuple(word for s in (*visual.caption, *visual.statement) for word in s.words)
        theme = self._weights.vector(described)
        position = self._material.position
        places = [position[mention] for mention in anchor.mentions] or [anchor.position]
        # The text after a pointer discusses the thing; the text before a formula leads to it.
        forward, backward = (0.3, 0.15) if visual.kind is VisualKind.FORMULA else (0.09, 0.22)
        values = []
        for sentence in sentences:
            offsets = (position[sentence] - place for place in places)
            distance = min(max(offset * forward, -offset * backward) for offset in offsets)
            apart = self._material.paragraph_of[sentence] not in anchor.paragraphs
            shared = cosine(self._weights.vector(sentence.words), theme)
            value = min(1.2, max(0.2, 1.0 - distance - 0.25 * apart) + 1.2 * shared)
            follows = self._material.previous.get(sentence) in anchor.mentions
            if shared < 0.04 and described and not (follows or sentence in anchor.mentions):
                value *= 0.75
            if visual.kind is VisualKind.THEOREM and Cue.FIRST_PERSON.marks(sentence):
                value *= 0.7  # Between statements, such sentences mostly lead on to the next.
            if _defines_symbol(sentence, described):
                value = max(value, 1.0)
            elif Cue.SETUP.marks(sentence) and visual.kind is not VisualKind.FORMULA:
                value *= 0.3
            if self._material.paragraph_of[sentence].list_depth and apart:
                value *= 0.3  # An item says little away from its list.
            # Far from its pointers, the text may still be about the float before it.
            far = visual.kind in FLOATS and all(abs(position[sentence] - p) > 2 for p in places)
            subjects = self._subjects_of_section if far else self._subjects
            if visual not in subjects.get(sentence, (visual,)):
                value *= 0.3
            elif sentence in anchor.mentions and Cue.FINDING.marks(sentence):
                value *= 1.3
            elif sentence in self._subjects and Cue.FINDING.marks(sentence):
                value = max(value, 1.0)  # The verdict may come at the paragraph's end.
            if visual.kind in (VisualKind.FIGURE, VisualKind.TABLE):
                value *= self._as_comment(sentence, anchor, shared)
            values.append(value * self._as_report(sentence))
        return values

    def _is_about_own_method(self, sentence: Sentence) -> bool:
        """Whether it names that before its verb, rather than a rival."""
        tokens = drop_framing(tagged_tokens(sentence.words))
        subject = tokens[: main_verb(tokens) or 0]
        return any(token.word.text.lower() in self._own_names for token in subject)

    @cached_property
    def _own_names(self) -> set[str]:
        """The coined words of the title, such as "cache-aware" or "FASCD"."""
        texts = [word.text for word in self._material.title]
        coined = (text for text in texts if "-" in text[1:] or text[1:] != text[1:].lower())
        return {"our", "proposed", *map(str.lower, coined)}

    @cached_property
    def _abstract_has_background(self) -> bool:
        abstract = self._material.paragraphs(Role.ABSTRACT)
        opening = [sentence for paragraph in abstract for sentence in paragraph.sentences][:3]
        return len(opening) == 3 and not any(map(Cue.FIRST_PERSON.marks, opening))

    @cached_property
    def _gist(self) -> dict[str, float]:
        material = self._material
        summaries = material.paragraphs(Role.ABSTRACT) or material.paragraphs(Role.INTRODUCTION)
        words = (word for paragraph in summaries for s in paragraph.sentences for word in s.words)
        return self._weights.vector((*material.title, *material.title, *words))

    @cached_property
    def _subjects(self) -> dict[Sentence, list[Visual]]:
        """The floats that a sentence discusses: those that its paragraph last pointed at."""
        floats = {
            label: visual
            for part in self._material.parts
            for visual in part.section.visuals
            for label in visual.labels
            if visual.kind in FLOATS
        }
        subjects = {}
        for paragraph in self._material.paragraphs():
            current: list[Visual] = []
            for sentence in paragraph.sentences:
                words = () if current and Cue.LIKENESS.marks(sentence) else sentence.words
                pointers = (word for word in words if word.kind is WordKind.REFERENCE)
                current = [floats[t] for w in pointers for t in w.targets if t in floats] or current
                if current:
                    subjects[sentence] = current
        return subjects

    @cached_property
    def _subjects_of_section(self) -> dict[Sentence, list[Visual]]:
        """The same, but a float stays the subject until its section points at another."""
        subjects = {}
        for part in self._material.parts:
            current: list[Visual] = []
            for sentence in (s for paragraph in part.paragraphs for s in paragraph.sentences):
                if current := self._subjects.get(sentence, current):
                    subjects[sentence] = current
        return subjects


def _is_symbol(word: Word) -> bool:
    """A letter that stands for something which was introduced elsewhere."""
    name = word.text.removesuffix("'s")
    if word.kind is WordKind.MATH:
        return name[:1].isalpha()
    return len(name) == 1 and name.isupper() and (name != word.text or name not in "AI")


def _defines_symbol(sentence: Sentence, statement: Phrase) -> bool:
    """Whether the sentence introduces a symbol that the statement uses."""
    symbol = next((word.text for word in sentence.words if word.kind is WordKind.MATH), "")
    symbol = symbol.partition("=")[0].partition(":")[0]
    maths = (word.text for word in statement if word.kind is WordKind.MATH)
    return len(symbol) > 1 and Cue.DEFINITION.marks(sentence) and any(symbol in m for m in maths)
