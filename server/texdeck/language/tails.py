"""What a claim can lose at its end. English branches to the right, so most cuts are here.

A tail is either a claim of its own, such as a reason or a consequence, which goes whole, or a
modifier of the claim that stays, which goes only if it sets no limit on it.
"""

from collections.abc import Iterator
from itertools import pairwise

from texdeck.language import syntax
from texdeck.language.framing import drop_openings
from texdeck.language.tags import BE, FINITE, NOUNS
from texdeck.language.tokens import Pattern, Tokens, count_words, word_set
from texdeck.language.weights import terms

# A head must say this much by itself before it may lose how or why it is done.
_RICH_WORDS = 7
_RICH_TERMS = 4

EXAMPLE = Pattern(
    r"such as|including|e\.g\.?|for (?:example|instance)|like|namely|especially|particularly"
    r"|in particular|notably|ranging from"
)
COMMENT = Pattern(
    r"which|who|whose|(?:\w+ )?of (?:which|whom)|i\.e\.?|that is ,|(?:also )?(?:known as|called)"
)
QUALIFICATION = Pattern(
    r"but|unless|except|although|though|albeit|provided|assuming|respectively|at least|as long as",
    r"however|, (?:if|when|whenever|while|whereas|only|for all|for any)",
)
NECESSITY = Pattern(
    r"must|needs?|needed|should|ha(?:ve|s) to|requires?|required|suffices|can|necessary|sufficient"
    r"|enough|too|essential|crucial|important"
)
_REASON = Pattern(
    r"because|since|so that|so as to|in order to|due to|thanks to|owing to|with the (?:aim|goal) of"
    r"|as (?=it |they |this |there )\w+"
)
# "As the mesh grows" tells when, not why.
_CHANGE = Pattern(
    r"(?:in|de)creas\w+|grows?|shrinks?|moves?|approach(?:es)?|go(?:es)?|becomes?|gets?|tends?"
    r"|var(?:y|ies)|progress(?:es)?|evolves?|passes|rises?|falls?|changes?|appears?|stands?"
)
_CONSEQUENCE = Pattern(
    r"(?:(?:and )?(?:thus|thereby|hence|therefore|effectively|potentially|often|ultimately) )?"
    r"(?:making|allowing|enabling|leading|resulting|yielding|giving|providing|showing|suggesting"
    r"|indicating|demonstrating|confirming|implying|meaning|causing|ensuring|reducing|improving"
    r"|achieving|outperforming|producing|creating|offering|highlighting|leaving|avoiding|reflecting"
    r"|increasing|obtaining|forming|requiring|preventing|facilitating|revealing|limiting|aiming)",
    r"(?:and )?(?:thus|thereby|hence|therefore|consequently|as a result)",
    r"(?:inspired|motivated) by|following|similar(?:ly)? to|as (?:in|done|proposed|suggested)"
    r"|(?:consistent|in line|in agreement) with|as expected",
)
_LIMITING_PARTICIPLES = word_set("""
    according accounting barring beginning concerning considering controlling counting depending
    discarding disregarding fixing holding ignoring keeping neglecting omitting regarding starting
    supposing taking
""")
_ADDITION = Pattern(r"with(?! (?:the exception|respect|regard))|as well as|in addition to")
MEANS = Pattern(r"(?:by|through) (?:\w+ly |first )?\w+ing|using|via|by means of")
# After these verbs an infinitive gives a purpose. After others it may complete the verb.
_ACTIONS = Pattern(
    r"(?:us|introduc|combin|leverag|utili[sz]|includ|comput|creat|generat|examin|analy[sz]|evaluat"
    r"|compar|implement|add|perform|conduct|adopt|employ|exploit|develop|construct|collect|appl"
    r"|modif|extend|run|ran|buil[dt])(?:e|es|ed|s|y|ies|ied)?"
)
# These nouns mean little without the words that follow them.
_VAGUE_ENDING = Pattern(
    r"(?:task|method|approach|model|feature|thing|factor|problem|application|case|area|domain"
    r"|technique|issue|system|way|fact|question|idea|one|aspect|respect|reason|setting|situation"
    r"|framework|algorithm|mechanism|procedure|scheme|tool|step|kind|type|form|manner|point|extent"
    r"|need|attempt|effort|time|order|scenario|result|part|component|condition|assumption"
    r"|advantage|drawback|limitation|challenge|difference|observation|structure|pattern)(?:e?s)?",
    r"(?:propert|strateg|abilit|possibilit|opportunit|capacit)(?:y|ies)|information|means",
)
_ANNOUNCEMENT = Pattern(
    r"following|follows|below|two|three|four|five|several|twofold|threefold|this|form|as|by"
)
_ENUMERATION = Pattern(
    r"two|three|four|five|both|consists?|composed|comprises?|divided|:|combin\w+|between"
)
_VARIETY = Pattern(r"various|many|several|numerous|different|(?:variety|range|number) of")


