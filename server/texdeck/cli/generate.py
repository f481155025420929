"""`texdeck generate`: writes the deck, or updates the one that is there."""

import argparse
import json
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from texdeck import pipeline
from texdeck.cli import reports
from texdeck.cli.progress import TerminalMonitor
from texdeck.cli.watch import watch
from texdeck.settings.fields import OPTIONS, Option

_SWITCHES = {
    "pdf": "Typeset the deck too.",
    "force": "Start afresh, and keep the old deck as a backup.",
    "keep-mine": "Update, and mark the stale frames that you edited as current.",
    "json": "Print the generated slides and the warnings as JSON.",
    "dry-run": "Write nothing. Show the plan, or the changes to an existing deck.",
    "watch": "Keep running, and update the deck whenever the paper changes.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paper(parser)
    for name, description in _SWITCHES.items():
        parser.add_argument(f"--{name}", action="store_true", help=description)
    for option in OPTIONS.values():
        if option.name != "output":
            _add_option(parser, option)


def add_paper(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paper", type=Path, metavar="PAPER.tex", help="Any file of the paper.")
    parser.add_argument("-o", "--output", metavar="FILE", help=OPTIONS["output"].description)


def read_request(arguments: argparse.Namespace) -> pipeline.Request:
    """Paths among the flags start at the working directory."""
    given = {}
    for option in OPTIONS.values():
        value = getattr(arguments, option.attribute, None)
        if value is not None:
            is_path = option.takes_path and value
            where = f"--{option.name}"
            given[option.camel] = option.parse(value, Path.cwd(), where) if is_path else value
    return pipeline.Request(arguments.paper, given)


def run(arguments: argparse.Namespace) -> int:
    switches = {name: getattr(arguments, name) for name in ("force", "pdf", "dry_run", "keep_mine")}
    request = replace(read_request(arguments), **switches)
    workspace = pipeline.Workspace()
    once = partial(_generate, workspace=workspace, as_json=arguments.json)
    if arguments.watch:
        watch(request, workspace, once)
    else:
        once(request)
    return 0


def _generate(request: pipeline.Request, workspace: pipeline.Workspace, as_json: bool) -> None:
    with TerminalMonitor() as monitor:
        result = pipeline.generate(request, monitor, workspace)
    survey = result.survey
    problems = [*result.problems, *map(survey.explain, survey.stale)]
    for problem in problems:
        reports.say(str(problem), sys.stderr)
    if as_json:
        print(json.dumps(reports.describe(result, problems)), flush=True)
    elif request.dry_run:
        reports.say(reports.plan(survey) if result.afresh else reports.diff(result), sys.stdout)
    summary = reports.summary(result, request.dry_run)
    reports.say(summary, sys.stderr if as_json or request.dry_run else sys.stdout)


def _add_option(parser: argparse.ArgumentParser, option: Option) -> None:
    flag, text = f"--{option.name}", option.description.replace("%", "%%")
    if option.kind is bool:
        parser.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
    else:
        shape = "|".join(option.choices) or ("N" if option.kind is int else "VALUE")
        parser.add_argument(flag, metavar=shape, help=text)
