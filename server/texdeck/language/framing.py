"""Deletions that every bullet gets: the words around a claim that are about the paper itself."""

from texdeck.language import syntax
from texdeck.language.tags import FINITE
from texdeck.language.tidying import POINTER, drop_connectives, tidy_tokens, trim
from texdeck.language.tokens import Pattern, Tokens, bracket_spans, count_words, without

_WORK = (
    r"(?:paper|work|article|study|section|subsection|chapter|thesis|report|note|letter|document)"
)
_HERE = rf"(?:(?:this|the present|the current|the following|the next) {_WORK}|what follows)"
_SHOWN = (
    r"(?:shown|seen|observed|illustrated|depicted|described|discussed|explained|mentioned|noted"
    r"|stated|presented|reported|summari[sz]ed|defined|outlined|detailed|demonstrated|introduced"
    r"|indicated|evident|listed|given|visuali[sz]ed|plotted)"
)
_WHERE = (
    rf"(?:(?:in|from|by) (?:{POINTER}|the (?:figure|table|introduction|results)"
    rf"|the (?:previous|next|last|following) {_WORK})|above|below|earlier|before|previously|later)"
)
_AS_SHOWN = (
    rf"as (?:(?:we|one) )?(?:(?:can|will|have|is|was|be|already|previously|also) ){{0,3}}"
    rf"(?:{_SHOWN}|see|saw|show|discuss)(?: {_WHERE}){{1,2}}"
    rf"|as {POINTER} (?:shows|illustrates)"
)
_ADVERB = (
    r"(?:(?:also|further|first|then|now|thus|therefore|finally|clearly|additionally|have|has|can"
    r"|will|easily|again|indeed|next) ){0,3}"
)
_SHOW = (
    r"(?:show(?:s|ed|n)?|demonstrate[sd]?|reveal(?:s|ed)?|confirm(?:s|ed)?|illustrate[sd]?"
    r"|prove[sdn]?|establish(?:es|ed)?)"
)
_SEE = (
    r"(?:f(?:i|ou)nd|observed?|seen?|saw|noted?|noticed?|conclude|emphasi[sz]e|stress|remark"
    r"|recall|point out|verif(?:y|ied)|discover(?:ed)?|know|highlight)"
)
_EVIDENCE = (
    r"(?:(?:our|the|these|this) )?"
    r"(?:(?:experimental|empirical|extensive|numerical|scatter|bar|box|cactus) )?"
    r"(?:results?|experiments?|analys[ie]s|evaluations?|findings|figures?|tables?|plots?|graphs?"
    rf"|charts?|histograms?|comparisons?|measurements|simulations|observations?|data|{_WORK})"
    r"(?: (?:on|at|in) the (?:left|right|top|bottom)(?:-hand)?(?: (?:side|panel))?)?"
    rf"(?: (?:{_SHOWN} )?(?:in|of) {POINTER})?"
)
_OPENING = Pattern(
    rf"(?:in|throughout|with) (?:the (?:rest|remainder) of )?{_HERE}(?: ,|(?= (?:we|i|our) ))",
    r"in (?:our (?:work|paper|study)|the following)(?: ,|(?= we ))",
    rf"(?:{_AS_SHOWN}|as (?:(?:we|one) can see|can be seen|(?:already|previously) {_SHOWN})) ,",
    rf"(?:{_AS_SHOWN})(?= (?:we|the|our) )",
    rf"(?:from|according to|looking at|based on) (?:{POINTER}|the (?:table|figure|results))"
    r"(?: ,|(?= (?:we|it) ))",
    rf"in {POINTER}(?: ,)?(?= (?:we|it|the|our) )",
    r"as (?:before|above|usual) ,",
    r"to (?:address|solve|overcome|tackle|alleviate|mitigate|remedy|achieve|answer|deal with"
    r"|handle|avoid|fix) (?:this|these|that)(?: \w+)? ,",
)
# Only factive frames of the paper's own: "we believe that" and "Ng shows that" must stay.
_THAT_FRAME = Pattern(
    r"(?:(?:please|also) )?(?:note|notice|observe|recall|remember)(?: (?:also|, however ,))? that",
    rf"(?:we|i|one) {_ADVERB}(?:{_SHOW}|{_SEE})(?: (?:here|{_WHERE}))? that",
    rf"(?:{POINTER}|{_EVIDENCE}|this) {_ADVERB}{_SHOW} that",
    # A description of what was plotted or computed, which names no source but the paper.
    r"(?:\S+ ){0,3}(?:plots?|means|comparisons?|histograms?|measurements|inspection) "
    rf"(?:(?!not|no|<cite>|<named>|previous|prior|earlier|by|,)\S+ ){{1,10}}{_SHOW} that",
    r"it (?:is|should be|can be|must be) (?:also )?(?:worth (?:noting|mentioning)|noteworthy|clear"
    r"|(?:important|interesting|easy) to (?:note|see|observe)|noted|seen|observed|evident|obvious)"
    rf"(?: {_WHERE})? that",
    r"(?:the|our|a|an) (?:(?:main|key|basic|central|crucial|important) )?(?:idea|point|insight"
    r"|observation|finding|result|conclusion|upshot)(?: here)? is that|it is the case that",
    r"it (?:turns|turned) out that|it follows that|(?:this|that) (?:means|implies) that",
)
_HOW_FRAME = Pattern(
    rf"(?:{POINTER}|{_EVIDENCE}) {_ADVERB}{_SHOW} how(?! (?:much|many|well|often|far|\w+ly) )"
)
# "Suggest" is a hedge and stays, but the bullet need not lean on the text before it.
_HEDGED_FRAME = Pattern(r"these(?= (?:results|findings|experiments) (?:suggest|indicate) that )")
# "We show that A holds and propose B" has a second verb for "we".
SECOND_ACTION = Pattern(
    rf"and {_ADVERB}(?:(?:show|find|propose|present|provide|give|discuss|derive|demonstrate|prove"
    r"|describe|introduce|identify|suggest|conclude|analy[sz]e|explore|develop|evaluate|compare"
    r"|investigate|examine|test|report|measure|implement|design|explain|offer|illustrate)(?:e?d)?|found|gave)"
)
_FURTHER_THAT = Pattern(r"(?:and|but|or) (?:also |thus |hence )?that")
_ASIDE = Pattern(
    r", (?:however|therefore|thus|moreover|furthermore|nevertheless|indeed|though|instead|of course"
    r"|in (?:turn|fact|particular|contrast|addition)|for (?:example|instance)|on the other hand) ,",
    rf", (?:{_AS_SHOWN}) ,",
)
_CLOSING = Pattern(
    rf"(?:, )?(?:{_AS_SHOWN})",
    rf"[,;] (?:see|cf\.) (?:also )?(?:{POINTER}|<cite>|<named>)(?: for (?:\w+ ){{0,2}}\w+)?",
    rf", (?:which (?:is|are) )?{_SHOWN} in {POINTER}",
    r", (?:however|though|for (?:example|instance))",
)
_FILLER = Pattern("also|therefore|thus(?! far)|hence|additionally|furthermore|indeed|actually")
_WE_FILLER = Pattern("we (?:then|now|further|next|finally|instead|first)")
_EXAMPLE = Pattern(r"\( (?:e\.g\.?|i\.e\.?|for (?:example|instance)|such as|that is|like)")
_FEWEST_WORDS = 4


