"""Frames and decks for the tests of the Beamer writer."""

from itertools import islice

from texdeck.beamer.document import write_head
from texdeck.beamer.frames import write_frame
from texdeck.beamer.log import read_log
from texdeck.beamer.target import Target
from texdeck.beamer.tex import open_tex
from texdeck.deck import Bullet, Slide, SlideKind
from texdeck.monitor import Monitor
from texdeck.options import Options
from texdeck.reader.read import read_paper
from texdeck.visuals.captions import short_caption
from texdeck.visuals.fit import Fitter

TITLE = Slide("title", SlideKind.TITLE, ())


def target_in(folder, body, preamble="", output="slides.tex", **options):
    """Writes a paper into the folder."""
    root = folder / "paper.tex"
    source = (
        f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )
    root.write_text(source, encoding="utf-8")
    (folder / output).parent.mkdir(parents=True, exist_ok=True)
    return Target(read_paper(root), Options(**options), folder / output)


def whole(sentence, **fields):
    return Bullet(sentence, tuple(range(len(sentence.words))), **fields)


def every_slide(target, per_slide=3):
    """The title, every sentence as a bullet, and every visual that fits a frame."""
    paper = target.paper
    fitter = Fitter(paper, target.options)
    yield TITLE
    for section in paper.sections:
        sentences = (whole(item) for each in section.paragraphs for item in each.sentences)
        while bullets := tuple(islice(sentences, per_slide)):
            yield Slide("text", SlideKind.CONTENT, section.title, bullets)
        for visual in section.visuals:
            if exhibit := fitter.fit([visual], short_caption(visual), ()):
                yield Slide(visual.id, SlideKind.CONTENT, section.title, exhibit=exhibit)


def every_frame(target, per_slide=3):
    return [write_frame(slide, target) for slide in every_slide(target, per_slide)]


def assemble(frames, target):
    body = "".join(f"\n{frame}\n" for frame in frames)
    return f"{write_head(frames, target)}{body}\\end{{document}}\n"


def faults(text, target, passes=1):
    """What keeps the deck from being clean."""
    with open_tex(target, Monitor()) as tex:
        logs = [tex.run(text) for _ in range(passes)]
        return [fault.message for fault in read_log(logs[-1], tex.labels()).faults]
