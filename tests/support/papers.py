"""Papers and sentences from a few lines of LaTeX."""

from pathlib import Path

from texdeck.reader.read import read_paper

# It exists only as an unsaved buffer.
ROOT = Path(__file__).resolve().parent / "unsaved" / "paper.tex"


def document(body, preamble=""):
    """With no preamble, the body starts on line 3."""
    return f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def paper(body, preamble=""):
    return read_paper(ROOT, {ROOT: document(body, preamble)})


def sentence(latex):
    """The first sentence of the text."""
    return next(paper(latex).sentences())
