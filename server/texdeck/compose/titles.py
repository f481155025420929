"""Gives each slide a title of the paper's own words that no other slide has."""

import re
from collections.abc import Iterable, Iterator

from texdeck.compose.cues import Cue
from texdeck.compose.keyphrases import closing_phrase, key_phrases, opening_phrase
from texdeck.compose.selection import Part
from texdeck.compose.slides import Content
from texdeck.compose.standalone import count_words, has_pointer, reliance
from texdeck.deck import Bullet, excerpt
from texdeck.language.roles import Role
from texdeck.language.sentences import plain_words
from texdeck.language.weights import Weights, terms
from texdeck.paper import Paper, Phrase, Sentence, Visual, VisualKind, WordKind, plain_text
from texdeck.visuals.captions import caption_title
from texdeck.visuals.fit import Fitter

# The only words on a slide that the paper did not write: the names of a talk's fixed parts.
_LABELS = {
    "english": ("Contributions", "Summary", "Outline", "References", "in full"),
    "french": ("Contributions", "Bilan", "Plan", "Références", "en entier"),
    "german": ("Beiträge", "Zusammenfassung", "Gliederung", "Literatur", "vollständig"),
}
_LABEL_NAMES = ("contributions", "summary", "outline", "references", "whole")
_GENERIC = re.compile(
    r"(introduction|background|overview|methods?|methodology|approach|(experimental )?results?"
    r"|experiments?|evaluation|discussion|conclusions?|analysis|definitions?|properties|examples?"
    r"|results and discussion|preliminaries|remarks?|notes?|general|tests?|(the )?algorithms?"
    r"|applications?|plots?|performance|data|résultats|méthodes?)$"
)
_CAPTION_OPENING = re.compile(
    r"((the|an?) )?((plot|graph|illustration|diagram|visuali[sz]ation)s? of (the )?)?",
    re.IGNORECASE,
)


class Titler:
    def __init__(self, paper: Paper, weights: Weights, fitter: Fitter, taken: Iterable[str]):
        self._paper = paper
        self._weights = weights
        self._fitter = fitter
        self._taken = {_key(title) for title in taken}

    def title(self, content: Content) -> tuple[Phrase, Sentence | None] | None:
        """The best free title, and the sentence that it is from. None if there is no free one."""
        own = next((d.title for d in content.topic.directives if d.title), ())
        if own:
            self.claim(own)
            return own, None
        if content.claim and self.claim(content.claim.words):
            return content.claim.words, content.claim.sentence
        too_long = []
        for candidate in self._candidates(content):
            if not self._fitter.title_fits(candidate):
                too_long.append(candidate)
            elif self.claim(candidate):
                return candidate, None
        return next(((title, None) for title in too_long if self.claim(title)), None)

    def label(self, name: str) -> Phrase:
        language = self._paper.language.removeprefix("n")  # Babel's "ngerman" is German.
        text = _LABELS.get(language, _LABELS["english"])[_LABEL_NAMES.index(name)]
        return self.words(text)

    def words(self, text: str) -> Phrase:
        return plain_words(text, self._paper.sections[0].source)

    def claim(self, title: Phrase) -> bool:
        key = _key(plain_text(title))
        if not key or key in self._taken:
            return False
        self._taken.add(key)
        return True

    def _candidates(self, content: Content) -> Iterator[Phrase]:
        topic = content.topic
        section = _section_name(topic.part)
        visual = content.exhibit.visuals[0] if content.exhibit else None
        if topic.part.section.directives.title:
            yield topic.part.section.directives.title
        if topic.cue is Cue.FINDING:
            name = plain_text(section)
            promises = Cue.FUTURE.is_in(name) and not any(map(Cue.FUTURE.marks, content.sentences))
            yield section if Cue.CLOSING.is_in(name) and not promises else ()
            yield self.label("summary")
        elif topic.cue is Cue.CONTRIBUTION:
            yield self.label("contributions")
        elif topic.cue is Cue.PROBLEM:
            yield section
        if visual and visual.kind is VisualKind.THEOREM:
            yield heading(visual.title)
            yield _defined_term(visual)
        if visual and visual.caption:
            yield heading(_subject(caption_title(visual)))
        if not topic.cue:
            yield from _run_in_headings(content)
        subject = self._formula_name(content)
        if count_words(subject) > 1:
            yield subject
        is_generic = _GENERIC.match(_key(plain_text(section)))
        if not is_generic:
            yield section
        yield subject
        yield from (heading(_term(bullet)) for bullet in content.bullets[:1])
        if visual and visual.caption:
            opening = opening_phrase(visual.caption[0].words, self._paper.language)
            yield heading(opening) if len(opening) > 1 else ()
            if topic.part.role is Role.RESULTS and topic.part.parents and is_generic:
                yield heading(topic.part.parents[0].title)
        phrases = [heading(phrase) for phrase in self._key_phrases(content, visual)]
        known = set(terms((*section, *self._paper.title)))
        fresh = [p for p in phrases if count_words(p) > 1 and not known >= set(terms(p))]
        if topic.anchor and topic.anchor.needs_words:
            # "Methods" does not say what a formula is.
            yield from (phrase for phrase in phrases if count_words(phrase) > 1)
        yield section
        if section and not (is_generic or topic.part.role is Role.INTRODUCTION):
            yield from (self._joined(section, phrase) for phrase in fresh[:2])
        yield from fresh
        if section:
            news = (phrase for phrase in phrases if not set(terms(section)) >= set(terms(phrase)))
            yield from (self._joined(section, phrase) for phrase in news)
        yield from phrases
        yield self.words(f"{visual.name} {visual.number}") if visual and visual.number else ()
        yield from sorted((heading(bullet.words) for bullet in content.bullets), key=reliance)

    def _formula_name(self, content: Content) -> Phrase:
        """From a lead-in such as "The pressure drop is given by"."""
        anchor = content.topic.anchor
        if not (anchor and anchor.needs_words):
            return ()
        for bullet in content.bullets:
            if bullet.sentence in anchor.mentions and Cue.NAMING.is_in(bullet.text):
                language = self._paper.language
                # In "A better measure is the pressure drop", the name comes last.
                last = closing_phrase(bullet.words, language)
                return heading(_term(bullet) or last or opening_phrase(bullet.words, language))
        return ()

    def _key_phrases(self, content: Content, visual: Visual | None) -> list[Phrase]:
        if visual and visual.caption:
            shown = [visual.caption[0].words]
        else:
            shown = [bullet.words for bullet in content.bullets]
            shown += [sentence.words for sentence in visual.statement] if visual else []
        if content.topic.anchor and not (visual and visual.caption):
            shown += [sentence.words for sentence in content.topic.anchor.mentions[:1]]
        around = [s.words for paragraph in content.topic.paragraphs for s in paragraph.sentences]
        return key_phrases(shown, around, self._weights, self._paper.language)

    def _joined(self, first: Phrase, second: Phrase) -> Phrase:
        colon = self.words(":")[0]._replace(glued=True)
        return (*first, colon, second[0]._replace(glued=False), *second[1:])


