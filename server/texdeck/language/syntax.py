"""Shallow tests of English syntax on tagged tokens. In doubt they say no, so no cut is made."""

from itertools import takewhile

from texdeck.language.tags import BE, FINITE, NOUNS, SUBORDINATORS
from texdeck.language.tokens import Pattern, Token, Tokens, word_set

NEGATION = Pattern(
    r"not|no|never|neither|nor|none|nothing|cannot|without|hardly|rarely|seldom|\w+n't"
    r"|fails?|failed|unable|impossible|lacks?"
)
CONDITION = Pattern(
    r"if|iff|unless|when|whenever|until|provided|assuming|assume|suppose|given|except|exclud\w+"
    r"|only|in case|otherwise|as long as|subject to|at (?:least|most)|up to"
)
HEDGE = Pattern(
    r"may|might|could|would|perhaps|possibly|probably|presumably|likely|unlikely|potentially"
    r"|apparently|arguably|seems?|appears?|suggests?|believe|conjecture|hypothesi[sz]e|hypothesis"
    r"|expect|suspect|speculate|hope|argue[sd]?|claim(?:s|ed)?|approximately|roughly|nearly|almost"
    r"|mostly|often|usually|typically|sometimes|partly|partially|on average|in (?:theory|principle)"
)
COMPARISON = Pattern(r"than|compared?|versus|vs\.?|relative to|unlike|as opposed to|respectively")
RANKING = Pattern(
    r"more|less|most|least|best|better|worse|worst|first|same|(?:fast|slow|high|low|few|larg|small)"
    r"(?:er|est)|outperform\w*|exceed\w*|improv(?:es?|ed)|achiev(?:es?|ed)|all|any|optimal"
)
NECESSITY = Pattern(
    r"must|needs?|needed|should|ha(?:ve|s) to|requires?|required|suffices|can|necessary|sufficient"
    r"|enough|too|essential|crucial|important"
)
CONTRAST = Pattern(
    r"but|although|though|albeit|however|yet|whereas|despite|at the (?:cost|expense)"
)
# Prepositions that may complete a verb: "compare A with B".
COMPLEMENTS = word_set("against as at by for from in into on onto over than through to with")

_ANAPHOR = Pattern(
    r"(?:this|these)(?! (?:paper|work|study|thesis) )|those|such(?! as| that)|former|latter|others"
    r"|the (?:other|same)|another|do so|ones|there(?! is| are| exists?)"
)
_PRONOUNS = word_set("it its they their them he she his her both either neither then")
_FRONTED = Pattern(
    r"(?:[;:]|that|, and|but)(?: ,)?(?: however ,)? (?:if|when|because|although|while|since|once)"
)
_IN_CASE = Pattern("in case(?! (?:of|<num>|<ref>|study|studies) )")
_JOINT = Pattern(", and|,|and")
_RELATIVES = word_set("WDT WP WP$")
_SUBJECTS = NOUNS | word_set("PRP EX VBG")
_SUBJECT_PRONOUNS = word_set("we they he she")
_CLAUSE_PREPOSITIONS = word_set("as since after before than")
_SUBJECT_OPENERS = _SUBJECTS | word_set("DT JJ JJR JJS PRP$ POS VBN RBS")
_UNFINISHED_TAGS = word_set("CC DT IN MD POS PRP$ TO WDT WP WP$ WRB FW , : (")
_UNFINISHED_WORDS = BE | word_set("""
    also do does even following follows had has have hence however namely not only rather such
    then therefore thus
""")
_CORRELATIVES = (
    (Pattern("not (?:only|just|merely)"), Pattern("but")),
    (Pattern("either"), Pattern("or")),
    (Pattern("of both(?= (?:the|an?) )"), Pattern("and")),
    (Pattern("neither"), Pattern("nor")),
    (Pattern("between"), Pattern(r"and|\w+s")),
    (Pattern("on (?:the )?one hand"), Pattern("on the other")),
    (Pattern(r"\( (?:i|a|<num>) \)", "first ,"), Pattern(r"\( (?:ii|b) \)", "second")),
)


def is_clause(tokens: Tokens) -> bool:
    """Whether they can stand as a statement: a subject, a main verb and no loose end."""
    return main_verb(tokens) is not None and is_finished(tokens)


def starts_with_subject(tokens: Tokens) -> bool:
    """Whether a clause begins at once, with no introductory phrase or list item before it."""
    verb = main_verb(tokens)
    if verb is None or tokens[0].tag not in _SUBJECT_OPENERS:
        return False
    return not any(token.tag in (",", ":") for token in outside_brackets(tokens[:verb]))


def main_verb(tokens: Tokens) -> int | None:
    """The index of the first finite verb that has a subject and is in no subordinate clause."""
    waiting = 0  # Subordinate clauses that have not had their verb.
    has_subject = after_verb = False
    for index, token in enumerate(tokens):
        if token.depth:
            has_subject = has_subject or token.tag == "NNP"
        elif token.tag in FINITE:
            if waiting:
                waiting, after_verb = waiting - 1, True
            elif has_subject and not (after_verb and _is_coordinated(tokens, index)):
                return index
        elif _opens_subordinate(tokens, index):
            waiting += 1
        elif token.tag == "," and waiting == 1 and tokens[0].text in SUBORDINATORS:
            waiting = int(after_verb)  # "When training, we ..." has no verb to wait for.
        elif token.tag in _SUBJECTS or token.text in ("this", "these", "both", "each"):
            has_subject = True
    return None


