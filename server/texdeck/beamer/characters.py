"""Makes any Unicode character printable with the deck's fonts."""

import re
import unicodedata
from collections.abc import Iterable

PLACEHOLDER = r"\ensuremath{\square}"

# What LaTeX prints by itself with T1 and TS1 fonts.
_BUILT_IN = re.compile(
    "[\u00a0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e"
    "\u0218-\u021b–—‘’‚“”„†‡•…‰‹›€™]"
)
# These are built in for text only, and papers use them in maths too.
_TEXT_ONLY = "×±÷¬·°µ²³¹"
_MATH_TABLE = r"""
    × \times ± \pm ÷ \div ¬ \neg · \cdot ° {}^\circ µ \mu − - ∓ \mp ∗ \ast ∘ \circ ∙ \bullet
    ⋅ \cdot √ \surd ∞ \infty ∝ \propto ∂ \partial ∇ \nabla ∆ \Delta ∑ \sum ∏ \prod ∐ \coprod ∫ \int
    ∬ \iint ∮ \oint ≤ \leq ≥ \geq ⩽ \leqslant ⩾ \geqslant ≦ \leqq ≧ \geqq ≠ \neq ≈ \approx ≃ \simeq
    ≅ \cong ≡ \equiv ∼ \sim ≪ \ll ≫ \gg ≲ \lesssim ≳ \gtrsim ≺ \prec ≻ \succ ⪯ \preceq ⪰ \succeq
    ≼ \preccurlyeq ≜ \triangleq ≐ \doteq ≔ := ∷ :: ∶ : ∈ \in ∉ \notin ∋ \ni ⊂ \subset ⊃ \supset
    ⊆ \subseteq ⊇ \supseteq ⊊ \subsetneq ⊏ \sqsubset ⊑ \sqsubseteq ⊒ \sqsupseteq ∪ \cup ∩ \cap
    ⋃ \bigcup ⋂ \bigcap ⊔ \sqcup ⊓ \sqcap ⊎ \uplus ∖ \setminus ∅ \emptyset ∀ \forall ∃ \exists
    ∄ \nexists ∧ \wedge ∨ \vee ⋀ \bigwedge ⋁ \bigvee ⊤ \top ⊥ \bot ⊢ \vdash ⊣ \dashv ⊨ \models
    ⊩ \Vdash ⊕ \oplus ⊖ \ominus ⊗ \otimes ⊙ \odot ⨁ \bigoplus ⨂ \bigotimes ⊸ \multimap ⋈ \bowtie
    ∣ \mid ∥ \parallel ‖ \| ∠ \angle ∴ \therefore ∵ \because ⋆ \star ★ \bigstar ⋄ \diamond
    ◇ \Diamond ◊ \lozenge ♦ \blacklozenge ♠ \spadesuit ♣ \clubsuit ♡ \heartsuit ♥ \heartsuit
    ♢ \diamondsuit □ \square ■ \blacksquare ▪ \blacksquare ∎ \blacksquare △ \triangle ○ \bigcirc
    ▲ \blacktriangle ▽ \triangledown ▼ \blacktriangledown ▷ \triangleright ◁ \triangleleft ◦ \circ
    ▶ \blacktriangleright ● \bullet ✓ \checkmark ✔ \checkmark ✗ \times ✘ \times ✕ \times ♯ \sharp
    ♭ \flat ♮ \natural → \rightarrow ← \leftarrow ↔ \leftrightarrow ↑ \uparrow ↓ \downarrow
    ↕ \updownarrow ⇒ \Rightarrow ⇐ \Leftarrow ⇔ \Leftrightarrow ⇑ \Uparrow ⇓ \Downarrow ↦ \mapsto
    ⟶ \longrightarrow ⟵ \longleftarrow ⟹ \Longrightarrow ⟺ \Longleftrightarrow ↗ \nearrow
    ↘ \searrow ↙ \swarrow ↖ \nwarrow ↪ \hookrightarrow ⇀ \rightharpoonup ⇌ \rightleftharpoons
    ⇝ \rightsquigarrow ↠ \twoheadrightarrow ⟨ \langle ⟩ \rangle 〈 \langle 〉 \rangle ⟦ [\![ ⟧ ]\!]
    ⌈ \lceil ⌉ \rceil ⌊ \lfloor ⌋ \rfloor ⋯ \cdots ⋮ \vdots ⋱ \ddots ′ {}^\prime ℓ \ell ℏ \hbar
    ″ {}^{\prime\prime} ℵ \aleph ℘ \wp ⁄ / ∕ / ε \varepsilon ϵ \epsilon φ \varphi ϕ \phi ς \varsigma
    ϑ \vartheta ϱ \varrho ϖ \varpi λ \lambda Λ \Lambda ο o ħ \hbar ɛ \varepsilon
    """.split()  # noqa: SIM905
