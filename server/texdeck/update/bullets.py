"""Matches the bullets in a frame's text with the sentences that they came from."""

import re
from collections import defaultdict
from difflib import SequenceMatcher

from texdeck.deck import Bullet
from texdeck.paper import Sentence
from texdeck.update.codes import words_of
from texdeck.update.frame_text import Item, items_of
from texdeck.update.sources import kept_words
from texdeck.update.standing import Frame


def generated_bullets(frame: Frame) -> list[Bullet] | None:
    """The bullets as they were composed, if both they and their sentences are still so."""
    bullets = []
    for quote, found in zip(frame.record.bullets, frame.ties.bullets, strict=True):
        sentence = found.part.sentence if found and found.part.code == quote.code else None
        kept = kept_words(quote)
        if frame.edited or not sentence or not kept or kept[-1] >= len(sentence.words):
            return None
        bullets.append(Bullet(sentence, kept))
    # Typesetting may have dropped one to make the frame fit.
    return bullets if len(items_of(frame.text)) >= len(bullets) else None


def trace_items(frame: Frame) -> list[tuple[Item, Sentence]]:
    """Each bullet in the frame's text that has a sentence in the paper."""
    items = items_of(frame.text)
    said = [found.part.sentence if found else None for found in frame.ties.bullets]
    in_step = len(items) == len(said)
    if in_step and not frame.edited:
        return [(item, sentence) for item, sentence in zip(items, said, strict=True) if sentence]
    around = (part.sentence for unit in frame.ties.all_units for part in unit.parts)
    words = {sentence: words_of(sentence.text) for sentence in (*said, *around) if sentence}
    matches = []
    for item in items:
        wanted = words_of(item.text)
        shared = {sentence: len(wanted & held) for sentence, held in words.items()}
        best = max(shared, key=shared.__getitem__, default=None)
        matches.append(best if best and 2 * shared[best] > len(wanted) else None)
    if in_step:
        # A bullet that shares few words with any sentence is the one in its place, reworded.
        pairs = zip(matches, said, strict=True)
        matches = [match or (None if own in matches else own) for match, own in pairs]
    return [(item, match) for item, match in zip(items, matches, strict=True) if match]


def wording(frame: Frame) -> dict[Sentence, str]:
    """The words of each sentence that the frame shows, so that a rewrite shows the same part."""
    shown: defaultdict[Sentence, list[str]] = defaultdict(list)
    for item, sentence in trace_items(frame):
        shown[sentence] += item.text.split()
    return {sentence: _still_there(words, sentence) for sentence, words in shown.items()}


def _still_there(shown: list[str], sentence: Sentence) -> str:
    """With any number that has taken the place of one of them."""
    words = [word.text for word in sentence.words]
    old, new = ([re.sub(r"\W", "", word.casefold()) for word in row] for row in (shown, words))
    kept: list[str] = []
    for tag, start, stop, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "equal":
            kept += words[first:last]
        elif re.search(r"\d", "".join(old[start:stop])):
            numbers = [word for word in words[first:last] if re.search(r"\d", word)]
            kept += numbers[:1] if start else numbers[-1:]
    return " ".join(kept)
