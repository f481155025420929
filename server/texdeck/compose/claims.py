"""Recognises a bullet that states a result, and so can be a slide's title."""

import re
from dataclasses import replace

from texdeck.compose.bullets import Draft
from texdeck.compose.cues import Cue
from texdeck.compose.standalone import Reliance, count_words
from texdeck.deck import Bullet

_LONGEST_CLAIM = 17
_NARRATES = re.compile(r"we\b|to\b|for each\b|let\b", re.IGNORECASE)


def claim_title(draft: Draft) -> Bullet | None:
    bullet = draft.brief
    if bullet is None or draft.reliance is not Reliance.NONE or draft.quality < 0.55:
        return None
    if count_words(bullet.words) > _LONGEST_CLAIM or _NARRATES.match(bullet.text):
        return None
    return replace(bullet, highlighted=frozenset()) if Cue.FINDING.marks(bullet.sentence) else None
