"""Where a sentence can break into a bullet and the sub-bullets that read on from it."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from texdeck.language import syntax
from texdeck.language.framing import SECOND_ACTION
from texdeck.language.lexicon import usual_tag
from texdeck.language.modifiers import MEANS, ends_with_participle, is_apposition
from texdeck.language.tags import FINITE, NOUNS
from texdeck.language.tails import starts_second_claim
from texdeck.language.tidying import trim
from texdeck.language.tokens import Pattern, Tokens, count_words

_COMFORTABLE_WORDS = 12
_LONGEST_BULLET = 20
_FEWEST_WORDS = 4
_FEWEST_PHRASE_WORDS = 5
_MOST_JOINTS = 12
# How badly a break reads, counted in words over the comfortable length.
_AT_COMMA, _AT_CLAUSE, _AT_RELATIVE, _AFTER_OPENING, _AT_PREPOSITION = 1, 2, 4, 8, 12
# A head that is not true without its sub-bullet had better stay with it.
_UNDER_LIMIT = 3
# A sub-bullet with a stronger joint inside it hangs the rest of the sentence from the wrong word.
_MISPLACED = 5

_CLAUSE = Pattern(
    r"because|since(?! <num>| ,| the (?:early|late|\w+ of))|so (?:that|as to)|in order to"
    r"|while|whereas|without \w+ing|although"
    r"|(?:even|only|especially) (?:if|when|though)|if(?! and)|when|whenever|unless|as long as"
    r"|provided that|compared (?:to|with)|due to|thanks to|instead of|as well as|such that"
    r"|as (?:it|they|we)|if and only if"
)
_AFTER_COMMA = Pattern(
    r"but|yet|so|thus|thereby|hence|i\.e\.?|e\.g\.?|namely|with|without|as|especially|rather than"
    r"|particularly|in particular|for (?:example|instance)|such as|including|like|even|unlike"
    r"|however|rather|though"
    r"|which|where|who|whose|(?:\w+ ){1,2}(?:which|whom)|(?:similar|comparable|consistent) \w+"
    r"|(?:\w+ly|likely|often|mostly|also) (?:because|due|by|\w+ing|\w+ed)|by|via|regardless of"
)
_RELATIVE = Pattern(r"which|where|who|whose|(?:in|for|on|with|to) which|such as|rather than")
_PREPOSITION = Pattern(
    r"in|on|for|with|from|at|across|over|under|during|within|without|through|into|after"
    r"|before|according to|regardless of|by"
)
_NEEDS_INFINITIVE = Pattern("ways?|ability|need|order|attempts?|us|time|means|potential")
_UNIVERSAL = Pattern("all|every|each|any|no|only|those|first")


class _Joint(NamedTuple):
    start: int  # Of the sub-bullet.
    cost: int


def break_up(tokens: Tokens) -> list[Tokens]:
    """Two or three pieces that hold every word, or nothing where no break helps."""
    joints = sorted(sorted(_find_joints(tokens), key=lambda joint: joint.cost)[:_MOST_JOINTS])
    best, least = [], _excess(tokens) + _AT_CLAUSE
    for chosen in (*combinations(joints, 1), *combinations(joints, 2)):
        bounds = pairwise((0, *(joint.start for joint in chosen), len(tokens)))
        parts = [trim(tokens[start:end]) for start, end in bounds]
        cost = sum(joint.cost for joint in chosen) + sum(map(_excess, parts))
        later = (joint.cost for joint in joints if joint.start > chosen[-1].start)
        cost += _MISPLACED * (chosen[-1].cost > _AT_CLAUSE >= min(later, default=_AT_RELATIVE))
        cost += _MISPLACED * (sum(joint.cost > _AT_CLAUSE for joint in chosen) > 1)
        if cost < least and min(map(count_words, parts)) >= _FEWEST_WORDS:
            best, least = parts, cost
    return best


def _excess(part: Tokens) -> float:
    over = max(0, count_words(part) - _COMFORTABLE_WORDS)
    return over + over**2 / 16 + _AT_RELATIVE * (count_words(part) > _LONGEST_BULLET)


def _find_joints(tokens: Tokens) -> Iterator[_Joint]:
    verb = syntax.main_verb(tokens)
    if verb is None:
        return
    commas = syntax.find_marks(tokens[:verb], ",")
    opened = tokens[0].tag in ("IN", "TO", "WRB", "VBG", "VBN")
    if opened and commas and commas[-1] > _FEWEST_PHRASE_WORDS:
        rest = tokens[commas[-1] + 1 :]
        # A comma of a list, as in "For A, B and C we ...", ends no opening.
        sure = len(commas) == 1 or rest[0].tag in ("PRP", "DT", "PRP$", "EX")
        sure = sure or (rest[0].tag == "NNP" and tokens[commas[-2] + 1].text == "with")
        if sure and syntax.starts_with_subject(rest):
            yield _Joint(commas[-1] + 1, _AFTER_OPENING)
    for index in range(verb + 2, len(tokens) - 2):
        if tokens[index].depth or tokens[index].word.glued:
            continue
        cost, head = _cost(tokens[:index], tokens[index:], verb), trim(tokens[:index])
        if cost and syntax.is_finished(head) and not _splits_subject(tokens[index:]):
            limited = cost > _AT_COMMA and syntax.NEGATION.occurs(head[verb:])
            yield _Joint(index, cost + _UNDER_LIMIT * limited)


def _splits_subject(tail: Tokens) -> bool:
    """As in "Pumps leak, and the seal, which is old, fails": the last verb is not the tail's."""
    if any(tail[index + 1].tag in FINITE for index in syntax.find_marks(tail[:-1], ",")):
        return not syntax.find_marks(tail, "and")
    is_phrase = tail[0].tag in ("VBN", "VBG") or (_PREPOSITION.match(tail) and tail[1].tag != "WDT")
    end = min(syntax.find_marks(tail, ",", ";", ":"), default=len(tail))
    return (
        bool(is_phrase) and syntax.has_verb(tail[:end]) and not syntax.has_subordinate(tail[:end])
    )


