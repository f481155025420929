"""TeX's lengths, simple sums of them, and lists of key=value options."""

import re

from texdeck.visuals.page import Measure

SLIDE = Measure(404, 404, 242)
_UNITS = {
    "pt": 1, "bp": 1.00375, "px": 1.00375, "mm": 2.84528, "cm": 28.4528, "in": 72.27, "pc": 12,
    "em": 10, "ex": 4.4, "mu": 0.56, "\\baselineskip": 12, "\\tabcolsep": 6, "\\columnsep": 12,
}  # fmt: skip
_TERM = re.compile(r"\d+\.?\d*|\.\d+|\\[A-Za-z]+|[a-z]+|\S")
_IGNORED = re.compile(r"\\(?:dimexpr|relax)\b|\btrue|\b(?:plus|minus)\b.*")
_LONGEST = 100


def length(text: str, measure: Measure = SLIDE, unit: float = 1) -> float | None:
    """In points, or None if it cannot be told. A bare number counts in `unit`."""
    if len(text) > _LONGEST:
        return None
    names = _UNITS | dict.fromkeys(("\\linewidth", "\\columnwidth", "\\hsize"), measure.line)
    names |= {"\\textwidth": measure.text, "\\textheight": measure.height}
    terms = _TERM.findall(_IGNORED.sub("", text).replace("{", "(").replace("}", ")"))
    pending = terms[::-1]
    try:
        value = _sum(pending, names)
    except (ValueError, IndexError, ZeroDivisionError):
        return None
    if pending:
        return None
    return value if any(term in names for term in terms) else value * unit


def split_commas(text: str) -> list[str]:
    """The items between the commas that stand outside braces and brackets."""
    items, depth, start = [], 0, 0
    for mark in re.finditer(r"\\.|[{}(),]", text):
        depth = max(0, depth + (mark[0] in "{(") - (mark[0] in "})"))
        if mark[0] == "," and not depth:
            items.append(text[start : mark.start()].strip())
            start = mark.end()
    return [item for item in (*items, text[start:].strip()) if item]


def key_values(text: str) -> list[tuple[str, str]]:
    pairs = (item.partition("=") for item in split_commas(text))
    return [(" ".join(key.split()), _unbraced(value.strip())) for key, _, value in pairs]


def _unbraced(value: str) -> str:
    return value[1:-1] if value.startswith("{") and value.endswith("}") else value


def _sum(pending: list[str], names: dict[str, float]) -> float:
    total = _product(pending, names)
    while pending and pending[-1] in "+-":
        total += _product(pending, names)
    return total


def _product(pending: list[str], names: dict[str, float]) -> float:
    value = _factor(pending, names)
    while pending and pending[-1] not in "+-)":
        operator = pending.pop() if pending[-1] in "*/" else "*"
        other = _factor(pending, names)
        value = value * other if operator == "*" else value / other
    return value


def _factor(pending: list[str], names: dict[str, float]) -> float:
    term = pending.pop()
    if term in "+-":
        return _factor(pending, names) * (-1 if term == "-" else 1)
    if term == "(":
        value = _sum(pending, names)
        pending.pop()
        return value
    if term in names:
        return names[term]
    if term.isalpha():  # float() would take "inf" and "nan".
        raise ValueError(term)
    return float(term)
