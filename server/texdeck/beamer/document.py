"""What stands before the frames."""

import re
from collections.abc import Sequence
from pathlib import Path

from texdeck.beamer import title
from texdeck.beamer.preamble import barred_labels, colour_options, needed_lines
from texdeck.beamer.scan import live_text
from texdeck.beamer.target import Target
from texdeck.errors import UsageError

_THEME = re.compile(r"[A-Za-z][\w.-]*")
_FONTS = r"""\usepackage{lmodern}
\usefonttheme[onlymath]{serif}
% Keep subscripts readable from the back of the room.
\DeclareMathSizes{10.95}{10.95}{8}{7.1}
\DeclareMathSizes{10}{10}{7.5}{7.1}
\DeclareMathSizes{9}{9}{7.1}{7.1}
\DeclareMathSizes{8}{8}{7.1}{7.1}
\setbeamertemplate{navigation symbols}{}"""
_NOTES = r"""\setbeameroption{show notes}
\setbeamertemplate{note page}{\medskip\footnotesize\raggedright\insertnote\par}"""


def write_head(frames: Sequence[str], target: Target) -> str:
    """The file up to and including the line \\begin{document}."""
    options, engine = target.options, target.paper.preamble.engine
    encoding = "\\usepackage[T1]{fontenc}\n" if engine == "pdflatex" else ""
    parts = {
        "documentclass": f"\\documentclass[{_class_options(frames, target)}]{{beamer}}",
        "look": f"{encoding}{_FONTS}\n\n{_write_look(target)}",
        "preamble": "\n".join(needed_lines(frames, target)),
        "titles": "\n".join(title_lines(frames, target)),
    }
    if options.template:
        from texdeck.beamer.template import render_template  # Jinja is slow to import.

        head = render_template(parts, colour_options(frames, target), target)
    else:
        head = "\n\n".join(filter(None, parts.values()))
    if "\\date" not in live_text(head):
        head += "\n\\date{}"  # The day of the talk is not the day on which it is typeset.
    program = "" if engine == "pdflatex" else f"% !TeX program = {engine}\n"
    notes = f"\n\n{_NOTES}" if options.show_notes else ""
    return f"{program}{head}{notes}\n\n\\begin{{document}}\n"


def title_lines(frames: Sequence[str], target: Target) -> list[str]:
    return title.title_lines(target, barred_labels(frames))


def _class_options(frames: Sequence[str], target: Target) -> str:
    colours, language = ",".join(colour_options(frames, target)), target.paper.language
    options = (
        f"aspectratio={target.options.aspect_ratio.replace(':', '')}",
        colours and f"xcolor={{{colours}}}",
        "" if language == "english" else language,  # Packages take their language from here.
    )
    return ", ".join(filter(None, options))


def _write_look(target: Target) -> str:
    theme = target.options.theme
    if theme is None:
        return Path(__file__).with_name("look.tex").read_text(encoding="utf-8").strip()
    if not _THEME.fullmatch(theme):
        raise UsageError(f"{theme!r} is not the name of a Beamer theme; try one such as Madrid.")
    return f"\\usetheme{{{theme}}}"
