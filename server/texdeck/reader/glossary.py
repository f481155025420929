"""Acronyms and glossary entries, as the packages glossaries, acronym and acro print them."""

from texdeck.reader.macros import substitute
from texdeck.reader.nodes import TEXT, Cursor, Node, Nodes, key_values, spelling
from texdeck.reader.state import State
from texdeck.reader.vocabulary import rows

# The form that each command prints. "next" is the full form at first, and then the short one.
_FORMS = rows(
    next="gls ac cgls",
    short="acrshort acs glstext glsentrytext glsentryshort glsxtrshort glsfmtshort glsfmttext",
    long="acrlong acl glsentrylong glsxtrlong glsfmtlong",
    first="acrfull acf acfi glsfirst glsentryfull glsentryfirst glsxtrfull",
    name="glsname glsentryname",
    symbol="glssymbol glsentrysymbol",
    description="glsdesc glsentrydesc",
)
_PLURALS = rows(
    next="glspl acp",
    short="acrshortpl acsp glsplural glsentryplural glsxtrshortpl",
    long="acrlongpl aclp glsxtrlongpl",
    first="acrfullpl acfp glsfirstplural glsxtrfullpl",
)
_DEFINERS = rows(
    ommm="newacronym newabbreviation",
    mom="acro acrodef newacro",
    mm="newglossaryentry DeclareAcronym",
)
_PACKAGES = ("glossaries", "glossaries-extra", "acronym", "acro")
_USES = (*_FORMS, *_PLURALS)
COMMANDS = frozenset(
    (*_DEFINERS, *_USES, *map(str.capitalize, _USES), "GLS", "glsresetall", "acresetall")
)


def follow(command: Node, cursor: Cursor, state: State) -> bool:
    """Leaves the command's words at the cursor. False if the paper has no glossary."""
    name, terms = command.text, state.declared.terms
    if name in _DEFINERS:
        arguments = cursor.arguments(_DEFINERS[name])
        _define(arguments, state)
        state.changed(tuple(map(tuple, arguments)))
    elif name.endswith("resetall"):
        state.used_terms.clear()
        state.changed(name)
    elif terms or any(package.name in _PACKAGES for package in state.declared.packages):
        key = cursor.arguments("som")[1]
        cursor.push(_words(command, key, state))
    else:
        return False
    return True


def _define(arguments: list[Nodes], state: State) -> None:
    if len(arguments) == 2:
        key, term = arguments[0], key_values(arguments[1])
        term.setdefault("short", term.get("text") or term.get("name") or key)
    elif len(arguments) == 3:
        key, short, long = arguments
        term = {"short": short or key, "long": long}
    else:
        options, key, short, long = arguments
        term = {**key_values(options), "short": short, "long": long}
    state.declared.terms[spelling(key)] = term


def _words(command: Node, key_nodes: Nodes, state: State) -> Nodes:
    name, key, source = command.text.lower(), spelling(key_nodes), command.source
    term = state.declared.terms.get(key)
    if term is None:
        state.warn(source, f"no acronym or glossary entry is named {key}")
        state.unknown_terms.add(key)
        return key_nodes
    form = _FORMS.get(name) or _PLURALS[name]
    if form == "next":
        form = "short" if key in state.used_terms else "first"
        # A float is printed later than it stands, and may be shown without its text.
        if form == "first" and not state.visual_depth:
            state.used_terms.add(key)
            state.changed(key)

    def spell(form: str) -> list[Node]:
        if form == "first" and "first" not in term and "long" in term:
            return [
                *spell("long"),
                Node(TEXT, " (", source),
                *spell("short"),
                Node(TEXT, ")", source),
            ]
        form = form if form in term else "short"
        if name not in _PLURALS:
            return list(term[form])
        plural = term.get(f"{form}plural") or term.get(f"{form}-plural-form")
        plural = plural or (term.get("plural") if form == "short" else None)
        return list(plural or (*term[form], Node(TEXT, "s", source)))

    words = substitute(spell(form), [], source)
    if command.text[0].isupper() and words and words[0].kind is TEXT:
        words[0] = words[0]._replace(text=words[0].text[:1].upper() + words[0].text[1:])
    return words
