"""Plain text as LaTeX that every engine prints."""

import re
import unicodedata
from functools import cache

_ESCAPES = {
    **{mark: "\\" + mark for mark in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "“": "``",
    "”": "''",
    "‘": "`",
    "’": "'",
    "–": "--",
    "—": "---",
    "‐": "-",
    "‑": "-",
    "…": r"\ldots{}",
    "−": r"\ensuremath{-}",
    "′": r"\ensuremath{'}",
    "″": r"\ensuremath{''}",
    "∗": r"\ensuremath{*}",
}
MATH_SYMBOLS = dict(
    pair.split(":")
    for pair in """
    ≤:leq ≥:geq ≠:neq ≈:approx ∼:sim ≃:simeq ≅:cong ≡:equiv ∝:propto ≪:ll ≫:gg ≲:lesssim ≳:gtrsim
    ⩽:leqslant ⩾:geqslant ∓:mp ⋅:cdot ∙:bullet ∘:circ ⊕:oplus ⊗:otimes ⊙:odot ∞:infty ∂:partial
    ∇:nabla ∑:sum ∏:prod ∫:int √:surd ∈:in ∉:notin ∋:ni ⊂:subset ⊆:subseteq ⊃:supset ⊇:supseteq
    ∪:cup ∩:cap ∖:setminus ∅:emptyset ∀:forall ∃:exists ∧:wedge ∨:vee ⊤:top ⊥:bot ⊢:vdash ⊨:models
    →:rightarrow ←:leftarrow ↔:leftrightarrow ↑:uparrow ↓:downarrow ⇒:Rightarrow ⇐:Leftarrow
    ⇔:Leftrightarrow ↦:mapsto ⟶:longrightarrow ⇌:rightleftharpoons ⟨:langle ⟩:rangle ‖:Vert
    ∥:parallel ℓ:ell ħ:hbar ℏ:hbar ⋆:star ★:bigstar ✓:checkmark ✔:checkmark ✗:times ✘:times
    □:square ■:blacksquare △:triangle ◇:diamond ○:circ ●:bullet ⋯:cdots ≺:prec ≻:succ ∆:Delta
    α:alpha β:beta γ:gamma δ:delta ε:varepsilon ϵ:epsilon ζ:zeta η:eta θ:theta ϑ:vartheta ι:iota
    κ:kappa λ:lambda μ:mu ν:nu ξ:xi π:pi ρ:rho σ:sigma ς:varsigma τ:tau υ:upsilon φ:varphi ϕ:phi
    χ:chi ψ:psi ω:omega Γ:Gamma Δ:Delta Θ:Theta Λ:Lambda Ξ:Xi Π:Pi Σ:Sigma Υ:Upsilon Φ:Phi Ψ:Psi
    Ω:Omega
    """.split()  # noqa: SIM905
)
# LaTeX's own UTF-8 support covers these, besides most of the Latin blocks.
_KNOWN_TO_LATEX = "„‚‹›†‡•‰€™№ȘșȚț"
_END_OF_LATIN = "\u017f"
_NOT_IN_T1 = "ĦħĸĿŀŉŦŧ"
_SPECIAL = re.compile(r"[^ !'-;=?-\[\]a-z]")
_GREEK_WORD = re.compile(r"[ά-ώ]{3}")


def escape(text: str) -> str:
    """Letters of other scripts stay as they are: the paper's own packages print them."""
    if _GREEK_WORD.search(text):
        return text
    return _SPECIAL.sub(lambda match: _escape_character(match[0]), text)


def is_printable(character: str) -> bool:
    """Whether pdfLaTeX prints the character's escape with no further package."""
    return all(map(_is_latin, escape(character)))


@cache
def _escape_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character in MATH_SYMBOLS:
        return rf"\ensuremath{{\{MATH_SYMBOLS[character]}}}"
    if unicodedata.category(character) in ("Cc", "Cf", "Co", "Cs", "Cn"):
        return ""
    if _is_latin(character):
        return character
    plain = unicodedata.normalize("NFKC", character)
    if plain == character:
        return character
    position = unicodedata.decomposition(character).partition(" ")[0]
    command = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get(position)
    return f"{command}{{{escape(plain)}}}" if command else escape(plain)


def _is_latin(character: str) -> bool:
    in_blocks = character < _END_OF_LATIN and character not in _NOT_IN_T1
    return in_blocks or character in _KNOWN_TO_LATEX
