"""What the subcommands that compare our slides with the authors' talks share."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from texdeck.compose.composer import Composer
from texdeck.corpora.pairs import Pair
from texdeck.corpora.sciduet import read_split
from texdeck.corpora.slideseer import read_slideseer
from texdeck.deck import Bullet, SlideKind
from texdeck.errors import TexdeckError
from texdeck.evaluation.common import positive
from texdeck.language.classifier import load_classifier
from texdeck.models.pool import ModelPool
from texdeck.monitor import Monitor
from texdeck.options import Options
from texdeck.paper import Paper, Problem, Source

_SCORED_SLIDES = (SlideKind.CONTENT, SlideKind.SUMMARY)


def add_arguments(parser: argparse.ArgumentParser) -> "argparse._MutuallyExclusiveGroup":
    """Returns the group of flags that name the data set."""
    corpus = parser.add_mutually_exclusive_group(required=True)
    corpus.add_argument("--slideseer", type=Path, metavar="DIR", help="in the SlideSeer layout")
    corpus.add_argument("--sciduet", type=Path, metavar="DIR", help="in the SciDuet layout")
    add = parser.add_argument
    add("--split", default="val", metavar="NAME", help="the part of SciDuet (%(default)s)")
    add("--papers", type=positive, metavar="N", help="use only the first N papers")
    add("--seed", type=int, default=0, help="(%(default)s)")
    add("--json", action="store_true", help="print JSON instead of a table")
    return corpus


def add_classifier_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--classifier",
        type=lambda name: str(Path(name).resolve()),
        metavar="FILE",
        help="a model from `texdeck train classifier` (the shipped one)",
    )


def read_pairs(arguments: argparse.Namespace) -> list[Pair]:
    if arguments.slideseer:
        return read_slideseer(arguments.slideseer, arguments.monitor, arguments.papers)
    return read_split(arguments.sciduet, arguments.split, arguments.monitor, arguments.papers)


def compose_bullets(
    papers: Sequence[Paper], options: Options, monitor: Monitor
) -> dict[Paper, list[Bullet]]:
    """The bullets of each paper's content and summary slides. A paper with none is named."""
    # A model that cannot be loaded must not look like a fault of each paper.
    load_classifier(options.classifier)
    pool = ModelPool()
    if options.engine == "bart":
        pool.open(options, monitor)
    decks = {}
    for done, paper in enumerate(papers):
        monitor.report("Composing decks", done, len(papers))
        try:
            deck = Composer(paper, options, Monitor(), lambda: pool.open(options, Monitor())).deck()
            bullets = [b for s in deck.slides if s.kind in _SCORED_SLIDES for b in s.bullets]
            if not bullets:
                raise TexdeckError("its deck has no bullets")
            decks[paper] = bullets
        except TexdeckError as error:
            monitor.warn(Problem(Source(str(paper.root), 1), f"skipped: {error}"))
    if not decks:
        raise TexdeckError("No paper gave a deck with bullets; use English papers with more prose.")
    return decks