def is_finished(tokens: Tokens) -> bool:
    """Whether nothing in them still waits for words to come."""
    last = tokens[-1]
    if last.tag in _UNFINISHED_TAGS or last.text in _UNFINISHED_WORDS:
        return False
    if last.tag not in NOUNS and len(tokens) > 1 and tokens[-2].text in ("a", "an"):
        return False
    for first, second in _CORRELATIVES:
        spans = first.spans(tokens)
        if spans and not second.occurs(tokens[spans[-1][1] :]):
            return False
    outside = outside_brackets(tokens)
    # In "A, but if B, C", the clause that "if" opens waits for another after it.
    fronted = _FRONTED.spans(outside)
    if fronted and main_verb(outside[fronted[-1][1] - 1 :]) is None:
        return False
    return _subordinates_have_verbs(outside)


def has_subordinate(tokens: Tokens) -> bool:
    return any(
        not token.depth and _opens_subordinate(tokens, index) for index, token in enumerate(tokens)
    )


def has_verb(tokens: Tokens) -> bool:
    return any(token.tag in FINITE and not token.depth for token in tokens)


def has_quantity(tokens: Tokens) -> bool:
    return has_maths(tokens) or any(token.tag == "CD" and token.text != "one" for token in tokens)


def has_maths(tokens: Tokens) -> bool:
    return any(token.text in ("<math>", "<display>") for token in tokens)


def is_guarded(phrase: Tokens) -> bool:
    """Whether it holds something that a claim must not lose."""
    guards = (NEGATION, CONDITION, HEDGE, COMPARISON, CONTRAST)
    return has_quantity(phrase) or any(guard.occurs(phrase) for guard in guards)


def is_sensitive(claim: Tokens) -> bool:
    """Whether it may be true only under what its modifiers say."""
    patterns = (NEGATION, CONDITION, COMPARISON, RANKING, NECESSITY)
    figure = any(token.text == "<num>" for token in claim) and claim[0].text != "we"
    return figure or any(pattern.occurs(claim) for pattern in patterns)


def refers_back(tokens: Tokens) -> bool:
    """Whether a word in them needs something that was said before them."""
    opening = takewhile(lambda token: token.tag not in NOUNS, tokens)
    return _ANAPHOR.occurs(tokens) or any(token.text in _PRONOUNS for token in opening)


def split_predicates(tokens: Tokens) -> list[Tokens]:
    """For "X does A, does B and does C", the clause and the other predicates. Else nothing."""
    verb = main_verb(tokens)
    if verb is None:
        return []
    parts, start, last = [], 0, False
    for index in range(verb + 2, len(tokens) - 2):
        joint = _JOINT.match(tokens, index) if index >= start and not tokens[index].depth else 0
        following = [
            token for token in tokens[index + joint : index + joint + 2] if token.tag != "RB"
        ]
        if joint and not last and following and following[0].tag == tokens[verb].tag:
            parts.append(tokens[start:index])
            start, last = index + joint, tokens[index + joint - 1].text == "and"
    whole = len(parts) > 1 and last and all(p[-1].tag not in FINITE and len(p) > 1 for p in parts)
    return [*parts, tokens[start:]] if whole and not has_subordinate(parts[0][verb:]) else []


def outside_brackets(tokens: Tokens) -> Tokens:
    return tuple(token for token in tokens if not token.depth)


def find_marks(tokens: Tokens, *texts: str) -> list[int]:
    """Where these tokens stand outside all brackets."""
    return [index for index, token in enumerate(tokens) if token.text in texts and not token.depth]


def _opens_subordinate(tokens: Tokens, index: int) -> bool:
    token = tokens[index]
    if token.text in SUBORDINATORS or token.tag in _RELATIVES:
        return True
    if token.text == "that":
        return token.tag != "DT"
    if token.text == "in":
        return _IN_CASE.match(tokens, index) > 0
    if token.text in _CLAUSE_PREPOSITIONS:
        return _preposition_takes_clause(tokens, index)
    # A relative clause needs no pronoun: "the data we use".
    bare = index > 0 and tokens[index - 1].tag in NOUNS and tokens[0].tag not in ("IN", "TO")
    return bare and token.text in _SUBJECT_PRONOUNS


def _preposition_takes_clause(tokens: Tokens, index: int) -> bool:
    following = tokens[index + 1 : index + 2]
    if following and following[0].text in _SUBJECT_PRONOUNS | {"it", "there"}:
        return True
    if index and tokens[index - 1].tag != "," and tokens[index].text != "since":
        return False
    end = next(iter(find_marks(tokens[index:], ",")), len(tokens))
    return has_verb(tokens[index : index + end])


def _is_coordinated(tokens: Tokens, index: int) -> bool:
    before = [token for token in tokens[max(index - 3, 0) : index] if token.tag != "RB"]
    return bool(before) and before[-1].tag == "CC"


def _subordinates_have_verbs(tokens: Tokens) -> bool:
    """ "We show that our model" has a main verb, but its that-clause has none yet."""
    openers = [index for index, token in enumerate(tokens) if _needs_verb(token)]
    if not openers:
        return True
    rest = tokens[openers[-1] + 1 :]
    verbs = sum(token.tag in FINITE for token in rest)
    if tokens[openers[-1]].text in ("when", "while", "how", "if", "what", "whether", "where"):
        verbs += bool(rest) and rest[0].tag in ("VBG", "VBN", "TO", "JJ")
    # "... that models which overfit" needs one verb for each of the two.
    nested = len(openers) > 1 and not has_verb(tokens[openers[-2] : openers[-1]])
    return verbs > nested


def _needs_verb(token: Token) -> bool:
    that = token.text == "that" and token.tag != "DT"
    return that or token.text in SUBORDINATORS or token.tag in _RELATIVES
