"""Statements that define or configure something: what they mean, and their record."""

import re
from collections.abc import Callable

from texdeck.paper import Definition
from texdeck.reader import symbols, vocabulary
from texdeck.reader.macros import (
    Macro,
    Parameter,
    latex_parameters,
    tex_parameters,
    xparse_parameters,
)
from texdeck.reader.nodes import (
    BEGIN,
    COMMAND,
    END,
    GROUP,
    STATEMENT,
    TEXT,
    Cursor,
    Node,
    Nodes,
    key_values,
    names,
    spelling,
    walk,
    written,
)
from texdeck.reader.state import State, Theorem
from texdeck.reader.vocabulary import rows, table

NUMBER_FORMAT = "number format"  # A command of our own: its children are a counter's new \the.

# Statements whose first argument is the name that they define.
_NAMED = rows(
    ommm="definecolor providecolor",
    omom="colorlet",
    smm="DeclareMathOperator",
    mmm="DeclarePairedDelimiter",
    mommm="DeclarePairedDelimiterX",
    moom="newcolumntype",
    m="newlength newsavebox newdimen newcount newbox newskip newtoks",
    mo="newcounter",
    mm="lstdefinestyle pgfmathsetmacro pgfmathtruncatemacro pgfmathsetlengthmacro",
    omm="DeclareSIUnit",
    omoom="newtcolorbox newtcbox",
    om="newmdenv",
    mmmmm="DeclareMathAlphabet",
    mmmm="DeclareMathSymbol",
)
_SETTINGS = rows(
    m="""tikzset pgfplotsset pgfkeys usetikzlibrary usepgfplotslibrary usepgflibrary lstset sisetup
    tcbset tcbuselibrary pgfplotstableset pgfdeclarelayer pgfsetlayers ctikzset forestset fvset""",
    mm="""SetKw SetKwInOut SetKwInput SetKwData SetKwFunction DeclareUnicodeCharacter newunicodechar
    PassOptionsToPackage pgfplotscreateplotcyclelist""",
    mmm="SetKwComment SetKwBlock SetKwRepeat pgfmathdeclarefunction",
    mmmm="SetKwProg SetKwFor",
    omm="pgfplotstableread",
    moom="algnewcommand algrenewcommand",
)
# In a preamble, any command that is named like these configures a package.
_LOOKS_LIKE_SETTING = re.compile(
    r"(?:new|New|renew|Declare|declare|define|Set|set|use|alg|lst|pgf|tikz|tdplot|float)[A-Za-z]+$"
    r"|[A-Za-z]+(?:set|setup|library|Setup)$"
    r"|DontPrintSemicolon|LinesNumbered|addtolength|s(ave)?box"
)
_NOT_SETTINGS = table("setcounter newpage newline newblock setminus hypersetup")
_KNOWN = frozenset().union(
    vocabulary.DROPPED,
    vocabulary.LAYOUT,
    vocabulary.SPACES,
    vocabulary.STYLES,
    vocabulary.STYLE_SWITCHES,
    vocabulary.NAMED_HEADINGS,
    vocabulary.APPENDIX_STARTS,
    vocabulary.CITATIONS,
    vocabulary.REFERENCES,
    vocabulary.FRONT_MATTER,
    vocabulary.IMAGE_COMMANDS,
    symbols.TEXT_SYMBOLS,
    symbols.ACCENTS,
)
_KNOWN_ENVIRONMENTS = frozenset().union(
    vocabulary.ABSTRACTS - {"summary"},
    vocabulary.FLOATS,
    vocabulary.SKIPPED_ENVIRONMENTS - {"contributions"},
    vocabulary.TITLE_PAGES,
    vocabulary.PROOFS,
    vocabulary.FORMULAS,
    table("quote quotation verse center appendices subequations"),
    vocabulary.NAMED_HEADINGS,
    table("itemize enumerate description tabular document appendix"),
)
_COLOURS = table("color textcolor hl")
_COUNTER_FORMAT = re.compile(r"the(figure|table|equation|(sub)*section|chapter|algorithm|theorem)$")


def is_statement(name: str, state: State) -> bool:
    if name in STATEMENTS:
        return True
    is_outermost = not state.in_body and not state.scopes
    return is_outermost and name not in _NOT_SETTINGS and bool(_LOOKS_LIKE_SETTING.match(name))


