"""`texdeck eval coherence`: the thesis's 4.3, with a harder control.

The default merge gain of a paragraph with its true successor stands against that with a
paragraph of similar length from a distant section of the same paper.
"""

import argparse
import random
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from scipy import stats

from texdeck.compose.gains import SeamGain
from texdeck.compose.segmentation import Merge
from texdeck.corpora.sciduet import read_split
from texdeck.errors import TexdeckError
from texdeck.evaluation import common
from texdeck.language.weights import Weights
from texdeck.models.pool import ModelPool
from texdeck.paper import Paper, Paragraph, Word

# Sections this far apart count as distant.
_DISTANCE = 2
# A control's length is within this factor of the true paragraph's.
_LENGTH_FACTOR = 1.25
# Shapiro–Wilk needs three values.
_FEWEST_PAIRS = 3


class Trial(NamedTuple):
    paper: Paper
    first: Paragraph
    true: Paragraph
    control: Paragraph


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_corpus_arguments(parser)
    common.add_model_arguments(parser)
    add = parser.add_argument
    add("--pairs", type=common.positive, default=600, help="at most this many (%(default)s)")
    add(
        "--control",
        choices=("distant", "shuffled"),
        default="distant",
        help="a distant paragraph of the same paper, or, as in the thesis, the second paragraph"
        " of any other pair (%(default)s)",
    )
    add("--plot", type=Path, metavar="FILE", help="draw the two distributions, as PNG, PDF or SVG")


def run(arguments: argparse.Namespace) -> int:
    pairs = read_split(arguments.sciduet, arguments.split, arguments.monitor, arguments.papers)
    trials = draw_trials([pair.paper for pair in pairs], arguments.pairs, arguments.seed)
    if len(trials) < _FEWEST_PAIRS:
        raise TexdeckError(f"Only {len(trials)} pairs are too few to test; use more papers.")
    if arguments.control == "shuffled":
        trials = _shuffle_controls(trials)
    gain = SeamGain(ModelPool().open(common.model_options(arguments), arguments.monitor))
    merges = [
        Merge((trial.first,), (second,), sum(gain.count_tokens([trial.first, second])))
        for trial in trials
        for second in (trial.true, trial.control)
    ]
    gains = gain.score(merges)
    true, control = gains[::2], gains[1::2]
    common.print_report(_report(trials, true, control, arguments.seed), arguments.json)
    if arguments.plot:
        _plot(true, control, arguments.control, arguments.plot)
    return 0


def draw_trials(papers: Sequence[Paper], count: int, seed: int) -> list[Trial]:
    """A seeded sample of the neighbours within a section for which a control exists."""
    chance = random.Random(seed)
    trials = []
    for paper in papers:
        for number, section in enumerate(paper.sections):
            distant = [
                paragraph
                for place, other in enumerate(paper.sections)
                if abs(place - number) >= _DISTANCE
                for paragraph in other.paragraphs
            ]
            for first, true in pairwise(section.paragraphs):
                if controls := [each for each in distant if _similar_length(each, true)]:
                    trials.append(Trial(paper, first, true, chance.choice(controls)))
    return chance.sample(trials, min(count, len(trials)))


def _similar_length(first: Paragraph, second: Paragraph) -> bool:
    shorter, longer = sorted((len(first.prose), len(second.prose)))
    return longer <= _LENGTH_FACTOR * shorter


def _shuffle_controls(trials: list[Trial]) -> list[Trial]:
    # The trials are in random order, so the one before is as good as any, and never itself.
    return [trial._replace(control=trials[place - 1].true) for place, trial in enumerate(trials)]


def _report(
    trials: Sequence[Trial], true: Sequence[float], control: Sequence[float], seed: int
) -> dict[str, Any]:
    leads = [one - other for one, other in zip(true, control, strict=True)]
    wins = list(map(_win, leads))
    overlap_wins = list(map(_win, _overlap_leads(trials)))
    margins = [ours - theirs for ours, theirs in zip(wins, overlap_wins, strict=True)]
    # The true paragraph never opens a section, so a control that does may give itself away.
    inner = [win for win, trial in zip(wins, trials, strict=True) if not _control_opens(trial)]
    return {
        "pairs": len(trials),
        "accuracy": sum(wins) / len(wins),
        "tfidf_accuracy": sum(overlap_wins) / len(wins),
        "p_value": float(stats.wilcoxon(leads, alternative="greater").pvalue),
        "shapiro_p_value": float(stats.shapiro(leads).pvalue),
        "accuracy_interval": common.mean_interval(wins, seed),
        "lead_over_tfidf": common.mean_interval(margins, seed),
        "inner_pairs": len(inner),
        "inner_accuracy": sum(inner) / len(inner) if inner else None,
    }


def _win(lead: float) -> float:
    return 0.5 if lead == 0 else float(lead > 0)


def _control_opens(trial: Trial) -> bool:
    return any(section.paragraphs[:1] == (trial.control,) for section in trial.paper.sections)


def _overlap_leads(trials: Sequence[Trial]) -> list[float]:
    weights = {paper: Weights(paper) for paper in {trial.paper for trial in trials}}
    return [
        weights[paper].similarity(_words(first), _words(true))
        - weights[paper].similarity(_words(first), _words(control))
        for paper, first, true, control in trials
    ]


def _words(paragraph: Paragraph) -> list[Word]:
    return [word for sentence in paragraph.sentences for word in sentence.words]


def _plot(true: Sequence[float], control: Sequence[float], kind: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.violinplot([true, control], showmedians=True, showextrema=False)
    axes.set_xticks([1, 2], ["true next paragraph", f"{kind} paragraph"])
    axes.set_ylabel("merge gain (nats)")
    try:
        figure.savefig(path, dpi=120)
    except (OSError, ValueError) as error:
        raise TexdeckError(f"Cannot write {path} ({error}); name another --plot.") from error
