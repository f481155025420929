"""What a piece of LaTeX uses, found without parsing it."""

import re
from dataclasses import dataclass

BEGIN_DOCUMENT = re.compile(r"^[ \t]*\\begin\s*\{document\}", re.MULTILINE)
VERBATIM_ENVIRONMENTS = ("lstlisting", "verbatim", "verbatim*", "Verbatim", "BVerbatim", "alltt")
# A column type is looked up like a command, under this prefix and its letter.
COLUMN = "column:"

_DEAD = re.compile(
    r"(\\begin\{(?:lstlisting|[BL]?[Vv]erbatim\*?)\}[^\n]*)(?:[^\\]|\\(?!end\{))*+"
    r"|\\verb\*?([^\sA-Za-z*])[^\n]*?\2|(\\[\\%]|\\def%)|%[^\n]*"
)
_LISTING = re.compile(r"\\begin\{lstlisting\}((?:[^\\]|\\(?!end\{))*+)")
_COMMAND = re.compile(r"\\(?:([A-Za-z]+|\d)|.)")
_BY_NAME = re.compile(
    r"\\(?:Set[A-Za-z]+Sty\s*\{|csname |csuse\{|@nameuse\{)([A-Za-z]+)(?:\}|\\endcs)"
)
_COMMAND_WITH_AT = re.compile(r"\\(?:([A-Za-z@]+)|.)")
_INTERNAL = re.compile(r"\\(?!xy[a-z]+@|ar@|Qcircuit@)(?:[A-Za-z]+@|@[A-Za-z@])")
_ENVIRONMENT = re.compile(r"\\begin\s*\{([A-Za-z]+)\*?\}")
_KEY_BORDER = re.compile(r"[][{}=,!()/*+;:\n]")
_COLUMNS_FOLLOW = re.compile(
    r"\\begin\{(?:tabular[*xy]|xltabular)\}\s*\{[^{}]*\}\s*(?:\[\w\]\s*)?(?=\{)"
    r"|\\begin\{(?:tabular|array|longtable|supertabular|blockarray)\}\s*(?:\[\w\]\s*)?(?=\{)"
    r"|\\multicolumn\s*\{?\d+\}?\s*(?=\{)"
    r"|\\newcolumntype\s*\{?.\}?\s*(?:\[\d\]\s*)*(?=\{)"
)
_NEW_COLUMN = re.compile(r"\\newcolumntype\s*\{?(.)")
_NOT_A_COLUMN = re.compile(r"\\[A-Za-z]+|\[[^][]*\]|[\d.]\s*(?:cm|mm|em|ex|in|pt|bp)")
_DEFINER = re.compile(
    r"\\(?:[egx]?def|let|newcommand\*?|newlength|newdimen|newcount|newsavebox"
    r"|pgfmath(?:set|truncate)\w*macro)\s*\{?\s*\\([A-Za-z]+)"
)
_LOOP_HEAD = re.compile(r"\\foreach\b(.{1,200}?)\bin\b", re.DOTALL)
_ASSIGNED = re.compile(r"(?:\bas|\bin\s*=|count\s*=|\}\{?)\s*\\([A-Za-z]+)\}?\s*(?:[],;\n]|using)")
_EQUATED = re.compile(r"[{;]\s*\\([A-Za-z]+)\d?\s*=[^;$]{1,200};")


@dataclass(frozen=True)
class Uses:
    commands: frozenset[str]  # Without their backslashes, and without those that it defines.
    environments: frozenset[str]
    keys: frozenset[str]  # Whatever stands where a colour, a style or a counter could.
    variables: frozenset[str]  # The commands that it defines, or that a picture seems to set.


def scan(latex: str) -> Uses:
    latex = live_text(latex)
    pattern = _COMMAND_WITH_AT if has_internals(latex) else _COMMAND
    defined = set(_DEFINER.findall(latex))
    for head in _LOOP_HEAD.findall(latex):
        defined.update(_COMMAND.findall(head.partition("[")[0]))
    commands = (set(pattern.findall(latex)) - defined - {""}) | _column_types(latex)
    commands.update(_BY_NAME.findall(latex))
    if "tikz" in latex or "pgf" in latex:
        defined.update(_ASSIGNED.findall(latex), _EQUATED.findall(latex))
    keys = {key.strip(" \t-") for key in set(_KEY_BORDER.split(latex))}
    keys.update(name[3:] for name in commands if name.startswith("the"))
    environments = frozenset(_ENVIRONMENT.findall(latex))
    return Uses(frozenset(commands), environments, frozenset(keys), frozenset(defined))


def live_text(latex: str) -> str:
    """The LaTeX without its comments and its verbatim text."""
    return _DEAD.sub(lambda match: match[1] or match[3] or "", latex)


def listings(latex: str) -> list[str]:
    """The code of each lstlisting environment."""
    return _LISTING.findall(latex)


def has_internals(latex: str) -> bool:
    """Whether it names a command with @, and so needs \\makeatletter."""
    return "@" in latex and _INTERNAL.search(latex) is not None


def group_end(latex: str, start: int) -> int:
    """The position after the brace group that opens at `start`, or the end of the text."""
    depth = 0
    for match in re.compile(r"\\.|[{}]").finditer(latex, start):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if depth == 0:
            return match.end()
    return len(latex)


def split_list(latex: str) -> list[str]:
    """The entries of a list with commas between them. Commas in braces do not count."""
    entries, depth, start = [], 0, 0
    for match in re.finditer(r"\\.|[{},]", latex):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if match[0] == "," and depth == 0:
            entries.append(latex[start : match.start()])
            start = match.end()
    return [entry.strip() for entry in (*entries, latex[start:]) if entry.strip()]


def _column_types(latex: str) -> set[str]:
    letters: set[str] = set()
    for match in _COLUMNS_FOLLOW.finditer(latex):
        columns = latex[match.end() : group_end(latex, match.end())]
        letters.update(_NOT_A_COLUMN.sub("", columns))
    letters.difference_update(_NEW_COLUMN.findall(latex))
    return {COLUMN + letter for letter in letters if not letter.isspace()}