def read_statement(command: Node, cursor: Cursor, state: State) -> list[Node]:
    """Takes and obeys the statement. Gives what is left of it in the text."""
    cursor.log = log = [command]
    name = STATEMENTS.get(command.text, _unknown_setting)(command.text, cursor, state)
    cursor.log = None
    latex = written(log).strip()
    state.changed(latex)
    if name is None:
        return []
    if _COUNTER_FORMAT.match(name, 1) and log[-1].kind is GROUP:
        return [Node(COMMAND, NUMBER_FORMAT, command.source, log[-1].children, name[4:])]
    if state.visual_depth:
        return [Node(STATEMENT, latex, command.source, (), name)]
    if state.in_body or not state.scopes:
        definition = Definition(command.text, name, latex, command.source, state.library == ".cls")
        state.declared.definitions.append(definition)
    return []


def is_known(name: str) -> bool:
    return name in _KNOWN or name in vocabulary.PROTECTED or name in symbols.MATH_CHARACTERS


def _define(command: str, name: str, macro: Macro, state: State) -> str:
    taken = name in state.declared.macros or is_known(name)
    if not (command.lower().startswith("provide") and taken) and not _is_kept(name, macro, state):
        if _is_note(macro):
            macro = Macro((), macro.parameters)
        elif state.expl3:
            macro = Macro((), opaque=True)
        state.define(name, macro, everywhere=command in ("gdef", "xdef"))
    return f"\\{name}"


def _is_kept(name: str, macro: Macro, state: State) -> bool:
    """Whether the reader's own meaning of a name outlasts this definition."""
    if name in vocabulary.PROTECTED or _COUNTER_FORMAT.match(name):
        return True
    if name not in _KNOWN:
        return False
    stores = not macro.commands.isdisjoint(("gdef", "def", "xdef", "renewcommand"))
    is_internal = stores or any("@" in command[:-1] for command in macro.commands)
    is_aside = name in vocabulary.CITATIONS or name in vocabulary.NOTES or name == "keywords"
    return state.library == ".cls" or is_internal or (is_aside and bool(macro.parameters))


def _is_note(macro: Macro) -> bool:
    """A remark between co-authors: coloured, and signed or bracketed, as in [Ann: #1]."""
    if not macro.parameters or macro.commands.isdisjoint(_COLOURS):
        return False
    if not macro.commands.isdisjoint(("ref", "href", "url", "hyperref", "cite", "item", "Comment")):
        return False
    body = re.sub(r"\\(?:text)?color\s*(?:\[\w*\])?\{[^{}]*\}", "", spelling(macro.body))
    return bool(re.search(r"[A-Za-z]\W{0,3}:[^#]{0,20}#\d|^[^#]*\[[^#]*[A-Z][^#]*#\d[^#]*\]", body))


def _command_name(cursor: Cursor) -> str | None:
    cursor.skip("*")
    found = [node.text for node in cursor.argument() if node.kind is COMMAND]
    return found[0] if found else None


def _newcommand(command: str, cursor: Cursor, state: State) -> str | None:
    name, parameters = _command_name(cursor), latex_parameters(cursor)
    macro = Macro(cursor.argument(), parameters)
    return name and _define(command, name, macro, state)


def _def(command: str, cursor: Cursor, state: State) -> str | None:
    name = f"{cursor.name()}" if command.startswith("cs") or command[0] == "@" else None
    name = name or _command_name(cursor)
    parameters, body = tex_parameters(cursor), cursor.argument()
    if command in ("edef", "xdef"):
        body = [part for node in body for part in _current_meaning(node, state)]
    return name and _define(command, name, Macro(body, parameters), state)


def _current_meaning(node: Node, state: State) -> Nodes:
    macro = state.declared.macros.get(node.text) if node.kind is COMMAND else None
    return macro.body if macro and not macro.parameters and len(macro.body) < 1000 else (node,)


def _let(command: str, cursor: Cursor, state: State) -> str | None:
    name = _command_name(cursor)
    cursor.skip("=")
    target = cursor.token()
    if not name or not target:
        return None
    if target.text in ("iftrue", "iffalse"):
        state.declared.switches[name] = target.text == "iftrue"
    elif target.text in ("relax", "undefined", "@undefined"):
        state.define(name, None)
    else:
        meaning = state.declared.macros.get(target.text) if target.kind is COMMAND else None
        alias = Macro((target._replace(tail=""),), alias=target.kind is COMMAND)
        _define(command, name, meaning or alias, state)
    return f"\\{name}"


