"""`texdeck train`."""

import argparse

from texdeck.cli import subcommands

COMMANDS = {
    "expander": ("training.expander", "teach the expander to write a text back from its summary"),
    "back-generation": ("training.back_generation", "tune both models on each other's output"),
    "classifier": ("training.classifier", "learn which sentences and words go on slides"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    subcommands.add_arguments(parser, COMMANDS)


def run(arguments: argparse.Namespace) -> int:
    return subcommands.run(arguments, COMMANDS, "train")
