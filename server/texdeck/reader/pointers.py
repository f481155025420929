"""The words that a citation or a cross-reference prints."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from texdeck.language.characters import escape
from texdeck.paper import Problem, Reference, Source, Word, WordKind
from texdeck.reader.files import Files
from texdeck.reader.nodes import TEXT, Cursor, Node, Nodes, spanning
from texdeck.reader.vocabulary import CITATIONS, REFERENCES, pairs, table


class Target(NamedTuple):
    """What a label names. The number is empty where only TeX could tell it."""

    noun: str = ""
    number: str = ""


class Entry(NamedTuple):
    """One of the bibliography, in plain text."""

    surnames: tuple[str, ...] = ()  # "others" stands for more.
    year: str = ""
    title: str = ""
    venue: str = ""

    @property
    def label(self) -> str:
        names = self.surnames
        if len(names) == 2 and names[1] != "others":
            who = " and ".join(names)
        elif names:
            who = names[0] + " et al." * (len(names) > 1)
        else:
            words = re.sub("[,:.]", "", self.title).split()
            who = " ".join(words[:3]) + "…" * (len(words) > 3)
        return ", ".join(filter(None, (who, self.year)))

    def reference(self, key: str) -> Reference:
        shown = [name for name in self.surnames[:3] if name != "others"]
        authors = ", ".join(shown) + " et al." * (len(shown) < len(self.surnames))
        return Reference(
            key, *map(escape, (self.label, authors, self.year, self.title, self.venue))
        )


@dataclass
class Context:
    """What the words of a paragraph depend on, beyond its own source."""

    files: Files
    labels: Mapping[str, Target] = field(default_factory=dict)
    references: Mapping[str, Entry] = field(default_factory=dict)
    image_folders: tuple[str, ...] = ()
    language: str = "english"
    has_bibliography: bool = True
    problems: list[Problem] = field(default_factory=list, compare=False)

    def warn(self, source: Source, message: str) -> None:
        self.problems.append(Problem(source, message))

    def noun(self, english: str) -> str:
        return _NOUNS.get(self.language, {}).get(english, english)


_NOUNS = {
    "french": pairs("""Chapter=Chapitre Appendix=Annexe Equation=Équation Algorithm=Algorithme
        Table=Tableau Line=Ligne Item=Point Abstract=Résumé and=et"""),
    "ngerman": pairs("""Chapter=Kapitel Section=Abschnitt Appendix=Anhang Equation=Gleichung
        Figure=Abbildung Table=Tabelle Algorithm=Algorithmus Line=Zeile Abstract=Zusammenfassung
        and=und"""),
    "spanish": pairs("""Chapter=Capítulo Section=Sección Appendix=Apéndice Equation=Ecuación
        Figure=Figura Table=Tabla Algorithm=Algoritmo Line=Línea Abstract=Resumen and=y"""),
}
_PLURALS = pairs("Appendix=Appendices Corollary=Corollaries Property=Properties Tableau=Tableaux")
_NOUNS_BEFORE = table("""
    figure fig table tab tbl section sec sect subsection chapter chap ch appendix appendices app
    equation eq eqn formula theorem thm lemma lem corollary corollaries cor proposition prop
    definition def defn algorithm alg listing line step item example remark assumption claim page p
    pp part panel condition property problem conjecture observation hypothesis scheme footnote § §§
    tableau tableaux équation éq chapitre annexe partie théorème lemme corollaire définition exemple
    remarque algorithme ligne abbildung abb tabelle abschnitt kapitel gleichung satz anhang figura
    tabla sección ecuación
""")
_QUALIFIERS = table("supplementary supplemental supp suppl supp. suppl. online appendix")
_LINKS = table(", and & to – - et à und or")
_BEFORE_NAMED = table("""
    in of by see from following ref. refs. ref refs reference references cf. e.g. unlike like per
    dans de par voir selon