def _cost(head: Tokens, tail: Tokens, verb: int) -> int:
    """0 where there is no joint."""
    last, first = head[-1], tail[0]
    if first.text == "and":
        clean = last.tag in (*NOUNS, ")", ",", "JJ", "JJR")
        second = starts_second_claim(trim(head), tail[1:], verb) or _acts_again(head, tail, verb)
        if not clean or not second:
            return 0
        return _AT_COMMA if last.tag == "," else _AT_CLAUSE
    if last.text in (";", "—"):
        return _AT_COMMA if len(syntax.find_marks(head + tail, last.text)) == 1 else 0
    if last.tag == ",":
        return _AT_COMMA if head[-2].tag != "FW" and _follows_comma(head[verb:-1], tail) else 0
    ends_phrase = last.tag in (*NOUNS, ")")
    if _CLAUSE.match(tail) or (first.text == "but" and syntax.has_verb(tail[:3])):
        complete = ends_phrase or last.tag in ("JJ", "JJR", "VBN") or last.text.endswith("ly")
        return _AT_CLAUSE if complete and not _CLAUSE.match(head[-1:] + tail) else 0
    if not ends_phrase:
        return 0
    if MEANS.match(tail):
        return _AT_CLAUSE
    participle = first.tag in ("VBN", "VBG") and tail[1].tag in ("IN", "TO", "DT")
    participle = participle and tail[1].text != "that"
    infinitive = (
        first.text == "to" and tail[1].tag == "VB" and not _NEEDS_INFINITIVE.match(head[-1:])
    )
    if first.tag == "WDT" or _RELATIVE.match(tail) or participle or infinitive:
        # "All pumps" must not stand alone where the paper has "all pumps that leak".
        return _AT_PREPOSITION if _UNIVERSAL.occurs(head[-4:]) else _AT_RELATIVE
    # A figure stays with the setting that it was measured in.
    if count_words(tail) < _FEWEST_PHRASE_WORDS or any(t.text == "<num>" for t in head[-3:]):
        return 0
    return _AT_PREPOSITION if _PREPOSITION.match(tail) else 0


def _acts_again(head: Tokens, tail: Tokens, verb: int) -> bool:
    """In "We state the law and derive its limits", the tagger misses the second verb."""
    length = SECOND_ACTION.match(tail)
    if not 0 < length < len(tail) or not any(token.text == "we" for token in head[:verb]):
        return False
    # In "training and test sets", the word is more often a noun.
    sure = usual_tag(tail[length - 1].text) in ("VB", "VBP") and tail[length].tag in ("NNS", "JJ")
    return sure or tail[length].tag in ("DT", "PRP$", "WRB", "CD")


def _follows_comma(predicate: Tokens, tail: Tokens) -> bool:
    """Whether a phrase or clause starts there, rather than the next item of a list."""
    if tail[0].tag in FINITE:
        return False
    if _CLAUSE.match(tail) or _AFTER_COMMA.match(tail) or is_apposition(predicate, tail):
        return True
    if tail[0].tag == "VBG":
        return not ends_with_participle(predicate)
    if tail[0].tag == "VBN":
        return tail[1].tag in ("IN", "TO", "VBG", "RB", "DT", "NNP")
    return tail[0].text == "the" and not syntax.find_marks(predicate + tail, ",", "and", "or")
