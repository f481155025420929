"""The vocabulary of measuring: how wide Latin Modern's glyphs are, in em, and what commands do."""

import unicodedata
from typing import TypeVar

Value = TypeVar("Value")


def _ascii(hundredths: str) -> dict[str, float]:
    return {chr(32 + index): int(width) / 100 for index, width in enumerate(hundredths.split())}


def _commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


def command_table(*rows: tuple[Value, str]) -> dict[str, Value]:
    """From rows of a value and the names, without backslashes, that have it."""
    return {command: value for value, names in rows for command in _commands(names)}


_FACES = {
    "sans": _ascii(
        "33 32 43 83 50 83 76 28 39 39 50 78 28 33 28 50 50 50 50 50 50 50 50 50 50 50 28 28 78 78"
        " 78 47 67 67 67 64 72 60 57 67 71 28 47 69 54 88 71 74 64 74 65 56 68 69 67 94 67 67 61"
        " 29 50 29 56 67 28 48 52 44 52 44 31 50 52 24 27 49 24 79 52 50 52 52 34 38 36 52 46 68"
        " 46 46 43 50 28 50 33"
    ),
    "bold": _ascii(
        "37 37 58 92 55 103 83 31 43 43 55 86 31 37 31 55 55 55 55 55 55 55 55 55 55 55 31 31 89"
        " 86 89 52 73 73 73 70 79 64 61 73 79 33 52 76 58 98 79 79 70 79 70 61 73 76 73 104 73 73"
        " 67 34 57 34 56 73 31 52 56 49 56 51 34 55 56 26 29 53 26 87 56 55 56 56 37 42 40 56 50"
        " 74 50 50 48 57 32 57 37"
    ),
    "roman": _ascii(
        "33 28 37 83 50 83 78 28 39 39 50 78 28 33 28 50 50 50 50 50 50 50 50 50 50 50 28 28 78 78"
        " 78 47 78 75 71 72 76 68 65 78 75 36 51 78 63 92 75 78 68 78 74 56 72 75 75 103 75 75 61"
        " 28 50 28 56 75 28 50 56 44 56 44 31 50 56 28 31 53 28 83 56 50 56 53 39 39 39 56 53 72"
        " 53 53 44 50 28 50 33"
    ),
    "italic": _ascii(
        "33 28 37 83 50 83 78 28 39 39 50 78 28 78 28 50 50 50 50 50 50 50 50 50 50 50 28 28 78 78"
        " 78 47 78 75 81 79 86 80 78 79 91 52 65 92 68 108 91 79 78 79 77 67 72 79 81 108 91 80 75"
        " 28 50 28 56 75 28 53 43 43 52 47 60 51 58 34 47 55 32 88 60 48 50 48 48 47 36 57 52 74"
        " 57 53 51 50 28 50 33"
    ),
}
MONO = 0.525


def text_width(text: str, face: str) -> float:
    if face == "mono":
        return MONO * len(text)
    if face == "heavy":  # Bold roman and small capitals.
        return 1.15 * text_width(text, "roman")
    widths = _FACES[face]
    return sum(widths.get(character) or _other_width(character, widths) for character in text)


def _other_width(character: str, widths: dict[str, float]) -> float:
    wide = character == "—" or unicodedata.east_asian_width(character) in "WF"
    return 1.0 if wide else widths.get(unicodedata.normalize("NFD", character)[0], 0.7)


# Commands that set their argument in another face. An empty face is that of the text around.
TEXT_FACES = command_table(
    ("", "text mbox hbox textnormal textsf emph textit textsl textup underline uline alert ul"),
    ("", "textmd hl sout fbox centerline intertext shortintertext colhead"),
    ("bold", "textbf"),
    ("mono", "texttt url path lstinline"),
    ("roman", "textrm"),
    ("heavy", "textsc"),
)
MATH_FACES = command_table(
    ("roman", "mathrm mathit mathbb mathfrak mathds mathbbm operatorname ce si unit num"),
    ("italic", "mathcal mathscr mathnormal ensuremath"),
    ("sans", "mathsf"),
    ("mono", "mathtt"),
    ("heavy", "mathbf bm boldsymbol pmb"),
)
FACE_SWITCHES = command_table(
    ("bold", "bfseries bf"), ("mono", "ttfamily tt"), ("roman", "rmfamily rm"), ("heavy", "scshape")
)