""")


def reference_word(command: str, keys: list[str], source: Source, context: Context) -> Word:
    for key in keys:
        if key not in context.labels:
            context.warn(source, f"no label is named {key}")
    targets = [context.labels.get(key, Target()) for key in keys]
    link = "–" if command.endswith("range") else f" {context.noun('and')} "
    phrases = []
    for noun, group in groupby(targets, key=lambda target: target.noun):
        numbers = [target.number for target in group if target.number and "page" not in command]
        if command == "subref":
            numbers = [f"({number[-1]})" for number in numbers]
        elif command == "eqref" or (noun == "Equation" and command.lower().startswith("cref")):
            numbers = [f"({number})" for number in numbers]
        listed = link.join(filter(None, (", ".join(numbers[:-1]), *numbers[-1:])))
        noun = context.noun(noun) if REFERENCES[command] else ""
        if noun and len(numbers) > 1:
            noun = _PLURALS.get(noun, f"{noun}s")
        phrases.append(f"{noun} {listed}".strip())
    text = link.join(filter(None, phrases))
    latex = escape(text).replace(" ", "~", 1)
    return Word(text or "…", latex, source, WordKind.REFERENCE, targets=tuple(keys))


def citation_arguments(command: Node, cursor: Cursor) -> list[Nodes]:
    """The note before, the note after, and the keys."""
    if command.children:
        return [group.children for group in command.children]
    cursor.skip("*")
    prefix = cursor.optional("<")
    first, second = cursor.optional(), cursor.optional()
    before, after = (prefix, first) if second is None else (first, second)
    keys = list(cursor.argument())
    while command.text.endswith("cites") and (more := cursor.arguments("oog")[2]):
        keys += (Node(TEXT, ",", command.source), *more)
    return [before or (), after or (), keys]


def citation_word(
    command: str, notes: tuple[str, str], keys: list[str], source: Source, context: Context
) -> Word:
    """One for \\cite is bracketed here. `settle` may make a noun of it."""
    keys = [key.lstrip("*") for key in keys]  # REVTeX merges the starred ones.
    for key in keys:
        if key not in context.references and context.has_bibliography:
            context.warn(source, f"the bibliography has no entry {key}")
    labels = [context.references[key].label for key in keys if key in context.references]
    is_named = CITATIONS[command]
    if "year" in command:
        labels = [context.references[key].year for key in keys if key in context.references]
    elif "author" in command.lower():
        labels = [label.rpartition(", ")[0] or label for label in labels]
    elif is_named and command.lower() not in ("citealp", "citealt", "citenp"):
        labels = [_as_noun(label) for label in labels]
    if is_named:
        text = (", " if "al" not in command else "; ").join(labels or keys) or "…"
        return Word(text, escape(text), source, WordKind.NAMED_CITATION, targets=tuple(keys))
    inside = ", ".join(filter(None, (f"{notes[0]} {'; '.join(labels or keys)}".strip(), notes[1])))
    latex = escape(f"({inside})") if labels else ""
    return Word(f"({inside})", latex, source, WordKind.CITATION, targets=tuple(keys))


def settle(words: list[Word], plain_cites: set[int], context: Context) -> list[Word]:
    """Joins each reference with its noun, and finds the \\cite commands that act as nouns."""
    settled: list[Word] = []
    closing = False
    for index, word in enumerate(words):
        last = settled[-1] if settled else None
        if last and last.kind is WordKind.REFERENCE and _continues(words, index, last, closing):
            closing = word.text == "(" or (closing and word.text != ")")
            settled[-1] = _joined(last, word)
            continue
        closing = False
        if word.kind is WordKind.REFERENCE:
            closing = bool(last and last.text == "(" and _is_at(words, index + 1, ")"))
            if closing:
                word = _joined(settled.pop(), word)
            word = _with_noun(word, settled)
        elif index in plain_cites and _acts_as_noun(settled, words[index + 1 : index + 2]):
            named = citation_word("citet", ("", ""), list(word.targets), word.source, context)
            word = named._replace(styles=word.styles, glued=bool(last and last.text == "("))
        settled.append(word)
    return settled


def _as_noun(label: str) -> str:
    names, comma, year = label.rpartition(", ")
    return f"{names} ({year})" if comma else label


def _acts_as_noun(before: list[Word], after: list[Word]) -> bool:
    if before and before[-1].text not in ".!?":
        last = before[-1]
        follows_noun = len(before) > 1 and before[-2].kind is WordKind.NAMED_CITATION
        return last.text.lower() in _BEFORE_NAMED or (last.text in _LINKS and follows_noun)
    return bool(after) and after[0].text.islower()


def _is_at(words: list[Word], index: int, text: str) -> bool:
    return index < len(words) and words[index].text == text


def _continues(words: list[Word], index: int, last: Word, closing: bool) -> bool:
    """A closing bracket, or a panel as in "3a" and "3(a)"."""
    word = words[index]
    if closing:
        return True
    if word.text == "(":
        return word.glued and _is_at(words, index + 2, ")") and len(words[index + 1].text) < 4
    return word.glued and word.kind is WordKind.TEXT and len(word.text) < 4


def _with_noun(word: Word, before: list[Word]) -> Word:
    if word.text[0].isalpha() and " " in word.text:
        return word
    if len(before) > 1 and before[-2].kind is WordKind.REFERENCE and before[-1].text in _LINKS:
        link = before.pop()
        return _joined(_joined(before.pop(), link), word)
    if len(before) > 1 and before[-1].text == "." and _is_noun(before[-2].text):
        stop = before.pop()
        before.append(_joined(before.pop(), stop))
    if before and before[-1].text == "S" and word.glued:
        word = _joined(before.pop(), word)
    if before and _is_noun(before[-1].text):
        word = _joined(before.pop(), word)
        if before and before[-1].text.lower() in _QUALIFIERS:
            word = _joined(before.pop(), word)
    return word


def _is_noun(text: str) -> bool:
    noun = text.lower().rstrip(".").rpartition("'")[2]
    return noun in _NOUNS_BEFORE or noun.removesuffix("s") in _NOUNS_BEFORE


def _joined(first: Word, second: Word) -> Word:
    source = spanning(first.source, second.source)
    targets = first.targets + second.targets
    if not second.latex:
        return first._replace(source=source, kind=WordKind.REFERENCE, targets=targets)
    space, tie = ("", "") if second.glued else (" ", " " if first.targets else "~")
    text, latex = first.text + space + second.text, first.latex + tie + second.latex
    return Word(text, latex, source, WordKind.REFERENCE, first.glued, first.styles, targets)
