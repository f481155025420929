"""`texdeck eval rouge`: whole decks against the authors' slides, beside extracts as long."""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise, zip_longest
from statistics import fmean, median
from typing import Any

from texdeck.corpora.pairs import Pair
from texdeck.corpora.sciduet import read_split
from texdeck.evaluation import common, talks
from texdeck.evaluation.overlap import rouge, stems
from texdeck.options import Options
from texdeck.paper import Paper

_KINDS = ("rouge1", "rouge2", "rougeL", "rougeLsum")

Scores = dict[str, dict[str, float]]  # F, by system and kind of ROUGE.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_corpus_arguments(parser)
    add = parser.add_argument
    engines = ("bart", "classifier", "rules")
    add("--engine", choices=engines, default=Options.engine, help="(%(default)s)")
    add("--scoring", choices=("seam", "exact"), default=Options.scoring, help="(%(default)s)")
    talks.add_classifier_argument(parser)
    common.add_model_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    options = replace(
        common.model_options(arguments),
        engine=arguments.engine,
        scoring=arguments.scoring,
        classifier=arguments.classifier,
    )
    pairs = read_split(arguments.sciduet, arguments.split, arguments.monitor, arguments.papers)
    composed = talks.compose_bullets([pair.paper for pair in pairs], options, arguments.monitor)
    chance = random.Random(arguments.seed)
    decks, scores = [], []
    for done, pair in enumerate(pairs):
        arguments.monitor.report("Scoring decks", done, len(pairs))
        if pair.paper in composed:
            decks.append([bullet.text for bullet in composed[pair.paper]])
            scores.append(_score(pair, decks[-1], chance))
    common.print_report(_report(options.engine, decks, scores, arguments.seed), arguments.json)
    return 0


def section_leads(paper: Paper) -> Iterator[str]:
    """Every section's first sentence, then every second one, and so on."""
    sections = (
        [sentence.text for paragraph in section.paragraphs for sentence in paragraph.sentences]
        for section in paper.sections
    )
    return filter(None, chain.from_iterable(zip_longest(*sections)))


def best_sentences(sentences: Sequence[str], slides: Sequence[str]) -> Iterator[str]:
    """Knowing the slides, each time the sentence that adds most of their n-grams for its length."""
    missing = _count_grams("\n".join(slides))
    left = {sentence: _count_grams(sentence) for sentence in sentences}

    def gain(sentence: str) -> float:
        found = sum(min(count, missing[gram]) for gram, count in left[sentence].items())
        return found / (left[sentence].total() + 1)

    while left:
        best = max(left, key=gain)
        missing -= left.pop(best)
        yield best


def cut_to(lines: Iterable[str], words: int) -> list[str]:
    kept = []
    for line in lines:
        if words <= 0:
            break
        kept.append(" ".join(line.split()[:words]))
        words -= len(line.split())
    return kept


def _count_grams(text: str) -> Counter[object]:
    tokens = stems(text)
    return Counter((*tokens, *pairwise(tokens)))


def _score(pair: Pair, bullets: list[str], chance: random.Random) -> Scores:
    sentences = [sentence.text for sentence in pair.paper.sentences()]
    words = _count_words(bullets)
    systems = {
        "deck": bullets,
        "random": cut_to(chance.sample(sentences, len(sentences)), words),
        "section_leads": cut_to(section_leads(pair.paper), words),
        "best_sentences": cut_to(best_sentences(sentences, pair.slides), words),
    }
    return {
        name: {kind: overlap.f for kind, overlap in rouge(lines, pair.slides, _KINDS).items()}
        for name, lines in systems.items()
    }


def _count_words(lines: Iterable[str]) -> int:
    return sum(len(line.split()) for line in lines)


def _report(engine: str, decks: list[list[str]], scores: list[Scores], seed: int) -> dict[str, Any]:
    report: dict[str, Any] = {
        "engine": engine,
        "papers": len(scores),
        "words_a_deck": fmean(map(_count_words, decks)),
        "median_words_a_bullet": median(len(line.split()) for deck in decks for line in deck),
    }
    for name in scores[0]:
        report[name] = {
            kind: common.mean_interval([each[name][kind] for each in scores], seed)
            for kind in _KINDS
        }
    report["deck_less_section_leads"] = {
        kind: common.mean_interval(
            [s["deck"][kind] - s["section_leads"][kind] for s in scores], seed
        )
        for kind in _KINDS
    }
    return report