def _document_command(command: str, cursor: Cursor, state: State) -> str | None:
    name, parameters = _command_name(cursor), xparse_parameters(cursor.argument())
    macro = Macro(cursor.argument(), parameters or (), opaque=parameters is None)
    return name and _define(command, name, macro, state)


def _environment(command: str, cursor: Cursor, state: State) -> str | None:
    cursor.skip("*")
    name = cursor.name()
    is_xparse = "Document" in command
    parameters = xparse_parameters(cursor.argument()) if is_xparse else latex_parameters(cursor)
    body = cursor.argument()
    if command.endswith("Environ"):
        ending: Nodes = cursor.optional() or ()
        parameters = (*(parameters or ()), Parameter("b"))
    else:
        ending = cursor.argument()
    declared = state.declared
    body, ending = _with_environments(body, ending)
    macro = Macro(body, parameters or (), ending, opaque=parameters is None)
    wraps_theorem = any(node.text in declared.theorems for node in walk(body))
    is_ours = name.rstrip("*") in _KNOWN_ENVIRONMENTS or name in declared.theorems
    if command == "lstnewenvironment":
        declared.syntax.append(("verbatim", name))
    elif not macro.commands.isdisjoint(("comment", "setbox")) and len(ending) < 4:
        declared.aliases[name] = "keywords"  # It hides its content.
    elif "verbatim" in macro.commands or "VerbatimEnvironment" in macro.commands:
        declared.syntax.append(("verbatim", name))
    elif re.search("proof|preuve", name, re.IGNORECASE) and "tree" not in name:
        declared.aliases[name] = "proof"
    elif not is_ours and (wraps_theorem or name not in vocabulary.THEOREMS):
        declared.environments[name] = macro
    return name


def _with_environments(body: Nodes, ending: Nodes) -> tuple[Nodes, Nodes]:
    """Reads \\itemize … \\enditemize as the environment that it is."""
    closed = {n.text[3:] for n in ending if n.kind is COMMAND and n.text.startswith("end")}
    closed &= {node.text for node in body if node.kind is COMMAND}
    closers = {f"end{name}" for name in closed}
    return (
        [
            Node(BEGIN, n.text, n.source) if n.kind is COMMAND and n.text in closed else n
            for n in body
        ],
        [
            Node(END, n.text[3:], n.source) if n.kind is COMMAND and n.text in closers else n
            for n in ending
        ],
    )


def _theorem(command: str, cursor: Cursor, state: State) -> str:
    starred = cursor.skip("*")
    prefix = None
    if command == "declaretheorem":
        before, key, after = cursor.arguments("omo")
        name, options = spelling(key), key_values((*before, *after))
        shown = options.get("name") or options.get("title") or _capitalised(key)
        shared = options.get("sibling") or options.get("numberlike") or ()
        within = options.get("numberwithin") or options.get("within") or options.get("parent", ())
        starred = spelling(options.get("numbered", ())) == "no"
    elif command == "newtcbtheorem":
        settings, key, shown, _, labels = cursor.arguments("ommmm")
        name, options, prefix = spelling(key), key_values(settings), spelling(labels)
        shared, within = options.get("use counter from", ()), options.get("number within", ())
    else:
        _, key, shared, shown, within = cursor.arguments("omomo")
        name = spelling(key)
        cursor.arguments("mm" if command == "spnewtheorem" else "")
    counter = "" if starred else spelling(shared) or name
    parent = spelling(within)
    if sibling := state.declared.theorems.get(counter):
        counter, parent = sibling.counter, parent or sibling.within
    if state.library != ".cls" or not any(node.kind is COMMAND for node in shown):
        state.declared.theorems[name] = Theorem(shown, counter, parent, prefix)
    return name


def _capitalised(key: Nodes) -> Nodes:
    return [Node(TEXT, spelling(key).capitalize(), key[0].source)] if key else ()


def _newif(command: str, cursor: Cursor, state: State) -> str | None:
    name = _command_name(cursor)
    if name:
        state.declared.switches[name] = False
    return name and f"\\{name}"


