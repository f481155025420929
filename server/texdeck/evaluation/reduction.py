"""`texdeck eval reduction`: how much of the sentences it removes, and a sample to judge."""

import argparse
import random
from pathlib import Path
from statistics import fmean
from typing import Any

from texdeck.corpora.talks import read_papers
from texdeck.deck import Bullet
from texdeck.errors import TexdeckError
from texdeck.evaluation import common, talks
from texdeck.evaluation.overlap import rouge
from texdeck.language.classifier import Classifier, load_classifier
from texdeck.language.reduction import Reducer
from texdeck.language.weights import Weights
from texdeck.paper import Paper

# About the share of a paper's sentences that a talk takes.
_TAKEN_SHARE = 0.2

Reductions = list[tuple[str, str]]  # Each sentence, and what is left of it.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus = talks.add_arguments(parser)
    corpus.add_argument("--latex", type=Path, metavar="DIR", help="a folder of LaTeX projects")
    add = parser.add_argument
    add("--classifier", type=Path, metavar="FILE", help="from `texdeck train classifier` (ours)")
    add("--sample", type=common.positive, metavar="N", help="show N of the shortened sentences")


def run(arguments: argparse.Namespace) -> int:
    classifier = load_classifier(arguments.classifier)
    if arguments.latex:
        pairs, papers = [], read_papers(arguments.latex, arguments.monitor, arguments.papers)
    else:
        pairs = talks.read_pairs(arguments)
        papers = [pair.paper for pair in pairs]
    ranked = [_reduce_all(paper, classifier) for paper in papers if paper.language == "english"]
    if not ranked:
        raise TexdeckError("Reduction reads only English; name a folder with English papers.")
    taken = [each[: max(1, round(_TAKEN_SHARE * len(each)))] for each in ranked]
    report: dict[str, Any] = {
        "papers": len(ranked),
        "removed_from_all": common.mean_interval(list(map(_removed, ranked)), arguments.seed),
        "removed_from_best_fifth": common.mean_interval(list(map(_removed, taken)), arguments.seed),
    }
    if len(pairs) == len(taken):
        slides = [pair.slides for pair in pairs]
        report["precision_of_best_fifth"] = _precision(taken, slides, arguments.seed)
    if arguments.sample:
        report["sample"] = _sample(ranked, arguments.sample, arguments.seed)
    common.print_report(report, arguments.json)
    return 0


def _reduce_all(paper: Paper, classifier: Classifier) -> Reductions:
    """The sentence that the classifier likes best comes first."""
    weights = Weights(paper)
    reducer, scores = Reducer(weights, classifier), classifier.score_sentences(paper, weights)
    ranked = sorted(scores, key=lambda sentence: -scores[sentence])
    return [(s.text, Bullet(s, reducer.reduce(s)).text) for s in ranked]


def _removed(reductions: Reductions) -> float:
    before, after = (len(" ".join(texts).split()) for texts in zip(*reductions, strict=True))
    return 1 - after / before


def _precision(taken: list[Reductions], talks: list[tuple[str, ...]], seed: int) -> dict[str, Any]:
    rows = [
        [rouge(texts, slides, ["rouge1"])["rouge1"].precision for texts in zip(*each, strict=True)]
        for each, slides in zip(taken, talks, strict=True)
    ]
    return {
        "whole": fmean(whole for whole, _ in rows),
        "reduced": fmean(reduced for _, reduced in rows),
        "gain": common.mean_interval([reduced - whole for whole, reduced in rows], seed),
    }


def _sample(papers: list[Reductions], size: int, seed: int) -> dict[str, Any]:
    # Sorted, so that the draw does not depend on the classifier's ranking.
    shortened = sorted({one for each in papers for one in each if _removed([one]) > 0})
    drawn = random.Random(seed).sample(shortened, min(size, len(shortened)))
    return {
        str(number): {"sentence": sentence, "bullet": bullet}
        for number, (sentence, bullet) in enumerate(drawn, 1)
    }