_MATH = dict(zip(_MATH_TABLE[::2], _MATH_TABLE[1::2], strict=True))
_TEXT = {"‐": "-", "‑": "-", "‒": "--", "―": "---", "ʼ": "'", "ʹ": "'", "ˆ": r"\^{}", "ˇ": r"\v{}"}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER ([A-Z]+)$")
# TeX has no commands for the Greek capitals that look like Latin ones.
_LATIN_TWINS = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True))
_ALPHABETS = {
    "DOUBLE-STRUCK CAPITAL": "mathbb",
    "SCRIPT CAPITAL": "mathcal",
    "FRAKTUR": "mathfrak",
    "BLACK-LETTER": "mathfrak",
    "BOLD": "boldsymbol",
    "SANS-SERIF": "mathsf",
    "MONOSPACE": "mathtt",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        "`'^~=u.\"rHvdckb",
        strict=True,
    )
)


def foreign_characters(texts: Iterable[str]) -> list[str]:
    """The characters of the texts that LaTeX does not print by itself."""
    found = {character for text in texts if not text.isascii() for character in set(text)}
    return sorted(
        character
        for character in found
        if not character.isascii() and (character in _TEXT_ONLY or not _BUILT_IN.match(character))
    )


def spell(character: str) -> str | None:
    """LaTeX in ASCII that prints a character in text and in maths; None if the fonts have none."""
    if (math := _spell_math(character)) is not None:
        return f"\\ensuremath{{{math}}}"
    if character in _TEXT:
        return _TEXT[character]
    category = unicodedata.category(character)
    if category in ("Cf", "Cc", "Mn", "Me"):
        return ""
    if category.startswith("Z"):
        return r"\ "
    base, *marks = list(unicodedata.normalize("NFKD", character))
    if not marks or all(mark in _ACCENTS for mark in marks):
        return _spell_accented(base, marks) if base != character else None
    parts = [part if _is_plain(part) else spell(part) for part in (base, *marks)]
    return None if None in parts or "\u0338" in marks else "".join(filter(None, parts))


def _spell_math(character: str) -> str | None:
    if character in _MATH:
        return _MATH[character]
    if character in _LATIN_TWINS:
        return f"\\mathrm{{{_LATIN_TWINS[character]}}}"
    name = unicodedata.name(character, "")
    if "α" <= character.lower() <= "ω" and (greek := _GREEK.match(name)):
        return "\\" + (greek[2].lower() if greek[1] == "SMALL" else greek[2].capitalize())
    base, *marks = list(unicodedata.normalize("NFKD", character))
    inner = base if _is_plain(base) else _spell_math(base) if base != character else None
    if inner is None or marks not in ([], ["\u0338"]):
        return None
    if marks:
        return f"\\not{inner}"
    form = unicodedata.decomposition(character).partition(" ")[0]
    if form == "<font>":
        alphabet = next((command for key, command in _ALPHABETS.items() if key in name), None)
        return f"\\{alphabet}{{{inner}}}" if alphabet else inner
    script = {"<super>": "^", "<sub>": "_"}.get(form)
    return f"{{}}{script}{{{inner}}}" if script else None


def _spell_accented(base: str, marks: list[str]) -> str | None:
    latex = base if _is_plain(base) else spell(base)
    if latex is None:
        return None
    for mark in marks:
        latex = f"\\{_ACCENTS[mark]}{{{latex}}}"
    return latex


def _is_plain(character: str) -> bool:
    return character.isascii() and character not in "#$%&_{}\\^~"
