"""`texdeck train expander`: the expander learns to write a text back from its summary.

Where the corpus has sections, most steps also contrast seams: the loss of a passage should fall
further with the text that really comes after it than with text from another section.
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
_STEPS_PER_WHOLE = 15
# A lead of this many nats counts as one unit of log-odds in the contrast.
_TEMPERATURE = 8.0
# The contrast fades in over this share of the steps: gains mean little until the model can write.
_FADE_SHARE = 0.1
# Batches are cut from this many at a time, sorted by length, so that little is padding.
_SORTED_BATCHES = 32


class _Contrast(NamedTuple):
    """One passage before its true sequel, where it has one, and before a foreign one."""

    true: Seam | None
    false: Seam


class _Batch(NamedTuple):
    wholes: Sequence[Example] = ()
    contrasts: Sequence[_Contrast] = ()
    weight: float = 0.0  # Of the contrast, beside the reconstruction loss per token.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_arguments(parser, tuning="lora", learning_rate=8e-4, expander=STOCK_EXPANDER)
    parser.add_argument("--steps", type=positive, default=680, help="(%(default)s)")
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
    inner = [each for each in passages if each.after and each.foreign]
    closing = [each for each in passages if each.foreign and not each.after]
    seam_steps = steps - steps // _STEPS_PER_WHOLE if inner else 0
    wholes = _take(passages[::-1], (steps - seam_steps) * size)
    inner, closing = _take(inner, seam_steps * size), _take(closing, seam_steps // 2)
    summaries = _summarise([*wholes, *inner, *closing], arguments, chance)
    examples = [Example(summaries[passage], passage.text) for passage in wholes]
    batches = [_Batch(wholes=each) for each in _batches(examples, size, lambda e: len(e.target))]
    contrasts = [_contrast(passage, summaries[passage]) for passage in inner]
    groups = _batches(contrasts, size, lambda each: _padded_cost(model, each))
    # Every other step also has the end of a section, of about its own length.
    ends = [_contrast(passage, summaries[passage]) for passage in closing]
    ends.sort(key=lambda each: _padded_cost(model, each))
    groups.sort(key=lambda group: _padded_cost(model, group[0]))
    for group, end in zip(groups[::2], ends, strict=False):
        group.append(end)
    batches += [_Batch(contrasts=group) for group in groups]
    chance.shuffle(batches)
    return [
        batch._replace(weight=min(1, step / (_FADE_SHARE * steps)))
        for step, batch in enumerate(batches)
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
    true = cut_seam(summary, passage.text, passage.after) if passage.after else None
    return _Contrast(true, cut_seam(summary, passage.text, passage.foreign or ""))


def _padded_cost(model: Bart, contrast: _Contrast) -> int:
    sources = model.count_tokens(seam.joined for seam in contrast if seam)
    return max(sources) + 2 * model.count_tokens([contrast.false.ending])[0]


def _loss(model: Bart, batch: _Batch) -> Any:
    if batch.wholes:
        return model.mean_loss(batch.wholes)
    # The passages with a true sequel come first in a batch.
    true = [contrast.true for contrast in batch.contrasts if contrast.true]
    false = [contrast.false for contrast in batch.contrasts]
    joined = [Example(seam.joined, seam.ending) for seam in true + false]
    if len(true) == len(false):
        # Between two sequels of one passage its loss alone cancels, which saves a pass.
        [losses] = model.text_losses(joined)
        shortfalls = losses[: len(true)] - losses[len(true) :]
        written, total = true, losses[: len(true)].sum()
    else:
        # Greedy merging compares different seams, so every true gain should beat every false one.
        losses, alone = model.text_losses(joined, [Example(s.alone, s.ending) for s in false])
        true_gains = alone[: len(true)] - losses[: len(true)]
        shortfalls = (alone - losses[len(true) :])[None, :] - true_gains[:, None]
        written, total = true + false, losses[: len(true)].sum() + alone.sum()
    reconstruction = total / max(1, sum(model.count_tokens(seam.ending for seam in written)))
    contrast = torch.nn.functional.softplus(shortfalls / _TEMPERATURE).mean()
    return reconstruction + batch.weight * contrast
