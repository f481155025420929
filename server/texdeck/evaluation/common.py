"""What the `eval` subcommands share: flags, bootstrap intervals and the report."""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from texdeck.options import Options

_RESAMPLES = 10_000


class Estimate(NamedTuple):
    """A mean with its 95% bootstrap interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.3f} ({self.low:.3f} to {self.high:.3f})"


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--sciduet", type=Path, required=True, metavar="DIR", help="the data set's folder")
    add("--split", default="val", metavar="NAME", help="use the ids in DIR/NAME.txt (%(default)s)")
    add("--papers", type=positive, metavar="N", help="use only the first N papers")
    add("--seed", type=int, default=0, help="(%(default)s)")
    add("--json", action="store_true", help="print JSON instead of a table")


def add_model_arguments(parser: argparse.ArgumentParser, expander: str | None = None) -> None:
    add = parser.add_argument
    add("--summariser", default=Options.summariser, help="a hub id or a folder (%(default)s)")
    add(
        "--expander",
        default=expander,
        help=f"a hub id or a folder ({expander or 'the shipped one'})",
    )
    add("--threads", type=positive, help="how many cores the models use (all)")
    add("--device", choices=("auto", "cpu", "cuda"), default="auto", help="(%(default)s)")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def model_name(name: str) -> str:
    """A hub id as it is, and a folder as an absolute path."""
    return str(Path(name).resolve()) if Path(name).exists() else name


def model_options(arguments: argparse.Namespace) -> Options:
    return Options(
        summariser=model_name(arguments.summariser),
        expander=arguments.expander and model_name(arguments.expander),
        threads=arguments.threads,
        device=arguments.device,
    )


def mean_interval(values: Sequence[float], seed: int) -> Estimate:
    chance, sample = np.random.default_rng(abs(seed)), np.asarray(values, dtype=float)
    means = chance.choice(sample, (_RESAMPLES, len(sample))).mean(axis=1)
    low, high = np.percentile(means, (2.5, 97.5))
    return Estimate(float(sample.mean()), float(low), float(high))


def print_report(report: Mapping[str, Any], as_json: bool) -> None:
    """Values are numbers, strings, estimates or further mappings."""
    if as_json:
        print(json.dumps(_plain(report), indent=2))
        return
    rows = _rows(report, "")
    width = max(len(name) for name, _ in rows)
    for name, value in rows:
        print(f"{name:{width}}  {value}".rstrip())


def _plain(value: Any) -> Any:
    if isinstance(value, Estimate):
        return value._asdict()
    if isinstance(value, Mapping):
        return {name: _plain(inner) for name, inner in value.items()}
    return value


def _rows(report: Mapping[str, Any], indent: str) -> list[tuple[str, str]]:
    rows = []
    for name, value in report.items():
        label = indent + name.replace("_", " ")
        if isinstance(value, Mapping):
            rows += [(label, ""), *_rows(value, indent + "  ")]
        else:
            rows.append((label, f"{value:.4g}" if isinstance(value, float) else str(value)))
    return rows
