"""Does TeX's part: follows includes, macros and conditionals until only what prints is left."""

import re
from itertools import islice

from texdeck.errors import TexdeckError
from texdeck.paper import Source
from texdeck.reader import conditionals, definitions, glossary, limits, loading
from texdeck.reader.files import Files
from texdeck.reader.lexer import LISTING_OPTIONS, parse
from texdeck.reader.macros import Macro, Parameter, substitute
from texdeck.reader.nesting import nest
from texdeck.reader.nodes import (
    BEGIN,
    COMMAND,
    DIRECTIVE,
    END,
    END_OF_FILE,
    ERROR,
    GROUP,
    PAR,
    SHIFT,
    TEXT,
    VERBATIM,
    Cursor,
    Node,
    Nodes,
    is_blank,
    names,
    spelling,
    split,
    walk,
)
from texdeck.reader.pointers import citation_arguments
from texdeck.reader.state import Declarations, State
from texdeck.reader.stretches import Stretches
from texdeck.reader.symbols import ARITIES
from texdeck.reader.vocabulary import (
    CITATIONS,
    FLOATS,
    FORMULAS,
    FRONT_MATTER,
    NUMBERING_COMMANDS,
    PICTURES,
    REFERENCES,
    table,
)

# A macro that uses one of these is left for TeX to expand.
_UNFOLLOWED = table("""
    futurelet afterassignment aftergroup loop catcode advance multiply divide setbox sbox savebox wd
    ht dp ifdim mathpalette ooalign halign the numexpr dimexpr uppercase lowercase romannumeral
    string meaning foreach pgfmathparse pgfmathsetmacro tikz StrLen StrSubstitute settowidth
    forcsvlist docsvlist whiledo pgfkeys setkeys FPeval fpeval directlua scantokens
""")
_ARGUMENT_PICKERS = {
    "@gobble": ("m", None),
    "@gobbletwo": ("mm", None),
    "@bsphack": ("", None),
    "@esphack": ("", None),
    "@firstofone": ("m", 0),
    "@firstoftwo": ("mm", 0),
    "@secondoftwo": ("mm", 1),
    "texorpdfstring": ("mm", 0),
    "replaced": ("omm", 1),
    "added": ("om", 1),
    "AtBeginDocument": ("m", 0),
    "AtEndPreamble": ("m", 0),
    "AtEndOfPackage": ("m", 0),
    "afterpage": ("m", 0),
    "glslink": ("omm", 2),
    "glsdisp": ("omm", 2),
    "hyperref": ("om", 1),
}
_PRIMITIVES = table("""
    csname csuse @nameuse expandafter label begin end tikz global ExplSyntaxOn ExplSyntaxOff
    DeclareOption jobname
""")
_FOLLOWED = frozenset().union(
    _ARGUMENT_PICKERS, conditionals.COMMANDS, definitions.STATEMENTS, ("@", "@empty", "@nameuse")
)
_SPECIAL = _FOLLOWED.union(_PRIMITIVES, loading.COMMANDS, glossary.COMMANDS, CITATIONS, ARITIES)
_POINTERS = frozenset().union(CITATIONS, REFERENCES, glossary.COMMANDS, ("label",))
# A picture cannot set these for itself.
_DECIDED_IN_PICTURES = table("iftrue iffalse iftoggle nottoggle ifbool notbool")
_SWITCH = re.compile("if|.+(?:true|false)$")


