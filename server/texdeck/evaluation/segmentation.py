"""`texdeck eval segmentation`: how well each gain finds a paper's sections without its headings.

Every method gets the paper as one run of paragraphs, and the number of its sections.
"""

import argparse
import random
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from texdeck.compose.gains import ExactGain, OverlapGain, SeamGain
from texdeck.compose.segmentation import Gain, Merge, segment
from texdeck.corpora.sciduet import read_split
from texdeck.errors import TexdeckError
from texdeck.evaluation import common
from texdeck.language.weights import Weights
from texdeck.models.pool import ModelPool, Models
from texdeck.paper import Paper, Paragraph


class _RandomGain(OverlapGain):
    def __init__(self, weights: Weights, chance: random.Random) -> None:
        super().__init__(weights)
        self._chance = chance

    def score(self, merges: Sequence[Merge]) -> list[float]:
        return [self._chance.random() for _ in merges]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_corpus_arguments(parser)
    common.add_model_arguments(parser)
    parser.add_argument(
        "--exact-papers",
        type=int,
        default=3,
        metavar="N",
        help="score only the first N papers with `exact`, which takes minutes each (%(default)s)",
    )


def run(arguments: argparse.Namespace) -> int:
    pairs = read_split(arguments.sciduet, arguments.split, arguments.monitor, arguments.papers)
    papers = [pair.paper for pair in pairs if len(_sections(pair.paper)) > 1]
    if not papers:
        raise TexdeckError("No paper has a boundary to find; use papers with several sections.")
    models = ModelPool().open(common.model_options(arguments), arguments.monitor)
    chance = random.Random(arguments.seed)
    scores = []
    for done, paper in enumerate(papers):
        arguments.monitor.report("Segmenting papers", done, len(papers))
        gains = _gains(paper, models, chance)
        if done < arguments.exact_papers:
            gains["exact"] = ExactGain(models)
        scores.append({name: _score(paper, gain) for name, gain in gains.items()})
    report = _report([_without_exact(each) for each in scores], arguments.seed)
    if with_exact := [each for each in scores if "exact" in each]:
        report["exact_sample"] = _report(with_exact, arguments.seed)
    common.print_report(report, arguments.json)
    return 0


def boundary_f1(found: Sequence[Sequence[Paragraph]], true: Sequence[Sequence[Paragraph]]) -> float:
    """Only a boundary in exactly the right place counts."""
    ours, theirs = (set(accumulate(map(len, blocks[:-1]))) for blocks in (found, true))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def _gains(paper: Paper, models: Models, chance: random.Random) -> dict[str, Gain]:
    weights = Weights(paper)
    return {
        "seam": SeamGain(models),
        "tfidf": OverlapGain(weights),
        "random": _RandomGain(weights, chance),
    }


def _score(paper: Paper, gain: Gain) -> float:
    sections = _sections(paper)
    blocks = segment([list(paper.paragraphs())], gain, len(sections), len(sections))
    return boundary_f1(blocks, sections)


def _sections(paper: Paper) -> list[tuple[Paragraph, ...]]:
    return [section.paragraphs for section in paper.sections if section.paragraphs]


def _without_exact(scores: dict[str, float]) -> dict[str, float]:
    return {name: score for name, score in scores.items() if name != "exact"}


def _report(scores: Sequence[dict[str, float]], seed: int) -> dict[str, Any]:
    leads = [each["seam"] - each["tfidf"] for each in scores]
    return {
        "papers": len(scores),
        "f1": {
            name: common.mean_interval([each[name] for each in scores], seed) for name in scores[0]
        },
        "seam_lead_over_tfidf": common.mean_interval(leads, seed),
    }
