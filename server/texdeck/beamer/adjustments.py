"""Statements that the paper could do without, and that its material needs in a deck."""

import re
from collections.abc import Iterator

from texdeck.beamer.needs import Needs
from texdeck.beamer.paths import write_table_path
from texdeck.beamer.scan import live_text, split_list
from texdeck.beamer.target import Target
from texdeck.paper import Paper

_MATHS = re.compile(
    r"\\[\\$]|\$[^$]*\$|\\\(.*?\\\)|\\\[.*?\\\]"
    r"|\\begin\{(equation|\w*align\w*|gather|multline|\w*array)\*?\}.*?\\end\{\1",
    re.DOTALL,
)
_SWITCHES = {"bf": "bfseries", "it": "itshape", "rm": "rmfamily", "sf": "sffamily"}
_STYLE_IN_BOLD = re.compile(r"\\(?:bm|boldsymbol)\b[^$=]{0,20}?\\text(bf|it|rm|sf)\b")
_INDICATOR = re.compile(r"\\mathbb\s*\{?1")
_POINTER = re.compile(r"\\(cite|(?:eq|auto|page)?ref)\*?\s*(?:\[[^][]*\]\s*)?\{([^{}\\#]*)\}")
# A package that the deck does not load may have brought these libraries to the paper.
_LIBRARY_SIGNS = {
    "calc": r"\(\s*\$[\s\d.*]*\(|\blet\s*\\[pn]",
    "positioning": r"(?:left|right|above|below)\s*=[^],=]*\bof\b",
    "arrows": r"(?:stealth|latex)'|(?:triangle|angle) \d\d",
    "arrows.meta": r"[-{=](?:Stealth|Latex|Triangle|Circle|Bar)\b",
    "shapes": r"[\[,=]\s*(?:ellipse|diamond|trapezium|cylinder|regular polygon|star)\s*[],]",
    "fit": r"\bfit\s*=",
    "matrix": r"matrix of",
    "backgrounds": r"background layer|\{background\}",
    "patterns": r"\bpattern\s*=",
    "shadows": r"drop shadow",
    "plotmarks": r"\bmark\s*=\s*(?:square|triangle|diamond|o)\b",
    "intersections": r"name path",
    "decorations.pathmorphing": r"\b(?:snake|zigzag|coil)\b",
    "decorations.pathreplacing": r"decoration\s*=\s*\{?\s*brace",
    "decorations.markings": r"\bmarkings\b",
}


def early_lines(needs: Needs) -> Iterator[str]:
    """These go before the packages."""
    if needs.loads("bm"):
        yield r"\providecommand{\bmmax}{0} % Beamer leaves too few maths fonts for bm's own."


def library_lines(needs: Needs, text: str, target: Target) -> Iterator[str]:
    """These go before the paper's definitions, which may depend on them."""
    if needs.loads("tikz"):
        signs = (item for item in _LIBRARY_SIGNS.items() if item[0] not in needs.keys)
        names = [name for name, sign in signs if re.search(sign, text)]
        if target.paper.language != "english":
            names.append("babel")  # Some languages give : ; ! and " other meanings.
        yield from (f"\\usetikzlibrary{{{name}}}" for name in names)
    if needs.loads("pgfplots") and target.paper_prefix:
        yield write_table_path(target.paper_prefix)


def late_lines(needs: Needs, text: str, paper: Paper) -> Iterator[str]:
    if "\\emph" in text and any("\\emph" in found[0] for found in _MATHS.finditer(text)):
        yield r"\renewcommand<>{\emph}[1]{\textit#2{#1}} % Beamer's fails in maths."
    for style in sorted(set(_STYLE_IN_BOLD.findall(text))) if needs.loads("bm") else ():
        switch = _SWITCHES[style]
        yield rf"\DeclareTextFontCommand{{\text{style}}}{{\{switch}}} % Beamer's fails in \bm."
    if _INDICATOR.search(text) and not (needs.loads("bbold") or needs.loads("unicode-math")):
        # The AMS font has another symbol where the paper's font has the digit.
        yield r"\let\amsbb\mathbb\renewcommand{\mathbb}[1]{\ifx1#1\mathbf{1}\else\amsbb{#1}\fi}"
    if _POINTER.search(text):
        yield from _pointer_lines(live_text(text), paper)


def _pointer_lines(text: str, paper: Paper) -> Iterator[str]:
    """Answers the \\cite and \\ref commands in picture files, which the deck cannot reword."""
    numbers = {name: visual.number for visual in paper.visuals() for name in visual.labels}
    for command, listed in _POINTER.findall(text):
        for key in split_list(listed):
            if command == "cite":
                reference = paper.references.get(key)
                yield f"\\bibcite{{{key}}}{{{reference.label if reference else ''}}}"
            elif not re.search(rf"(?:\\label|to name\s*=)\s*\{{?{re.escape(key)}(?!\w)", text):
                yield f"\\newlabel{{{key}}}{{{{{numbers.get(key, '')}}}{{}}{{}}{{}}{{}}}}"
