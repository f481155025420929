"""The one summary that each paragraph gets. Seam scoring and the bullets share it."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from texdeck.paper import Paragraph

if TYPE_CHECKING:
    from texdeck.models.pool import Models

# From this many sentences on, a paragraph has two sentences of summary instead of one.
_LONG_PARAGRAPH = 4
# The runner's greatest width, less a start and an end token. A longer text would need a batch
# of its own, and each batch has a large fixed cost.
_PIECE_TOKENS = 254


def summarise_paragraphs(
    paragraphs: Sequence[Paragraph], models: "Models"
) -> list[tuple[str, ...]]:
    """The sentences of each paragraph's summary."""
    texts = [tuple(sentence.prose for sentence in each.sentences) for each in paragraphs]
    return summarise_texts(texts, models)


def summarise_texts(texts: Sequence[tuple[str, ...]], models: "Models") -> list[tuple[str, ...]]:
    """From the sentences of each text to those of its summary.

    A text of one sentence is its own summary. A very long one is read in pieces, and its summary
    is one sentence from each.
    """
    pieces = {
        text: _split_to_fit([sentence for sentence in text if sentence], models)
        for text in texts
        if len(text) > 1 and any(text)
    }
    parts = [piece for own in pieces.values() for piece in own]
    lengths = [
        2 if len(text) >= _LONG_PARAGRAPH and len(own) == 1 else 1
        for text, own in pieces.items()
        for _ in own
    ]
    results = iter(models.summarise(parts, lengths))
    summaries = {
        text: tuple(sentence for part in islice(results, len(own)) for sentence in part)
        for text, own in pieces.items()
    }
    return [summaries.get(text) or text[:1] for text in texts]


def _split_to_fit(parts: Sequence[str], models: "Models") -> list[str]:
    """The parts joined into texts that share a batch, halving as often as that takes."""
    text = " ".join(parts)
    if models.count_tokens([text])[0] <= _PIECE_TOKENS:
        return [text]
    if len(parts) == 1:
        words = text.split()
        parts = words if len(words) > 1 else (text[: len(text) // 2], text[len(text) // 2 :])
    middle = len(parts) // 2
    return _split_to_fit(parts[:middle], models) + _split_to_fit(parts[middle:], models)