# The commands that print nothing, and those that print their last argument, by signature.
SILENT = command_table(
    ("", "centering raggedright raggedleft arraybackslash noindent relax protect strut xspace"),
    ("", "limits nolimits nonumber notag hfill hfil vfill itshape it em sffamily sf normalfont"),
    ("", "upshape slshape selectfont boldmath allowbreak nobreak not mathstrut middle qedhere"),
    ("", "hline smallskip medskip bigskip scriptstyle scriptscriptstyle ignorespaces unskip -"),
    ("", "ifmmode fi"),
    ("", "/ ' ` ^ \" ~ = . c v u H r k"),
    ("m", "label tag vspace vphantom index cline hhline noalign mathclap rlap llap"),
    ("om", "color cellcolor rowcolor arrayrulecolor"),
    ("o", "toprule midrule bottomrule addlinespace displaybreak"),
    ("opm", "cmidrule"),
    ("mm", "setlength addtolength renewcommand fontsize"),
)
TRANSPARENT = command_table(
    ("m", "phantom hphantom mathop mathord mathbin mathrel mathopen mathclose mathinner smash"),
    ("m", "boxed cancel lefteqn MoveEqLeft shoveleft shoveright textsuperscript textsubscript"),
    ("omm", "textcolor colorbox hyperlink"),
    ("mm", "href scalebox adjustbox"),
    ("om", "hyperref"),
    ("mmm", "multicolumn resizebox fcolorbox"),
    ("moom", "raisebox"),
    ("oom", "makebox framebox"),
    ("omomom", "multirow"),
)

SPACES = command_table(
    (0.17, ", thinspace"), (0.22, ": >"), (0.28, ";"), (-0.17, "!"),
    (0.5, "enspace enskip"), (1.0, "quad"), (2.0, "qquad"),
)  # fmt: skip
RELATIONS = dict.fromkeys("=<>≤≥≠∈≈→", 0.78) | {":": 0.28} | command_table(
    (0.78, "le leq ge geq ne neq equiv approx sim simeq cong propto subset subseteq supset prec"),
    (0.78, "supseteq subsetneq succ preceq succeq leqslant geqslant lesssim gtrsim asymp doteq"),
    (0.78, "triangleq sqsubseteq sqsupseteq perp models nmid vDash Vdash"),
    (0.67, "in notin ni vdash dashv uparrow downarrow Uparrow Downarrow"),
    (0.28, "mid colon"), (0.5, "parallel"),
    (1.05, "to gets rightarrow leftarrow Rightarrow Leftarrow leftrightarrow Leftrightarrow ll gg"),
    (1.05, "mapsto hookrightarrow leadsto rightsquigarrow coloneqq eqqcolon rightleftharpoons"),
    (1.7, "longrightarrow longleftarrow Longrightarrow Longleftarrow longmapsto"),
    (2.4, "iff implies impliedby Longleftrightarrow longleftrightarrow"),
)  # fmt: skip
OPERATORS = dict.fromkeys("+-×±", 0.78) | {"*": 0.5} | command_table(
    (0.78, "pm mp times div oplus otimes odot ominus"), (0.28, "cdot"), (2.0, "bmod"),
    (0.67, "cup cap wedge vee land lor sqcup sqcap uplus"),
    (0.5, "circ bullet ast star setminus diamond triangleright triangleleft"),
)  # fmt: skip
SYMBOLS = command_table(
    (0.3, "lvert rvert vert prime vdots textbar"),
    (0.42, "langle rangle lfloor rfloor lceil rceil llbracket rrbracket ell iota imath jmath"),
    (0.5, "{ } | lbrace rbrace lVert rVert Vert $ _ delta epsilon varepsilon zeta eta theta xi"),
    (0.5, "rho tau dagger ddagger dag emptyset backslash textbackslash textendash S ss o l i"),
    (0.61, "alpha beta gamma kappa lambda mu nu pi sigma upsilon phi chi vartheta varrho partial"),
    (0.67, "varphi psi omega forall exists neg lnot hbar Gamma Lambda Xi aleph"),
    (0.81, "Delta Theta Pi Sigma Upsilon Phi Psi Omega nabla top bot varnothing % # & square"),
    (0.81, "checkmark textless textgreater Box triangle angle Re Im"),
    (1.0, "infty textemdash"), (1.45, "ldots cdots dots dotsc dotsb ddots"),
)  # fmt: skip
FUNCTIONS = set(
    _commands("sin cos tan cot sec csc log ln lg exp arg deg dim hom ker sinh cosh tanh")
    + _commands("arcsin arccos arctan")
)
LIMIT_FUNCTIONS = set(_commands("min max inf sup lim liminf limsup det gcd Pr argmin argmax"))
BIG_OPERATORS = set(
    _commands("sum prod coprod bigcup bigcap bigvee bigwedge bigoplus bigotimes bigodot bigsqcup")
)
INTEGRALS = command_table((1, "int oint"), (2, "iint"), (3, "iiint"))
# How much an accent adds above and below its argument.
ACCENTS = command_table(
    ((0.22, 0.0), "hat bar tilde vec dot ddot check breve acute grave mathring widehat"),
    ((0.22, 0.0), "widetilde overline overrightarrow overleftarrow"),
    ((0.75, 0.0), "overbrace"),
    ((0.0, 0.75), "underbrace"),
)
# The height and depth, together, of a delimiter of a fixed size.
DELIMITER_SIZES = command_table(
    (1.2, "big bigl bigr bigm"),
    (1.8, "Big Bigl Bigr Bigm"),
    (2.4, "bigg biggl biggr biggm"),
    (3.0, "Bigg Biggl Biggr Biggm"),
)
