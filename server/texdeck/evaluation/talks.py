"""The flags of the subcommands that read pairs of papers and talks in either layout."""

import argparse
from pathlib import Path

from texdeck.corpora.pairs import Pair
from texdeck.corpora.sciduet import read_split
from texdeck.corpora.slideseer import read_slideseer
from texdeck.evaluation.common import positive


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


def read_pairs(arguments: argparse.Namespace) -> list[Pair]:
    if arguments.slideseer:
        return read_slideseer(arguments.slideseer, arguments.monitor, arguments.papers)
    return read_split(arguments.sciduet, arguments.split, arguments.monitor, arguments.papers)
