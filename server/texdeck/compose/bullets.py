"""Turns one sentence into bullets, and says how well they would serve."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from texdeck.compose.cues import Cue
from texdeck.compose.engines import Indices, RulesEngine
from texdeck.compose.standalone import (
    Reliance,
    count_words,
    has_pointer,
    is_balanced,
    masked_text,
    reliance,
)
from texdeck.deck import Bullet, excerpt
from texdeck.language.tidying import tidy
from texdeck.paper import Sentence, WordKind

_SHORTEST = 4
_COMFORTABLE = 11
_UNBROKEN = 14
_LONGEST_FORMULA_TEXT = 20
_LONGEST_TERM = 4
_MOST_MEANINGS = 3
_EXPLAINS_SYMBOLS = ("where", "with", "où", "avec", "wobei")
_DEFINES = frozenset(("is", "are", "denotes", "represents", "est", "ist"))
_CITATIONS = (WordKind.CITATION, WordKind.NAMED_CITATION)
_PAUSE_BEFORE = re.compile(
    r"(by \w+ing|using|based on|because|since|while|whereas|but|so|without|in order|even|if"
    r"|where|in which|due to|rather than|instead of|and (thus|\w+ (that|how|an?|the)))\b"
)
_LATIN = re.compile(r"et al|\b(i\.e|e\.g)|^(in (situ|vivo|vitro)|a (priori|posteriori))$")
_FRONTED = re.compile(
    r"(if|when(ever)?|while|whereas|(al)?though|unless|because|since|as|given|to|in|by|for)\b",
    re.IGNORECASE,
)
_TYPED_CITATION = re.compile(r"\bet al\b|\((19|20)\d\d[a-z]?\)")


@dataclass(frozen=True)
class Draft:
    bullets: tuple[Bullet, ...]
    brief: Bullet | None  # Its shortest wording in one piece.
    reliance: Reliance
    quality: float  # 1 for a short, plain statement; 0 for one that no slide should show.
    overlong: bool = False  # Only a key claim makes up for this.


class BulletWriter:
    def __init__(self, engine: RulesEngine, key_sentences: Collection[Sentence]) -> None:
        self._engine = engine
        self._key_sentences = key_sentences
        self._drafts: dict[Sentence, Draft] = {}

    def draft(self, sentence: Sentence) -> Draft:
        if sentence not in self._drafts:
            self._drafts[sentence] = self._draft(sentence)
        return self._drafts[sentence]

    def around_formula(self, sentence: Sentence) -> tuple[list[Bullet], list[Bullet]]:
        """The words that lead into a sentence's formulas, and those that explain its symbols."""
        words = sentence.words
        places = [index for index, word in enumerate(words) if word.kind is WordKind.DISPLAY]
        tail = _trimmed(sentence, tuple(range(places[-1] + 1, len(words))))
        explains = bool(tail) and words[tail[0]].text.lower() in _EXPLAINS_SYMBOLS
        lead = self._lead_in(sentence, places[0])
        meanings = (_fragment(sentence, part) for part in _meanings(sentence, tail[1:]))
        closing = [bullet for bullet in meanings if bullet] if explains else []
        return self._opening(sentence, lead), closing[:_MOST_MEANINGS]

    def list_heading(self, sentence: Sentence) -> Bullet | None:
        """The sentence that opens a list, which may stop short, as in "We need:"."""
        return _fragment(sentence, _trimmed(sentence, self._engine.shorten(sentence)))

    def _opening(self, sentence: Sentence, lead: Indices) -> list[Bullet]:
        if whole := _fragment(sentence, lead):
            return [whole]
        pieces = self._split(sentence, lead) if lead else ()
        stands = pieces and _fragment(sentence, pieces[0].kept)
        readable = stands and not has_pointer(excerpt(sentence, lead))
        return list(pieces) if readable and _longest(pieces) <= _LONGEST_FORMULA_TEXT else []

    def _lead_in(self, sentence: Sentence, end: int) -> Indices:
        if not end:
            return ()
        # The words that touch the formula say what it is, so no cut may take them.
        lead = Sentence(sentence.words[:end])
        whole, short = _trimmed(lead, tidy(lead)), _trimmed(lead, self._engine.shorten(lead))
        return short if short[-1:] == whole[-1:] else whole

    def _draft(self, sentence: Sentence) -> Draft:
        kept = self._engine.shorten(sentence)
        if not kept:
            return Draft((), None, Reliance.ELSEWHERE, 0.0)
        brief = _bullet(sentence, kept)
        bullets = self._split(sentence, kept) or (brief,)
        if sentence in self._key_sentences:
            # What the cut would lose of a key claim is worth a sub-bullet.
            fuller = self._split(sentence, self._engine.claim(sentence))
            if fuller and self._breaks_well(fuller) and _longest(fuller) <= _UNBROKEN + 2:
                bullets = fuller
        said = tuple(index for bullet in bullets for index in bullet.kept)
        leans = reliance(excerpt(sentence, tuple(sorted(set(said)))))
        overlong = _longest(bullets) > self._engine.longest_bullet
        return Draft(bullets, brief, leans, self._quality(sentence, bullets, leans), overlong)

    def _split(self, sentence: Sentence, kept: Indices) -> tuple[Bullet, ...]:
        length = count_words(excerpt(sentence, kept))
        pieces = self._engine.split(sentence, kept) if length > _UNBROKEN else []
        bullets = tuple(_bullet(sentence, indices, depth) for depth, indices in pieces)
        if bullets and (length > self._engine.longest_bullet or self._breaks_well(bullets)):
            return bullets
        return ()

    def _breaks_well(self, bullets: tuple[Bullet, ...]) -> bool:
        """Whether the first is a statement, and the others start where a speaker pauses."""
        head, *rest = bullets
        pauses = (
            bullet.sentence.words[bullet.kept[0] - 1].kind is WordKind.PUNCTUATION
            or _PAUSE_BEFORE.match(bullet.text)
            for bullet in rest
        )
        fronted = _FRONTED.match(head.text) and "," not in head.text
        return not fronted and self._engine.is_statement(head.words) and all(pauses)

    def _quality(self, sentence: Sentence, bullets: tuple[Bullet, ...], leans: Reliance) -> float:
        words = tuple(word for bullet in bullets for word in bullet.words)
        longest, total = _longest(bullets), sum(count_words(bullet.words) for bullet in bullets)
        limit = self._engine.longest_bullet
        if leans is Reliance.ELSEWHERE or total < _SHORTEST or longest > limit + 8:
            return 0.0
        quality = 1 - 0.3 * max(0, longest - _COMFORTABLE) / (limit - _COMFORTABLE)
        text = " ".join(masked_text(bullet.words) for bullet in bullets)
        maths = sum(len(word.text) for word in words if word.kind is WordKind.MATH)
        quality *= 1 - min(0.6, maths / (maths + len(text)))
        flaws = (
            (Cue.ASIDE.is_in(text), 0.25),
            (Cue.ASIDE.marks(sentence), 0.7),
            (total < 6, 0.7),
            (len(bullets) > 1 and count_words(bullets[0].words) < 5, 0.7),
            (total > 26, 0.8),
            (len(bullets) > 1 and not self._breaks_well(bullets), 0.7),
            (leans is Reliance.SLIGHT, 0.88),
            (leans is Reliance.PREVIOUS, 0.65),
            (not self._engine.is_statement(words), 0.5),
            (any(word.kind is WordKind.CODE for word in words), 0.85),
            (sentence.words[-1].text == "?", 0.7),
            (any(word.kind in _CITATIONS for word in words), 0.8),
            (bool(_TYPED_CITATION.search(text)), 0.7),
            (sentence.words[-1].text == ":", 0.3),
        )
        for found, factor in flaws:
            quality *= factor if found else 1.0
        return quality


