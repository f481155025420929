"""`texdeck train expander`: the expander learns to write a text back from its summary.

Where the corpus has sections, most steps also contrast seams: the loss of a passage should fall
further with the text that really comes before it than with text from another section.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

import torch

from texdeck.compose.seams import Seam, cut_seam
from texdeck.compose.summaries import summarise_texts
from texdeck.evaluation.common import model_name, model_options, positive
from texdeck.models.pool import ModelPool
from texdeck.models.sources import STOCK_EXPANDER
from texdeck.training import command
from texdeck.training.bart import Bart
from texdeck.training.command import Item
from texdeck.training.corpus import Corpus, Example, read_corpus
from texdeck.training.passages import Passage, list_passages, pick_summary

# Of this many steps, one writes whole passages and the others contrast seams.
_STEPS_PER_WHOLE = 10
# A lead of this many nats counts as one unit of log-odds in the contrast.
_TEMPERATURE = 4.0
# The contrast's weight rises from 0 to this, as gains mean little until the model can write.
_CONTRAST_WEIGHT = 0.5
# Batches are cut from this many at a time, sorted by length, so that little is padding.
_SORTED_BATCHES = 32


class _Contrast(NamedTuple):
    """One passage after its true context, where it has one, and after a foreign one."""

    true: Seam | None
    false: Seam


class _Batch(NamedTuple):
    wholes: Sequence[Example] = ()
    contrasts: Sequence[_Contrast] = ()
    weight: float = 0.0  # Of the contrast, beside the reconstruction loss per token.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_arguments(parser, tuning="lora", learning_rate=1e-3, expander=STOCK_EXPANDER)
    parser.add_argument("--steps", type=positive, default=800, help="(%(default)s)")
    parser.add_argument(
        "--summaries",
        choices=("summariser", "sentences"),
        default="summariser",
        help="for text without a summary: run the frozen summariser, or take one of the text's"
        " sentences, which is far quicker (%(default)s)",
    )


def run(arguments: argparse.Namespace) -> int:
    command.prepare(arguments)
    corpus = read_corpus(arguments.corpus, arguments.split, arguments.monitor)
    model = Bart(model_name(arguments.expander), arguments.tune, arguments.device)
    session = command.open_session(arguments, corpus, [model])
    if arguments.tune == "lora":
        model.sample_vocabulary(corpus.paragraphs)
    batches = _plan(corpus, model, arguments)
    losses = session.fit("Training", model, batches, lambda batch: _loss(model, batch))
    model.save(arguments.output)
    session.finish()
    command.print_losses("expander", losses)
    print(f"Use it with: --expander {arguments.output}")
    return 0


def _plan(corpus: Corpus, model: Bart, arguments: argparse.Namespace) -> list[_Batch]:
    chance = random.Random(arguments.seed)
    steps, size = arguments.steps, arguments.batch
    if corpus.summarised:
        examples = _take(chance.sample(corpus.summarised, len(corpus.summarised)), steps * size)
        return [_Batch(wholes=each) for each in command.cut(examples, size)]
    passages = list_passages(corpus.documents, chance)
    inner = [each for each in passages if each.before and each.foreign]
    openings = [each for each in passages if each.foreign and not each.before]
    whole_steps = steps // _STEPS_PER_WHOLE if inner else steps
    wholes = _take(passages[::-1], whole_steps * size)
    inner = _take(inner, (steps - whole_steps) * size)
    openings = _take(openings, steps - whole_steps)
    summaries = _summarise([*wholes, *inner, *openings], arguments, chance)

    def contrasts(chosen: list[Passage], size: int) -> list[list[_Contrast]]:
        made = [_contrast(passage, summaries[passage]) for passage in chosen]
        return _batches(made, size, lambda each: _padded_cost(model, each))

    examples = [Example(summaries[passage], passage.text) for passage in wholes]
    batches = [_Batch(wholes=each) for each in _batches(examples, size, lambda e: len(e.target))]
    # Both lists are sorted alike, so that each batch gets an opening of about its own length.
    extras = contrasts(openings, 1) or [[]]
    batches += [_Batch(contrasts=a + b) for a, b in zip(contrasts(inner, size), cycle(extras))]
    chance.shuffle(batches)
    return [
        batch._replace(weight=_CONTRAST_WEIGHT * step / steps) for step, batch in enumerate(batches)
    ]


def _take(items: Sequence[Item], count: int) -> list[Item]:
    return list(islice(cycle(items), count))


def _batches(items: list[Item], size: int, length: Callable[[Item], int]) -> list[list[Item]]:
    return [
        list(batch)
        for part in command.cut(items, size * _SORTED_BATCHES)
        for batch in command.cut(sorted(part, key=length), size)
    ]


def _summarise(
    passages: list[Passage], arguments: argparse.Namespace, chance: random.Random
) -> dict[Passage, str]:
    if arguments.summaries == "sentences":
        return {passage: pick_summary(passage, chance) for passage in passages}
    # The result cache keeps these, so a resumed run does not make them again.
    pool = ModelPool()
    models = pool.open(model_options(arguments), arguments.monitor)
    summaries = summarise_texts([passage.sentences for passage in passages], models)
    pool.release()
    return dict(zip(passages, map(" ".join, summaries), strict=True))


def _contrast(passage: Passage, summary: str) -> _Contrast:
    true = cut_seam(passage.before, summary, passage.text) if passage.before else None
    return _Contrast(true, cut_seam(passage.foreign or "", summary, passage.text))


def _padded_cost(model: Bart, contrast: _Contrast) -> int:
    sources = model.count_tokens(seam.joined for seam in contrast if seam)
    return max(sources) + 2 * model.count_tokens([contrast.false.opening])[0]


def _loss(model: Bart, batch: _Batch) -> Any:
    if batch.wholes:
        return model.mean_loss(batch.wholes)
    false = [contrast.false for contrast in batch.contrasts]
    true = [contrast.true for contrast in batch.contrasts if contrast.true]
    alone, joined = model.text_losses(
        [Example(seam.alone, seam.opening) for seam in false],
        [Example(seam.joined, seam.opening) for seam in false + true],
    )
    # The passages with a true context come first in a batch.
    false_gains = alone - joined[: len(false)]
    true_gains = alone[: len(true)] - joined[len(false) :]
    # Greedy merging compares gains across seams, so every true gain should beat every false one.
    shortfalls = (false_gains[None, :] - true_gains[:, None]) / _TEMPERATURE
    tokens = sum(model.count_tokens(seam.opening for seam in false + true))
    reconstruction = (alone.sum() + joined[len(false) :].sum()) / tokens
    return reconstruction + batch.weight * torch.nn.functional.softplus(shortfalls).mean()
