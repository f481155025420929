"""Judges how much a bullet leans on text that the audience cannot see."""

import re
from enum import IntEnum

from texdeck.paper import Phrase, WordKind, plain_text


class Reliance(IntEnum):
    NONE = 0
    SLIGHT = 1  # It reads better after the sentence before it.
    PREVIOUS = 2  # It makes sense only after the sentence before it.
    ELSEWHERE = 3  # It points at something that no slide shows, or it is half a sentence.


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(alternatives, re.IGNORECASE)


_POINTS_ELSEWHERE = _words(
    r"\b(fig(ure)?s?|tables?|tableau|(sub)?sections?|sec|chapters?|eqs?|equations?|appendix"
    r"|algorithms?|theorems?|lemmas?|lines?|steps?|cases?)\.? ?\(?([A-Z]?\d|[IVX]+\b)"
    r"|\b(see|cf|aforementioned|above-?mentioned|as follow(s|ing)|ibid|ci-dess(us|ous)|footnote)\b"
    r"|\b(the|as|shown|given|described|discussed|mentioned|defined|listed|presented|noted|seen"
    r"|introduced|stated|explained) (above|below|earlier|before|previously|later)\b"
    r"|\b(above|below)(,|$| (is|are|we|and)\b)|\bthe following\b|\bthe (figure|table|plot)s?\b"
    r"|\b(is|are) (also )?(shown|given|listed|reported|presented|summari[sz]ed|illustrated"
    r"|depicted|displayed|plotted|described|discussed|provided|detailed)$|https?:|www\.|last-mentioned"
    r"|\b(two|three|four|five|several|\d) (\w+ )?(reasons|ways|steps|parts|things|observations)$"
    r"|^\(|\b(with|has|have) (two|three) (consequences|effects|implications|advantages)$"
    r"|\(\d\w{0,2}\)$|\b(pair|row|case|example|item|panel) (?-i:[A-Z])\b"
)
_OPENS_BACKWARDS = _words(
    r"(this|these|that|those|it|its|they|their|them|he|she|his|her|such|here|both|neither|either"
    r"|another|others?|the (other|same|first|second|third|last|rest|remaining|reason|result(ing)?)"
    r"|a (second|third|similar|further)|(one|each|all|some|most|none) of (these|them|those)"
    r"|however|but|and|or|so|yet|then|thus|hence|therefore|also|instead|otherwise|similarly"
    r"|likewise|conversely|moreover|furthermore|nevertheless|nonetheless|consequently|again"
    r"|for (example|instance)|in (contrast|addition|other words|particular|turn)|to do (so|this)"
    r"|(in|for) that|the (opposite|converse)|to \w+ (it|them)"
    r"|analogously|meanwhile|afterwards|next|subsequently|accordingly|alternatively|still|now"
    r"|on the (other|one|contrary)|at the (other|same)|in (a )?(second|comparison)|by contrast"
    r"|(similar|compared|in addition|contrary) to (that|the previous)|as a (result|consequence)"
    r"|the (answer|idea|point|problem|issue|difference|effect|goal|aim|key|trick|solution|question"
    r"|process|procedure|situation|cause|choice|observation|values?|cases?|two|three)"
    r" (is|was|are|were|here|then|can|has|depends|lies)"
    r"|doing so|which|where|whereas|i\.e|e\.g"
    r"|ce|cet|cette|ces|cela|ceci|celui|celle|ceux|ils|elles?|cependant|mais|donc|ainsi"
    r"|dies(e[rsmn]?)?|jedoch|aber|daher)\b"
)
_OPENS_BY_ITSELF = _words(
    r"this (paper|work|article|thesis|study|letter|report|note)\b|both \S+( \S+){0,3} and\b"
    r"|it (is|was|can be|may be|remains|has been) (\w+ ){1,3}(to|that|whether)\b"
    r"|this is the first\b|cet article|ce travail"
)
_REFERS_BACK = _words(
    r"\b(this|these|such(?! (as|that))|the (latter|former|previous|preceding))\b"
    r"(?! (paper|work|article|thesis|study|letter|report|note|document)\b)"
    r"|\b(in|for|to|of|from|with|at|by|make|makes|handle) that \w+(,|$)|\bdo(es|ing)? (so|both)\b"
    r"|\bthe other (two|three)\b|\bthe others\b|\b(remains?|stays?) (\w+ )?the same\b"
    r"|\b(the|an?) (first|second|third|last|other) (\w+ )?(approach|step|case|option|one|method|way"
    r"|suite|experiment|term|setting|variant|scenario)"
    r"|\b(even (\w+er|more|less)|is further from)\b(?!.* than)"
)
# In "We give a new view, and test that view", the bullet holds what it points at.
_NAMED_BEFORE = _words(r"(\b(\w{4,})\b.{1,200}\b)(?:this|that|these) \2\b")
_PRONOUN_AFTER_PHRASE = _words(
    r"(with|in|on|for|at|as|by) (\S+ ){1,5}(it (?!is|was|can|may)|they |its |their )"
)
_MAY_REFER_BACK = _words(
    r"\b(it|they|them|those|ones|also|the same|the other|again|then|here|now|still|as well$)\b"
)
_OPEN_END = _words(
    r"(\b(a|an|the|of|to|in|by|as|and|or|that|is|are|with|for|from|than|where|which|be|have|get)|[,;:(])$"
)


def reliance(words: Phrase) -> Reliance:
    if has_pointer(words):
        return Reliance.ELSEWHERE
    text = masked_text(words)
    if _POINTS_ELSEWHERE.search(text) or _OPEN_END.search(text) or not is_balanced(text):
        return Reliance.ELSEWHERE
    if _OPENS_BACKWARDS.match(text) and not _OPENS_BY_ITSELF.match(text):
        return Reliance.PREVIOUS
    resolved = _NAMED_BEFORE.sub(r"\1the \2", text)
    if _REFERS_BACK.search(resolved) or _PRONOUN_AFTER_PHRASE.match(text):
        return Reliance.PREVIOUS
    return Reliance.SLIGHT if _MAY_REFER_BACK.search(text) else Reliance.NONE


def has_pointer(words: Phrase) -> bool:
    return any(word.kind in (WordKind.REFERENCE, WordKind.DISPLAY) for word in words)


def masked_text(words: Phrase) -> str:
    """The text with maths and code blanked, so that a variable is not read as a word."""
    opaque = (WordKind.MATH, WordKind.CODE)
    return plain_text(
        word._replace(text="□") if word.kind in opaque and "://" not in word.text else word
        for word in words
    )


def is_balanced(text: str) -> bool:
    return all(text.count(left) == text.count(right) for left, right in ("()", "[]", "“”"))


def count_words(words: Phrase) -> int:
    return len(plain_text(words).split())
