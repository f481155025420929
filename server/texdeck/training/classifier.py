"""`texdeck train classifier`: learns from pairs of papers and talks what goes on a slide."""

import argparse
import json
from pathlib import Path

from texdeck.corpora.layouts import read_pairs
from texdeck.training.classifier_fit import train_classifier
from texdeck.update.files import write_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        type=Path,
        help="a folder in the SciDuet or SlideSeer layout, or of LaTeX papers with Beamer talks",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="the JSON file to write")
    parser.add_argument("--split", default="train", help="in the SciDuet layout, the part (train)")
    parser.add_argument(
        "--learner",
        choices=("logistic", "tree"),
        default="logistic",
        help="the sentence classifier: ours (logistic), or the published four-feature tree",
    )


def run(arguments: argparse.Namespace) -> int:
    pairs = read_pairs(arguments.corpus, arguments.split, arguments.monitor)
    model = train_classifier(pairs, arguments.learner, arguments.monitor)
    write_file(arguments.output, f"{json.dumps(model)}\n".encode())
    print(f"Trained on {len(pairs)} pairs. Use it with --classifier {arguments.output}")
    return 0