def cut_tails(tokens: Tokens) -> Iterator[Tokens]:
    verb = syntax.main_verb(tokens)
    if verb is None:
        return
    for index in range(verb + 1, len(tokens) - 1):
        head, tail = tokens[:index], tokens[index:]
        if not tail[0].depth and head[-1].tag != "," and _can_go(head, tail, verb):
            yield head


def _can_go(head: Tokens, tail: Tokens, verb: int) -> bool:
    mark, rest = tail[0].text, tail[1:]
    if mark == ";":
        loose = syntax.is_clause(drop_openings(rest))
    elif mark in (":", "—", "–"):
        loose = _explanation_can_go(head, tail)
    elif mark == ",":
        loose = _addition_can_go(head, rest, verb)
    elif mark == "and":
        loose = _conjunct_can_go(head, rest, verb)
    elif mark in ("because", "since", "in", "so", "as", "due", "owing", "thanks"):
        loose = head[-1].tag != "RB" and _REASON.match(tail) > 0 and _reason_can_go(head, tail)
    elif mark in ("to", "by", "through", "using", "via", "such"):
        loose = _modifier_can_go(head, tail, verb)
    else:
        return False
    return loose and not _limits(head, rest)


def _limits(head: Tokens, tail: Tokens) -> bool:
    """Whether the tail may hold a limit on the head's claim, or the rest of its list."""
    if QUALIFICATION.occurs(tail) or tail[0].text in ("otherwise", "yet"):
        return True
    continues = tail[0].text == "as" or bool(syntax.find_marks(tail, "and", "or"))
    return continues and _ENUMERATION.occurs(head)


def _explanation_can_go(head: Tokens, tail: Tokens) -> bool:
    mark, rest = tail[0], tail[1:]
    if mark.text == "–" and mark.word.glued:
        return False
    dashes = syntax.find_marks(head + rest, "—", "–")
    if _ANNOUNCEMENT.occurs(head[-6:]) or head[-1].tag.startswith("VB") or dashes:
        return False
    if not _is_rich(head):
        return False
    return syntax.is_clause(rest) or EXAMPLE.match(rest) > 0 or COMMENT.match(rest) > 0


def _addition_can_go(head: Tokens, rest: Tokens, verb: int) -> bool:
    """For what follows a comma."""
    if EXAMPLE.match(rest):
        is_phrase = not syntax.has_verb(rest) or syntax.has_subordinate(rest)
        return (
            is_phrase and _names_something(head) and not (resumes(rest) or syntax.is_guarded(rest))
        )
    if COMMENT.match(rest):
        defines = syntax.has_maths(rest) and rest[0].text in ("i.e.", "that")
        return _names_something(head) and not (defines or resumes(rest))
    if _REASON.match(rest) or (
        rest[0].text in ("as", "so") and syntax.starts_with_subject(rest[1:])
    ):
        return _reason_can_go(head, rest)
    if rest[0].text == "and" and not _CONSEQUENCE.match(rest):
        return _conjunct_can_go(head, rest[1:], verb)
    # After another -ing phrase it is an item of a list.
    if resumes(rest) or (rest[0].tag == "VBG" and ends_with_participle(head[verb:])):
        return False
    if _CONSEQUENCE.match(rest):
        return True
    if rest[0].text == "where":
        return _is_rich(head) and not syntax.is_guarded(rest)
    participle = rest[0].tag == "VBG" and rest[0].text not in _LIMITING_PARTICIPLES
    loose = participle or _ADDITION.match(rest) > 0 or is_apposition(head[verb:], rest)
    return loose and not syntax.has_verb(rest) and _takes_no_limit(head, rest)


def ends_with_participle(predicate: Tokens) -> bool:
    return any(
        token.tag == "VBG" and before.tag not in ("DT", "JJ", *NOUNS)
        for before, token in pairwise(predicate)
    )


def is_apposition(predicate: Tokens, rest: Tokens) -> bool:
    named = predicate[-1].tag in ("NNP", ")") and rest[0].text in ("a", "an")
    return named and not syntax.find_marks(predicate + rest, ",", "and", "or")