def _named(command: str, cursor: Cursor, state: State) -> str:
    signature = _NAMED[command]
    arguments = cursor.arguments(signature)
    name = spelling(arguments[signature.lstrip("s").index("m")])
    if name.startswith("\\"):
        state.define(name[1:], None)
    return name


def _setting(command: str, cursor: Cursor, state: State) -> str:
    arguments = cursor.arguments(_SETTINGS[command])
    return spelling(arguments[0]) if command.startswith("alg") else ""


def _unknown_setting(command: str, cursor: Cursor, state: State) -> str:
    cursor.skip("*")
    if cursor.sees(COMMAND) and re.search("length|width|box|[dD]eclare|new", command):
        cursor.token()
    while cursor.sees(GROUP) or cursor.optional() is not None:
        cursor.arguments("g")
    return ""


def _tikzstyle(command: str, cursor: Cursor, state: State) -> str:
    name = cursor.name()
    cursor.skip("+")
    cursor.skip("=")
    cursor.optional()
    return name


def _folders(command: str, cursor: Cursor, state: State) -> str:
    given = cursor.argument()
    for folder in [node.children for node in given if node.kind is GROUP] or [tuple(given)]:
        path = [part for node in folder for part in _current_meaning(node, state)]
        state.declared.image_folders.append(spelling(path))
    return ""


def _like(command: str, cursor: Cursor, state: State) -> str | None:
    """A new kind of list or float."""
    signature = {"newlist": "mmm", "newfloat": "mmmo"}.get(command, "om")
    arguments = [spelling(argument) for argument in cursor.arguments(signature)]
    name = arguments[signature.index("m")]
    if command == "newlist":
        state.declared.aliases[name] = arguments[1]
    elif name not in vocabulary.FLOATS:
        kinds = (kind for kind in ("algorithm", "table", "listing") if kind[:3] in name.lower())
        state.declared.aliases[name] = next(kinds, "figure")
    return None


def _syntax(command: str, cursor: Cursor, state: State) -> str | None:
    field, signature, suffix = _SYNTAX[command]
    arguments = [spelling(argument) for argument in cursor.arguments(signature)]
    if command.startswith("newmint"):
        name = arguments[0].lstrip("\\") or arguments[1] + suffix
    else:
        name = arguments[signature.lstrip("s").index("m")].lstrip("\\")
    if field != "code_marks" or (len(name) == 1 and name in '|"!@+'):
        state.declared.syntax.append((field, name))
    return name if field == "verbatim" else None


def _language(command: str, cursor: Cursor, state: State) -> None:
    state.declared.languages += names(cursor.arguments("om")[1])


_SYNTAX = {
    "DefineVerbatimEnvironment": ("verbatim", "mmm", ""),
    "newtcblisting": ("verbatim", "omoom", ""),
    "newminted": ("verbatim", "omm", "code"),
    "newmintinline": ("code_commands", "omm", "inline"),
    "excludecomment": ("ignored", "m", ""),
    "excludeversion": ("ignored", "m", ""),
    "lstMakeShortInline": ("code_marks", "om", ""),
    "MakeShortVerb": ("code_marks", "sm", ""),
    "DefineShortVerb": ("code_marks", "om", ""),
}
_READERS: dict[Callable[[str, Cursor, State], str | None], str] = {
    _newcommand: """newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd
        renewrobustcmd providerobustcmd""",
    _def: "def gdef edef xdef csdef csgdef @namedef",
    _let: "let LetLtxMacro NewCommandCopy",
    _document_command: """NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand
        DeclareDocumentCommand NewExpandableDocumentCommand""",
    _environment: """newenvironment renewenvironment NewDocumentEnvironment RenewDocumentEnvironment
        DeclareDocumentEnvironment ProvideDocumentEnvironment NewEnviron RenewEnviron
        lstnewenvironment""",
    _theorem: """newtheorem spnewtheorem declaretheorem newmdtheoremenv newtcbtheorem newdefinition
        newsiamthm newsiamremark newshadetheorem""",
    _newif: "newif",
    _tikzstyle: "tikzstyle",
    _folders: "graphicspath svgpath",
    _like: "newlist newfloat DeclareFloatingEnvironment",
    _language: "setmainlanguage setdefaultlanguage",
    _named: " ".join(_NAMED),
    _setting: " ".join(_SETTINGS),
    _syntax: " ".join(_SYNTAX),
}
STATEMENTS = {name: reader for reader, listed in _READERS.items() for name in listed.split()}
