"""`texdeck eval decomposition`: how much of a talk was cut from its paper, and from where."""

import argparse
from collections import Counter

from texdeck.corpora.labels import align_slides, paper_decomposer
from texdeck.corpora.pairs import Pair
from texdeck.evaluation import common, talks
from texdeck.language.decomposition import split

_CLUSTER = 3
_PUBLISHED = {"words_found": 0.817, "fewer_with_insertions": 0.022, "in_sentences_of_three": 0.72}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    talks.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    pairs = talks.read_pairs(arguments)
    rows = []
    for done, pair in enumerate(pairs):
        arguments.monitor.report("Decomposing talks", done, len(pairs))
        rows.append(_measure(pair))
    means = {n: common.mean_interval([row[n] for row in rows], arguments.seed) for n in _PUBLISHED}
    common.print_report({"pairs": len(pairs), **means, "published": _PUBLISHED}, arguments.json)
    return 0


def _measure(pair: Pair) -> dict[str, float]:
    decomposer = paper_decomposer(pair)
    pieces = split("\n".join(pair.slides))
    found = sum(map(decomposer.contains, pieces))
    given = Counter(place.sentence for place in align_slides(pair, decomposer) if place)
    aligned = given.total()
    return {
        "words_found": found / max(len(pieces), 1),
        "fewer_with_insertions": (found - aligned) / max(found, 1),
        "in_sentences_of_three": sum(n for n in given.values() if n >= _CLUSTER) / max(aligned, 1),
    }
