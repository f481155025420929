"""Definitions for what a class, or a package that the deck leaves out, gave the paper."""

from texdeck.beamer.scan import COLUMN

_GREEK = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
    tau phi varphi chi psi omega
    """

# Commands with no argument.
_SYMBOLS = {
    # Astronomy: aastex, mnras and aa.
    "arcsec": r"\ensuremath{^{\prime\prime}}",
    "arcmin": r"\ensuremath{^{\prime}}",
    "arcdeg": r"\ensuremath{^{\circ}}",
    "degr": r"\ensuremath{^{\circ}}",
    "farcs": r"\ensuremath{.\!\!^{\prime\prime}}",
    "farcm": r"\ensuremath{.\mkern-4mu^{\prime}}",
    "fdg": r"\ensuremath{.\!\!^{\circ}}",
    "fd": r"\ensuremath{.\!\!^{\mathrm{d}}}",
    "fh": r"\ensuremath{.\!\!^{\mathrm{h}}}",
    "fm": r"\ensuremath{.\!\!^{\mathrm{m}}}",
    "fs": r"\ensuremath{.\!\!^{\mathrm{s}}}",
    "sun": r"\ensuremath{\odot}",
    "earth": r"\ensuremath{\oplus}",
    "micron": r"\mbox{\textmu m}",
    "la": r"\ensuremath{\lesssim}",
    "ga": r"\ensuremath{\gtrsim}",
    "nodata": r"\ensuremath{\cdots}",
    "aj": "AJ",
    "apj": "ApJ",
    "apjl": "ApJL",
    "apjs": "ApJS",
    "aap": r"A\&A",
    "araa": r"ARA\&A",
    "mnras": "MNRAS",
    "pasp": "PASP",
    "pasj": "PASJ",
    "jcap": "JCAP",
    "nat": "Nature",
    "physrep": r"Phys.\ Rep.",
    **{f"pr{part}": rf"Phys.\ Rev.\ {part.upper()}" for part in "abcde"},
    "prl": r"Phys.\ Rev.\ Lett.",
    "etal": "et al.",
    # Physics: revtex, iopart, jfm and Springer's classes.
    "openone": r"\ensuremath{\mathbf{1}}",
    "paperalt": r"\ensuremath{\lesssim}",
    "agt": r"\ensuremath{\gtrsim}",
    "rmd": r"\mathrm{d}",
    "rme": r"\mathrm{e}",
    "rmi": r"\mathrm{i}",
    "Tr": r"\operatorname{Tr}",
    "tr": r"\operatorname{tr}",
    "Or": r"\operatorname{O}",
    "fl": "",
    "upi": r"\pi",
    "bnabla": r"\boldsymbol{\nabla}",
    "bcdot": r"\boldsymbol{\cdot}",
    "Rey": r"\mathit{Re}",
    **{f"bbb{letter.lower()}": rf"\ensuremath{{\mathbb{{{letter}}}}}" for letter in "RNZQC"},
    # The rules of tables, under each publisher's name.
    **dict.fromkeys(("colrule", "botrule", "tableline", "br", "mr", "svhline"), r"\hline"),
    **dict.fromkeys(("tophline", "middlehline", "bottomhline", "thickhline"), r"\hline"),
    # Symbols of the font packages.
    **{f"{letter}up": rf"\up{letter}" for letter in _GREEK.split()},
    "lambdabar": r"{\mathchar'26\mkern-9mu\lambda}",
    "medcirc": r"\circ",
    "medbullet": r"\bullet",
    "coloneq": r"\mathrel{:=}",
    "lBrack": r"[\![",
    "rBrack": r"]\!]",
    "Perp": r"\mathrel{\perp\!\!\!\perp}",
    "BibTeX": r"Bib\TeX",
    # Page layout.
    **dict.fromkeys(("FloatBarrier", "linenumbers", "nolinenumbers", "balance"), ""),
    **dict.fromkeys(("tikzexternalenable", "tikzexternaldisable", "IEEEQED"), ""),
    **dict.fromkeys(("squeezetable", "lineup", "phantomsubcaption", "ContinuedFloat"), ""),
}

# Commands with arguments: their signature, and what they print.
_COMMANDS = {
    **dict.fromkeys(("mathbbm", "mathds", "mathbfup"), ("m", r"\mathbf{#1}")),
    **dict.fromkeys(("mathbfit", "mathbold", "bi"), ("m", r"\boldsymbol{#1}")),
    "mathup": ("m", r"\mathrm{#1}"),
    **dict.fromkeys(("varmathbb", "vmathbb", "vvmathbb"), ("m", r"\mathbb{#1}")),
    **dict.fromkeys(("tens", "mathbfss", "mathsfbi"), ("m", r"\mathsf{#1}")),
    "vv": ("m", r"\overrightarrow{#1}"),
    "ion": ("m m", r"\mbox{#1\,\textsc{\ifnum0<0#2 \romannumeral#2\else#2\fi}}"),
    "case": ("m m", r"\tfrac{#1}{#2}"),
    "colhead": ("m", r"\multicolumn{1}{c}{#1}"),
    "tablenotemark": ("m", r"\textsuperscript{#1}"),
    "tablefootmark": ("m", r"\textsuperscript{#1}"),
    "plotone": ("m", r"\includegraphics[width=\linewidth]{#1}"),
    "email": ("m", r"\texttt{#1}"),
    "doi": ("m", "doi:#1"),
    "mintinline": ("o m m", r"\texttt{\detokenize{#3}}"),
    **dict.fromkeys(("gls", "Gls", "acrshort", "ac", "acs"), ("s m", r"\MakeUppercase{#2}")),
    **dict.fromkeys(("glspl", "Glspl", "acp"), ("s m", r"\MakeUppercase{#2}s")),
    **dict.fromkeys(("added", "subcaption"), ("o m", "#2")),
    "replaced": ("o m m", "#2"),
    **dict.fromkeys(("citep", "citet", "parencite", "textcite", "autocite"), ("s o o m", "")),
    **dict.fromkeys(("cref", "Cref", "subref", "vref"), ("s m", "")),
    **dict.fromkeys(("todo", "deleted", "captionsetup", "Description"), ("o m", "")),
    **dict.fromkeys(("tikzsetnextfilename", "orcidlink", "orcidID", "glsadd"), ("m", "")),
    "captionof": ("m o m", ""),
}

_ENVIRONMENTS = {
    **dict.fromkeys(("widetext", "linenomath", "ruledtabular", "strip"), ("", "")),
    **dict.fromkeys(("compactitem", "inparaitem"), (r"\begin{itemize}", r"\end{itemize}")),
    **dict.fromkeys(("compactenum", "inparaenum"), (r"\begin{enumerate}", r"\end{enumerate}")),
}

STAND_INS = {
    **{name: rf"\providecommand{{\{name}}}{{{body}}}" for name, body in _SYMBOLS.items()},
    **{
        name: rf"\ProvideDocumentCommand{{\{name}}}{{{signature}}}{{{body}}}"
        for name, (signature, body) in _COMMANDS.items()
    },
    **{
        name: rf"\ProvideDocumentEnvironment{{{name}}}{{o}}{{{before}}}{{{after}}}"
        for name, (before, after) in _ENVIRONMENTS.items()
    },
    f"{COLUMN}d": r"\newcolumntype{d}{D{.}{.}{-1}}",
    "slidecaption": (
        "\\newcommand{\\slidecaption}[1]{%\n"
        "  \\par\\smallskip{\\centering\\footnotesize\\textcolor{fg!65!bg}{#1}\\par}}"
    ),
    # A line at the foot of a frame, which takes no room from the body.
    "slideglossary": (
        "\\newcommand{\\slideglossary}[2][2mm]{\\AddToHookNext{shipout/foreground}{%\n"
        "  \\put(9mm, \\dimexpr #1 - \\paperheight){\\parbox[b]{0.82\\paperwidth}{%\n"
        "    \\raggedright\\scriptsize\\color{black!65}#2}}}}"
    ),
}


def last_resort(name: str, latex: str) -> str:
    """For a name that nothing defines: print its arguments, or else the name itself."""
    if f"\\begin{{{name}}}" in latex:
        return rf"\ProvideDocumentEnvironment{{{name}}}{{}}{{}}{{}}"
    body = "" if f"\\{name}{{" in latex.replace(f"\\{name}{{}}", "") else rf"\text{{{name}}}"
    return rf"\providecommand{{\{name}}}{{{body}}}"
