"""Finds the paper's words for the abbreviations and symbols that a slide uses."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from texdeck.compose.material import Material
from texdeck.compose.slides import Content
from texdeck.language.tags import tag_words
from texdeck.language.tokens import word_set
from texdeck.language.weights import is_stop_word
from texdeck.paper import Paper, Phrase, Sentence, VisualKind, WordKind, plain_text

_LINE_LENGTH = 100
_ABBREVIATION = re.compile(r"([A-Z][A-Za-z]{0,6}[A-Z])s?")
_SIMPLE_MATH = re.compile(r"\$((?:\\[a-zA-Z]+(?:\{\\?\w+\})?|[a-zA-Z])(?:_\{?\\?\w+\}?)?)\$")
_INLINE_MATH = re.compile(r"\$[^$]+\$")
_MEANS = ("is", "are", "denotes", "denote", "be", "represents")
_ENDS_MEANING = (",", ".", ";", "and", "(")
_LONGEST_MEANING = 7
_OFTEN_EXPLAINED = 4
_TELLS_NOTHING = word_set("""
    parameter value number numbers set function variable constant point vector matrix element term
    case form quantity
""")


class _Entry(NamedTuple):
    sentence: Sentence
    words: Phrase


class Glossary:
    def __init__(self, paper: Paper, material: Material) -> None:
        self._material = material
        self._abbreviations: dict[str, _Entry] = {}
        self._symbols: defaultdict[str, list[_Entry]] = defaultdict(list)
        self._explained: set[str] = set()
        for sentence in paper.sentences():
            for name, words in _abbreviations(sentence.words):
                self._abbreviations.setdefault(name, _Entry(sentence, words))
            if paper.language == "english":
                for name, words in _symbols(sentence.words):
                    self._symbols[name].append(_Entry(sentence, words))

    def explain(self, content: Content, title: Phrase, position: float) -> tuple[Phrase, ...]:
        """Call it in the order of the talk: an abbreviation is spelt out only at its first use."""
        caption = content.exhibit.caption if content.exhibit else ()
        words = (*title, *(word for bullet in content.bullets for word in bullet.words), *caption)
        shown = plain_text(words).lower()
        chosen = []
        room = _LINE_LENGTH
        for name, entry in (
            *self._used_abbreviations(words),
            *self._used_symbols(content, words, position),
        ):
            text = plain_text(entry.words)
            meaning = plain_text(word for word in entry.words if word.kind is WordKind.TEXT)
            if meaning.removesuffix("s").removesuffix(name).strip().lower() in shown:
                self._explained.add(name)
            elif len(text) <= room:
                chosen.append(entry.words)
                room -= len(text) + 2
                self._explained.add(name)
        return tuple(chosen)

    def _used_abbreviations(self, words: Phrase) -> Iterator[tuple[str, _Entry]]:
        pieces = (piece for word in words for piece in word.text.split("-"))
        for name in dict.fromkeys(piece.removesuffix("s") for piece in pieces):
            if name in self._abbreviations and name not in self._explained:
                yield name, self._abbreviations[name]

    def _used_symbols(
        self, content: Content, words: Phrase, position: float
    ) -> Iterator[tuple[str, _Entry]]:
        maths = [word.latex for word in words if word.kind is WordKind.MATH]
        for visual in content.exhibit.visuals if content.exhibit else ():
            if visual.kind is VisualKind.FORMULA:
                maths.append(visual.latex)
            elif visual.kind is VisualKind.TABLE:
                maths += _INLINE_MATH.findall(visual.latex)
            maths += [w.latex for s in visual.statement for w in s.words if w.kind is WordKind.MATH]
        latex = " ".join(maths)
        for name, entries in self._symbols.items() if maths else ():
            if not re.search(rf"(?<![\w\\{{^]){re.escape(name)}(?![\w'])", latex):
                continue
            entry = self._in_force(name, entries, content, position)
            if entry and entry.sentence not in content.sentences:
                yield name, entry

    def _in_force(
        self, name: str, entries: list[_Entry], content: Content, position: float
    ) -> _Entry | None:
        """Papers reuse their letters, so a meaning holds only near where it was given."""
        material = self._material
        own = content.topic.anchor.paragraphs if content.topic.anchor else ()
        known = [
            entry
            for entry in entries
            if material.position[entry.sentence] <= position + 1
            or material.paragraph_of[entry.sentence] in own
        ]
        home = content.topic.part
        near = [e for e in known if material.part_of[material.paragraph_of[e.sentence]] is home]
        if near:
            return min(near, key=lambda entry: abs(material.position[entry.sentence] - position))
        heads = {entry.words[-1].text.lower() for entry in entries}
        distinctive = "_" in name or "cal" in name or len(entries) >= _OFTEN_EXPLAINED
        return known[0] if known and distinctive and len(heads) == 1 else None


def _abbreviations(words: Phrase) -> Iterator[tuple[str, Phrase]]:
    """Reads "weighted model counting (WMC)"."""
    for index in range(2, len(words) - 1):
        if words[index - 1].text != "(" or words[index + 1].text != ")":
            continue
        found = _ABBREVIATION.fullmatch(words[index].text)
        if not found:
            continue
        letters = ".*".join(letter for letter in found[1].lower())
        for start in range(index - 2, max(-1, index - 4 - len(found[1])), -1):
            long_form = words[start : index - 1]
            if long_form[0].kind is not WordKind.TEXT:
                break
            if not is_stop_word(long_form[0].text) and re.match(
                letters, plain_text(long_form).lower()
            ):
                yield found[1], _plain(words[start : index + 2])
                break


def _symbols(words: Phrase) -> Iterator[tuple[str, Phrase]]:
    """Reads "the learning rate $h$" and "$h$ is the learning rate"."""
    for index, word in enumerate(words):
        found = _SIMPLE_MATH.fullmatch(word.latex) if word.kind is WordKind.MATH else None
        if not found or any(
            after.glued and after.kind is WordKind.TEXT for after in words[index + 1 : index + 2]
        ):
            continue
        meaning = _stated_meaning(words, index) or _apposed_meaning(words, index)
        if len(meaning) > 1 or (meaning and meaning[0].text.lower() not in _TELLS_NOTHING):
            colon = word._replace(text=":", latex=":", kind=WordKind.PUNCTUATION, glued=True)
            first = meaning[0]._replace(glued=False)
            yield found[1], _plain((word._replace(glued=False), colon, first, *meaning[1:]))


def _stated_meaning(words: Phrase, index: int) -> Phrase:
    texts = [word.text.lower() for word in words[index : index + _LONGEST_MEANING + 4]]
    opens = index == 0 or words[index - 1].text.lower() in ("where", "let", ",", "and", "here")
    if not opens or len(texts) < 4 or texts[1] not in _MEANS or texts[2] not in ("the", "a", "an"):
        return ()
    end = next((place for place, text in enumerate(texts) if text in _ENDS_MEANING), 0)
    meaning = words[index + 3 : index + end]
    if not meaning or any(word.kind not in (WordKind.TEXT, WordKind.MATH) for word in meaning):
        return ()
    return meaning if meaning[-1].kind is WordKind.TEXT else ()


def _apposed_meaning(words: Phrase, index: int) -> Phrase:
    articles = ("the", "a", "an")
    around = [word.text for word in words[max(0, index - 1) : index + 2 : 2]]
    if around in ([",", ","], [",", "."]):
        index -= 1  # As in "the roughness, $r$, is".
    start = next(
        (i for i in range(index - 2, max(-1, index - 5), -1) if words[i].text.lower() in articles),
        None,
    )
    is_number_set = "mathbb" in words[index].latex
    if is_number_set or start is None or (start and words[start - 1].text == "of"):
        return ()
    meaning = words[start + 1 : index]
    if any(word.kind is not WordKind.TEXT or is_stop_word(word.text) for word in meaning):
        return ()
    tags = tag_words(words)[start + 1 : index]
    if tags[-1].startswith("NN") and all(tag.startswith(("NN", "JJ")) for tag in tags):
        return meaning
    return ()


def _plain(words: Phrase) -> Phrase:
    return tuple(w._replace(styles=tuple(s for s in w.styles if s != "emph")) for w in words)
