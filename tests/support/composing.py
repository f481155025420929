"""Papers and decks for the tests of compose."""

import random

from support.papers import paper
from texdeck.compose.composer import Composer
from texdeck.deck import SlideKind
from texdeck.models.pool import ModelPool
from texdeck.monitor import Monitor
from texdeck.options import Options
from texdeck.paper import plain_text

_THINGS = """
    anchor barrel cable dynamo engine filter gasket hinge impeller jetty keel ladder magnet nozzle
    outlet piston quay rudder sensor turbine valve winch boiler compass funnel hatch lantern mast
"""
_KINDS = "brass copper steel wooden plastic ceramic heavy narrow hollow flexible modular coastal"
_VERBS = "protects supports cools drives replaces stabilises connects weakens shields feeds"


def composer_for(source, monitor=None, **options):
    options = Options(**{"engine": "classifier", **options})
    monitor = monitor or Monitor()
    return Composer(source, options, monitor, lambda: ModelPool().open(options, monitor))


def compose(body, preamble="", **options):
    """The slides of the main deck without its title, and the warnings."""
    monitor = Monitor()
    deck = composer_for(paper(body, preamble), monitor, **options).deck()
    slides = [s for s in deck.slides if not s.kind.in_appendix and s.kind is not SlideKind.TITLE]
    return slides, [problem.message for problem in monitor.problems]


def titles(slides):
    return [plain_text(slide.title) for slide in slides]


def bullets(slides):
    return [bullet.text for slide in slides for bullet in slide.bullets]


def filler(seed, paragraphs=1, sentences=4):
    """Plain statements about machinery, which differ from seed to seed."""
    choose = random.Random(seed).choice

    def thing():
        return f"{choose(_KINDS.split())} {choose(_THINGS.split())}"

    def sentence():
        return f"A {thing()} {choose(_VERBS.split())} every {thing()} of the {thing()}."

    return "\n\n".join(" ".join(sentence() for _ in range(sentences)) for _ in range(paragraphs))


def long_body(sections=8, paragraphs=3):
    names = _THINGS.split()
    return "\n\n".join(
        f"\\section{{The {names[index % len(names)]} of ship {index}}}\n{filler(index, paragraphs)}"
        for index in range(sections)
    )
