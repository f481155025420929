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


def write_project(folder, files):
    """Writes each text or bytes under its relative name. Gives the path of the first."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / next(iter(files))


def texts(read):
    return [paragraph.text for paragraph in read.paragraphs()]


def warnings(read):
    return [str(problem) for problem in read.problems]