class Expander:
    def __init__(self, files: Files, libraries: loading.Libraries, stretches: Stretches) -> None:
        self.state = State()
        self.preamble: Nodes = ()
        self._files = files
        self._libraries = libraries
        self._stretches = stretches
        self._loader = loading.Loader(files, self.state, libraries, self._read_library)
        self._environments: list[tuple[str, Macro | None, list[Nodes]]] = []
        self._documents = 0
        self._depth = 0
        self._growth: dict[Source, int] = {}  # Of each call so far.
        self._endless: set[Macro] = set()
        self._runaways: set[Source] = set()
        self._last_call: tuple[Node, Macro] | None = None
        self._ended = False

    def read(self, file: str) -> Nodes:
        """The body of the document."""
        cursor = Cursor(())
        self._loader.open(file, cursor)
        self._stretches.begin()
        return self._run(cursor, nested=not self.state.library, outermost=True)

    def expand(self, nodes: Nodes) -> Nodes:
        if len(nodes) == 1 and nodes[0].kind is TEXT:
            return nodes
        return self._run(Cursor(nodes), nested=True)

    def _read_library(
        self, file: str, options: tuple[str, ...], outer: tuple[str, ...]
    ) -> Declarations:
        """A library is read by itself, so that the result can be kept. Its faults are not ours."""
        inner = Expander(self._files, self._libraries, Stretches())
        inner._loader.outer_libraries = outer
        state = inner.state
        state.library, state.options, state.in_body = file[-4:], options, False
        rest = inner.read(file)
        for index, node in enumerate(rest):
            if node.text == definitions.NUMBER_FORMAT and state.library == ".sty":
                state.declared.counters.append(node)
            elif node.kind is COMMAND and node.text in NUMBERING_COMMANDS:
                state.declared.counters += rest[index : index + 3]
        return state.declared

    def _run(self, cursor: Cursor, nested: bool, outermost: bool = False) -> list[Node]:
        pending, state, macros = cursor.pending, self.state, self.state.declared.macros
        if pending:
            self._spend(len(pending) + 2, pending[-1].source)
        out: list[Node] = []
        is_flat = not outermost
        while pending and not self._ended:
            node = pending.pop()
            kind = node.kind
            if kind < PAR:
                out.append(node)
            elif kind is COMMAND:
                name = node.text
                if name in macros and self._call(node, macros[name], cursor):
                    continue
                if name in _SPECIAL or not state.in_body or _SWITCH.match(name):
                    self._command(node, cursor, out)
                else:
                    out.append(node)
            elif kind is GROUP:
                out.append(self._group(node, out))
            elif kind is PAR and outermost and state.in_body:
                self._stretches.at_break(node, pending, out, state)
            elif kind is END_OF_FILE:
                self._loader.open_files[-1:] = []
                state.changed(node.source)
            elif kind is VERBATIM or kind is DIRECTIVE:
                out.append(self._with_inner_latex(node))
            elif kind is PAR or kind is SHIFT:
                is_flat &= kind is PAR
                out.append(node)
            elif node.text == "document":
                self._document(node, cursor, out)
            else:
                is_flat = False
                (self._begin if kind is BEGIN else self._end)(node, cursor, out)
        if self._runaways:
            out = [node for node in out if node.source not in self._runaways or node.kind is ERROR]
        if is_flat or not nested:
            return out
        return nest(out, state.problems if state.in_body and not state.picture_depth else [])

    def _with_inner_latex(self, node: Node) -> Node:
        """A listing's options and a directive's title may use the author's macros."""
        options = LISTING_OPTIONS.match(node.tail)
        latex = options[2] if options else node.text if node.kind is DIRECTIVE else ""
        pairs = split(parse(latex, node.source), ",") if options else ()
        if node.kind is VERBATIM:
            shown = (
                pair for pair in pairs if spelling(pair).startswith(("caption", "title", "label"))
            )
            nodes = [part for pair in shown for part in (*pair, Node(TEXT, ",", node.source))]
        else:
            nodes = list(parse(latex.partition("title")[2].lstrip(": "), node.source))
        return node._replace(children=tuple(self.expand(nodes)))

    def _group(self, group: Node, before: Nodes) -> Node:
        children, state = group.children, self.state
        if not children or state.library or (len(children) == 1 and children[0].kind is TEXT):
            return group
        if self._depth >= limits.DEEPEST:
            if self._last_call is None or not self._growth.get(self._last_call[0].source, 0) > 400:
                raise limits.too_deep(group.source)
            self._stop(*self._last_call)
            return group._replace(children=())
        # In a table's columns, >{$} opens what <{$} closes.
        is_column = bool(before) and before[-1].text.rstrip().endswith((">", "<"))
        is_column = is_column and sum(node.kind >= BEGIN for node in children) == 1
        outer, self._environments = self._environments, []
        pictures, visuals, scopes = state.picture_depth, state.visual_depth, len(state.scopes)
        self._depth += 1
        state.scopes.append({})
        inner = self._run(Cursor(children), nested=not is_column)
        while len(state.scopes) > scopes:
            state.close_scope()
        self._depth -= 1
        self._environments, state.picture_depth, state.visual_depth = outer, pictures, visuals
        return Node(GROUP, "", group.source, tuple(inner))

    def _spend(self, steps: int, source: Source) -> None:
        self.state.steps += steps
        if self.state.steps > limits.MOST_STEPS:
            raise TexdeckError(
                f"{source.file}:{source.line}: the paper expands to more than the limit of"
                f" {limits.MOST_STEPS:,} commands; look for a macro that multiplies its text"
            )

    def _call(self, call: Node, macro: Macro, cursor: Cursor) -> bool:
        state = self.state
        if macro in self._endless:
            macro.take_arguments(cursor, call.source)
            return True
        if not self._can_follow(macro) or state.library == ".cls":
            return False
        if state.picture_depth and not _matters_in_pictures(macro):
            return False
        arguments = macro.take_arguments(cursor, call.source) if macro.parameters else []
        self._insert(call, macro, macro.body, arguments, cursor)
        return True

    def _insert(
        self, call: Node, macro: Macro, body: Nodes, arguments: list[Nodes], cursor: Cursor
    ) -> None:
        source, most = call.source, limits.MOST_STEPS_PER_CALL
        self._last_call = call, macro
        growth = self._growth[source] = self._growth.get(source, 0) + len(body) + 5
        if growth > 100:  # Arguments may double at each call.
            passed = sum(1 for argument in arguments for _ in islice(walk(argument), most))
            growth = self._growth[source] = growth + passed // 4
        self._spend(len(body) + 5, source)
        if growth > most:
            self._stop(call, macro)
            return
        nodes = substitute(body, arguments, source)
        if call.tail and not arguments and nodes and nodes[-1].kind is COMMAND:
            nodes[-1] = nodes[-1]._replace(tail=call.tail)
        self._spend(len(nodes) // 4, source)
        cursor.push(nodes)

    def _stop(self, call: Node, macro: Macro) -> None:
        self.state.changed(call.text)
        self._endless.add(macro)
        if call.source not in self._runaways:
            self._runaways.add(call.source)
            name = f"\\{call.text}" if call.kind is COMMAND else f"the environment {call.text}"
            self.state.warn(call.source, f"{name} expands without end, so it is left out")

    def _can_follow(self, macro: Macro) -> bool:
        known, macros = self.state.followable, self.state.declared.macros
        if macro not in known:
            known[macro] = True  # For macros that call each other.
            switches = self.state.declared.switches
            internals = (name for name in macro.commands - _FOLLOWED if "@" in name)
            known[macro] = (
                not macro.opaque
                and not (macro.alias and macro.body[0].text in macros)
                and macro.commands.isdisjoint(_UNFOLLOWED)
                and all(
                    self._can_follow(macros[name]) if name in macros else name in switches
                    for name in internals
                )
            )
        return known[macro]

    def _command(self, node: Node, cursor: Cursor, out: list[Node]) -> None:
        name, state = node.text, self.state
        if name in ARITIES:
            self._brace_arguments(node, cursor)
            out.append(node)
        elif name in CITATIONS:
            parts = [self.expand(part) for part in citation_arguments(node, cursor)]
            state.cited += (key.lstrip("*") for key in names(parts[2]))
            groups = (Node(GROUP, "", node.source, tuple(part)) for part in parts)
            out.append(node._replace(children=tuple(groups)))
        elif name in glossary.COMMANDS and glossary.follow(node, cursor, state):
            self._spend(100, node.source)
        elif name == "label":
            key = self.expand(cursor.arguments("om")[1])
            state.labels.append(spelling(key))
            out += (node, Node(GROUP, "", node.source, tuple(key)))
        elif state.picture_depth and name not in _DECIDED_IN_PICTURES:
            out.append(node)
        elif name in _PRIMITIVES:
            self._primitive(node, cursor, out)
        elif name in loading.COMMANDS:
            before = len(cursor.pending)
            loaded = self._loader.follow(node, cursor, self.expand)
            out += (self._with_inner_latex(n) if n.kind is VERBATIM else n for n in loaded)
            self._spend(100 + max(0, len(cursor.pending) - before), node.source)
            state.changed(name)
        elif name in _ARGUMENT_PICKERS:
            signature, picked = _ARGUMENT_PICKERS[name]
            arguments = cursor.arguments(signature)
            cursor.push(() if picked is None else arguments[picked])
        elif name in conditionals.COMMANDS or conditionals.is_conditional(
            name, cursor.peek(), state
        ):
            self._spend(conditionals.follow(node, cursor, state, self.expand), node.source)
        elif name.endswith(("true", "false")) and name not in state.declared.macros:
            conditionals.set_switch(name, state)
        elif definitions.is_statement(name, state):
            out += definitions.read_statement(node, cursor, state)
        elif name != "@empty":
            out.append(node)

    def _brace_arguments(self, command: Node, cursor: Cursor) -> None:
        pending, macros = cursor.pending, self.state.declared.macros
        index = len(pending)
        for _ in range(ARITIES[command.text]):
            index -= 1
            while index > 0 and is_blank(pending[index]):
                index -= 1
            if index < 0 or pending[index].kind not in (COMMAND, GROUP):
                return
            node = pending[index]
            if node.text in macros and not macros[node.text].parameters:
                pending[index] = Node(GROUP, "", node.source, (node._replace(tail=""),))

    def _primitive(self, node: Node, cursor: Cursor, out: list[Node]) -> None:
        name, source, state = node.text, node.source, self.state
        if name in ("begin", "end"):
            environment = spelling(self.expand(cursor.argument()))
            cursor.push([Node(BEGIN if name == "begin" else END, environment, source)])
        elif name in ("csname", "csuse", "@nameuse"):
            end = Node(COMMAND, "endcsname", source)
            letters = cursor.until(end) if name == "csname" else cursor.argument()
            if built := spelling(self.expand(letters or ())):
                cursor.push([Node(COMMAND, built, source)])
        elif name == "expandafter":
            self._expand_after(cursor)
        elif name == "tikz":
            cursor.log = log = [node]
            cursor.optional()
            cursor.token() if cursor.sees(GROUP) else cursor.until(Node(TEXT, ";", source))
            cursor.log = None
            out += (node, Node(GROUP, "tikz", source, tuple(log[1:])))
        elif name == "DeclareOption":
            option = None if cursor.skip("*") else cursor.name()
            code = cursor.argument()
            cursor.push(code if option in state.options else ())
        elif name == "jobname":
            root = self._loader.open_files[0][0] if self._loader.open_files else ""
            out.append(Node(TEXT, root.rpartition(".")[0] or name, source))
        elif name == "global":
            if cursor.pending and cursor.pending[-1][:2] == (COMMAND, "def"):
                cursor.pending[-1] = cursor.pending[-1]._replace(text="gdef")
        else:
            state.expl3 = name == "ExplSyntaxOn"
            state.changed(name)

    def _expand_after(self, cursor: Cursor) -> None:
        first, second = cursor.token(), cursor.peek()
        if second and second.kind is COMMAND:
            if second.text == "csname":
                self._primitive(cursor.token() or second, cursor, [])
            elif macro := self.state.declared.macros.get(second.text):
                cursor.token()
                if not self._call(second, macro, cursor):
                    cursor.push([second])
        cursor.push([first] if first else [])

    def _document(self, node: Node, cursor: Cursor, out: list[Node]) -> None:
        self.state.changed(node.kind)
        if node.kind is BEGIN:
            if not self._documents and not self.state.library:
                self.state.in_body = True
                # A title is set later than it is given, so it may use later macros.
                for index in range(1, len(out)):
                    if out[index].kind is GROUP and out[index - 1].text in (*FRONT_MATTER, "]"):
                        out[index] = self._group(out[index], ())
                self.preamble = nest(out, [])
                out.clear()
            self._documents += 1
        elif self._documents > 1:
            self._documents -= 1
            loading.end_file(cursor)
        else:
            self._ended = True

    def _begin(self, node: Node, cursor: Cursor, out: list[Node]) -> None:
        state, name = self.state, node.text
        if len(self._environments) > limits.DEEPEST and state.in_body:
            if self._last_call is None or self._last_call[0].source != node.source:
                raise limits.too_deep(node.source)
            self._stop(*self._last_call)
            return
        macro = None if state.library else state.declared.environments.get(name)
        if macro and (macro in self._endless or not self._can_follow(macro)):
            macro = None
        if macro and any(part.kind == "b" for part in macro.parameters):
            self._collect_body(node, macro, cursor)
            return
        arguments = macro.take_arguments(cursor, node.source) if macro else []
        self._environments.append((name, macro, arguments))
        if macro:
            self._insert(node, macro, macro.body, arguments, cursor)
            return
        if name == "restatable":  # Its last argument becomes a command that says it again.
            restate = spelling(Cursor(cursor.pending[:-200:-1]).arguments("omm")[2])
            state.define(restate, Macro((), (Parameter("s"),)), everywhere=True)
            state.changed(restate)
        state.scopes.append({})
        self._count(name, 1)
        out.append(node._replace(text=state.declared.aliases.get(name, name)))

    def _end(self, node: Node, cursor: Cursor, out: list[Node]) -> None:
        opened = self._environments
        nearest = range(len(opened) - 1, max(-1, len(opened) - limits.DEEPEST), -1)
        index = next((index for index in nearest if opened[index][0] == node.text), None)
        if index is not None:
            _, macro, arguments = opened.pop(index)
            if macro:
                self._insert(node, macro, macro.ending, arguments, cursor)
                return
            self.state.close_scope()
            self._count(node.text, -1)
            # What was left open in it must not change how the rest is read.
            for name, macro, _ in opened[index:]:
                if macro is None:
                    self.state.close_scope()
                    self._count(name, -1)
                self.state.changed(name)
            del opened[index:]
        out.append(node._replace(text=self.state.declared.aliases.get(node.text, node.text)))

    def _count(self, environment: str, step: int) -> None:
        name = self.state.declared.aliases.get(environment, environment).rstrip("*")
        self.state.picture_depth += step * (name in PICTURES)
        self.state.visual_depth += step * (name in FLOATS or name in FORMULAS)

    def _collect_body(self, node: Node, macro: Macro, cursor: Cursor) -> None:
        """For an environment that takes its content as an argument."""
        arguments = macro.take_arguments(cursor, node.source)
        content: list[Node] = []
        depth = 1
        for inner in cursor:
            depth += (inner[:2] == node[:2]) - (inner[:2] == (END, node.text))
            if not depth:
                break
            content.append(inner)
        self._spend(len(content), node.source)
        arguments[-1] = content
        self.state.define("BODY", Macro(content))
        self.state.changed(tuple(content))
        self._insert(node, macro, (*macro.body, *macro.ending), arguments, cursor)


def _matters_in_pictures(macro: Macro) -> bool:
    """The others are left for TeX, because a picture may define the same names for itself."""
    ends_picture = any(node.kind is END and node.text in PICTURES for node in macro.body)
    return ends_picture or not macro.commands.isdisjoint(_POINTERS)
