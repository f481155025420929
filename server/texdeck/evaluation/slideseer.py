"""`texdeck eval slideseer`: the comparison in "slides from corpus statistics", 5.2.

The baseline makes as many slides as the speaker did, each of three sentences from one paragraph.
A classifier then takes the same number of sentences from anywhere in the paper.
"""

import argparse
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

from texdeck.compose import baseline
from texdeck.corpora.pairs import Pair
from texdeck.deck import Bullet
from texdeck.evaluation import common, talks
from texdeck.evaluation.overlap import rouge
from texdeck.language.classifier import Classifier, load_classifier
from texdeck.language.reduction import Reducer
from texdeck.language.weights import Weights
from texdeck.paper import Sentence

_PUBLISHED = {
    "rules": {"recall": 0.52, "precision": 0.32},
    "tree": {"recall": 0.71, "precision": 0.38},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    talks.add_arguments(parser)
    talks.add_classifier_argument(parser)
    parser.add_argument(
        "--tree", type=Path, metavar="FILE", help="add a row for a `--learner tree` model"
    )


def run(arguments: argparse.Namespace) -> int:
    classifiers = {"tree": load_classifier(arguments.tree)} if arguments.tree else {}
    classifiers["classifier"] = load_classifier(arguments.classifier)
    pairs = talks.read_pairs(arguments)
    rows: dict[str, list[tuple[float, float, int]]] = {}
    for done, pair in enumerate(pairs):
        arguments.monitor.report("Scoring extracts", done, len(pairs))
        for name, lines in _extracts(pair, classifiers).items():
            overlap = rouge(lines, pair.slides, ["rouge1"])["rouge1"]
            words = sum(len(line.split()) for line in lines)
            rows.setdefault(name, []).append((overlap.recall, overlap.precision, words))
    report = {
        name: {
            "recall": common.mean_interval([row[0] for row in scores], arguments.seed),
            "precision": common.mean_interval([row[1] for row in scores], arguments.seed),
            "words": round(fmean(row[2] for row in scores)),
        }
        for name, scores in rows.items()
    }
    common.print_report({"pairs": len(pairs), **report, "published": _PUBLISHED}, arguments.json)
    return 0


def _extracts(pair: Pair, classifiers: Mapping[str, Classifier]) -> dict[str, list[str]]:
    paper, weights = pair.paper, Weights(pair.paper)
    ranked = baseline.rank_paragraphs((section.paragraphs for section in paper.sections), weights)
    chosen = {
        "rules": [
            sentence
            for paragraph in ranked[: len(pair.slides)]
            for sentence in _best(
                baseline.score_sentences(paragraph, weights), baseline.SENTENCES_PER_SLIDE
            )
        ]
    }
    for name, classifier in classifiers.items():
        chosen[name] = _best(classifier.score_sentences(paper, weights), len(chosen["rules"]))
    reducer = Reducer(weights, classifiers["classifier"])
    return {
        **{name: [sentence.text for sentence in sentences] for name, sentences in chosen.items()},
        "classifier_reduced": [Bullet(s, reducer.reduce(s)).text for s in chosen["classifier"]],
    }


def _best(scores: Mapping[Sentence, float], count: int) -> list[Sentence]:
    return sorted(scores, key=lambda sentence: -scores[sentence])[:count]
