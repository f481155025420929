"""Sets a deck up for the paper's language and for the characters that its frames hold."""

import re
from collections.abc import Iterator, Sequence

from texdeck.beamer.characters import PLACEHOLDER, foreign_characters, spell
from texdeck.beamer.packages import write_package
from texdeck.beamer.scan import listings
from texdeck.paper import Paper

_ENGLISH = ("english", "american", "british", "USenglish", "UKenglish", "canadian", "australian")
_SAFE_SHORTHANDS = ("french", "german", "ngerman", "austrian", "naustrian")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_GREEK = re.compile("[\u0370-\u03ff\u1f00-\u1fff]")
# The languages whose letters babel prints under pdflatex, with their font encoding.
_SCRIPTS = {
    **dict.fromkeys(("russian", "ukrainian", "bulgarian", "belarusian"), (_CYRILLIC, "T2A")),
    "greek": (_GREEK, "LGR"),
}
_SCRIPT_PACKAGES = ("xeCJK", "ctex", "luatexja", "luatexja-fontspec", "kotex")
_SCRIPT_FONT = re.compile(r"\\set(CJK)?mainfont")
_DECLARATION = re.compile(r"\\DeclareUnicodeCharacter\s*\{(\w+)\}|\\newunicodechar\s*\{(.)\}")


def language_lines(text: str, paper: Paper) -> Iterator[str]:
    if paper.language in _SCRIPTS and paper.preamble.engine == "pdflatex":
        yield write_package("fontenc", _SCRIPTS[paper.language][1])
    if paper.language not in _ENGLISH:
        # Shorthands give characters such as < and = meanings that Beamer and graphics reject.
        harmless = paper.language in _SAFE_SHORTHANDS
        yield write_package("babel", paper.language + ("" if harmless else ", shorthands=off"))
    if _has_own_fonts(paper) and any(spell(item) is None for item in foreign_characters([text])):
        yield from _font_lines(paper)


def character_lines(texts: Sequence[str], paper: Paper) -> Iterator[str]:
    """Declares each character that the deck's fonts lack, as the paper does or by our table."""
    own = _own_declarations(paper)
    pdflatex = paper.preamble.engine == "pdflatex"
    lines = [
        own.get(character) or _declare(character, pdflatex)
        for character in _foreign(texts, paper)
        if character in own or spell(character) is not None or not _has_own_fonts(paper)
    ]
    if any(line.startswith("\\newunicodechar") for line in lines):
        yield write_package("newunicodechar", "")
    yield from lines
    if pdflatex:
        yield from _listing_lines(texts)


def unprintable(texts: Sequence[str], paper: Paper) -> list[str]:
    if _has_own_fonts(paper):
        return []
    own = _own_declarations(paper)
    return [item for item in _foreign(texts, paper) if item not in own and spell(item) is None]


def _foreign(texts: Sequence[str], paper: Paper) -> list[str]:
    script = _SCRIPTS.get(paper.language)
    return [item for item in foreign_characters(texts) if not (script and script[0].match(item))]


def _declare(character: str, pdflatex: bool) -> str:
    latex = spell(character)
    latex = PLACEHOLDER if latex is None else latex
    if pdflatex:
        return f"\\DeclareUnicodeCharacter{{{ord(character):04X}}}{{{latex}}}"
    return f"\\newunicodechar{{{character}}}{{{latex}}}"


def _own_declarations(paper: Paper) -> dict[str, str]:
    """The paper's declarations that use no command but the standard ones."""
    declarations = {}
    for definition in paper.preamble.definitions:
        if match := _DECLARATION.match(definition.latex):
            declarations[match[2] or chr(int(match[1], 16))] = definition.latex
    return declarations


def _listing_lines(texts: Sequence[str]) -> Iterator[str]:
    """Under pdflatex, listings reads bytes, and must be told about each wider character."""
    code = "".join(listing for text in texts for listing in listings(text))
    wide = sorted(character for character in set(code) if not character.isascii())
    if wide and not any("literate" in text for text in texts):
        rules = " ".join(f"{{{character}}}{{{{{character}}}}}1" for character in wide)
        yield f"\\lstset{{literate={rules}}}"


def _has_own_fonts(paper: Paper) -> bool:
    return paper.preamble.engine != "pdflatex" and any(_font_lines(paper))


def _font_lines(paper: Paper) -> Iterator[str]:
    """The fonts in which the paper sets a script that Latin Modern lacks."""
    for package in paper.preamble.packages:
        if package.name in _SCRIPT_PACKAGES:
            yield write_package(package.name, package.options)
    if paper.preamble.document_class.startswith("ctex"):
        yield write_package("ctex", "")
    if any(_SCRIPT_FONT.match(definition.latex) for definition in paper.preamble.definitions):
        yield write_package("fontspec", "")
    for definition in paper.preamble.definitions:
        if _SCRIPT_FONT.match(definition.latex):
            yield definition.latex.replace("mainfont", "sansfont", 1)
