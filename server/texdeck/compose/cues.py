"""Phrases with which authors signal what a sentence does."""

import re
from enum import Enum
from functools import lru_cache

from texdeck.paper import Sentence


class Cue(Enum):
    PROBLEM = (
        r"\b(however|challeng\w+|difficult\w*|problems?|limit(s|ed|ations?)|lacks?|fails?|costly"
        r"|expensive|bottleneck|drawbacks?|suffers?|unclear|unfortunately|complex"
        r"|too \w+|restrict\w*|neglect\w*|intractable|cannot|hard|scarce|remains?"
        r"|infeasible|prohibitive\w*|insufficient|suboptimal|non-trivial|ill-posed|unknown"
        r"|open (question|problem))\b"
    )
    IMPORTANCE = r"\b(crucial|important|essential|widely|ubiquitous\w*|critical\w*)\b"
    CONTRIBUTION = (
        r"\b(we|I) (have )?(?!recently|previously)"
        r"(\w+ly |also |then |first |further |here |thus |therefore )?"
        r"(propose|present|introduce|develop"
        r"|contribute|design|derive|prove|show|demonstrate|provide|formali[sz]e|extend|build|give"
        r"|investigate|study|address|describe|establish|verify|implement|solve|appl(y|ie)"
        r"|argue|outline|report|create|survey|explore|examine|analy[sz]e|formulate|construct)e?d?\b"
        r"|\b(in )?this (paper|work|article|thesis|study|letter|report|note)\b"
        r"|\bhere,? we\b|^an? [^,]* (is|are) (proposed|presented|introduced|developed)\b"
        r"|\bour (\w+ ){0,2}(contributions?|approach|method|goal|aim|idea|algorithm|framework)\b"
        r"|\bnous (proposons|présentons|montrons)\b"
    )
    FINDING = (
        r"\b(outperform\w*|improv(es?|ed)|achiev(es?|ed)|reduc(es?|ed)|faster|slower|better|best"
        r"|worse|higher|lower|fewer|significantly|(found|find|shown?|showed|shows|observed?"
        r"|suggests?|indicates?|demonstrated?s?|confirms?|concluded?|reveal(s|ed)?|proved?)"
        r" (clearly )?that|largest|fastest|highest|lowest|(larger|smaller|more \w+|less \w+) than"
        r"|(more|less) \w+ly|closely|orders? of magnitude|agree\w*"
        r"|consistent|increas(es|ed)|decreas(es|ed)|speed-?ups?|preserv(es|ed)"
        r"|gr(ows|ew)|scales|converge[sd]|exceed(s|ed)|dominat(es|ed)|matched|negligible"
        r"|comparable to|independent of|(mostly|nearly|almost) constant|poorly|correlated)\b|\d ?%"
    )
    DEFINITION = (
        r"\b(is|are) (called|defined|said to|known as|an? \w+ (\w+ )?(that|which|of|for))\b"
        r"|\bwe (call|define|say)\b|\b(denotes?|refers? to|consists? of)\b|^let\b"
    )
    # Words before a formula that say what it is, unlike "so we get".
    NAMING = (
        r"^(the|an?|our|each|its|l[ae]) .*\b(is|are|reads|becomes|follows|est)\b"
        r"|\b(defin\w+|given by|called|known as|model\w*|minimi[sz]e|maximi[sz]e)\b"
    )
    FUTURE = (
        r"\b(future|further (work|research)|we (plan|intend|hope|may|could|would like)"
        r"|open (question|problem)|going forward|next steps?|would be (interesting|useful))"
    )
    CLOSING = r"conclu|summar|fazit|zusammenfassung|bilan|(final|closing) remarks"
    FIRST_PERSON = r"\b(we|our|I|my|nous|notre|wir)\b"
    # What was done, with no word of what came of it.
    PROCEDURE = (
        r"^([^,]*, )?(we|I) (\w+ly |also |then |first |next )?(examine|compar|comput|test"
        r"|evaluat|measur|run|ran|plot|report|collect|label|complement|add|use|check"
        r"|investigat|ask|perform|pick|do|consider|appl|conduct|repeat|favou?r)\w*\b"
        r"|\bwhether\b|^if .* would\b"
        r"|\beach (data )?point"
        r"|\b(was|were|is|are) (\w+ly |then )?(determined|computed|measured|tested|evaluated|taken"
        r"|calculated|performed|plotted|compared|run|outlined|conducted)\b"
    )
    VERDICT = r"\b(f[io]u?nd|show(s|ed|ing)?|observed?|see|saw) that\b|, (and|but) .*\bthan\b"
    # Another float is named only for comparison.
    LIKENESS = r"\b(resembles?|similar to|(just |same )as in|unlike( in)?|cf\.) (fig|tab)"
    CONFINEMENT = r"\bin (this|that|such an?) (case|scenario|setting|regime|limit|situation)\b"
    SETTING = r"^(for|on) [^,]*,(?! (we|I) )"
    SETUP = r"^(let|suppose|assume|consider|say|take|fix|recall|soit|soient|sei)\b"
    LEGEND = (
        r"\b(panels?|subplots?|insets?|[xy]-axis|(horizontal|vertical) axis|error bars"
        r"|(solid|dashed|dotted|red|blue|green|black|gr[ae]y|orange) (\w+ )?(line|curve|dot|bar)s?"
        r"|(first|second|last|top|bottom|left|right) (row|column|plot)s?|this (plot|graph))\b"
    )
    # What the paper goes on to do, as opposed to what it offers.
    TOUR = (
        r"\b(section|chapter|appendi\w+)\b"
        r"|\b(we|I) (\w+ )?(review|discuss|recall|explain|outline the|describe the|conclude)\b"
    )
    # Talk about the text itself, or small print.
    ASIDE = (
        r"\b((this|next|previous|following|last|preceding) (sub)?(section|chapter|paragraph)"
        r"|the next (result|theorem|lemma|definition|example|two)|formal description"
        r"|content of|(this|the) (report|thesis) \w+s|introduction and overview"
        r"|appendi\w+|supplementary|the reader|for (brevity|simplicity|completeness|convenience)"
        r"|for (more |further )?details|we omit|we do not (detail|discuss)"
        r"|beyond the scope|without loss of generality"
        r"|(publicly|freely) available|available (at|online|on|from)"
        r"|good (performance|results)$|should be (proposed|discussed)|grateful|thanks?"
        r"|github|accessed at|an overview of|(will|to) be (introduced|discussed|explained|defined)"
        r"|we \w+ (two|three|four) (ways|kinds|types|variants|options) of[^:]*$"
        r"|will become clear|(we|I) (\w+ )?(define|introduce|discuss|give|describe|explain|list)"
        r" (some|several|a few|a number of|various)|rest of (this|the) (paper|article|thesis)"
        r"|we (will |now |first |next |then |briefly )+(discuss|describe|turn|review|explain"
        r"|present|consider|look|give|see|show|introduce|recall)|we (begin|start|proceed|conclude)"
        r" (by|with|to)|let us|let.s|as follows|in what follows|the proof|abuse of notation)\b"
    )

    def marks(self, sentence: Sentence) -> bool:
        return self.is_in(sentence.prose)

    def is_in(self, text: str) -> bool:
        return _occurs(self.value, text)


@lru_cache(maxsize=1 << 14)
def _occurs(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE) is not None
