"""The one summary that each paragraph gets. Seam scoring and the bullets share it."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from texdeck.compose.segmentation import TEXT_TOKENS
from texdeck.paper import Paragraph

if TYPE_CHECKING:
    from texdeck.models.pool import Models

# From this many sentences on, a paragraph has two sentences of summary instead of one.
_LONG_PARAGRAPH = 4


def summarise_paragraphs(
    paragraphs: Sequence[Paragraph], models: "Models"
) -> list[tuple[str, ...]]:
    """The sentences of each paragraph's summary."""
    texts = [tuple(sentence.prose for sentence in each.sentences) for each in paragraphs]
    return summarise_texts(texts, models)


def summarise_texts(texts: Sequence[tuple[str, ...]], models: "Models") -> list[tuple[str, ...]]:
    """From the sentences of each text to those of its summary.

    A text of one sentence is its own summary. One that the summariser cannot read at once is read
    in pieces, and its summary is theirs in turn.
    """
    pieces = {
        text: _split_to_fit([sentence for sentence in text if sentence], models)
        for text in texts
        if len(text) > 1 and any(text)
    }
    parts = [piece for own in pieces.values() for piece in own]
    lengths = [1 + (len(text) >= _LONG_PARAGRAPH) for text, own in pieces.items() for _ in own]
    results = iter(models.summarise(parts, lengths))
    summaries = {
        text: tuple(sentence for part in islice(results, len(own)) for sentence in part)
        for text, own in pieces.items()
    }
    return [summaries.get(text) or text[:1] for text in texts]


def _split_to_fit(parts: Sequence[str], models: "Models") -> list[str]:
    """The parts joined into texts that a model can read, halving as often as that takes."""
    text = " ".join(parts)
    if models.count_tokens([text])[0] <= TEXT_TOKENS:
        return [text]
    if len(parts) == 1:
        words = text.split()
        parts = words if len(words) > 1 else (text[: len(text) // 2], text[len(text) // 2 :])
    middle = len(parts) // 2
    return _split_to_fit(parts[:middle], models) + _split_to_fit(parts[middle:], models)
