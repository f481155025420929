"""What a claim can lose at its end. English branches to the right, so most cuts are here.

A tail is either a claim of its own, such as a reason or a consequence, which goes whole, or a
modifier of the claim that stays, which goes only if it sets no limit on it.
"""

from collections.abc import Iterator

from texdeck.language import modifiers, syntax
from texdeck.language.framing import drop_openings
from texdeck.language.tags import AUXILIARIES, FINITE, NOUNS
from texdeck.language.tokens import Pattern, Tokens, count_words, word_set

_LONG_HEAD_WORDS = 10
_FEWEST_CONJUNCT_WORDS = 5
_AFTER_VERB = word_set("DT PRP PRP$ WRB CD JJ JJR TO IN NNP POS")

EXAMPLE = Pattern(
    r"such as|including|e\.g\.?|for (?:example|instance)|like|namely|especially|particularly"
    r"|in particular|notably|ranging from"
)
COMMENT = Pattern(
    r"which|who|whose|(?:\w+ )?of (?:which|whom)|i\.e\.?|that is ,|(?:also )?(?:known as|called)"
)
QUALIFICATION = Pattern(
    r"unless|except|although|though|albeit|provided that|assuming|respectively|as long as|however",
    r", (?:but|yet|if|when|whenever|while|whereas|only|at least|provided|for all|for any)",
)
_REASON = Pattern(
    r"because|since|so that|so as to|in order to|due to|thanks to|owing to|with the (?:aim|goal) of"
    r"|as (?=it |they |this |there )\w+"
)
_REASON_OPENERS = word_set("because since so in due thanks owing with as")
# "As the mesh grows" tells when, and "as it is defined" how. Neither tells why.
_NO_REASON = Pattern(
    r"^as \w+ (?:is|are|was|were) \w+(?:ed|ne|wn|en)",
    r"(?:in|de)creas\w+|grows?|shrinks?|moves?|approach(?:es)?|go(?:es)?|becomes?|gets?|tends?"
    r"|var(?:y|ies)|progress(?:es)?|evolves?|passes|rises?|falls?|changes?|appears?|stands?",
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
    supposing taking applied averaged conditioned evaluated limited measured normalised normalized
    restricted scaled weighted
""")
_ADDITION = Pattern(r"with(?! (?:the exception|respect|regard))|as well as|in addition to")
_ANNOUNCEMENT = Pattern(
    r"following|follows|below|two|three|four|five|several|twofold|threefold|this|form|as|by"
)
# What follows such a verb is the point of its sentence.
_PAYLOAD = Pattern(
    r"(?:find|show|propos|deriv|achiev|prov|demonstrat|outperform|obtain|conclud|observ|confirm"
    r"|reveal|improv|introduc)(?:e|e?s|ed|n)?|found"
)
_SHOWS = Pattern("showing|demonstrating|revealing")
_ANSWER = Pattern("which (?:in (?:this|our) case|here) (?:is|are|was|were)")
_SECOND_CLAUSE = Pattern(", (?:and|but) (?:we|this|it)")
_ONLY = Pattern("only|merely|just|solely|exclusively|mostly|mainly|largely")
_DEFINING = Pattern(r"is|are|where|such that|all|every|any|those|whether|defined?|call(?:ed)?")
_ENUMERATION = Pattern(
    r"two|three|four|five|both|consists?|composed|comprises?|divided|:|combin\w+"
)


def cut_tails(tokens: Tokens) -> Iterator[Tokens]:
    verb = syntax.main_verb(tokens)
    if verb is None:
        return
    if parts := syntax.split_predicates(tokens):
        first, *others = parts
        needed = _limits(first, tokens[len(first) + 1 :]) or any(map(_is_payload, others))
        if not needed and modifiers.is_rich(first):
            yield first
    for index in range(verb + 1, len(tokens) - 1):
        head, tail = tokens[:index], tokens[index:]
        if not tail[0].depth and head[-1].tag != "," and _can_go(head, tail, verb):
            yield head


def _can_go(head: Tokens, tail: Tokens, verb: int) -> bool:
    mark, rest = tail[0].text, tail[1:]
    if mark == ";":
        listing = syntax.find_marks(head, ":") or rest[0].tag == "CC"
        caveat = syntax.NEGATION.occurs(rest) or syntax.CONTRAST.occurs(rest) or _ONLY.occurs(rest)
        loose = not (listing or caveat) and (syntax.has_verb(rest) or EXAMPLE.match(rest) > 0)
    elif mark in (":", "—", "–"):
        loose = _explanation_can_go(head, tail)
    elif mark == ",":
        loose = _addition_can_go(head, rest, verb)
    elif mark == "and":
        loose = _conjunct_can_go(head, rest, verb)
    elif mark in _REASON_OPENERS and _REASON.match(tail):
        qualified = head[-1].tag == "RB" or syntax.HEDGE.match(head[-1:])
        loose = not qualified and _reason_can_go(head, tail)
    else:
        loose = modifiers.modifier_can_go(head, tail, verb)
    return loose and not _limits(head, rest)


def _limits(head: Tokens, tail: Tokens) -> bool:
    """Whether the tail may hold a limit on the head's claim, or the rest of its list."""
    if QUALIFICATION.occurs(tail) or tail[0].text in ("but", "otherwise", "yet"):
        return True
    if any(tail[index + 1].tag in FINITE for index in syntax.find_marks(tail[:-1], "but")):
        return True
    if tail[0].text in ("which", "because", "since", "so") or _CONSEQUENCE.match(tail):
        return False
    continues = tail[0].text == "as" or bool(syntax.find_marks(tail, "and", "or"))
    return continues and _ENUMERATION.occurs(head)


def _explanation_can_go(head: Tokens, tail: Tokens) -> bool:
    mark, rest = tail[0], tail[1:]
    if mark.text == "–" and mark.word.glued:
        return False
    dashes = syntax.find_marks(head + rest, "—", "–")
    if _ANNOUNCEMENT.occurs(head[-6:]) or head[-1].tag.startswith("VB") or dashes:
        return False
    if not modifiers.is_rich(head) or syntax.has_maths(rest[:1]):
        return False
    return syntax.is_clause(rest) or EXAMPLE.match(rest) > 0 or COMMENT.match(rest) > 0


def _addition_can_go(head: Tokens, rest: Tokens, verb: int) -> bool:
    """For what follows a comma."""
    if len(rest) < 2:
        return False
    joins_clause = rest[0].text in ("as", "so") and syntax.starts_with_subject(rest[1:])
    if joins_clause or _REASON.match(rest):
        return _reason_can_go(head, rest)
    if rest[0].text == "and" and not _CONSEQUENCE.match(rest):
        return _conjunct_can_go(head, rest[1:], verb)
    if modifiers.resumes(rest):
        return False
    if rest[0].tag == "VBG" and modifiers.ends_with_participle(head[verb:]):
        return False
    if _CONSEQUENCE.match(rest):
        # "We tried A, leading to no gain" must not read as if A had worked.
        failed = head[0].text == "we" and syntax.NEGATION.occurs(rest)
        # In "We ran A, showing that B", the tail is the point.
        tells = _SHOWS.match(rest) and not syntax.is_sensitive(head)
        return not (failed or tells) and not any(token.text == "<num>" for token in rest)
    return _description_can_go(head, rest, verb)


def _description_can_go(head: Tokens, rest: Tokens, verb: int) -> bool:
    says_enough = modifiers.names_something(head) or count_words(head) >= _LONG_HEAD_WORDS
    if EXAMPLE.match(rest):
        is_phrase = not syntax.has_verb(rest) or syntax.has_subordinate(rest)
        return is_phrase and says_enough and not syntax.is_guarded(rest)
    if COMMENT.match(rest):
        defines = syntax.has_maths(rest) and rest[0].text in ("i.e.", "that")
        defines = defines or bool(syntax.find_marks(head[-8:], "same") or _ANSWER.match(rest))
        # "A gain of 5%, which comes only from two tests" is less than a gain of 5%.
        lessens = syntax.is_sensitive(head[1:]) and _ONLY.occurs(rest)
        return says_enough and not (defines or lessens)
    if modifiers.is_apposition(head[verb:], rest):
        return modifiers.is_rich(head) and (syntax.has_verb(rest) or not syntax.is_guarded(rest))
    if rest[0].text == "where":
        return modifiers.is_rich(head) and not syntax.is_guarded(rest)
    participle = rest[0].tag in ("VBG", "VBN") and rest[0].text not in _LIMITING_PARTICIPLES
    # "A fast, trained model" has a participle too.
    listed = rest[0].tag == "VBN" and (head[-1].tag not in NOUNS or rest[1].tag != "IN")
    # After an insertion, "with" goes on with the words before it.
    added = _ADDITION.match(rest) > 0 and not syntax.find_marks(head[verb:], ",")
    loose = (participle and not listed) or added
    ends = not syntax.has_verb(rest) or syntax.has_subordinate(rest)
    return loose and ends and modifiers.takes_no_limit(head, rest)


def _reason_can_go(head: Tokens, reason: Tokens) -> bool:
    opener = reason[0].text
    if opener in ("since", "as") and not syntax.has_verb(reason):
        return False
    compares = syntax.find_marks(head, "as", "same", "such")
    if opener == "as" and (compares or _NO_REASON.occurs(reason)):
        return False
    # In "..., and we use + because ...", the short clause is there only for its reason.
    if _SECOND_CLAUSE.occurs(head[-_FEWEST_CONJUNCT_WORDS - 1 :]):
        return False
    if opener in ("in", "so") and syntax.NECESSITY.occurs(head):
        return False
    is_phrase = not syntax.has_verb(reason)
    if is_phrase and syntax.is_guarded(reason):
        return False
    if reason[0].position > head[-1].position + 1:
        return True
    # With no comma, "It is not used because it is fast" denies the reason, not the use. And in
    # "chosen so that", or "the error due to", the words belong to the one before them.
    if syntax.NEGATION.occurs(head) or modifiers.resumes(reason):
        return False
    if opener not in ("because", "since", "as") or is_phrase:
        return modifiers.is_rich(head) and (opener in ("in", "so") or head[-1].tag.startswith("JJ"))
    return True


def _conjunct_can_go(head: Tokens, rest: Tokens, verb: int) -> bool:
    """For a second clause or predicate after "and"."""
    if not starts_second_claim(head, rest, verb) or count_words(rest) < _FEWEST_CONJUNCT_WORDS:
        return False
    if syntax.CONDITION.occurs(rest) or _is_payload(rest):
        return False
    # Inside a condition or a definition, every conjunct counts.
    scopes = (syntax.CONDITION, syntax.NEGATION, _DEFINING)
    return not (syntax.has_subordinate(head[verb:]) and any(s.occurs(head[verb:]) for s in scopes))


def _is_payload(claim: Tokens) -> bool:
    return syntax.has_quantity(claim) or _PAYLOAD.occurs(claim[:4])


def starts_second_claim(head: Tokens, rest: Tokens, verb: int) -> bool:
    """Whether the "and" between them joins clauses or predicates, and not nouns."""
    if len(rest) < 2:
        return False
    after_comma = rest[0].position - head[-1].position > 2
    if syntax.starts_with_subject(drop_openings(rest)):
        listing = len(syntax.find_marks(head[verb:], ",")) > 0 and rest[0].tag != "PRP"
        return (after_comma and not listing) or rest[0].text in ("we", "it", "they", "there")
    second, *others = [token for token in rest if token.tag != "RB"] or rest
    ends = after_comma or head[-1].tag in (*NOUNS, ")", "JJ", "JJR")
    if second.tag not in FINITE or not others or not ends:
        return False
    # In "precision and recall scores" the second word only looks like a verb.
    sure = second.text in AUXILIARIES or second.tag == "MD" or second is not rest[0]
    has_object = others[0].tag in _AFTER_VERB and (second.tag, others[0].tag) != ("VBD", "JJ")
    # In "the cost of undo and redo in editors", both words follow "of".
    has_object = has_object and not (head[-2].tag == "IN" and others[0].tag == "IN")
    if not sure and not (has_object and second.tag == head[verb].tag):
        return False
    # "We train, tune and test it": the verbs before share the object.
    items = (head[index + 1] for index in syntax.find_marks(head[:-1], ",") if index > verb)
    shared = head[-1].tag.startswith("VB") or any(item.tag.startswith("VB") for item in items)
    return not shared and len(head) - verb > 2
