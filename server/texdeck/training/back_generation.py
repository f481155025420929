"""`texdeck train back-generation`: the thesis's unsupervised fine-tuning (3.3.2).

In each round, each model writes the sources from which the other learns to restore real text:
the expander restores paragraphs, and the summariser restores slides.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from texdeck.errors import TexdeckError
from texdeck.evaluation.common import model_name, positive
from texdeck.models.sources import SHIPPED_ADAPTER
from texdeck.training import command
from texdeck.training.bart import Bart
from texdeck.training.corpus import Example, read_corpus, read_slides
from texdeck.training.session import Session

# The fewest and most tokens of a summary, and of an expansion.
_SUMMARY_TOKENS = (16, 96)
_EXPANSION_TOKENS = (96, 256)


class _Lesson(NamedTuple):
    name: str  # The learner's.
    learner: Bart
    teacher: Bart
    texts: list[str]  # What the learner should write.
    source_tokens: tuple[int, int]  # How much the teacher writes for each.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_arguments(parser, tuning="all", learning_rate=2e-6)
    add = parser.add_argument
    add("--slides", type=Path, metavar="FILE", help="more slide text, one slide a line")
    add("--rounds", type=positive, default=7, help="(%(default)s)")
    add("--epochs", type=positive, default=3, help="in each round (%(default)s)")
    add("--texts", type=positive, help="paragraphs, and slides, drawn for each round (all)")
    for kind, bounds in (("paragraph", (200, 1024)), ("slide", (30, 200))):
        add(
            f"--{kind}-tokens",
            type=positive,
            nargs=2,
            default=bounds,
            metavar=("FEWEST", "MOST"),
            help=f"use only {kind}s of this length %(default)s",
        )


def run(arguments: argparse.Namespace) -> int:
    command.prepare(arguments)
    corpus = read_corpus(arguments.corpus, arguments.split, arguments.monitor)
    if arguments.slides:
        corpus.slides += read_slides(arguments.slides)
    summariser, expander = (
        Bart(model_name(name), arguments.tune, arguments.device)
        for name in (arguments.summariser, arguments.expander or str(SHIPPED_ADAPTER))
    )
    paragraphs = _within(corpus.paragraphs, arguments.paragraph_tokens, expander, "paragraph")
    slides = _within(corpus.slides, arguments.slide_tokens, summariser, "slide")
    lessons = (
        _Lesson("expander", expander, summariser, paragraphs, _SUMMARY_TOKENS),
        _Lesson("summariser", summariser, expander, slides, _EXPANSION_TOKENS),
    )
    session = command.open_session(arguments, corpus, [summariser, expander])
    losses = _run_rounds(lessons, session, arguments)
    for lesson in lessons:
        lesson.learner.save(arguments.output / lesson.name)
        command.print_losses(lesson.name, losses[lesson.name])
    session.finish()
    print("Use them with:", *(f"--{name} {arguments.output / name}" for name in losses))
    return 0


def _within(texts: Sequence[str], bounds: Sequence[int], model: Bart, kind: str) -> list[str]:
    fewest, most = bounds
    sizes = model.count_tokens(texts)
    kept = [text for text, size in zip(texts, sizes, strict=True) if fewest <= size <= most]
    if not kept:
        remedy = f"widen --{kind}-tokens" if texts else "name a file of slide text with --slides"
        raise TexdeckError(f"The corpus has no {kind} of {fewest} to {most} tokens; {remedy}.")
    return kept


def _run_rounds(
    lessons: Sequence[_Lesson], session: Session, arguments: argparse.Namespace
) -> dict[str, list[float]]:
    chance = random.Random(arguments.seed)
    losses: dict[str, list[float]] = {lesson.name: [] for lesson in lessons}
    for number in range(1, arguments.rounds + 1):
        # Both sets of pairs are made before either model changes.
        made = [
            _make_pairs(each, f"Round {number}", session, arguments, chance) for each in lessons
        ]
        for lesson, examples in zip(lessons, made, strict=True):
            batches = [
                batch
                for _ in range(arguments.epochs)
                for batch in command.cut(chance.sample(examples, len(examples)), arguments.batch)
            ]
            stage = f"Round {number}: training the {lesson.name}"
            model = lesson.learner
            losses[lesson.name] += session.fit(stage, model, batches, model.mean_loss)
    return losses


def _make_pairs(
    lesson: _Lesson,
    round_name: str,
    session: Session,
    arguments: argparse.Namespace,
    chance: random.Random,
) -> list[Example]:
    count = min(arguments.texts or len(lesson.texts), len(lesson.texts))
    texts = sorted(chance.sample(lesson.texts, count), key=len)
    written = session.map(
        f"{round_name}: making pairs for the {lesson.name}",
        lambda batch: lesson.teacher.write(batch, *lesson.source_tokens),
        command.cut(texts, arguments.batch),
    )
    return list(map(Example, (source for batch in written for source in batch), texts))
