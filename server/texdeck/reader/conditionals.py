"""Chooses the branch that TeX would take. A test that cannot be decided is false."""

import operator
import re
from collections.abc import Callable

from texdeck.reader.definitions import is_known
from texdeck.reader.macros import NO_VALUE
from texdeck.reader.nodes import (
    COMMAND,
    END_OF_FILE,
    GROUP,
    TEXT,
    Cursor,
    Node,
    Nodes,
    spelling,
    trimmed,
    written,
)
from texdeck.reader.state import State
from texdeck.reader.vocabulary import table

Expand = Callable[[Nodes], Nodes]

_PRIMITIVES = table("""
    if ifx ifcat ifnum ifdim ifodd ifcase ifdefined ifcsname ifmmode iftrue iffalse ifhmode ifvmode
""")
_TRUE = table("iftrue ifpdf ifPDFTeX ifpdftex ifhmode")
_DEFINED = table("pdfoutput pdftexversion documentclass newcommand")
_UNDEFINED = table("undefined @undefined relax")
_COMPARISONS = {"<": operator.lt, ">": operator.gt, "=": operator.eq}
_COMPARISON = re.compile(r"\s*(-?\d{1,18})\s*([<=>])\s*(-?\d{1,18})\s*$")
_OPERAND = re.compile(r"\s*-?[\d.]+(?:pt|em|cm|mm|in|ex)?\s?")
_SWITCH_COMMANDS = {
    **dict.fromkeys(("newtoggle", "providetoggle", "togglefalse"), ("toggle ", False)),
    **dict.fromkeys(("newbool", "providebool", "boolfalse", "newboolean"), ("if", False)),
    "provideboolean": ("if", False),
    "toggletrue": ("toggle ", True),
    "booltrue": ("if", True),
    "settoggle": ("toggle ", None),
    **dict.fromkeys(("setbool", "setboolean"), ("if", None)),
}
# Tests that take their branches as arguments: how many arguments come first, and the test.
_TESTS = {
    **dict.fromkeys(("iftoggle", "nottoggle"), (1, "toggle")),
    **dict.fromkeys(("ifbool", "notbool"), (1, "boolean")),
    **dict.fromkeys(("ifdef", "ifcsdef", "ifundef", "ifcsundef", "@ifundefined"), (1, "defined")),
    **dict.fromkeys(("ifstrempty", "ifblank", "notblank", "ifdefempty"), (1, "empty")),
    **dict.fromkeys(("ifstrequal", "ifdefstring", "IfStrEq", "IfEq"), (2, "equal")),
    **dict.fromkeys(("@ifpackageloaded", "IfPackageLoadedTF"), (1, "package")),
    **dict.fromkeys(("@ifclassloaded", "IfClassLoadedTF"), (1, "class")),
    **{f"IfBoolean{end}": (1, "star") for end in ("TF", "T", "F")},
    **{f"If{test}{end}": (1, "value") for test in ("Value", "NoValue") for end in ("TF", "T", "F")},
    "ifthenelse": (1, "ifthen"),
}
_NEGATED = re.compile(r"not|.*undef|IfNoValue")
COMMANDS = frozenset((*_TESTS, *_SWITCH_COMMANDS, "else", "fi", "unless", "@ifstar", "@ifnextchar"))


def is_conditional(name: str, following: Node | None, state: State) -> bool:
    """Whether the command is one of those that end with \\fi."""
    if not name.startswith("if") or name in _TESTS:
        return False
    if name in _PRIMITIVES or name in state.declared.switches:
        return True
    is_other = name == "iff" or name in state.declared.macros
    return not is_other and (following is None or following.kind is not GROUP or name in _TRUE)


def set_switch(name: str, state: State) -> None:
    """Obeys \\drafttrue and the like."""
    value = name.endswith("true")
    state.declared.switches["if" + name.removesuffix("true" if value else "false")] = value
    state.changed(name)


def follow(command: Node, cursor: Cursor, state: State, expand: Expand) -> int:
    """Leaves only the chosen branch at the cursor. Gives the number of nodes that it went over."""
    name = command.text
    if name in _SWITCH_COMMANDS:
        prefix, value = _SWITCH_COMMANDS[name]
        switch = prefix + cursor.name()
        state.declared.switches[switch] = (
            cursor.name().lower() == "true" if value is None else value
        )
        state.changed((switch, state.declared.switches[switch]))
    elif name in _TESTS:
        count, test = _TESTS[name]
        holds = _holds(test, cursor.arguments("m" * count), state, expand)
        holds ^= bool(_NEGATED.match(name))
        ends = name[-1] if name[-1] in "TF" and not name.endswith("TF") else "TF"
        branches = {end: cursor.argument() for end in ends}
        cursor.push(branches.get("T" if holds else "F", ()))
    elif name in ("@ifstar", "@ifnextchar"):
        mark = "*" if name == "@ifstar" else cursor.name().lstrip("\\")
        yes, no = cursor.arguments("mm")
        following = cursor.peek()
        found = following is not None and following.text.lstrip().startswith(mark)
        if found and name == "@ifstar":
            cursor.token()
        cursor.push(yes if found else no)
    elif name == "unless":
        if test_command := cursor.token():
            return _choose(test_command, cursor, state, expand, negated=True)
    elif name not in ("else", "fi"):
        return _choose(command, cursor, state, expand, negated=False)
    return 0


