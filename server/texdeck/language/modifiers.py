"""The phrases at the end of a claim that tell how, why or which, and when the claim can lose them.

"We built a pump that runs dry" entails "We built a pump". Under a negation, a condition or a
ranking such a step is false, and a figure may hold only for what the phrase names.
"""

from itertools import pairwise

from texdeck.language import syntax
from texdeck.language.tags import BE, FINITE, NOUNS
from texdeck.language.tokens import Pattern, Tokens, count_words, word_set
from texdeck.language.weights import terms

# A claim must say this much by itself before it may lose a modifier.
_RICH_WORDS = 7
_RICH_TERMS = 4

MEANS = Pattern(r"(?:by|through) (?:\w+ly |first )?\w+ing|using|via|by means of")
_ENDING = r"(?:e|es|ed|s|y|ies|ied)?"
# These verbs are complete with their object. Others may need what follows: "allow A to run".
_ACTION = Pattern(
    r"(?:us|introduc|leverag|utili[sz]|includ|comput|creat|generat|examin|analy[sz]|evaluat|propos"
    r"|present|implement|perform|conduct|adopt|employ|exploit|develop|construct|collect|modif|stud"
    r"|investigat|explor|provid|deriv|describ|design|demonstrat|measur|test|verif|run|ran|buil[dt])"
    + _ENDING
)
_TAKES_PURPOSE = Pattern(rf"(?:appl|add|combin|compar|extend|augment|incorporat|sampl){_ENDING}")
_PLACES = word_set("in for with on across during from at within over under")
_RELATIONAL = Pattern(
    r"(?:effect|impact|influence|dependenc[ey]|comparison|combination|relation|relationship|role"
    r"|difference|application|interaction|correlation|integration|mapping|change|transition|need"
    r"|use|range|focus|bound|limit|constraint|interest|consistency|agreement|alignment)s?"
)
# These nouns mean little without the words that follow them.
_VAGUE = Pattern(
    r"(?:task|method|approach|model|feature|thing|factor|problem|application|case|area|domain"
    r"|technique|issue|system|way|fact|question|idea|one|aspect|respect|reason|setting|situation"
    r"|framework|algorithm|mechanism|procedure|scheme|tool|step|kind|type|form|manner|point|extent"
    r"|need|attempt|effort|time|order|scenario|result|part|component|condition|assumption|context"
    r"|advantage|drawback|limitation|challenge|difference|observation|structure|pattern|version"
    r"|variant|set|number|function|value|term|element|basis|lens|cost|price|catch)(?:e?s)?",
    r"(?:propert|strateg|abilit|possibilit|opportunit|capacit|quantit)(?:y|ies)|information|means",
)
_VARIETY = Pattern(r"various|many|several|numerous|different|(?:variety|range|number) of")
_DEFINITE = word_set("the those these this every each all any no its their our")
_INSIDE_NOUN_PHRASE = NOUNS | word_set("JJ VBN VBG RB POS ( )")


def modifier_can_go(head: Tokens, tail: Tokens, verb: int) -> bool:
    """For a phrase with no comma before it."""
    if head[-1].tag not in (*NOUNS, ")") or syntax.has_subordinate(head[verb:]):
        return False
    if head[-2].text == "the":
        return False  # "The time" waits for "to finish".
    if tail[0].text == "such":
        loose = _is_list_of_examples(head, tail)
    elif tail[0].text in _PLACES:
        loose = _is_setting(head, tail, verb)
    elif tail[0].text in ("that", "which", "based", "inspired"):
        loose = _describes_indefinite(head, tail, verb)
    else:
        loose = is_purpose(head, tail) or (MEANS.match(tail) > 0 and head[verb].text not in BE)
    ends = not syntax.has_verb(tail) or syntax.has_subordinate(tail)
    return loose and ends and not resumes(tail) and takes_no_limit(head, tail)


