"""Picks the subcommand, and turns failures into one line and an exit status."""

import argparse
import gc
import importlib
import os
import sys
from collections.abc import Sequence

from texdeck import __version__
from texdeck.errors import TexdeckError

# Each is a module of this package with `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "generate": "write or update slides.tex for a paper",
    "outline": "show what the reader saw",
    "check": "exit with 1 when the deck is stale",
    "serve": "run the language server",
    "models": "list, fetch or remove models, or clear the result cache",
    "doctor": "say what is installed and what is missing",
    "train": "train the expander, the summariser or the classifiers",
    "eval": "measure models and decks on a data set",
}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    # A paper is many small objects with few cycles, so frequent collections only cost time.
    gc.set_threshold(200_000)
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="texdeck", description="Turn a LaTeX paper into a Beamer deck."
    )
    parser.add_argument("--version", action="version", version=f"texdeck {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, description in COMMANDS.items():
        command = commands.add_parser(name, help=description, description=description)
        # Importing only the command that runs keeps start-up short.
        if words[:1] == [name]:
            module = importlib.import_module(f"texdeck.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(command=module.run)
    arguments = parser.parse_args(words)
    try:
        return int(arguments.command(arguments))
    except TexdeckError as error:
        print(f"texdeck: {error}", file=sys.stderr)
        return error.exit_status
    except BrokenPipeError:
        os._exit(1)  # The reader of our output has left, as `head` does. Flushing would fail again.
    except KeyboardInterrupt:
        # A normal exit would wait seconds for the model's batch in flight.
        sys.stdout.flush()
        os._exit(INTERRUPTED)
