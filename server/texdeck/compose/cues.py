"""Phrases with which authors signal what a sentence does."""

import re
from enum import Enum

from texdeck.paper import Sentence


class Cue(Enum):
    PROBLEM = (
        r"\b(however|challeng\w+|difficult\w*|problems?|limit(s|ed|ations?)|lacks?|fails?|costly"
        r"|expensive|bottleneck|drawbacks?|suffers?|unclear|unfortunately|crucial|important"
        r"|essential|widely|intractable|cannot|hard|scarce|remains?)\b"
    )
    CONTRIBUTION = (
        r"\bwe (\w+ly |also |then |first |further |here )?(propose|present|introduce|develop"
        r"|contribute|design|derive|prove|show|demonstrate|provide|formali[sz]e|extend|build|give"
        r"|investigate|study|address|describe|establish|verify|implement|solve|appl(y|ie))e?d?\b"
        r"|\b(in )?this (paper|work|article|thesis|study|letter|report|note)\b"
        r"|\bour (\w+ )?(contributions?|approach|method|goal|aim|idea|algorithm|framework)\b"
        r"|\bnous (proposons|présentons|montrons)\b"
    )
    FINDING = (
        r"\b(outperform\w*|improv(es?|ed)|achiev(es?|ed)|reduc(es?|ed)|faster|slower|better|best"
        r"|worse|higher|lower|fewer|significantly|(found|find|shown?|showed|shows|observed?"
        r"|suggests?|indicates?|demonstrated?s?|confirms?) that|orders? of magnitude|agree\w*"
        r"|consistent|increas(es|ed)|decreas(es|ed)|speed-?ups?|preserv(es|ed))\b|\d ?%"
    )
    DEFINITION = (
        r"\b(is|are) (called|defined|said to|known as|an? \w+ (\w+ )?(that|which|of|for))\b"
        r"|\bwe (call|define|say)\b|\b(denotes?|refers? to|consists? of)\b|^let\b"
    )
    FUTURE = r"\b(future|further (work|research)|we (plan|intend|hope)|open (question|problem))"
    # Talk about the text itself, or small print.
    ASIDE = (
        r"\b((this|next|previous|following|last|preceding) (sub)?(section|chapter|paragraph)"
        r"|appendix|supplementary|the reader|for (brevity|simplicity|completeness|convenience)"
        r"|for (more |further )?details|we omit|beyond the scope|without loss of generality"
        r"|(publicly|freely) available|available (at|online|on|from)|grateful|thank"
        r"|we (will |now |first |next |then |briefly )+(discuss|describe|turn|review|explain"
        r"|present|consider|look|give|see|show|introduce|recall)|we (begin|start|proceed|conclude)"
        r" (by|with|to)|let us|let.s|as follows|in what follows|the proof|abuse of notation)\b"
    )

    def __init__(self, pattern: str) -> None:
        self._pattern = re.compile(pattern, re.IGNORECASE)

    def marks(self, sentence: Sentence) -> bool:
        return self.is_in(sentence.prose)

    def is_in(self, text: str) -> bool:
        return self._pattern.search(text) is not None
