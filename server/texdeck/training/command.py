"""What the two commands that train a BART share: flags, set-up and the closing report."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import torch

from texdeck.errors import TexdeckError
from texdeck.evaluation.common import add_model_arguments, positive
from texdeck.models.hardware import tune_process
from texdeck.paper import fingerprint
from texdeck.training.bart import TUNINGS, Bart
from texdeck.training.corpus import Corpus
from texdeck.training.session import Session

# A run may resume with other values of these, since they do not change what it learns.
_INCIDENTAL = frozenset({"corpus", "device", "monitor", "output", "slides", "threads"})

Item = TypeVar("Item")


def add_arguments(
    parser: argparse.ArgumentParser, tuning: str, learning_rate: float, expander: str | None = None
) -> None:
    add = parser.add_argument
    add("corpus", type=Path, help="LaTeX projects, the SciDuet layout, or a file of JSON lines")
    add("-o", "--output", type=Path, required=True, help="the folder to write, and to resume from")
    add("--split", default="train", help="the part of a SciDuet corpus (%(default)s)")
    add("--tune", choices=TUNINGS, default=tuning, help="which weights learn (%(default)s)")
    add("--batch", type=positive, default=4, help="texts in a step (%(default)s)")
    add("--learning-rate", type=_rate, default=learning_rate, help="of AdamW (%(default)s)")
    add("--seed", type=int, default=0, help="(%(default)s)")
    add_model_arguments(parser, expander)


def prepare(arguments: argparse.Namespace) -> None:
    """Seeds torch, and finds out now rather than at the end if the output cannot be made."""
    try:
        arguments.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TexdeckError(
            f"Cannot make {arguments.output} ({error.strerror}); name another --output."
        ) from error
    tune_process()
    torch.manual_seed(arguments.seed)
    if arguments.threads:
        torch.set_num_threads(arguments.threads)


def cut(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def open_session(arguments: argparse.Namespace, corpus: Corpus, models: Sequence[Bart]) -> Session:
    settings = {name: value for name, value in vars(arguments).items() if name not in _INCIDENTAL}
    settings["corpus"] = fingerprint(*corpus.paragraphs, *corpus.slides)
    return Session(arguments.output, settings, models, arguments.monitor)


def print_losses(name: str, losses: Sequence[float]) -> None:
    part = max(1, len(losses) // 5)
    first, last = fmean(losses[:part]), fmean(losses[-part:])
    print(
        f"{name}: {len(losses)} steps; loss {first:.3f} in the first fifth, {last:.3f} in the last"
    )


def _rate(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text} is not a number between 0 and 1, such as 2e-6")