def resumes(rest: Tokens) -> bool:
    """Whether the head goes on after an insertion, as in "We compare A, which is new, with B"."""
    for index in syntax.find_marks(rest[:-1], ","):
        after = rest[index + 1 :]
        if EXAMPLE.match(after) or rest[index - 1].tag == "FW":
            continue
        if after[0].tag in ("IN", "TO", *FINITE):
            return True
        lists = EXAMPLE.occurs(rest[:index]) or len(syntax.find_marks(rest, ",")) > 1
        if after[0].tag == "CC" and not lists and not syntax.has_verb(after):
            return True
    return False


def _reason_can_go(head: Tokens, reason: Tokens) -> bool:
    opener = reason[0].text
    if opener in ("since", "as") and not syntax.has_verb(reason):
        return False
    if opener == "as" and (_CHANGE.occurs(reason) or syntax.find_marks(head, "as", "same", "such")):
        return False
    if opener in ("in", "so") and NECESSITY.occurs(head):
        return False
    is_phrase = not syntax.has_verb(reason)
    if (is_phrase and syntax.is_guarded(reason)) or head[0].text in ("this", "that"):
        return False
    if reason[0].position > head[-1].position + 1:
        return True
    # With no comma, "It is not used because it is fast" denies the reason, not the use. And in
    # "chosen so that", or "the error due to", the words belong to the one before them.
    if syntax.NEGATION.occurs(head) or resumes(reason):
        return False
    if opener == "so" or is_phrase:
        return _is_rich(head) and (opener in ("in", "so") or head[-1].tag not in NOUNS)
    return True


def _conjunct_can_go(head: Tokens, rest: Tokens, verb: int) -> bool:
    """For a second clause or predicate after "and"."""
    if not rest or syntax.CONDITION.occurs(rest) or syntax.has_subordinate(head[verb:]):
        return False
    after_comma = rest[0].position - head[-1].position > 2
    if syntax.starts_with_subject(drop_openings(rest)):
        listing = len(syntax.find_marks(head[verb:], ",")) > 0 and rest[0].tag != "PRP"
        return (after_comma and not listing) or rest[0].text in ("we", "it", "they", "there")
    second = next((token for token in rest if token.tag != "RB"), rest[0])
    if second.tag not in FINITE or (head[-1].tag not in NOUNS and not after_comma):
        return False
    # "We train, tune and test it": the verbs before share the object that would go.
    shared = head[-1].tag.startswith("VB") or syntax.find_marks(head[verb:], ",")
    return not shared and len(head) - verb > 2


def _modifier_can_go(head: Tokens, tail: Tokens, verb: int) -> bool:
    """For a purpose, a means or some examples, with no comma before them."""
    if head[-1].tag not in (*NOUNS, ")") or syntax.has_subordinate(head[verb:]):
        return False
    if tail[0].text == "such":
        prepositions = [t for t in tail[2:] if t.tag in ("IN", "TO") and t.text != "of"]
        is_list = tail[1].text == "as" and not prepositions and not syntax.has_verb(tail)
        return is_list and _VARIETY.occurs(head[-6:]) and _takes_no_limit(head, tail)
    loose = is_purpose(head, tail) or (MEANS.match(tail) and head[verb].text not in BE)
    ends = not syntax.has_verb(tail) or syntax.has_subordinate(tail)
    return bool(loose) and ends and not resumes(tail) and _takes_no_limit(head, tail)


def is_purpose(head: Tokens, tail: Tokens) -> bool:
    if tail[0].text != "to" or tail[1].tag != "VB" or (verb := syntax.main_verb(head)) is None:
        return False
    other_verbs = any(token.tag in ("VB", "VBG") for token in head[verb:])
    return _ACTIONS.match(head, verb) > 0 and not other_verbs


def _takes_no_limit(head: Tokens, modifier: Tokens) -> bool:
    """Whether the head is as true without the modifier. A figure or a ranking may depend on it."""
    sensitive = (syntax.NEGATION, syntax.CONDITION, syntax.COMPARISON, syntax.RANKING, NECESSITY)
    if any(pattern.occurs(head) for pattern in sensitive) or syntax.is_guarded(modifier):
        return False
    return _is_rich(head) and not any(token.text == "<num>" for token in head)


def _is_rich(head: Tokens) -> bool:
    if count_words(head) < _RICH_WORDS or not _names_something(head):
        return False
    return len(terms(token.word for token in head)) >= _RICH_TERMS


def _names_something(head: Tokens) -> bool:
    """ "We face a new problem" only announces what comes after it, unlike "a packing problem"."""
    if not _VAGUE_ENDING.match(head[-1:]):
        return True
    return head[-2].tag in ("NN", "NNP", "VBG") or "-" in head[-2].text
