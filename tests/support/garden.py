"""A paper of two files for the server and editor tests, in a folder with an awkward name."""

from pathlib import Path

ROOT = r"""\documentclass{article}
\title{Watering Tomatoes at Night}
\begin{document}
\maketitle

\section{Introduction}
Tomato plants lose most of their water around noon. Gardeners still water their beds by day.

We test a timer that waters the beds at night. The timer needs no power from the mains.

\section{Method}
We planted forty beds with the same variety. Half of the beds received their water at night.

The hoses were green and had been bought in spring.

\input{results}

\section{Conclusion}
Night watering saves water and gives more fruit. A cheap timer is enough for a small garden.
\end{document}
"""
FINDING = "Night watering raised the yield by 12 percent."
# In front of the finding stand characters that UTF-8 and UTF-16 count differently.
MARK = "\\label{é🍅} "
RESULTS = f"\\section{{Results}}\n\n% texdeck: keep\n{MARK}{FINDING}\n"
MINE = "\\item Thanks to Zoë"
# TeX never finishes this, which keeps a run busy for as long as a test needs.
ENDLESS = "\\def\\again{\\again}\\again"


def write_garden(parent: Path) -> Path:
    """Gives the root file."""
    folder = parent / "mon été 2"
    folder.mkdir(parents=True)
    (folder / "paper.tex").write_text(ROOT, "utf-8")
    (folder / "results.tex").write_text(RESULTS, "utf-8")
    return folder / "paper.tex"


def line_of(text: str, *pieces: str) -> int:
    """The first line, from 0, that holds all the pieces."""
    lines = text.split("\n")
    return next(n for n, line in enumerate(lines) if all(piece in line for piece in pieces))