def heading(words: Phrase) -> Phrase:
    """The words as a title: capitalised, without citations, emphasis or closing punctuation."""
    kept = [word for word in words if word.kind is not WordKind.CITATION]
    while kept and kept[-1].text in (".", ":", ",", "—", "–"):
        kept.pop()
    if not kept or has_pointer(tuple(kept)):
        return ()
    loud = ("emph", "textbf", "textit")
    kept = [
        w._replace(styles=tuple(style for style in w.styles if style not in loud)) for w in kept
    ]
    # An excerpt that starts past the first word gets a capital.
    return excerpt(Sentence((kept[0], *kept)), tuple(range(1, len(kept) + 1)))


def _subject(caption: Phrase) -> Phrase:
    """Without an opening such as "A plot of the". Empty if that leaves too little."""
    opening = _CAPTION_OPENING.match(" ".join(word.text for word in caption))
    rest = caption[len(opening[0].split()) :] if opening else caption
    return rest if count_words(rest) >= 2 or not opening or not opening[0] else ()


def _section_name(part: Part) -> Phrase:
    return () if part.role is Role.ABSTRACT else heading(part.section.title)


def _run_in_headings(content: Content) -> Iterator[Phrase]:
    said = set(content.sentences)
    if content.topic.anchor:
        said.update(content.topic.anchor.mentions)
    current: Phrase = ()
    # A run-in heading holds for the paragraphs after it too.
    for paragraph in content.topic.part.section.paragraphs:
        current = paragraph.heading if paragraph.heading and not paragraph.list_depth else current
        if not said.isdisjoint(paragraph.sentences):
            yield heading(current)
            return


def _defined_term(visual: Visual) -> Phrase:
    words = [word for sentence in visual.statement for word in sentence.words]
    start = next((i for i, word in enumerate(words) if "emph" in word.styles), len(words))
    end = next((i for i in range(start, len(words)) if "emph" not in words[i].styles), len(words))
    return heading(tuple(words[start:end])) if end - start <= 5 and "fin" in visual.name else ()


def _term(bullet: Bullet) -> Phrase:
    indices = sorted(bullet.highlighted)
    whole = len(indices) >= 2 and indices[-1] - indices[0] == len(indices) - 1
    return tuple(bullet.sentence.words[index] for index in indices) if whole else ()


def _key(title: str) -> str:
    return " ".join(re.findall(r"\w+", title.casefold()))