def _bullet(sentence: Sentence, kept: Indices, depth: int = 0) -> Bullet:
    # What the author emphasised in a few words is a term being defined.
    emphasised = frozenset(index for index in kept if "emph" in sentence.words[index].styles)
    is_latin = _LATIN.search(" ".join(sentence.words[index].text for index in sorted(emphasised)))
    is_term = len(emphasised) <= _LONGEST_TERM < len(kept) and not is_latin
    highlighted = emphasised if is_term else frozenset()
    return Bullet(sentence, kept, depth, highlighted=highlighted, reads_on=depth > 0)


def _longest(bullets: tuple[Bullet, ...]) -> int:
    return max(count_words(bullet.words) for bullet in bullets)


def _fragment(sentence: Sentence, kept: Indices) -> Bullet | None:
    """A bullet that the formula or list beside it completes, if it needs nothing else."""
    words = excerpt(sentence, kept)
    if not 3 <= count_words(words) <= _LONGEST_FORMULA_TEXT:
        return None
    if not is_balanced(masked_text(words)):
        return None
    # Whatever follows completes it, so an open end is no fault.
    completed = (*words, words[-1]._replace(text="□", kind=WordKind.TEXT, glued=False))
    promises = ("following", "follows")
    judged = tuple(word for word in completed if word.text not in promises)
    return _bullet(sentence, kept) if reliance(judged) <= Reliance.SLIGHT else None


def _meanings(sentence: Sentence, tail: Indices) -> list[Indices]:
    """Splits "a is the width, b is the depth, and c is the time" before each symbol."""
    words = sentence.words
    parts: list[list[int]] = [[]]
    for index in tail:
        said = [words[other].text for other in parts[-1]]
        following = [word.text for word in words[index + 1 : index + 2]]
        opens = words[index].kind is WordKind.MATH and _DEFINES.intersection(following)
        if opens and said[-1:] in ([","], [";"], ["and"]) and _DEFINES.intersection(said):
            parts[-1] = parts[-1][:-1]
            parts.append([])
        if words[index].kind is not WordKind.CITATION:
            parts[-1].append(index)
    return [_trimmed(sentence, tuple(part)) for part in parts]


def _trimmed(sentence: Sentence, kept: Indices) -> Indices:
    marks = (",", ".", ";", ":")
    inner = [place for place, index in enumerate(kept) if sentence.words[index].text not in marks]
    return kept[inner[0] : inner[-1] + 1] if inner else ()
