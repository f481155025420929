"""Makes slides of the planned contents: titles, notes, glossaries and identities."""

from collections.abc import Iterable
from dataclasses import replace
from statistics import median_low

from texdeck.compose.cues import Cue
from texdeck.compose.glossary import Glossary
from texdeck.compose.material import Material
from texdeck.compose.slides import Content
from texdeck.compose.standalone import count_words
from texdeck.compose.titles import Titler
from texdeck.deck import Bullet, Slide, SlideKind
from texdeck.language.roles import Role
from texdeck.paper import Paragraph, Phrase, Sentence, WordKind, fingerprint
from texdeck.visuals.captions import beyond_title

# About a minute of speech, and what a note page holds.
_NOTE_WORDS = 130


class Finisher:
    def __init__(self, material: Material, titler: Titler, glossary: Glossary) -> None:
        self._material = material
        self._titler = titler
        self._glossary = glossary
        self._owned: set[Paragraph] = set()
        self._identities: set[str] = set()

    def finish_all(self, contents: Iterable[Content]) -> list[Slide]:
        # Visuals that one sentence introduces keep the order in which they stand.
        ordered = sorted(contents, key=lambda c: (self._position(c), self._visual_position(c)))
        # A heading such as "Results" belongs over the results, not over the set-up before them.
        titles = {c: self._titler.title(c) for c in sorted(ordered, key=_waits_for_title)}
        return [self._slide(c, *titled, None) for c in ordered if (titled := titles[c])]

    def finish(self, content: Content, own: tuple[Paragraph, ...]) -> Slide | None:
        titled = self._titler.title(content)
        return self._slide(content, *titled, own) if titled else None

    def _slide(
        self,
        content: Content,
        title: Phrase,
        title_sentence: Sentence | None,
        own: tuple[Paragraph, ...] | None,
    ) -> Slide:
        if exhibit := content.exhibit:
            exhibit = replace(exhibit, caption=beyond_title(exhibit.caption, title))
        is_summary = content.topic.cue is Cue.FINDING
        if own is None:
            own = () if is_summary else self._take_paragraphs(content)
        return Slide(
            id=self._identity(content),
            kind=SlideKind.SUMMARY if is_summary else SlideKind.CONTENT,
            title=title,
            bullets=_with_headline(content.bullets) if is_summary else content.bullets,
            exhibit=exhibit,
            notes=self._notes(content, own),
            paragraphs=own,
            title_sentence=title_sentence,
            glossary=self._glossary.explain(content, title, self._position(content)),
        )

    @staticmethod
    def identity_for(cue: Cue) -> str:
        """A talk has one problem, contribution and summary slide, so an update can know them."""
        return fingerprint(cue.name)[:8]

    def _visual_position(self, content: Content) -> float:
        anchor = content.topic.anchor
        return self._material.position[anchor.visuals[0]] if anchor else 0

    def _position(self, content: Content) -> float:
        topic, position = content.topic, self._material.position
        if topic.cue is Cue.FINDING:
            return len(position) + 1
        if topic.cue is Cue.PROBLEM:
            return -1
        if topic.anchor:
            return topic.anchor.position
        role_of = self._material.role_of
        places = [position[s] for s in content.sentences if role_of(s) is not Role.ABSTRACT]
        return median_low(places or [position[topic.paragraphs[-1].sentences[0]]])

    def _take_paragraphs(self, content: Content) -> tuple[Paragraph, ...]:
        anchor = content.topic.anchor
        used = (*content.sentences, *(anchor.mentions[:1] if anchor else ()))
        touched = {self._material.paragraph_of[sentence] for sentence in used}
        own = tuple(
            paragraph
            for paragraph in content.topic.paragraphs
            if (paragraph in touched or not (anchor or content.topic.cue))
            and paragraph not in self._owned
        )
        self._owned.update(own)
        return own

    def _notes(self, content: Content, own: tuple[Paragraph, ...]) -> tuple[Sentence, ...]:
        """The bullets' sentences in full, then the text nearest to them."""
        position = self._material.position
        places = [position[s] for s in content.sentences] or [self._position(content)]
        around = sorted(
            (sentence for paragraph in own for sentence in paragraph.sentences),
            key=lambda sentence: min(abs(position[sentence] - place) for place in places),
        )
        visuals = content.exhibit.visuals if content.exhibit else ()
        described = [s for visual in visuals for s in (*visual.caption, *visual.statement)]
        notes: list[Sentence] = []
        room = _NOTE_WORDS
        for sentence in dict.fromkeys((*content.sentences, *around, *described)):
            length = count_words(sentence.words)
            if length <= room or not notes:
                notes.append(sentence)
                room -= length
        return tuple(sorted(notes, key=lambda sentence: position.get(sentence, len(position))))

    def _identity(self, content: Content) -> str:
        anchor = content.topic.anchor
        if content.topic.cue:
            return self.identity_for(content.topic.cue)
        seed = anchor.visuals[0].id if anchor else content.sentences[0].fingerprint
        identity = fingerprint(seed)[:8]
        while identity in self._identities:
            identity = fingerprint(identity)[:8]
        self._identities.add(identity)
        return identity


def _waits_for_title(content: Content) -> bool:
    topic = content.topic
    return topic.part.role is Role.RESULTS and not (topic.anchor or topic.directives)


def _with_headline(bullets: tuple[Bullet, ...]) -> tuple[Bullet, ...]:
    """Highlights the first percentage or factor among the takeaways."""
    for place, bullet in enumerate(bullets):
        for index in bullet.kept:
            word = bullet.sentence.words[index]
            is_number = word.kind in (WordKind.TEXT, WordKind.MATH) and word.text[:1].isdigit()
            if is_number and word.text.endswith(("%", "×", "x", "-fold")):
                marked = replace(bullet, highlighted=bullet.highlighted | {index})
                return (*bullets[:place], marked, *bullets[place + 1 :])
    return bullets
