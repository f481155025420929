"""`texdeck eval reduction`: how much of the sentences it removes, and a sample to judge."""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from texdeck.corpora.talks import read_papers
from texdeck.deck import Bullet
from texdeck.evaluation import common, talks
from texdeck.evaluation.overlap import rouge
from texdeck.language.classifier import Classifier, load_classifier
from texdeck.language.reduction import Reducer
from texdeck.language.weights import Weights
from texdeck.options import Options
from texdeck.paper import Paper, Sentence

Reductions = list[tuple[str, str]]  # Each sentence, and what is left of it.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus = talks.add_arguments(parser)
    corpus.add_argument("--latex", type=Path, metavar="DIR", help="a folder of LaTeX projects")
    talks.add_classifier_argument(parser)
    parser.add_argument(
        "--sample", type=common.positive, metavar="N", help="show N of the shortened sentences"
    )


def run(arguments: argparse.Namespace) -> int:
    classifier = load_classifier(arguments.classifier)
    options = Options(engine="classifier", classifier=arguments.classifier)
    if arguments.latex:
        papers = read_papers(arguments.latex, arguments.monitor, arguments.papers)
        slides = dict.fromkeys(papers, tuple[str, ...]())
    else:
        slides = {pair.paper: pair.slides for pair in talks.read_pairs(arguments)}
    english = [paper for paper in slides if paper.language == "english"]
    decks = {
        paper: _by_sentence(bullets)
        for paper, bullets in talks.compose_bullets(english, options, arguments.monitor).items()
    }
    everything = [_reduce_all(paper, classifier) for paper in decks]
    report: dict[str, Any] = {
        "papers": len(decks),
        "removed_on_slides": common.mean_interval([*map(_removed, decks.values())], arguments.seed),
        "removed_from_all": common.mean_interval([*map(_removed, everything)], arguments.seed),
    }
    if not arguments.latex:
        precisions = [_precisions(reductions, slides[paper]) for paper, reductions in decks.items()]
        report["precision"] = {
            "whole": fmean(whole for whole, _ in precisions),
            "reduced": fmean(reduced for _, reduced in precisions),
            "gain": common.mean_interval([b - a for a, b in precisions], arguments.seed),
        }
    if arguments.sample:
        report["sample"] = _sample(everything, arguments.sample, arguments.seed)
    common.print_report(report, arguments.json)
    return 0


def _by_sentence(bullets: list[Bullet]) -> Reductions:
    """A bullet counts together with the sub-bullets from its sentence."""
    pieces: dict[Sentence, list[str]] = defaultdict(list)
    for bullet in bullets:
        pieces[bullet.sentence].append(bullet.text)
    return [(sentence.text, " ".join(texts)) for sentence, texts in pieces.items()]


def _reduce_all(paper: Paper, classifier: Classifier) -> Reductions:
    reducer = Reducer(Weights(paper), classifier)
    return [(s.text, Bullet(s, reducer.reduce(s)).text) for s in paper.sentences()]


def _removed(reductions: Reductions) -> float:
    before, after = (len(" ".join(texts).split()) for texts in zip(*reductions, strict=True))
    return 1 - after / before


def _precisions(reductions: Reductions, slides: tuple[str, ...]) -> list[float]:
    """Of the whole sentences, and of what is left of them."""
    both = zip(*reductions, strict=True)
    return [rouge(texts, slides, ["rouge1"])["rouge1"].precision for texts in both]


def _sample(papers: list[Reductions], size: int, seed: int) -> dict[str, Any]:
    shortened = [one for reductions in papers for one in reductions if _removed([one]) > 0]
    drawn = random.Random(seed).sample(shortened, min(size, len(shortened)))
    return {
        str(number): {"sentence": sentence, "bullet": bullet}
        for number, (sentence, bullet) in enumerate(drawn, 1)
    }
