"""`texdeck eval expander`: the thesis's 4.1. How much of a text comes back from its summary?"""

import argparse
import random
from collections.abc import Sequence
from statistics import fmean

from rouge_score.rouge_scorer import RougeScorer

from texdeck.compose.segmentation import TEXT_TOKENS
from texdeck.compose.summaries import summarise_paragraphs
from texdeck.corpora.sciduet import read_split
from texdeck.errors import TexdeckError
from texdeck.evaluation import common
from texdeck.models.pool import ModelPool

_MEASURES = ("rouge1", "rouge2", "rougeL")
# Anything shorter is little more than its summary.
_FEWEST_SENTENCES = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_corpus_arguments(parser)
    common.add_model_arguments(parser)
    parser.add_argument(
        "--paragraphs", type=common.positive, default=75, help="at most this many (%(default)s)"
    )


def run(arguments: argparse.Namespace) -> int:
    pairs = read_split(arguments.sciduet, arguments.split, arguments.monitor, arguments.papers)
    models = ModelPool().open(common.model_options(arguments), arguments.monitor)
    usable = [
        (paragraph, pair.slides)
        for pair in pairs
        for paragraph in pair.paper.paragraphs()
        if len(paragraph.sentences) >= _FEWEST_SENTENCES
        and models.count_tokens([paragraph.prose])[0] <= TEXT_TOKENS
    ]
    if not usable:
        raise TexdeckError(f"No paragraph has {_FEWEST_SENTENCES} sentences; use longer papers.")
    sample = random.Random(arguments.seed).sample(usable, min(arguments.paragraphs, len(usable)))
    chosen, talks = zip(*sample, strict=True)
    texts = [paragraph.prose for paragraph in chosen]
    summaries = list(map(" ".join, summarise_paragraphs(chosen, models)))
    losses = models.losses(list(zip(summaries, texts, strict=True)))
    report = {
        "paragraphs": len(texts),
        "loss_per_token": sum(losses) / sum(models.count_tokens(texts)),
        "expansions": _rouge(texts, models.expand(summaries)),
        "summaries": _rouge(texts, summaries),
        "summaries_found_in_talk": {
            measure: scores["precision"]
            for measure, scores in _rouge(list(map(" ".join, talks)), summaries).items()
        },
    }
    common.print_report(report, arguments.json)
    return 0


def _rouge(texts: Sequence[str], attempts: Sequence[str]) -> dict[str, dict[str, float]]:
    scores = list(map(RougeScorer(_MEASURES, use_stemmer=True).score, texts, attempts))
    return {
        measure: {
            part: fmean(getattr(score[measure], part) for score in scores)
            for part in ("precision", "recall", "fmeasure")
        }
        for measure in _MEASURES
    }
