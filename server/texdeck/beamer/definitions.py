"""The author's definitions: what calls for each, and how to state it under Beamer."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from texdeck.beamer.scan import COLUMN, group_end, has_internals, live_text, split_list
from texdeck.paper import Definition, Paper

# Beamer needs these for itself, so the author's go by another name in the deck.
_BEAMER_COMMANDS = """
    action againframe alt block button column columns corollary definition example examples fact
    frame framesubtitle invisible lecture lemma logo mode note only onslide pause problem proof
    solution structure temporal theorem uncover visible
    """
_BEAMER_NAMES = frozenset(_BEAMER_COMMANDS.split())
_RENAMED_PREFIX = "paper"

# However the paper redefines these, the deck keeps Beamer's.
_LAYOUT_COMMANDS = """
    Huge LARGE Large abstract alert and author caption centering cite date description emph
    enumerate eqref figure footnote footnotesize huge includegraphics institute item itemize label
    large maketitle normalsize par paragraph quotation quote ref scriptsize section small subsection
    table textbf thanks tiny title titlepage url arraystretch baselinestretch tabcolsep textwidth
    textheight linewidth columnwidth parskip parindent begin end input block column columns frame
    """
_LAYOUT_NAMES = frozenset(_LAYOUT_COMMANDS.split())

# The statements that define a key, such as a colour: they are needed where the key appears.
_KEY_DEFINERS = re.compile(
    r"\\(?:(?:define|provide)color|colorlet|(?:new|set)counter"
    r"|lstdefinestyle|tikzstyle|lstdefinelanguage|(?:Declare|Set)SymbolFont\b"
    r"|pgfmathdeclarefunction|pgfplotscreateplotcyclelist)\*?\s*(?:\[[^][]*\]\s*)?\{?([^{}=]+)"
)
_STYLE_SETTERS = ("tikzset", "pgfplotsset")
_STYLE = re.compile(r"([\w -]+?)\s*/\.(?:style|pic|code|default|append style)\b")
_IMPLICIT_STYLE = re.compile(r"every |help lines|level\b|edge from parent|.* style$")
# The statements whose subject the reader may leave unnamed, and the commands that they make.
_KEYWORD_MAKERS = re.compile(r"\\SetKw\w*\s*\{(\w+)\}|\\algblock\w*(?:\[\w*\])?\{(\w+)\}\{(\w+)\}")
_BLOCK_MAKER = re.compile(r"\\algdef\s*\{\w+\}\s*(?:\[\w*\]\s*)?\{(\w+)\}\s*(?:\{(\w+)\})?")
_FIRST_COMMAND = re.compile(r"\\[A-Za-z]+\*?\s*\{?\s*\\([A-Za-z@]+)")
_LAST_COMMAND = re.compile(r"\\([A-Za-z]+)\}?\s*$")
_NAMES_FIRST = re.compile(
    r"(?:set|addto)length|setto|[sS]ave?box|sbox|SetMath|(?:re)?new|New|Declare"
)
_THEOREM_MAKERS = ("newtheorem", "spnewtheorem", "declaretheorem", "newmdtheoremenv")
_REFUSES_EXISTING = re.compile(r"new|New|Declare(?:Math|Paired)|lstnew")
_EXPL3 = re.compile(r"\\[a-z_]+_[a-z_]+:[A-Za-z]")


@dataclass(frozen=True, eq=False)
class Entry:
    """A definition with what calls for it. With neither names nor a key, it is a setting."""

    definition: Definition
    names: tuple[str, ...] = ()  # Commands, environments and column types.
    key: str = ""

    @property
    def is_setting(self) -> bool:
        return not self.names and not self.key

    @property
    def redefines(self) -> bool:
        return "renew" in self.definition.command.lower()


def read_entries(paper: Paper) -> Iterator[Entry]:
    clashes = _clashes(paper)
    for original in paper.preamble.definitions:
        definition = replace(
            original,
            name=_rename(original.name, clashes),
            latex=_rename(original.latex, clashes).strip(),
        )
        if definition.command in _STYLE_SETTERS:
            yield from _split_styles(definition)
        elif key := _KEY_DEFINERS.match(definition.latex):
            name = key[1].strip()
            yield Entry(definition, key="" if _IMPLICIT_STYLE.match(name) else name)
        elif _LAYOUT_NAMES.isdisjoint(names := _names(definition)):
            yield Entry(definition, names)


def library_names(definition: Definition) -> list[str]:
    """The TikZ or pgfplots libraries that it loads."""
    if definition.command not in ("usetikzlibrary", "usepgfplotslibrary"):
        return []
    return split_list(live_text(definition.latex).partition("{")[2].rpartition("}")[0])


def rename_clashes(latex: str, paper: Paper) -> str:
    """Gives the author's commands that Beamer also has, such as \\note, their names in the deck."""
    return _rename(latex, _clashes(paper))