def drop_framing(tokens: Tokens) -> Tokens:
    """The claim itself, from the tagged tokens of a sentence."""
    tidied = tidy_tokens(tokens)
    tokens = drop_openings(trim(_drop_asides(_drop_parentheses(tidied))))
    tokens = _drop_fillers(_drop_closing(tokens))
    return tokens if count_words(tokens) else tidied


def drop_openings(tokens: Tokens) -> Tokens:
    while True:
        tokens = drop_connectives(tokens)
        if length := _OPENING.match(tokens):
            rest = tokens[length:]
        elif length := _THAT_FRAME.match(tokens):
            rest = _unframe(trim(tokens[length:]))
        elif length := _HOW_FRAME.match(tokens):
            rest = _unframe(tokens[length:]) if _states_ranking(tokens[length:]) else ()
        elif length := _HEDGED_FRAME.match(tokens):
            rest = tokens[length:]
        else:
            return tokens
        if count_words(rest) < _FEWEST_WORDS:
            return tokens
        tokens = rest


def _unframe(tokens: Tokens) -> Tokens:
    """What followed "that", or nothing where the frame governs more than one can see."""
    # With no clause after it, "that" points at something: "We confirm that claim".
    if syntax.main_verb(tokens) is None or tokens[0].tag == ":" or SECOND_ACTION.occurs(tokens):
        return ()
    thats = [
        (index + 1, index + 2)
        for index in syntax.find_marks(tokens[:-1], "and", "but")
        if tokens[index + 1].text == "that" and syntax.starts_with_subject(tokens[index + 2 :])
    ]
    # A further "that" which stays would have lost its frame.
    tokens = without(tokens, thats)
    return () if _FURTHER_THAT.occurs(tokens) else tokens


