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
    """The sentences of each paragraph's summary.

    A paragraph of one sentence is its own summary. One that the summariser cannot read at once
    is read in pieces, and its summary is theirs in turn.
    """
    pieces = {
        paragraph: split_to_fit([sentence.prose for sentence in paragraph.sentences], models)
        for paragraph in paragraphs
        if len(paragraph.sentences) > 1 and paragraph.prose.strip()
    }
    texts = [piece for own in pieces.values() for piece in own]
    lengths = [_summary_sentences(paragraph) for paragraph, own in pieces.items() for _ in own]
    results = iter(models.summarise(texts, lengths) if texts else ())
    summaries = {
        paragraph: tuple(sentence for part in islice(results, len(own)) for sentence in part)
        for paragraph, own in pieces.items()
    }
    return [summaries.get(paragraph) or (paragraph.sentences[0].prose,) for paragraph in paragraphs]


def split_to_fit(parts: Sequence[str], models: "Models") -> list[str]:
    """The parts joined into texts that a model can read, halving as often as that takes."""
    text = " ".join(parts)
    if models.count_tokens([text])[0] <= TEXT_TOKENS:
        return [text]
    if len(parts) == 1:
        words = text.split()
        parts = words if len(words) > 1 else (text[: len(text) // 2], text[len(text) // 2 :])
    middle = len(parts) // 2
    return split_to_fit(parts[:middle], models) + split_to_fit(parts[middle:], models)


def _summary_sentences(paragraph: Paragraph) -> int:
    return 2 if len(paragraph.sentences) >= _LONG_PARAGRAPH else 1
