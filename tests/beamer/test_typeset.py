"""`--pdf`, with real TeX."""

import subprocess
import threading

import pytest

from support.typesetting import assemble, every_frame, faults, target_in
from texdeck.beamer.typeset import typeset
from texdeck.errors import CancelledError, TexdeckError
from texdeck.monitor import Monitor

pytestmark = pytest.mark.needs("pdflatex")

PLAIN = "\\section{Pipes}\nPipes carry water."
ENDLESS = "\\begin{frame}\n\\def\\again{\\again}\\again\n\\end{frame}"


def run(target, frames, own=(), monitor=None):
    monitor = monitor or Monitor()
    result = typeset(lambda ours: assemble([*ours, *own], target), frames, target, monitor)
    return result, [(problem.source[:2], problem.message) for problem in monitor.problems]


def test_a_clean_deck_is_unchanged_and_nothing_of_its_folder_runs_or_is_left(tmp_path):
    target = target_in(tmp_path, PLAIN)
    (tmp_path / "latexmkrc").write_text("open(my $f, '>', 'ran');")
    (tmp_path / "pdflatex.fmt").write_text("not a format")
    own = "\\begin{frame}\n\\ifnum\\pdfshellescape>0 \\errmessage{shell escape}\\fi\n\\end{frame}"
    before = set(tmp_path.iterdir())
    frames = every_frame(target)
    result, warnings = run(target, frames, [own])
    assert (result.frames, warnings) == (frames, [])
    assert result.pdf.startswith(b"%PDF")
    assert set(tmp_path.iterdir()) == before


def test_only_the_failing_pieces_go_and_each_warning_gives_their_line(tmp_path):
    body = r"""\section{Pipes}
Pipes carry water.
Valves obey $a^b^c$ at night.
Pumps lift water.
\begin{table}\begin{tabular}{l} brass & copper \\ \end{tabular}\caption{Metals.}\end{table}
\section{Taps $x_y_z$}
Taps drip."""
    target = target_in(tmp_path, body)
    table = r"""\begin{frame}
  \frametitle{Metals}
  \begin{tabular}{l} brass & copper \\ \end{tabular}
  \begin{itemize}
    \item Metals rust
  \end{itemize}
\end{frame}"""
    frames = [frame for frame in every_frame(target) if "brass" not in frame]
    result, warnings = run(target, [*frames, table])
    for kept in ("Pipes carry", "Pumps lift", "Metals rust", "Taps drip"):
        assert kept in result.text
    assert "Valves" not in result.text
    assert "brass" not in result.text
    assert sorted(place for place, _ in warnings) == [("paper.tex", line) for line in (6, 8, 9)]
    assert "Double superscript" in warnings[0][1]
    assert faults(result.text, target) == []


def test_overflows_get_the_mildest_repair_and_the_authors_frames_none(tmp_path):
    def section(name, count):
        return f"\\section{{{name}}}\n" + " ".join(f"Pipe {n} leaks." for n in range(count))

    target = target_in(tmp_path, f"{section('Tight', 11)}\n{section('Crowded', 17)}")
    _, tight, crowded = every_frame(target, per_slide=20)
    own = crowded.replace("Crowded", "Mine")
    result, warnings = run(target, [tight, crowded], [own])
    assert result.frames[0].count("\\item") == 11
    assert 8 <= result.frames[1].count("\\item") < 17
    assert own in result.text
    own_line = result.text[: result.text.index(own)].count("\n") + 1
    assert warnings[-1][0] == ("slides.tex", own_line)
    assert len(warnings) == 3
    assert len(faults(result.text, target)) == 1


def test_a_frame_that_stops_tex_does_not_hide_the_next_fault(tmp_path):
    target = target_in(tmp_path, PLAIN)
    frames = [
        f"\\begin{{frame}}\n  \\frametitle{{Pipes}}\n  {body}\n\\end{{frame}}"
        for body in ("\\input{gone}", "\\begingroup\\nonsense@", "See \\nameref{far}", "Fine")
    ]
    result, warnings = run(target, frames)
    assert [old == new for old, new in zip(frames, result.frames, strict=True)] == [0, 0, 0, 1]
    assert "gone.tex" in warnings[0][1]
    assert faults(result.text, target) == []


