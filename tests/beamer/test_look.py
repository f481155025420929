"""Frames, the options for their look, and templates."""

import subprocess
from dataclasses import replace

import pytest

from support.papers import sentence
from support.typesetting import TITLE, assemble, faults, target_in, whole
from texdeck.beamer.document import write_head
from texdeck.beamer.frames import write_frame
from texdeck.beamer.log import read_log
from texdeck.beamer.tex import open_tex
from texdeck.deck import Slide, SlideKind
from texdeck.errors import UsageError
from texdeck.monitor import Monitor
from texdeck.paper import Reference

FRONT = (
    r"\title{On the Steady Flow of Cold Water through Long, Narrow and Partly Buried Pipes}"
    + "\\author{"
    + r" \and ".join(f"Pat Plumber{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
    + "}"
)


def words(latex):
    return sentence(latex).words


def pipes(**fields):
    return Slide(
        "a", SlideKind.CONTENT, words("Pipes"), (whole(sentence("Pipes leak.")),), **fields
    )


def pages(slides, target):
    """The text of each page, from a deck that must be clean."""
    with open_tex(target, Monitor()) as tex:
        log = tex.run(assemble([write_frame(slide, target) for slide in slides], target))
        assert read_log(log).faults == []
        command = ["pdftotext", "-bbox", str(tex.pdf), "-"]
        return subprocess.run(command, capture_output=True, text=True).stdout.split("<page ")[1:]


def test_a_frame_reads_as_a_person_would_write_it(tmp_path):
    slide = pipes(
        notes=(sentence(r"Old pipes leak \[ q \] litres."),), glossary=(words("$q$: flow"),)
    )
    assert write_frame(slide, target_in(tmp_path, "Text.")).split("\n") == [
        r"\begin{frame}",
        r"  \frametitle{Pipes}",
        r"  \begin{itemize}",
        r"    \item Pipes leak.",
        r"  \end{itemize}",
        r"  \slideglossary{$q$: flow}",
        r"  \note{",
        r"    Old pipes leak [\ldots] litres.",
        r"  }",
        r"\end{frame}",
    ]


@pytest.mark.needs("pdflatex", "pdftotext")
def test_the_glossary_is_on_its_own_page_and_moves_nothing(tmp_path):
    slides = [pipes(), pipes(glossary=(words("$q$: throughput"),)), pipes()]
    found = pages(slides, target_in(tmp_path, "Text."))
    assert ["throughput" in page for page in found] == [False, True, False]
    assert len({line for page in found for line in page.split("\n") if ">leak" in line}) == 1


@pytest.mark.needs("pdflatex", "pdftotext")
@pytest.mark.parametrize(
    "options",
    [{"show_notes": True}, {"aspect_ratio": "4:3", "show_notes": True}, {"theme": "Madrid"}],
)
def test_crowded_frames_of_every_kind_stay_clean(tmp_path, options):
    target = target_in(tmp_path, "\\maketitle Text.", FRONT, **options)
    title = "A study of the flow of water through pipes of many kinds, with tables " * 2
    reference = Reference("k", "Ng, 2020", "A. Ng, B. Li and C. Wu", "2020", title, "J. Pipes")
    slides = [
        TITLE,
        Slide("o", SlideKind.OUTLINE, words("Outline"), topics=(words("Pipes"),) * 9),
        pipes(notes=(sentence("Seepage is worst where old pipes meet new ones."),) * 60),
        Slide("r", SlideKind.REFERENCES, words("References"), references=(reference,) * 7),
    ]
    text = "".join(pages(slides, target))
    assert ("Seepage" in text) == options.get("show_notes", False)


@pytest.mark.needs("pdflatex")
def test_a_sample_talk_serves_as_a_template_with_the_theme_beside_it(tmp_path):
    style = tmp_path / "style"
    style.mkdir()
    (style / "beamerthemeCampus.sty").write_text(r"\newcommand{\campus}{Campus}")
    (style / "talk.tex").write_bytes(
        b"\xef\xbb\xbf\\documentclass[aspectratio=\\VAR{aspect_ratio}]{beamer}\r\n"
        b"\\usetheme{Campus}\\newcommand{\\both}[1]{{#1}}\\titlegraphic{\\campus}\\date{May}\r\n"
        b"\\begin{document}\r\nSample\r\n\\end{document}\r\n"
    )
    target = target_in(tmp_path, "Text.", FRONT, template=str(style / "talk.tex"))
    frames = [write_frame(slide, target) for slide in (TITLE, pipes(glossary=(words("A: b"),)))]
    text = assemble(frames, target)
    assert "aspectratio=169" in text
    assert "Sample" not in text
    assert text.count("\\date") == 1
    assert faults(text, target) == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (r"\VAR{preambel}", "did you mean 'preamble'"),
        (r"\BLOCK{ if }", "Expected an expression"),
        (r"\VAR{look.__class__}", "only values and conditions"),
        (r"\BLOCK{ include 'paper.tex' }", "only values and conditions"),
        (r"\BLOCK{ for x in look }\BLOCK{ endfor }", "only values and conditions"),
        (r"\VAR{engine < 3}", "not supported"),
    ],
)
def test_a_template_error_gives_its_line(tmp_path, line, message):
    template = tmp_path / "mine.tex"
    template.write_text(f"\\VAR{{documentclass}}\n\n{line}\n")
    target = target_in(tmp_path, "Text.", template=str(template))
    with pytest.raises(UsageError, match=f"mine.tex:3: .*{message}"):
        write_head([], target)


def test_a_theme_is_only_a_name(tmp_path):
    target = target_in(tmp_path, "Text.")
    options = replace(target.options, theme=r"Madrid}\input{x")
    with pytest.raises(UsageError, match="not the name of a Beamer theme"):
        write_head([], replace(target, options=options))
