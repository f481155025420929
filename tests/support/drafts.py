"""A paper on disk with its deck, and the things that authors do to both."""

import random
import re

from texdeck import pipeline
from texdeck.monitor import Monitor

FRAME = re.compile(r"^[ \t]*\\begin\{frame\}.*?^[ \t]*\\end\{frame\}[^\n]*\n", re.M | re.S)
MARKED_FRAME = re.compile(rf"^% texdeck frame \w+\n{FRAME.pattern}", re.M | re.S)

_VERBS = "protects supports cools drives replaces stabilises connects weakens shields feeds"
_BIBLIOGRAPHY = r"""
\begin{thebibliography}{9}
\bibitem[Ames(2001)]{ames} A. Ames. Pumps. 2001.
\bibitem[Berg(2002)]{berg} B. Berg. Valves. 2002.
\end{thebibliography}
"""


def name(choose):
    return "".join(choose("bdfgklmnprtvz") + choose("aeiou") for _ in range(3)) + "tor"


def sentence(seed):
    """A plain statement with a number, whose nouns no other seed has."""
    choose = random.Random(f"sentence {seed}").choice
    verb, count = choose(_VERBS.split()), choose(range(11, 99))
    return f"The {name(choose)} {verb} {count} parts of the {name(choose)} in every {name(choose)}."


def paragraph(seed, sentences=4):
    return "\n".join(sentence(f"{seed}.{index}") for index in range(sentences))


def sections(count=4):
    """Each has a name and two paragraphs. Paragraph "2b" is the second of section 2."""
    return "\n\n".join(
        f"\\section{{Ship {index}}}\n\n{paragraph(f'{index}a')}\n\n{paragraph(f'{index}b')}"
        for index in range(1, count + 1)
    )


def own_frame(words):
    return f"\\begin{{frame}}{{{words}}}\n  My own text about {words}.\n\\end{{frame}}\n"


class Draft:
    def __init__(self, folder, body=None, preamble="", **options):
        self.root = folder / "paper.tex"
        self.output = folder / "slides.tex"
        self.options = {"engine": "rules", "minSlides": 9, **options}
        self.workspace = pipeline.Workspace()
        self.paper = (
            f"\\documentclass{{article}}\n{preamble}\n\\title{{Ships}}\n\\author{{The Yard}}\n"
            f"\\begin{{document}}\n\\maketitle\n\n{sections() if body is None else body}\n\n"
            f"{_BIBLIOGRAPHY}\\end{{document}}\n"
        )

    @property
    def paper(self):
        return self.root.read_text("utf-8")

    @paper.setter
    def paper(self, text):
        self.root.write_text(text, "utf-8")

    @property
    def deck(self):
        return self.output.read_bytes().decode()

    @deck.setter
    def deck(self, text):
        self.output.write_bytes(text.encode())

    def request(self, force=False, dry_run=False, pdf=False, stand_in=None, **options):
        arguments = {**self.options, **options}
        return pipeline.Request(self.root, arguments, {}, force, pdf, dry_run, stand_in)

    def generate(self, **choices):
        return pipeline.generate(self.request(**choices), Monitor(), self.workspace)

    def survey(self):
        return pipeline.survey(self.request(), self.workspace)

    def frames(self):
        return FRAME.findall(self.deck)

    def frame(self, words):
        (found,) = (frame for frame in self.frames() if words in frame)
        return found

    def marked_frame(self, words):
        (found,) = (frame for frame in MARKED_FRAME.findall(self.deck) if words in frame)
        return found

    def quoted(self, seed):
        """The sentence of a paragraph that its frame has as the first bullet."""
        said = (line for line in paragraph(seed).split("\n") if f"\\item {line[:-1]}" in self.deck)
        return next(said)

    def revise(self, old, new):
        assert old in self.paper
        self.paper = self.paper.replace(old, new, 1)

    def polish(self, old, new):
        assert old in self.deck
        self.deck = self.deck.replace(old, new, 1)

    def edit_frame(self, words):
        """Adds a line to the frame that holds the words, and returns the frame."""
        frame = self.frame(words)
        edited = frame.replace("\\end{frame}", "  A remark of mine.\n\\end{frame}")
        self.polish(frame, edited)
        return edited
