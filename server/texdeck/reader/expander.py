"""Does TeX's part: follows includes, macros and conditionals until only what prints is left."""

import re
from collections import Counter

from texdeck.errors import TexdeckError
from texdeck.paper import Source
from texdeck.reader import conditionals, definitions, glossary, limits, loading
from texdeck.reader.files import Files
from texdeck.reader.macros import Macro, substitute
from texdeck.reader.nesting import nest
from texdeck.reader.nodes import (
    BEGIN,
    COMMAND,
    END,
    END_OF_FILE,
    GROUP,
    SHIFT,
    TEXT,
    Cursor,
    Node,
    Nodes,
    names,
    spelling,
)
from texdeck.reader.state import Declarations, State
from texdeck.reader.symbols import ARITIES
from texdeck.reader.vocabulary import CITATIONS, FLOATS, FORMULAS, PICTURES, table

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
_SWITCH = re.compile("if|.+(?:true|false)$")


class Expander:
    def __init__(self, files: Files, libraries: loading.Libraries) -> None:
        self.state = State()
        self.preamble: Nodes = ()
        self._files = files
        self._libraries = libraries
        self._loader = loading.Loader(files, self.state, libraries, self._read_library)
        self._environments: list[tuple[str, Macro | None, list[Nodes]]] = []
        self._documents = 0
        self._pictures = 0
        self._depth = 0
        self._steps = 0
        self._growth: Counter[Source] = Counter()
        self._endless: set[Macro] = set()
        self._last_call: tuple[Node, Macro] | None = None
        self._ended = False

    def read(self, file: str) -> Nodes:
        """The body of the document."""
        cursor = Cursor(())
        self._loader.open(file, cursor)
        return self._run(cursor, nested=not self.state.library)

    def expand(self, nodes: Nodes) -> Nodes:
        if len(nodes) == 1 and nodes[0].kind is TEXT:
            return nodes
        return self._run(Cursor(nodes), nested=True)

    def _read_library(
        self, file: str, options: tuple[str, ...], outer: tuple[str, ...]
    ) -> Declarations:
        """A library is read by itself, so that the result can be kept. Its faults are not ours."""
        inner = Expander(self._files, self._libraries)
        inner._loader.outer_libraries = outer
        state = inner.state
        state.library, state.options, state.in_body = file[-4:], options, False
        inner.read(file)
        return state.declared

    def _run(self, cursor: Cursor, nested: bool) -> list[Node]:
        pending, state, macros = cursor.pending, self.state, self.state.declared.macros
        self._spend(len(pending), pending[-1].source if pending else Source("", 1))
        out: list[Node] = []
        is_flat = True
        while pending and not self._ended:
            node = pending.pop()
            kind = node.kind
            if kind < COMMAND:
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
            elif kind is END_OF_FILE:
                self._loader.open_files[-1:] = []
            else:
                is_flat = False
                if kind is SHIFT:
                    out.append(node)
                elif node.text == "document":
                    self._document(node, cursor, out)
                else:
                    (self._begin if kind is BEGIN else self._end)(node, cursor, out)
        if is_flat or not nested:
            return out
        return nest(out, state.problems if state.in_body and not self._pictures else [])

    def _group(self, group: Node, before: Nodes) -> Node:
        children, state = group.children, self.state
        if not children or state.library or (len(children) == 1 and children[0].kind is TEXT):
            return group
        if self._depth >= limits.DEEPEST:
            if self._last_call is None or not self._growth[group.source]:
                raise limits.too_deep(group.source)
            self._stop(*self._last_call)
            return group._replace(children=())
        # In a table's columns, >{$} opens what <{$} closes.
        is_column = bool(before) and before[-1].text.endswith((">", "<")) and len(children) < 9
        outer, self._environments = self._environments, []
        depths = self._pictures, state.visual_depth, len(state.scopes)
        self._depth += 1
        state.scopes.append({})
        inner = self._run(Cursor(children), nested=not is_column)
        while len(state.scopes) > depths[2]:
            state.close_scope()
        self._depth -= 1
        self._environments, self._pictures, state.visual_depth = outer, *depths[:2]
        return Node(GROUP, "", group.source, tuple(inner))

    def _spend(self, steps: int, source: Source) -> None:
        self._steps += steps
        if self._steps > limits.MOST_STEPS:
            raise TexdeckError(
                f"{source.file}:{source.line}: the paper expands to more than the limit of"
                f" {limits.MOST_STEPS:,} commands; look for a macro that multiplies its text"
            )

    def _call(self, call: Node, macro: Macro, cursor: Cursor) -> bool:
        if macro in self._endless:
            return True
        if not self._can_follow(macro) or self.state.library == ".cls":
            return False
        if self._pictures and not any(n.kind is END and n.text in PICTURES for n in macro.body):
            return False
        arguments = macro.take_arguments(cursor, call.source) if macro.parameters else []
        body = substitute(macro.body, arguments, call.source)
        if call.tail and not arguments and body and body[-1].kind is COMMAND:
            body[-1] = body[-1]._replace(tail=call.tail)
        self._insert(call, macro, body, cursor)
        return True

    def _insert(self, call: Node, macro: Macro, body: Nodes, cursor: Cursor) -> None:
        self._last_call = call, macro
        self._spend(len(body) + 5, call.source)
        self._growth[call.source] += len(macro.body) + 5
        if max(self._growth[call.source], len(body) // 10) > limits.MOST_STEPS_PER_CALL:
            self._stop(call, macro)
            cursor.pending[:] = [node for node in cursor.pending if node.source != call.source]
        else:
            cursor.push(body)

    def _stop(self, call: Node, macro: Macro) -> None:
        if macro not in self._endless:
            self._endless.add(macro)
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
            out += (node, *self._citation(node, cursor))
        elif name in glossary.COMMANDS and glossary.follow(node, cursor, state):
            self._spend(20, node.source)
        elif name == "label":
            key = self.expand(cursor.arguments("om")[1])
            state.labels.add(spelling(key))
            out += (node, Node(GROUP, "", node.source, tuple(key)))
        elif self._pictures:
            out.append(node)
        elif name in _PRIMITIVES:
            self._primitive(node, cursor, out)
        elif name in loading.COMMANDS:
            out += self._loader.follow(node, cursor, self.expand)
        elif name in _ARGUMENT_PICKERS:
            signature, picked = _ARGUMENT_PICKERS[name]
            arguments = cursor.arguments(signature)
            cursor.push(() if picked is None else arguments[picked])
        elif name in conditionals.COMMANDS or conditionals.is_conditional(
            name, cursor.peek(), state
        ):
            self._spend(conditionals.follow(node, cursor, state, self.expand) // 4, node.source)
        elif name.endswith(("true", "false")) and conditionals.set_switch(name, state):
            pass
        elif definitions.is_statement(name, state):
            out += definitions.read_statement(node, cursor, state)
        elif name != "@empty":
            out.append(node)

    def _brace_arguments(self, command: Node, cursor: Cursor) -> None:
        macros = self.state.declared.macros
        taken = []
        for _ in range(ARITIES[command.text]):
            node = cursor.peek()
            if node is None or node.kind not in (COMMAND, GROUP):
                break
            macro = macros.get(node.text)
            cursor.token()
            is_bare = macro is not None and not macro.parameters
            taken.append(
                Node(GROUP, "", node.source, (node._replace(tail=""),)) if is_bare else node
            )
        cursor.push(taken)

    def _citation(self, command: Node, cursor: Cursor) -> list[Node]:
        """Gives the arguments in one form: {before}{after}{keys}."""
        cursor.skip("*")
        prefix = cursor.optional("<")
        first, second = cursor.optional(), cursor.optional()
        before, after = (prefix, first) if second is None else (first, second)
        keys = names(self.expand(cursor.argument()))
        while command.text.endswith("cites") and (more := cursor.arguments("oog")[2]):
            keys += names(self.expand(more))
        keys = [key.lstrip("*") for key in keys]  # REVTeX merges the starred ones.
        self.state.cited.update(dict.fromkeys(keys))
        notes = [self.expand(note) if note else () for note in (before, after)]
        listed = (Node(TEXT, ",".join(keys), command.source),)
        return [Node(GROUP, "", command.source, tuple(part)) for part in (*notes, listed)]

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
        if node.kind is BEGIN:
            if not self._documents and not self.state.library:
                self.preamble, self.state.in_body = nest(out, []), True
                out.clear()
            self._documents += 1
        elif self._documents > 1:
            self._documents -= 1
            loading.end_file(cursor)
        else:
            self._ended = True

    def _begin(self, node: Node, cursor: Cursor, out: list[Node]) -> None:
        state, name = self.state, node.text
        macro = None if state.library else state.declared.environments.get(name)
        if macro and (macro in self._endless or not self._can_follow(macro)):
            macro = None
        if macro and any(part.kind == "b" for part in macro.parameters):
            self._collect_body(node, macro, cursor)
            return
        arguments = macro.take_arguments(cursor, node.source) if macro else []
        self._environments.append((name, macro, arguments))
        if macro:
            self._insert(node, macro, substitute(macro.body, arguments, node.source), cursor)
            return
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
                self._insert(node, macro, substitute(macro.ending, arguments, node.source), cursor)
                return
            self.state.close_scope()
            self._count(node.text, -1)
            # What was left open in it must not change how the rest is read.
            for name, macro, _ in opened[index:]:
                if macro is None:
                    self.state.close_scope()
                    self._count(name, -1)
            del opened[index:]
        out.append(node._replace(text=self.state.declared.aliases.get(node.text, node.text)))

    def _count(self, environment: str, step: int) -> None:
        name = self.state.declared.aliases.get(environment, environment).rstrip("*")
        self._pictures += step * (name in PICTURES)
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
        body = substitute((*macro.body, *macro.ending), arguments, node.source)
        self._insert(node, macro, body, cursor)
