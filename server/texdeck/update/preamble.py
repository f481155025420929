"""Merges the preamble statement by statement. Whatever the author wrote or changed wins."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from texdeck.update.codes import latex_code
from texdeck.update.document import brace_balance, split_lines

_STATEMENT_CODE = 4
# Marks the code of a package or definition. The author's frames may have come to rely on it.
_NEED = "+"
_OPENS = re.compile(r"\\(?:makeatletter|ExplSyntaxOn)\b")
_CLOSES = re.compile(r"\\(?:makeatother|ExplSyntaxOff)\b")
_FRONT_MATTER = frozenset({"\\title", "\\author", "\\institute", "\\date"})
# What a statement sets. A preamble should set each only once.
_SUBJECT = re.compile(
    r"""(?P<alone>\\(?:documentclass|title|author|institute|date|usetheme|graphicspath))\b
    | \\(?:usepackage|RequirePackage)\s*(?:\[[^][]*\]\s*)?\{(?P<packages>[^{}]*)\}
    | \\(?:(?:re)?newcommand|providecommand|[egx]?def|let|newlength|newif|Declare\w+|\w+Command)
        \*?\s*\{?\s*(?P<command>\\[A-Za-z@]+)
    | \\(?:re)?(?P<maker>(?:new|define|setbeamer|lstdefine|lstnew|color)[a-z]+)
        \*?\s*\{(?P<name>[^{}]*)\}""",
    re.VERBOSE,
)


@dataclass(frozen=True, eq=False)
class _Statement:
    text: str

    @cached_property
    def code(self) -> str:
        return latex_code(self.text, _STATEMENT_CODE) if self.text.strip() else ""

    @cached_property
    def subjects(self) -> set[str]:
        subjects = set()
        for found in _SUBJECT.finditer(re.sub(r"(\\.)|%.*", r"\1", self.text)):
            if found["packages"] is not None:
                subjects |= {f"package {name.strip()}" for name in found["packages"].split(",")}
            else:
                named = f"{found['maker']} {found['name']}"
                subjects.add(found["alone"] or found["command"] or named)
        return subjects


class Wanted(NamedTuple):
    """The preamble that a fresh deck with our frames would have."""

    text: str
    needs: Sequence[str]  # Its packages and definitions.
    urgent: Sequence[str] = ()  # Those that come back even if the author had removed them.
    failing: Sequence[str] = ()  # Those that TeX has refused, and that must go.

    @property
    def codes(self) -> tuple[str, ...]:
        needs = _codes(self.needs)
        codes = (item.code for item in _split(self.text) if item.code)
        return tuple(_NEED * (code in needs) + code for code in codes)


class Merged(NamedTuple):
    text: str
    codes: tuple[str, ...]
    overruled: list[tuple[int, str]]  # The author's lines that hold back a change, and its text.


def is_untouched(preamble: str, written: Collection[str]) -> bool:
    codes = [item.code for item in _split(preamble) if item.code]
    return codes == [code.removeprefix(_NEED) for code in written]


def merge_preamble(preamble: str, written: Collection[str], wanted: Wanted) -> Merged:
    """`written` has the codes of the statements that we wrote last time."""
    old = {code.removeprefix(_NEED) for code in written}
    new = [item for item in _split(wanted.text) if item.code]
    outdated = old - {item.code for item in new}
    urgent, failing = _codes(wanted.urgent), _codes(wanted.failing)
    lines = _split(preamble)
    overruling: list[tuple[_Statement, str]] = []
    after = 0  # Each statement goes after all those that come before it in a fresh preamble.
    for item in new:
        same = next((line for line in lines if line.code == item.code), None)
        rivals = [line for line in lines if line.subjects & item.subjects]
        replaced = next((line for line in rivals if line.code in outdated), None)
        theirs = [line for line in rivals if line.code not in old and line not in new]
        if same:
            after = max(after, lines.index(same) + 1)
        elif replaced:
            place = lines.index(replaced)
            del lines[place]
            place = max(place, after - (place < after))
            lines.insert(place, item)
            after = place + 1
        elif theirs:
            after = max(after, lines.index(theirs[-1]) + 1)
            if item.code not in old and not item.text.startswith("\\usepackage"):
                overruling.append((theirs[-1], item.text.strip()))
        elif item.code in urgent or not (item.code in old or item.subjects & _FRONT_MATTER):
            lines.insert(after, item)
            after += 1
    spare = {code for code in outdated if _NEED + code in written} - failing
    lines = [line for line in lines if line.code not in outdated - spare]
    kept = [_NEED + line.code for line in lines if line.code in spare]
    overruled = [
        (sum(line.text.count("\n") for line in lines[: lines.index(own)]) + 1, text)
        for own, text in overruling
    ]
    return Merged("".join(line.text for line in lines), (*wanted.codes, *kept), overruled)


def _codes(statements: Sequence[str]) -> set[str]:
    return {item.code for text in statements for item in _split(f"{text}\n")}


def _split(preamble: str) -> list[_Statement]:
    """A statement is a line, with those that its braces, arguments or \\makeatletter span."""
    groups: list[list[str]] = []
    depth, switches = 0, 0
    closings = len(_CLOSES.findall(preamble))
    for line in split_lines(preamble):
        if groups and (depth or switches or line.lstrip()[:1] in ("{", "[")):
            groups[-1].append(line)
        else:
            groups.append([line])
        depth = max(0, depth + brace_balance(line))
        closed = len(_CLOSES.findall(line))
        closings -= closed
        switches = min(closings, max(0, switches + len(_OPENS.findall(line)) - closed))
    return [_Statement("".join(group)) for group in groups]
