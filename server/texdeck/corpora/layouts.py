"""Tells from a folder's files which layout its pairs are in."""

from pathlib import Path

from texdeck.corpora.pairs import Pair
from texdeck.corpora.sciduet import read_split
from texdeck.corpora.slideseer import PAPERS, read_slideseer
from texdeck.corpora.talks import read_talks
from texdeck.monitor import Monitor


def read_pairs(folder: Path, split: str, monitor: Monitor) -> list[Pair]:
    """Only the SciDuet layout has splits."""
    if (folder / "slides.json").exists():
        return read_split(folder, split, monitor)
    if any(folder.glob(PAPERS)):
        return read_slideseer(folder, monitor)
    return read_talks(folder, monitor)