def test_a_damaged_image_and_a_bad_glossary_or_title_are_traced_to_their_frames(tmp_path):
    (tmp_path / "torn.pdf").write_text("%PDF-1.4 and no more")
    target = target_in(tmp_path, PLAIN, r"\title{Pipes $a^b^c$}")
    title, plain = every_frame(target)
    additions = (r"\includegraphics{torn.pdf}", r"\slideglossary{$a^b^c$}")
    frames = [plain.replace("\\end{frame}", f"  {line}\n\\end{{frame}}") for line in additions]
    result, warnings = run(target, [title, *frames, plain])
    assert all("Pipes carry water" in frame for frame in result.frames[1:])
    assert (result.frames[-1], len(warnings)) == (plain, 3)
    assert faults(result.text, target) == []


def test_code_stays_text_even_if_it_is_beamer(tmp_path):
    code = "\\begin{frame}\n\\end{frame}\n\\errmessage{ran}"
    listing = f"\\begin{{lstlisting}}[caption={{A frame.}}]\n{code}\n\\end{{lstlisting}}"
    target = target_in(tmp_path, f"{PLAIN}\n\n{listing}", r"\usepackage{listings}")
    result, warnings = run(target, every_frame(target))
    assert ("\\errmessage{ran}" in result.text, warnings) == (True, [])


def test_a_package_that_is_not_installed_is_left_out(tmp_path):
    body = "\\section{Pipes}\nThe flow $\\plumb{x}$ is steady."
    target = target_in(tmp_path, body, "\\usepackage{noplumbing}")
    result, [(place, message)] = run(target, every_frame(target))
    assert place == ("paper.tex", 2)
    assert "noplumbing.sty" in message
    assert "\\usepackage{noplumbing}" not in result.text
    assert "is steady" in result.text
    assert faults(result.text, target) == []


def test_an_error_in_the_authors_frame_gives_its_line(tmp_path):
    target = target_in(tmp_path, PLAIN)
    frames, own = every_frame(target), "\\begin{frame}$a^b^c$\\end{frame}"
    line = assemble([*frames, own], target).split("\n").index(own) + 1
    with pytest.raises(TexdeckError, match=f"^slides.tex:{line}: Double superscript"):
        run(target, frames, [own])


@pytest.mark.needs("gs", "pdftotext")
def test_an_eps_figure_is_converted_without_litter(tmp_path):
    eps = "%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 200 100\n"
    eps += "/Helvetica findfont 20 scalefont setfont 10 40 moveto (Culvert) show showpage\n"
    (tmp_path / "plot.eps").write_text(eps)
    figure = r"\begin{figure}\includegraphics{plot.eps}\caption{A plot.}\end{figure}"
    target = target_in(tmp_path, f"{PLAIN}\n{figure}", output="talk/slides.tex")
    result, warnings = run(target, every_frame(target))
    text = subprocess.run(["pdftotext", "-", "-"], input=result.pdf, capture_output=True).stdout
    assert b"Culvert" in text
    assert warnings == []
    assert {path.name for path in tmp_path.rglob("*")} == {"paper.tex", "plot.eps", "talk"}


def test_the_time_limit_stops_tex(tmp_path):
    target = target_in(tmp_path, PLAIN, pdf_seconds=1)
    with pytest.raises(TexdeckError, match="--pdf-seconds"):
        run(target, [], [ENDLESS])


def test_cancelling_stops_tex(tmp_path):
    monitor = Monitor()
    threading.Timer(0.5, monitor.cancelled.set).start()
    with pytest.raises(CancelledError):
        run(target_in(tmp_path, PLAIN), [], [ENDLESS], monitor)


def test_without_tex_the_message_names_the_remedy(tmp_path, monkeypatch):
    target = target_in(tmp_path, PLAIN)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TexdeckError, match=r"needs pdflatex.*texdeck doctor"):
        run(target, every_frame(target))
