"""Every sentence and visual of papers from several fields compiles under Beamer."""

from pathlib import Path

import pytest

from support.typesetting import assemble, every_slide, faults
from texdeck.beamer.frames import write_frame
from texdeck.beamer.preamble import preamble_problems
from texdeck.beamer.target import Target
from texdeck.options import Options
from texdeck.reader.read import read_paper

PAPERS = sorted(Path(__file__).with_name("papers").glob("*.tex"))


@pytest.mark.needs("pdflatex", "xelatex", "lualatex")
@pytest.mark.parametrize("root", PAPERS, ids=lambda path: path.stem)
def test_all_of_a_paper_compiles(root, tmp_path):
    target = Target(read_paper(root), Options(), tmp_path / "slides.tex")
    slides = list(every_slide(target))
    frames = [write_frame(slide, target) for slide in slides]
    assert any(slide.exhibit for slide in slides)
    assert preamble_problems(frames, target) == []
    assert faults(assemble(frames, target), target) == []
