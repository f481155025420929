"""Decides whether a file is a deck that we may update."""

import os
from pathlib import Path

from texdeck.errors import ForeignDeckError
from texdeck.paper import Paper
from texdeck.update.document import Document, has_markers
from texdeck.update.ledger import Ledger, read_ledger
from texdeck.update.standing import Standing

_EMPTY_DECK = "\\begin{document}\n\n\\end{document}\n\n"


def empty_deck(paper: Paper) -> Standing:
    return Standing(paper, Document(_EMPTY_DECK, ""), Ledger())


def open_deck(paper: Paper, output: Path, text: str) -> Standing:
    ledger = read_ledger(text)
    if ledger is None and not has_markers(text):
        raise ForeignDeckError(
            f"{output.name} was not written by texdeck, or has lost its markers. "
            "Pass --force to replace it and keep a backup, or -o to write another file."
        )
    standing = Standing(paper, Document(text, output.name), ledger or Ledger(damaged=True))
    other = paper_of(output, standing.ledger)
    if other and other != paper.root.resolve():
        # Two root files may share their text, as a preprint and its journal version do.
        units = standing.sources.units
        known = sum(not standing.sources.trace.is_new(p) for unit in units for p in unit.parts)
        if 2 * known < sum(len(unit.parts) for unit in units):
            raise ForeignDeckError(
                f"{output.name} is the deck of {other.name}, not of {paper.root.name}. "
                "Pass -o to write another file, or --force to replace it and keep a backup."
            )
    return standing


def paper_of(output: Path, ledger: Ledger) -> Path | None:
    """The root file that the deck was made from, if it is still there."""
    root = output.parent / ledger.paper
    return root.resolve() if ledger.paper.isprintable() and os.path.isfile(root) else None
