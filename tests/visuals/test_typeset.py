"""What the fitter accepts, TeX sets without an overfull box and in type that can be read."""

import re
import subprocess

import pytest

from support.exhibits import BULLETS, figure, table, write_png
from support.typesetting import assemble, target_in
from texdeck.beamer.frames import write_frame
from texdeck.deck import Slide, SlideKind
from texdeck.visuals.captions import short_caption
from texdeck.visuals.fit import Fitter

PREAMBLE = r"""\usepackage{amsmath,graphicx,booktabs,tikz,algorithm,algpseudocode,listings}
\newtheorem{theorem}{Theorem}
\makeatletter\newcommand{\vast}{\vrule\@width 30cm\@height 20cm}\makeatother"""
CLAIM = "Every bean grows if it is given enough water and light. "
IMAGE = r"\includegraphics[width=0.45\textwidth]{square}"
ESTIMATED = (
    figure(
        IMAGE, "Growth of the beans. The dashed line marks the fence, and the red one the wall."
    ),
    figure(IMAGE * 2),
    figure(r"\begin{tikzpicture}\node {one}; \node at (9,4) {two};\end{tikzpicture}"),
    table("lr", [f"Bed {n} & $x_{n}$" for n in range(9)], "Plot & Yield"),
    table("l*{9}{r}", ["Beans" + " & 100.25" * 9] * 30, "Crop" + " & Year" * 9),
    table("lp{9cm}", [f"Beans & {CLAIM * 3}"] * 3, "Crop & Advice"),
    r"So \[ y = " + " + ".join([r"\frac{\partial u_i}{\partial x_j}"] * 22) + r"\]",
    r"So \begin{align}" + r"y &= \sum_{i=1}^n x_i \\" * 9 + r"z &= 0\end{align}",
    rf"\begin{{theorem}}[Growth]{CLAIM * 6} \[ h = \int_0^1 g \] {CLAIM}\end{{theorem}}",
    r"\begin{algorithm}\begin{algorithmic}[1]" + r"\State $h_i \gets 0$" * 13 + r"\end{algorithmic}"
    r"\caption{Sowing}\end{algorithm}",
    "\\begin{lstlisting}\n" + "water(bed, litres=3)\n" * 12 + "\\end{lstlisting}",
    "\\begin{verbatim}\n" + "sow " * 14 + "\n\\end{verbatim}",
)
# No estimate can see how large \vast is.
MISJUDGED = (
    r"So \[ y = \vast \]",
    table("lr", [r"Beans & \vast"], "Crop & Yield"),
    figure(r"\begin{tikzpicture}\node {\vast}; \node at (2,1) {two};\end{tikzpicture}"),
)


def typeset(folder, visuals, **options):
    """Each visual with as many bullets as it takes. Returns the log."""
    write_png(folder / "square.png", 40, 40)
    target = target_in(folder, "\n\n".join(visuals), PREAMBLE, **options)
    fitter = Fitter(target.paper, target.options)
    frames = []
    for visual in target.paper.visuals():
        for bullets in (BULLETS * 2, BULLETS, ()):
            if exhibit := fitter.fit([visual], short_caption(visual), bullets):
                slide = Slide("", SlideKind.CONTENT, BULLETS[1].words[:3], bullets, exhibit)
                frames.append(write_frame(slide, target))
                break
    assert len(frames) == len(visuals)
    target.output.write_text(assemble(frames, target), encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "slides.tex"]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout.decode()


@pytest.mark.needs("pdflatex", "pdftohtml")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"aspect_ratio": "4:3", "theme": "Berkeley"},
        {"aspect_ratio": "16:10", "theme": "Madrid"},
    ],
    ids=str,
)
def test_every_kind_of_visual_fits_and_can_be_read(tmp_path, options):
    assert re.findall(r"Overfull .*", typeset(tmp_path, ESTIMATED, **options)) == []
    if not options:  # Themes print their own furniture in smaller type.
        command = ["pdftohtml", "-xml", "-i", "-stdout", "-zoom", "3", "slides.pdf"]
        text = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
        assert min(map(int, re.findall(rb'<fontspec [^>]*size="(\d+)"', text))) >= 3 * 7


@pytest.mark.needs("pdflatex")
def test_a_wrong_estimate_shrinks_the_visual_and_overfills_nothing(tmp_path):
    assert re.findall(r"Overfull .*", typeset(tmp_path, MISJUDGED)) == []
