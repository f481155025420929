"""`texdeck eval`."""

import argparse

from texdeck.cli import subcommands

COMMANDS = {
    "coherence": ("evaluation.coherence", "does the merge gain know the true next paragraph?"),
    "segmentation": ("evaluation.segmentation", "boundary F1 with the headings hidden"),
    "expander": ("evaluation.expander", "loss per token, and ROUGE of expanded summaries"),
    "rouge": ("evaluation.rouge", "whole decks against the authors' slides"),
    "decomposition": ("evaluation.decomposition", "how much of the slides is found in the papers"),
    "slideseer": ("evaluation.slideseer", "ROUGE-1 of the baseline and the classifiers"),
    "reduction": ("evaluation.reduction", "how much reduction removes, and a sample to judge"),
    "decks": ("evaluation.decks", "are the decks for a folder of papers clean, short and traced?"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    subcommands.add_arguments(parser, COMMANDS)


def run(arguments: argparse.Namespace) -> int:
    return subcommands.run(arguments, COMMANDS, "eval")
