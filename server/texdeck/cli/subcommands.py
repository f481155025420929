"""Runs a subcommand of `train` or `eval`, whose module needs the extra of the same name.

Each module has `add_arguments(parser)` and `run(arguments) -> int`, and finds a monitor in
`arguments.monitor`.
"""

import argparse
import importlib
import sys
from collections.abc import Mapping

from texdeck.cli.progress import TerminalMonitor
from texdeck.errors import TexdeckError
from texdeck.paper import Problem

Commands = Mapping[str, tuple[str, str]]  # By name: the module, and a line of help.

_EXTRA_OF_MODULE = {
    **dict.fromkeys(("accelerate", "peft", "sklearn", "torch", "transformers"), "train"),
    **dict.fromkeys(("matplotlib", "rouge_score", "scipy"), "eval"),
}


class _LongRunMonitor(TerminalMonitor):
    """Warns at once rather than at the end, and clears its line before the results are printed."""

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        super().report(stage, done, total)
        if done + 1 >= total:
            self.__exit__()

    def warn(self, problem: Problem) -> None:
        if problem not in self.problems:
            self.__exit__()
            print(problem, file=sys.stderr)
        super().warn(problem)


def add_arguments(parser: argparse.ArgumentParser, commands: Commands) -> None:
    # A module adds its own flags only once it is chosen, since importing it may take seconds.
    lines = "\n".join(f"  {name:18}{summary}" for name, (_, summary) in commands.items())
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = f"subcommands:\n{lines}"
    parser.add_argument("subcommand", choices=commands, metavar="SUBCOMMAND", help="see below")
    parser.add_argument("rest", nargs=argparse.REMAINDER, metavar="...", help="see its --help")


def run(arguments: argparse.Namespace, commands: Commands, family: str) -> int:
    name = f"texdeck {family} {arguments.subcommand}"
    module_name, summary = commands[arguments.subcommand]
    try:
        module = importlib.import_module(f"texdeck.{module_name}")
        parser = argparse.ArgumentParser(prog=name, description=summary)
        module.add_arguments(parser)
        with _LongRunMonitor() as monitor:
            parser.set_defaults(monitor=monitor)
            return int(module.run(parser.parse_args(arguments.rest)))
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        if package not in _EXTRA_OF_MODULE:
            raise
        raise TexdeckError(
            f"`{name}` needs {package}; in texdeck's source folder, run:"
            f' pip install ".[{_EXTRA_OF_MODULE[package]}]"'
        ) from error