def write_entry(entry: Entry, existing: Collection[str]) -> str:
    """The statement, made to work whether or not the deck has its name already."""
    latex, command = entry.definition.latex, entry.definition.command
    name = entry.names[0] if entry.names else ""
    if command.startswith(_THEOREM_MAKERS):
        return "" if name in existing else _write_theorem(name, latex)
    if command == "newcounter":
        return latex.partition("[")[0]  # What it counts within may be a chapter.
    is_environment = not entry.definition.name.startswith("\\")
    # Not \renewcommand: a package may define the name only once the document begins.
    if name in existing and _REFUSES_EXISTING.match(command) and name.isalpha():
        ending = f"\\let\\end{name}\\relax" if is_environment else ""
        latex = f"\\let\\{name}\\relax{ending}{latex}"
    elif name and name not in existing and entry.redefines:
        latex = f"\\providecommand{{\\{name}}}{{}}{latex}"
    if _EXPL3.search(latex):
        latex = f"\\ExplSyntaxOn\n{latex}\n\\ExplSyntaxOff"
    return f"\\makeatletter\n{latex}\n\\makeatother" if has_internals(latex) else latex


def _clashes(paper: Paper) -> frozenset[str]:
    definitions = paper.preamble.definitions
    own = (item.name[1:] for item in definitions if item.name[:1] == "\\" and not item.from_class)
    # REVTeX's \alt is "less than or about".
    of_class = {"alt"} if paper.preamble.document_class.startswith("revtex") else set()
    return _BEAMER_NAMES.intersection(own) | of_class


def _rename(latex: str, clashes: frozenset[str]) -> str:
    if not clashes:
        return latex
    return re.sub(
        r"\\([A-Za-z]+|.)",
        lambda match: f"\\{_RENAMED_PREFIX}{match[1]}" if match[1] in clashes else match[0],
        latex,
    )


def _names(definition: Definition) -> tuple[str, ...]:
    latex, name = definition.latex, definition.name.lstrip("\\")
    if definition.command == "newcolumntype":
        return (COLUMN + name,)
    if definition.command == "newif":
        switch = name.removeprefix("if")
        return (f"if{switch}", f"{switch}true", f"{switch}false")
    if match := _KEYWORD_MAKERS.match(latex) or _BLOCK_MAKER.match(latex):
        made = [group for group in match.groups() if group]
        # algorithm2e makes \lWhile and \uIf along with \While and \If.
        return (*made, *(prefix + made[0] for prefix in "lue"))
    if definition.command == "pgfplotstableread":
        return tuple(_LAST_COMMAND.findall(latex))
    if (
        not name
        and _NAMES_FIRST.match(definition.command)
        and (match := _FIRST_COMMAND.match(latex))
    ):
        return (match[1],)
    return (name.rstrip("*"),) if name else ()


def _split_styles(definition: Definition) -> Iterator[Entry]:
    """One entry for each style, so that a deck takes only those that it uses."""
    latex = live_text(definition.latex)
    start = latex.find("{")
    settings = split_list(latex[start + 1 : group_end(latex, start) - 1])
    if any("/.cd" in setting or "/.is family" in setting for setting in settings):
        yield Entry(definition)
        return
    for setting in settings:
        if "external/" in setting:
            continue
        style = _STYLE.match(setting)
        key = style[1] if style and not _IMPLICIT_STYLE.match(style[1]) else ""
        lines = "\n".join(line.rstrip() for line in setting.split("\n") if line.strip())
        yield Entry(replace(definition, latex=f"\\{definition.command}{{{lines}}}"), key=key)


def _write_theorem(name: str, latex: str) -> str:
    # The paper's numbering means nothing in a talk, and may count by chapters.
    groups = re.findall(r"\{([^{}]*)\}", latex)
    return f"\\newtheorem*{{{name}}}{{{groups[1] if len(groups) > 1 else name.capitalize()}}}"
