"""LaTeX's counters, so that a reference prints the number that the paper prints."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from texdeck.paper import Source
from texdeck.reader.memory import Memory
from texdeck.reader.nodes import COMMAND, ENVIRONMENT, Cursor, Node, Nodes, spelling, walk
from texdeck.reader.pointers import Target
from texdeck.reader.vocabulary import ONE_NUMBER_FORMULAS, UNNUMBERED_FORMULAS, table

T = TypeVar("T")

_CLASS_FORMATS = {
    "IEEEtran": {"section": r"\Roman{section}", "subsection": r"\thesection-\Alph{subsection}"},
    "revtex": {"section": r"\Roman{section}", "subsection": r"\thesection{} \Alph{subsection}"},
}
_FORMAT = re.compile(
    r"\\the([A-Za-z]+) ?|\\@?(arabic|[Aa]lph|[Rr]oman) ?(?:\{|\\c@)(\w+)\}?|\\\w+|[{}~]"
)
_NUMERALS = (
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
)
_ALGORITHM_LINES = table("""
    state if elsif else for forall while repeat until loop function procedure
""")


class Numbering:
    def __init__(self, document_class: str, shows_block_ends: bool, memory: Memory) -> None:
        self._memory = memory
        self.labels: dict[str, Target] = {}
        self.current = Target()  # What a \label would name.
        self._values: defaultdict[str, int] = defaultdict(int)
        self._within = {"subsection": "section", "subsubsection": "subsection"}
        self._within |= dict.fromkeys(("section", "figure", "table", "equation"), "chapter")
        self._formats: dict[str, str] = {}
        self._shows_block_ends = shows_block_ends
        self._shared_equation = ""
        for name, formats in _CLASS_FORMATS.items():
            if document_class.startswith(name):
                self._formats = {**formats, "table": r"\Roman{table}"}

    def step(self, counter: str, within: str = "") -> str:
        if within:
            self._within.setdefault(counter, within)
        self._values[counter] += 1
        outer = [counter]
        for name in outer:
            outer += [n for n, parent in self._within.items() if parent == name and n not in outer]
        for name in outer[1:]:
            self._values[name] = 0
        return self._show(counter, 0)

    def follow(self, command: str, cursor: Cursor) -> None:
        counter, value = map(spelling, cursor.arguments("smm"))
        if command == "counterwithout":
            self._within.pop(counter, None)
        elif command.endswith("within"):
            self._within[counter] = value
        elif re.fullmatch(r"-?\d{1,6}", value):
            self._values[counter] = int(value) + (command != "setcounter") * self._values[counter]

    def set_format(self, counter: str, nodes: Nodes) -> None:
        self._formats[counter] = spelling(nodes)

    def begin_appendix(self) -> None:
        top = "chapter" if self._values["chapter"] else "section"
        self._values[top] = 0
        self._formats[top] = f"\\Alph{{{top}}}"

    def share_equation(self, shared: bool) -> None:
        """For the subequations environment."""
        self._shared_equation = ""
        if shared:
            self._shared_equation = self.step("equation")
            self._values["subequation"] = 0
            self.current = Target("Equation", self._shared_equation)

    def formula(self, node: Node) -> tuple[str, list[str]]:
        """Numbers its rows. Gives the first number and the labels."""
        name = node.text
        is_numbered = (
            node.kind is ENVIRONMENT and name[-1] != "*" and name not in UNNUMBERED_FORMULAS
        )
        rows: list[list[Node]] = [[]]
        for child in node.children:
            if child[:2] == (COMMAND, "\\") and name not in ONE_NUMBER_FORMULAS:
                rows.append([])
            else:
                rows[-1].append(child)
        first, labels = "", list[str]()
        for row in rows:
            commands = _commands(row, ("label", "tag", "nonumber", "notag"))
            number = next((value for name, value in commands if name == "tag"), "")
            if is_numbered and all(name == "label" for name, _ in commands):
                number = self._equation()
            own = [value for name, value in commands if name == "label"]
            self.labels.update(dict.fromkeys(own, Target("Equation", number)))
            first, labels = first or number, labels + own
        return first, labels

    def name_labels(self, nodes: Nodes, target: Target) -> list[str]:
        """Points the labels in a visual at it, or at their item or line."""
        labels = []
        for command, value in _commands(nodes, ("label", "refstepcounter")):
            if command == "label":
                self.labels[value] = target
                labels.append(value)
            else:
                target = target._replace(number=self.step(value))
        for node in walk(nodes) if labels else ():
            if node.kind is ENVIRONMENT and node.text in ("algorithmic", "pseudo"):
                self._number_lines(node)
            elif node.kind is ENVIRONMENT and node.text == "enumerate":
                self._number_items(node)
        return labels

    def _number_items(self, items: Node) -> None:
        cursor = Cursor(items.children)
        style, count = spelling(cursor.optional() or ()), 0
        for node in cursor:
            count += node[:2] == (COMMAND, "item")
            if node[:2] == (COMMAND, "label"):
                self.labels[cursor.name()] = item_target(style, count)

    def remembered(self, place: Source, function: Callable[..., T], *arguments: object) -> T:
        """What `function(*arguments, self)` gives and does, from the last read if possible."""
        counters = dict(self._values), dict(self._within), dict(self._formats)
        inputs = arguments, counters, self._shared_equation, self._shows_block_ends
        known = self._memory.take(place, inputs)
        if known is None:
            outer, self.labels = self.labels, {}
            known = function(*arguments, self), self.labels, self._values, self._within
            self.labels = outer
        self._memory.keep(place, inputs, known)
        result: T = known[0]
        self.labels.update(known[1])
        self._values, self._within = known[2].copy(), known[3].copy()
        return result

    def _number_lines(self, algorithm: Node) -> None:
        line = int(algorithm.text == "pseudo")
        cursor = Cursor(algorithm.children)
        for node in cursor:
            name = node.text.lower() if node.kind is COMMAND else ""
            if name == "label":
                self.labels[cursor.name()] = Target("Line", str(line))
            elif algorithm.text == "pseudo":
                line += name == "\\"
            else:
                line += name in _ALGORITHM_LINES or (self._shows_block_ends and name[:3] == "end")

    def _equation(self) -> str:
        if not self._shared_equation:
            return self.step("equation")
        return self._shared_equation + styled("alph", int(self.step("subequation")))

    def _show(self, counter: str, depth: int) -> str:
        if depth > 8:
            return ""
        if counter in self._formats:
            return _FORMAT.sub(lambda match: self._fill(match, depth), self._formats[counter][:200])
        parent, value = self._within.get(counter), self._values[counter]
        has_parent = parent and (parent != "chapter" or self._values["chapter"])
        return f"{self._show(parent, depth + 1)}.{value}" if parent and has_parent else str(value)

    def _fill(self, match: re.Match[str], depth: int) -> str:
        if match[1]:
            return self._show(match[1], depth + 3)
        return styled(match[2], self._values[match[3]]) if match[2] else ""


def item_target(options: str, count: int) -> Target:
    """By the list's options: enumitem's [label=(\\roman*)], or the short [(i)]."""
    style = re.sub(r"\\(?!arabic|[Aa]lph|[Rr]oman)\w+|[{}$ ]", "", options)
    if found := re.search(r"(?:label|ref)=([^,]*?)\\(\w+)\*([^,]*)(?!.*ref=)", style):
        return Target("Item", found[1] + styled(found[2], count) + found[3].rstrip(".:"))
    short = {"a": "alph", "A": "Alph", "i": "roman", "I": "Roman"}.get(style.strip("()."), "arabic")
    return Target("Item", styled(short, count))


def styled(style: str, value: int) -> str:
    """As \\alph, \\Roman and the like print it."""
    text = str(value)
    if style.lower() == "alph" and 0 < value < 27:
        text = chr(ord("a") + value - 1)
    elif style.lower() == "roman" and 0 < value < 400:
        text = ""
        for worth, letters in (*_NUMERALS, (1, "i")):
            count, value = divmod(value, worth)
            text += letters * count
    return text.upper() if style[0].isupper() else text


def _commands(nodes: Nodes, wanted: tuple[str, ...]) -> list[tuple[str, str]]:
    """Those among the nodes, at any depth, each with its argument."""
    found = []
    for index, node in enumerate(nodes):
        if node.kind is COMMAND and node.text in wanted:
            found.append(
                (node.text, spelling(Cursor(nodes[index + 1 : index + 4]).arguments("sg")[0]))
            )
        elif node.children:
            found += _commands(node.children, wanted)
    return found