def _states_ranking(tokens: Tokens) -> bool:
    """ "How A has fewer errors" holds a claim, and "how large models behave" none."""
    named = bool(tokens) and tokens[0].tag != "JJ" and syntax.starts_with_subject(tokens)
    return named and (syntax.RANKING.occurs(tokens) or syntax.COMPARISON.occurs(tokens))


def _drop_parentheses(tokens: Tokens) -> Tokens:
    spans = bracket_spans(tokens)
    return without(tokens, (span for span in spans if _is_dispensable(tokens, *span)))


def _is_dispensable(tokens: Tokens, start: int, end: int) -> bool:
    bracket, inside = tokens[start:end], tokens[start + 1 : end - 1]
    if bracket[0].text != "(" or start == 0 or not inside:
        return False
    after = tokens[end] if end < len(tokens) else None
    # "f(x)" and "(un)fair" are parts of a word.
    if bracket[0].word.glued or (after and after.word.glued and after.tag[0].isalpha()):
        return False
    # Before its noun it is a modifier, or the noun itself: "a (possibly empty) set".
    if tokens[start - 1].tag in ("DT", "IN", "TO", "CC", "PRP$", ":", ",", "MD", *FINITE):
        return False
    if tokens[start - 1].tag == "JJ" and after and after.tag in ("NN", "NNS", "JJ"):
        return False
    if _EXAMPLE.match(bracket):
        return not syntax.is_guarded(inside)
    # An abbreviation or a label is what later bullets use.
    if count_words(inside) == 1 and (len(inside[0].text) < 4 or not inside[0].word.text.islower()):
        return False
    # "(In part)" and "five (kinds of) pumps" read on with the sentence.
    joined = {inside[0].tag, inside[-1].tag} & {"IN", "CC", "TO"}
    return not joined and not syntax.is_guarded(inside)


def _drop_asides(tokens: Tokens) -> Tokens:
    spans = []
    for start, end in _ASIDE.spans(tokens):
        before = tokens[:start]
        if not before or end == len(tokens) or tokens[start].depth:
            continue
        # Between two clauses or before an example, the words join what stands around them.
        if syntax.has_verb(before) and before[-1].tag not in FINITE:
            continue
        introductory = before[0].tag in ("IN", "TO", "WRB", "RB") and tokens[end].tag not in FINITE
        spans.append((start + introductory, end))
    return without(tokens, spans)


def _drop_closing(tokens: Tokens) -> Tokens:
    for start, end in _CLOSING.spans(tokens):
        # "It is defined as shown in Figure 2" needs its pointer.
        needed = tokens[start].text == "as" and tokens[start - 1].tag.startswith("VB")
        if end == len(tokens) and start and not needed and syntax.is_clause(tokens[:start]):
            return tokens[:start]
    return tokens


def _drop_fillers(tokens: Tokens) -> Tokens:
    verb = syntax.main_verb(tokens)
    if verb is None:
        return tokens
    spans = [
        (start, end)
        for start, end in _FILLER.spans(tokens)
        if start in (verb - 1, verb + 1) and start and end < len(tokens) and tokens[end].tag != ","
    ]
    # "We first ..., then ..." needs both.
    if _WE_FILLER.match(tokens) and not syntax.find_marks(tokens[2:], "then"):
        spans.append((1, 2))
    return without(tokens, spans)
