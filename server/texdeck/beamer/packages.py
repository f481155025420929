"""Which package supplies a command, and which packages a deck must do without."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from texdeck.beamer.scan import COLUMN, split_list


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _columns(letters: str) -> str:
    return " ".join(COLUMN + letter for letter in letters)


# These clash with Beamer, need another program, or only style a page. Where their commands can
# reach a slide, stand_ins.py has them.
LEFT_OUT = frozenset(
    _names("""
    a4 a4wide abstract academicons acl acro acronym adjmulticol ae aecompl afterpage amsrefs anysize
    anyfontsize apacite appendix appendixnumberbeamer apptools arev arxiv atbegshi authblk autonum
    axessibility babel background backref balance baskervald baskervillef bera beramono biblatex
    bibentry bibunits bookman bookmark breakcites breakurl cabin capt-of caption ccicons changebar
    changes chapterbib charter chngcntr chngpage cite cleveref cmap cmbright color comment courier
    crop ctex cuted dblfloatfix doi draftwatermark ebgaramond ellipsis emptypage endfloat endnotes
    enumitem epstopdf eso-pic etoc eulervm everypage extsizes fancyhdr fancyref filecontents
    fix-cm fixltx2e fixme flafter floatflt floatrow flushend fncychap fnpct fontenc fontspec
    footmisc footnote fourier fullpage gentium geometry glossaries glossaries-extra graphics grffile
    harvard helvet hypcap hypernat hyperxmp idxlayout ifluatex ifpdf iftex ifxetex imakeidx
    inconsolata indentfirst inputenc jheppub jcappub jmlr2e kpfonts lastpage layout layouts lettrine
    libertine libertinus lineno lmodern lscape luainputenc luatexja makeidx marginnote mathdesign
    mathpazo mathptm mathptmx memhfixc microtype minitoc minted morefloats mparhack multibib nag
    nameref natbib newcent newfloat newlfont newpxmath newpxtext newtx newtxmath newtxtext
    nomencl notoccite ntheorem orcidlink palatino paralist parskip pdfcomment pdflscape pdfpages
    pdfsync pdfx polyglossia prettyref pslatex pxfonts quotchap refcheck refstyle sansmath savetrees
    scrextend scrhack scrlayer-scrpage sectsty selinput showframe showkeys showlabels sidecap
    silence sourcecodepro sourcesanspro spconf stfloats stix stix2 subcaption subfig subfigure
    subfiles svg tabu tgheros tgpagella tgtermes theorem thm-restate thmtools times titlecaps
    titleps titlesec titletoc titling tocbibind tocloft todonotes totpages txfonts typearea ucs
    unicode-math utopia varioref vmargin widetext wrapfig xeCJK xltxtra xr xr-hyper xunicode xurl
    zi4 zref
    """)
)

# Where to look, in this order, for what the paper's class or texdeck itself brought in.
LIKELY = _names("""
    booktabs array colortbl multirow adjustbox mathtools bm xspace latexsym mathrsfs tabularx
    makecell dcolumn longtable hhline threeparttable rotating tikz pgfplots pgfplotstable tikz-cd
    listings fancyvrb alltt algorithm algpseudocode algorithmic algorithm2e stmaryrd upgreek
    nicefrac xfrac siunitx gensymb cancel slashed braket mhchem ulem soul csquotes pifont ifthen
    calc relsize IEEEtrantools amscd amsxtra xy ragged2e setspace multicol varwidth diagbox arydshln
    tabulary overpic import epsfig wasysym eurosym textgreek accents esint mathdots centernot
    extarrows cases empheq scalerel stackengine tcolorbox framed mathpartir euscript standalone
    fontspec
    """)

_UNICODE_ALPHABETS = _names("""
    normal up it rm sf tt bf bb bbit cal scr frak sfup sfit bfup bfit bfcal bfscr bffrak bfsf
    """)
# What the index cannot see: column types, commands that a package changes rather than adds, and
# packages of the larger TeX installations.
_ADDITIONS = {
    "array": _columns("><!mbwW"),
    "arydshln": _columns(":;"),
    "dcolumn": _columns("D"),
    "siunitx": _columns("S"),
    "tabularx": _columns("X"),
    "tabulary": _columns("LCRJ"),
    "algorithmic": "STATE IF FOR FORALL WHILE REPEAT REQUIRE ENSURE RETURN",
    "complexity": "P L S",
    "physics": "div Re Im sin cos tan exp log ln det Pr",
    "eucal": "mathcal",
    "calrsfs": "mathcal",
    "standalone": "documentclass includestandalone",
    "beamer": "relax protect mathalpha",
    "pgfplots": "axis semilogxaxis semilogyaxis loglogaxis groupplot polaraxis addplot",
    "fontspec": "fontspec newfontfamily newfontface addfontfeature addfontfeatures",
    "unicode-math": "mathup mathbfup mathbfit mathbfcal mathbfscr mathsfup mathsfit "
    + " ".join(f"sym{style}" for style in _UNICODE_ALPHABETS),
    "bbm": "mathbbm mathbbmss mathbbmtt",
    "bbold": "mathbb textbb",
    "dsfont": "mathds",
    "esvect": "vv",
    "bbding": "Checkmark CheckmarkBold XSolid XSolidBold XSolidBrush FiveStar HandRight Envelope",
}
# What the index lists, though it is only a stub that asks for another package.
_STUBS = {"pgfplotstable": "toprule midrule bottomrule", "siunitx": "cancel hl ul"}
# Packages that add keys, shapes or colours, and what shows that a frame may use them.
_COMPANIONS = {
    "pgfplotstable": r"create (?:col|on use)|pgfplotstable(?!read)|\bexpr *=",
    "circuitikz": r"\bto\s*\[(?!\s*(?:bend|out|in|loop))|node\s*\[[^][]*(?:ground|port|amp|mos)",
    "tikz-network|tikzpeople|pgf-blur|pgfornament|tikz-layers": r"tikzpicture",
    r"lst\w+|listings\S+|matlab-prettifier|mcode|jlcode": r"\{lstlisting\}",
    r"xcolor-\w+|ninecolors": r"color|tikzpicture",
    "tikz-3dplot": r"tdplot|canvas is",
    "icomma": r"\$[^$]*\d,\d",
    "tikzscale": r"\.tikz\}",
}
_REQUIRED_OPTIONS = {"ulem": "normalem", "SIunits": "amssymb"}
_DEFAULT_OPTIONS = {"mhchem": "version=4", "xy": "all", "algorithm2e": "ruled"}
_PAGE_OPTIONS = _names("""
    draft demo chapter section part algochapter algosection algopart pdftex dvips dvipdfm dvipdfmx
    xetex doublespacing onehalfspacing ULforem
    """)


@dataclass(frozen=True)
class Offer:
    """What loading a package gives."""

    loads: frozenset[str]
    commands: frozenset[str]  # Environments too. Those of the packages that it loads are left out.
    inner: frozenset[str]  # Commands that exist only inside its environments, such as \draw.


@cache
def offer(package: str) -> Offer | None:
    """None for a package that no table knows. "beamer" gives all that a bare deck has."""
    if package not in _index() and package not in _ADDITIONS:
        return None
    loads, commands, inner = _index().get(package, "\t\t").split("\t")
    commands += " " + _ADDITIONS.get(package, "")
    real = frozenset(commands.split()) - {"next", *_STUBS.get(package, "").split()}
    return Offer(frozenset(loads.split()), real, frozenset(inner.split()))


def supplies(package: str, name: str) -> bool:
    found = offer(package)
    return found is not None and name in found.commands


def is_known(package: str) -> bool:
    return offer(package) is not None or package in LEFT_OUT or package in loaded_by("beamer")


def is_companion(package: str, texts: Iterable[str]) -> bool:
    """Whether the texts may use it with no command of its own."""
    signs = [sign for name, sign in _COMPANIONS.items() if re.fullmatch(name, package)]
    return any(re.search(sign, text) for sign in signs for text in texts)


def loaded_by(package: str) -> frozenset[str]:
    found = offer(package)
    return found.loads if found else frozenset()


def write_package(package: str, options: str) -> str:
    kept = [option for option in split_list(options) if option not in _PAGE_OPTIONS]
    if not kept and package in _DEFAULT_OPTIONS:
        kept.append(_DEFAULT_OPTIONS[package])
    if package in _REQUIRED_OPTIONS:
        kept.append(_REQUIRED_OPTIONS[package])
    listed = " ".join(", ".join(dict.fromkeys(kept)).split())
    return f"\\usepackage[{listed}]{{{package}}}" if listed else f"\\usepackage{{{package}}}"


@cache
def _index() -> dict[str, str]:
    lines = Path(__file__).with_name("package_index.tsv").read_text(encoding="utf-8").splitlines()
    return {name: row for name, _, row in (line.partition("\t") for line in lines[1:])}