def _choose(command: Node, cursor: Cursor, state: State, expand: Expand, negated: bool) -> int:
    name = command.text
    case = _operand(cursor, expand) if name == "ifcase" else ""
    holds = _test(name, cursor, state, expand) != negated
    pending = cursor.pending
    cuts, depth, end = [len(pending)], 0, None
    for index in range(len(pending) - 1, -1, -1):
        node = pending[index]
        if node.kind is END_OF_FILE:
            break
        if node.kind is not COMMAND:
            continue
        if node.text == "fi" and not depth:
            end = index
            break
        if node.text in ("else", "or") and not depth:
            cuts.append(index)
        elif node.text == "fi":
            depth -= 1
        elif is_conditional(node.text, pending[index - 1], state):
            depth += index + 1 == len(pending) or pending[index + 1].text not in ("newif", "let")
    if end is None:
        if name in _PRIMITIVES or name in state.declared.switches:
            state.warn(command.source, f"\\{name} has no \\fi")
        return len(pending)
    branches = [pending[b + 1 : a][::-1] for a, b in zip(cuts, [*cuts[1:], end], strict=True)]
    del pending[end:]
    for branch in branches:
        if len(branch) > 1 and branch[-2][:2] == (COMMAND, "expandafter"):
            del branch[-2]  # It only stepped over the \else or \fi, which are gone.
    branches.append([])
    if name == "ifmmode":
        groups = (Node(GROUP, "", command.source, tuple(branch)) for branch in branches[1::-1])
        cursor.push((Node(COMMAND, "TextOrMath", command.source), *groups))
    elif case.isdecimal():
        cursor.push(branches[min(int(case[:9]), len(branches) - 2)])
    else:
        cursor.push(branches[0 if holds else 1])
    return cuts[0] - end


def _test(name: str, cursor: Cursor, state: State, expand: Expand) -> bool:
    if name in ("ifnum", "ifdim"):
        left, sign = _operand(cursor, expand), cursor.name()
        return _compare(f"{left}{sign}{_operand(cursor, expand)}")
    if name == "ifodd":
        return _operand(cursor, expand).endswith(tuple("13579"))
    if name == "ifdefined":
        return _is_defined(cursor.name(), state)
    if name == "ifcsname":
        letters = (
            cursor.until(Node(COMMAND, "endcsname", cursor.pending[-1].source))
            if cursor.pending
            else ()
        )
        return _is_defined(spelling(expand(letters or ())), state)
    if name == "ifx":
        return _meaning(cursor.token(), state) == _meaning(cursor.token(), state)
    if name in ("if", "ifcat"):
        first, second = (cursor.argument() for _ in range(2))
        if spelling(second) == "\\detokenize":  # \if\relax\detokenize{#1}\relax
            return not cursor.arguments("mm")[0]
        return spelling(expand(first)) == spelling(expand(second))
    return state.declared.switches.get(name, name in _TRUE)


def _operand(cursor: Cursor, expand: Expand) -> str:
    if not cursor.sees(COMMAND):
        return cursor.match(_OPERAND).strip()
    nodes = cursor.argument()
    if nodes[0].text == "value":
        cursor.argument()
    return "1" if nodes[0].text == "pdfoutput" else spelling(expand(nodes))


def _compare(text: str) -> bool:
    found = _COMPARISON.match(text)
    return found is not None and _COMPARISONS[found[2]](int(found[1]), int(found[3]))


def _meaning(node: Node | None, state: State) -> str:
    if node is None or node.kind is not COMMAND:
        return node.text if node else ""
    if macro := state.declared.macros.get(node.text):
        return f"macro {written(macro.body)}"
    if node.text in ("empty", "@empty"):
        return "macro "
    return node.text if _is_defined(node.text, state) else "undefined"


def _is_defined(name: str, state: State) -> bool:
    name = name.lstrip("\\")
    if name == "chapter":
        return bool(re.search("book|rep|thes|memoir", state.document_class))
    known = name in _DEFINED or (is_known(name) and name not in _UNDEFINED)
    return known or name in state.declared.macros or name in state.declared.switches


def _holds(test: str, arguments: list[Nodes], state: State, expand: Expand) -> bool:
    first = spelling(arguments[0])
    switches = state.declared.switches
    match test:
        case "toggle":
            return switches.get(f"toggle {first}", False)
        case "boolean":
            return switches.get(f"if{first}", False)
        case "defined":
            return _is_defined(first, state)
        case "empty" | "isempty":
            return not spelling(expand(arguments[0]))
        case "equal":
            return len({spelling(expand(argument)) for argument in arguments}) == 1
        case "package":
            return any(package.name == first for package in state.declared.packages)
        case "class":
            return first == state.document_class
        case "star":
            return first == "\\BooleanTrue"
        case "value":
            return first != NO_VALUE
        case "isundefined":
            return not _is_defined(first, state)
    return _ifthen(trimmed(arguments[0]), state, expand)


def _ifthen(nodes: Nodes, state: State, expand: Expand) -> bool:
    for word, combine in (("or", any), ("and", all)):
        for index, node in enumerate(nodes):
            if node.kind is COMMAND and node.text.lower() == word:
                halves = (nodes[:index], nodes[index + 1 :])
                return combine(_ifthen(trimmed(half), state, expand) for half in halves)
    cursor = Cursor([node for node in nodes if node.text not in ("\\(", "\\)")])
    head = cursor.peek()
    test = head.text.lower() if head and head.kind is not TEXT else ""
    if test == "not":
        return not _ifthen(nodes[1:], state, expand)
    if test in ("boolean", "equal", "isempty", "isundefined"):
        arguments = cursor.arguments("mmm" if test == "equal" else "mm")[1:]
        return _holds(test, arguments, state, expand)
    return _compare(spelling(expand(nodes)))
