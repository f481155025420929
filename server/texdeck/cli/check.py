"""`texdeck check`: says whether the deck is in step with the paper. It loads no model."""

import argparse
import sys

from texdeck import pipeline
from texdeck.cli.generate import add_paper, read_request
from texdeck.cli.reports import say
from texdeck.errors import TexdeckError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paper(parser)


def run(arguments: argparse.Namespace) -> int:
    survey = pipeline.survey(read_request(arguments), pipeline.Workspace())
    name = survey.output.name
    if survey.failure:
        raise survey.failure
    if not survey.exists:
        raise TexdeckError(f"There is no {survey.output}. Run `texdeck generate` to write it.")
    problems = [*map(survey.explain, survey.stale), *survey.uncovered()]
    for problem in problems:
        say(str(problem), sys.stdout)
    if not problems:
        say(f"{name} is up to date.", sys.stdout)
        return 0
    remedy = "Run `texdeck generate` to update it."
    if any(frame.edited for frame in survey.stale):
        remedy = "Revise the frames that you edited, then run `texdeck generate --keep-mine`."
    say(f"{name} is stale. {remedy}", sys.stdout)
    return 1