def is_purpose(head: Tokens, tail: Tokens) -> bool:
    if tail[0].text != "to" or tail[1].tag != "VB" or (verb := syntax.main_verb(head)) is None:
        return False
    acts = _ACTION.match(head, verb) or _TAKES_PURPOSE.match(head, verb)
    return acts > 0 and not any(token.tag == "VB" for token in head[verb:])


def takes_no_limit(head: Tokens, modifier: Tokens) -> bool:
    """Whether the head is as true without the modifier, and still worth saying."""
    return not syntax.is_sensitive(head) and not syntax.is_guarded(modifier) and is_rich(head)


def is_rich(head: Tokens) -> bool:
    if count_words(head) < _RICH_WORDS or not names_something(head):
        return False
    return len(terms(token.word for token in head)) >= _RICH_TERMS


def names_something(head: Tokens) -> bool:
    """A "new problem" only announces what comes after it, unlike a "packing problem"."""
    if not _VAGUE.match(head[-1:]):
        return True
    return head[-2].tag in ("NN", "NNP", "VBG") or "-" in head[-2].text or head[-2].tag == ")"


def resumes(tail: Tokens) -> bool:
    """Whether the head goes on after an insertion, as in "We compare A, which is new, with B"."""
    commas = syntax.find_marks(tail[:-1], ",")
    for index in commas:
        after = tail[index + 1 :]
        if tail[index - 1].tag == "FW":
            continue
        verb = after[0].tag == "RB" and len(after) > 1 and after[1].tag in ("VBN", *FINITE)
        if verb or after[0].tag in FINITE or after[0].text in syntax.COMPLEMENTS:
            return True
        if after[0].tag == "CC" and len(commas) == 1 and not syntax.has_verb(after):
            return not syntax.find_marks(tail[:index], "such", "including", "e.g.")
    return False


def ends_with_participle(predicate: Tokens) -> bool:
    """Then a further -ing phrase is the next item of a list."""
    return any(
        token.tag == "VBG" and before.tag in ("IN", ",", ":", *FINITE)
        for before, token in pairwise(predicate)
    )


def is_apposition(head: Tokens, rest: Tokens) -> bool:
    """For what follows a comma: another name for the noun before it, and no list."""
    if head[-1].tag not in (*NOUNS, ")") or rest[0].text not in ("a", "an"):
        return False
    if syntax.find_marks(head, ",", ":") or syntax.main_verb(rest) is not None:
        return False
    return not syntax.find_marks(rest, ",") and (
        head[-1].tag in ("NNP", ")") or not syntax.find_marks(rest[:7], "and", "or")
    )


def _is_list_of_examples(head: Tokens, tail: Tokens) -> bool:
    prepositions = [token for token in tail[2:] if token.tag in ("IN", "TO") and token.text != "of"]
    return tail[1].text == "as" and not prepositions and _VARIETY.occurs(head[-6:])


def _is_setting(head: Tokens, tail: Tokens, verb: int) -> bool:
    """Where, for what or with what the authors did something."""
    thing = head[verb + 1 :]
    if head[0].text != "we" or not _ACTION.match(head, verb) or _RELATIONAL.occurs(thing):
        return False
    # A verb in the object may need the phrase: "a tool for comparing A with B".
    needy = any(token.tag in ("VB", "VBG", "VBN", "WRB") for token in thing)
    second_object = syntax.find_marks(tail, "as", "to", "into", "and", "which")
    return not needy and not second_object and count_words(tail) > 2


def _describes_indefinite(head: Tokens, tail: Tokens, verb: int) -> bool:
    """A relative clause on something new, outside a definition."""
    if (tail[0].text == "that" and tail[0].tag != "WDT") or syntax.RANKING.occurs(tail):
        return False
    if any(token.text in BE for token in head[verb:]) or not _ACTION.match(head, verb):
        return False
    opener = next(token for token in reversed(head) if token.tag not in _INSIDE_NOUN_PHRASE)
    return opener.text not in _DEFINITE or head[verb + 1].text in ("a", "an")
