"""Goes through the document once, and sorts it into sections, paragraphs and visuals."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from texdeck.paper import Directives, Source, VisualKind, fingerprint
from texdeck.reader import directives, floats, numbering, vocabulary
from texdeck.reader.definitions import NUMBER_FORMAT
from texdeck.reader.drafts import Content, ParagraphDraft, SectionDraft, VisualDraft
from texdeck.reader.memory import Memory
from texdeck.reader.nodes import (
    COMMAND,
    DIRECTIVE,
    DISPLAY,
    ENVIRONMENT,
    GROUP,
    MATH,
    PAR,
    SPACE,
    TEXT,
    VERBATIM,
    Cursor,
    Node,
    Nodes,
    is_blank,
    spelling,
    walk,
    written,
)
from texdeck.reader.pointers import Context, Target
from texdeck.reader.state import State, Theorem
from texdeck.reader.words import environment_signature, is_known_in_text, read_text

_ABSTRACT_TITLE = re.compile(
    r"\W*(abstract|r[ée]sum[ée]|zusammenfassung|kurzfassung|resumen|resumo|sommario)\W*$", re.I
)
_APPENDIX_TITLE = re.compile(r"\W*(appendi|annexe|anhang|supplement|supporting information)", re.I)
_BLOCK_COMMANDS = frozenset().union(
    vocabulary.HEADINGS,
    vocabulary.RUN_IN_HEADINGS,
    vocabulary.FRONT_MATTER - {"email"},
    vocabulary.IMAGE_COMMANDS,
    ("item", "par", "appendix", "input", "captionof"),
)
_ACTIVE_COMMANDS = _BLOCK_COMMANDS.union(
    vocabulary.DROPPED,
    vocabulary.NAMED_HEADINGS,
    vocabulary.APPENDIX_STARTS,
    vocabulary.NUMBERING_COMMANDS,
    (NUMBER_FORMAT, "label", "twocolumn", "part", "email", "maketitle"),
)
_UNPRINTED = {**vocabulary.LAYOUT, "\\": "so", "hspace": "sm", " ": ""}
_ReadVisuals = Callable[..., list[VisualDraft]]
_DISPLAY_MARKS = ("$$", "\\[")


class Outline:
    def __init__(self, state: State, context: Context, memory: Memory) -> None:
        self.sections: list[SectionDraft] = []
        self.front_matter: list[tuple[str, list[Nodes]]] = []
        self.title_pages: list[Node] = []
        self.bibliographies: list[Node] = []
        hides_ends = any("noend" in package.options for package in state.declared.packages)
        self.numbering = numbering.Numbering(state.document_class, not hides_ends, memory)
        self._theorems = state.declared.theorems
        shared = vocabulary.SHARED_THEOREM_COUNTERS.items()
        within = [counter for name, counter in shared if state.document_class.startswith(name)]
        self._class_theorem = Theorem((), "theorem", within[0]) if within else None
        self._counters = state.declared.counters
        self._context = context
        self._section: SectionDraft | None = None
        self._nodes: list[Node] = []  # Those of the open paragraph.
        self._slot = 0  # Where it stands among its section's blocks.
        self._at_break = False  # A blank line has come, which a display may yet bridge.
        self._heading: Content = ()
        self._lists: list[bool] = []
        self._items: list[tuple[str, int]] = []  # Each list's options, and its items so far.
        self._in_abstract = False
        self._has_numbered_heading = False
        self._in_proof = False
        self._in_appendix = False
        self._pending = self._inherited = directives.NONE
        self._ids: Counter[str] = Counter()

    def read(self, preamble: Nodes, body: Nodes) -> None:
        cursor = Cursor((*self._counters, *preamble))
        for node in cursor:
            if node.kind is COMMAND and node.text in _PREAMBLE_COMMANDS:
                self._command(node, cursor)
            elif node.kind is ENVIRONMENT and node.text in vocabulary.ABSTRACTS:
                self._environment(node, cursor)
        self._flow(body)
        self._end_paragraph()
        if self._pending.source:
            self._context.warn(self._pending.source, "nothing follows this directive")

    def _flow(self, nodes: Nodes) -> None:
        cursor = Cursor(nodes)
        for node in cursor:
            kind = node.kind
            if kind is PAR:
                self._at_break = bool(self._nodes)
            elif kind is COMMAND and node.text in _ACTIVE_COMMANDS:
                self._command(node, cursor)
            elif kind is ENVIRONMENT:
                self._environment(node, cursor)
            elif kind is MATH and node.text in _DISPLAY_MARKS:
                self._formula(node)
            elif kind is VERBATIM:
                self._display(*self._drafts(floats.read_listing, node))
            elif kind is DIRECTIVE:
                self._directive(node)
            elif kind is GROUP and _has_blocks(node):
                self._flow(node.children)
            elif self._nodes and not self._at_break and self._pending is directives.NONE:
                self._nodes.append(node)
            elif kind is COMMAND and node.text in _UNPRINTED:
                cursor.arguments(_UNPRINTED[node.text])
            elif kind is COMMAND and not self._has_headings() and not is_known_in_text(node.text):
                self._skip_setting(node, cursor)
            elif not is_blank(node) and (kind is not GROUP or node.children):
                self._begin_text(node)

    def _has_headings(self) -> bool:
        return self._section is not None and (self._section.rank is not None or self._in_abstract)

    def _skip_setting(self, node: Node, cursor: Cursor) -> None:
        """Before the text, an unknown command fills in some field of its class."""
        if self._nodes and not self._at_break:
            self._begin_text(node)
            return
        cursor.skip("*")
        while cursor.sees(GROUP) or cursor.optional() is not None:
            cursor.arguments("g")

    def _begin_text(self, node: Node) -> None:
        nodes = self._nodes
        goes_on = node.kind is TEXT and node.text.lstrip()[:1].islower()
        if nodes and self._at_break:
            goes_on &= _last_printed(nodes).kind is DISPLAY
        elif nodes:
            goes_on = not _ends_sentence(nodes)
        if not (nodes and goes_on):
            self._end_paragraph()
            blocks = self._open_section(node.source).blocks
            self._slot = len(blocks)
            depth, numbered = len(self._lists), self._lists[-1:] == [True]
            blocks.append(ParagraphDraft((), self._heading, depth, numbered, self._in_proof))
            self._heading = ()
        self._at_break = False
        self._direct_paragraph()
        self._nodes.append(node)

    def _direct_paragraph(self) -> None:
        if self._section and (given := self._take_directives()) is not directives.NONE:
            blocks = self._section.blocks
            blocks[self._slot] = blocks[self._slot]._replace(directives=given)

    def _end_paragraph(self) -> None:
        if self._nodes and self._section:
            draft = self._section.blocks[self._slot]
            self._section.blocks[self._slot] = ParagraphDraft(tuple(self._nodes), *draft[1:])
        self._nodes, self._at_break = [], False

    def _open_section(self, source: Source) -> SectionDraft:
        if self._section is None:
            self._section = SectionDraft((), None, source, self._in_appendix)
            self.sections.append(self._section)
        return self._section

    def _begin_section(self, title: Nodes, rank: int | None, source: Source) -> SectionDraft:
        self._end_paragraph()
        self._heading, self._section = (), None
        section = self._open_section(source)
        section.title, section.rank, section.directives = (
            tuple(title),
            rank,
            self._take_directives(),
        )
        return section

    def _directive(self, node: Node) -> None:
        self._pending = directives.add_directive(self._pending, node, self._context)

    def _take_directives(self) -> Directives:
        given, self._pending = self._pending, directives.NONE
        outer = self._inherited
        if outer is directives.NONE:
            return given
        source = given.source or outer.source
        return replace(
            given, skip=given.skip or outer.skip, keep=given.keep or outer.keep, source=source
        )

    def _command(self, node: Node, cursor: Cursor) -> None:
        name = node.text
        if name in vocabulary.DROPPED and name != "refstepcounter":
            cursor.arguments(vocabulary.DROPPED[name])
        elif name == "label":
            self.numbering.labels[cursor.name()] = self.numbering.current
        elif name in vocabulary.HEADINGS and not self._in_abstract:
            self._heading_command(node, cursor)
        elif name in vocabulary.RUN_IN_HEADINGS or name in vocabulary.HEADINGS or name == "item":
            self._end_paragraph()
            self._heading = (
                tuple(cursor.arguments("o" if name == "item" else "som")[-1]) or self._heading
            )
            if name == "item" and self._items:
                options, count = self._items[-1]
                self._items[-1] = options, count + 1
                self.numbering.current = numbering.item_target(options, count + 1)
        elif name in ("abstract", "Abstract", "ABSTRACT"):
            groups = [group for group in cursor.arguments("oggggg")[1:] if group]
            self._abstract(node, [part for group in groups for part in (*group, _par(node))])
        elif name in vocabulary.FRONT_MATTER:
            self._front_matter(node, cursor)
        elif name in vocabulary.IMAGE_COMMANDS or name == "input":
            cursor.log = log = [node]
            cursor.arguments("som")
            cursor.log = None
            self._bare_visual(log, cursor)
        elif name in vocabulary.NUMBERING_COMMANDS:
            self.numbering.follow(name, cursor)
        elif name == NUMBER_FORMAT:
            self.numbering.set_format(node.tail, node.children)
        else:
            self._rare_command(node, cursor)

    def _rare_command(self, node: Node, cursor: Cursor) -> None:
        name = node.text
        if name in vocabulary.NAMED_HEADINGS:
            self._named_section(node)
            cursor.optional()
        elif name in vocabulary.APPENDIX_STARTS:
            self._begin_appendix()
            if title := cursor.optional():
                self._begin_section(title, 1, node.source)
        elif name == "twocolumn" and cursor.skip("["):
            depth = 1
            for index in range(len(cursor.pending) - 1, -1, -1):
                text = cursor.pending[index].text if cursor.pending[index].kind is TEXT else ""
                depth += (text == "[") - (text == "]")
                if not depth:
                    del cursor.pending[index]
                    break
        elif name == "refstepcounter":
            self.numbering.current = Target("", self.numbering.step(cursor.name()))
        else:
            cursor.arguments({"part": "som", "captionof": "smom"}.get(name, ""))
            self._at_break = bool(self._nodes)

    def _heading_command(self, node: Node, cursor: Cursor) -> None:
        starred = cursor.skip("*")
        title = cursor.arguments("oom")[2]
        rank = vocabulary.HEADINGS[node.text]
        text = spelling([part for part in walk(title) if part.kind is TEXT])
        if _APPENDIX_TITLE.match(text) and rank < 2 and len(self.sections) > 2:
            self._in_appendix = True
        section = self._begin_section(title, rank, node.source)
        section.abstract = bool(_ABSTRACT_TITLE.match(text.replace("esume", "ésumé")))
        section.abstract &= starred or len(self.sections) < 3
        # A thesis may open with a "Summary". Anywhere else, that is a conclusion.
        if starred and rank == 0 and text.strip().lower() == "summary":
            section.abstract = not self._has_numbered_heading
        if not starred:
            self._has_numbered_heading = True
            counter = ("chapter", "section", "subsection", "subsubsection")[rank]
            noun = "Appendix" if self._in_appendix else "Section" if rank else "Chapter"
            self.numbering.current = Target(noun, self.numbering.step(counter))
        self.numbering.name_labels(title, self.numbering.current)

    def _named_section(self, node: Node) -> None:
        title = Node(TEXT, vocabulary.NAMED_HEADINGS[node.text], node.source)
        self._begin_section((title,), None, node.source)

    def _begin_appendix(self) -> None:
        self._end_paragraph()
        self._section, self._in_appendix = None, True
        self.numbering.begin_appendix()

    def _front_matter(self, node: Node, cursor: Cursor) -> None:
        has_text = any(section.rank is not None and section.blocks for section in self.sections)
        cursor.arguments("soo")
        if node.text in ("email", "name", "address") and has_text and self._nodes:
            self._nodes.append(node)
        elif cursor.sees(GROUP):
            signature = "mgggg" if node.text.lower().endswith(("author", "authors")) else "mg"
            self.front_matter.append((node.text, cursor.arguments(signature)))

    def _abstract(self, node: Node, content: Nodes) -> None:
        outer = self._section
        self._begin_section((), None, node.source).abstract = True
        if content:
            self._in_abstract = True
            self._flow(content)
            self._end_paragraph()
            self._in_abstract = False
            self._section = outer if outer and outer.rank is not None else None

    def _environment(self, node: Node, outer: Cursor) -> None:
        name = node.text.rstrip("*")
        if name in vocabulary.FORMULAS:
            self._formula(node)
        elif name in vocabulary.FLOATS:
            self._float(node)
        elif node.text in self._theorems or name in self._theorems or name in vocabulary.THEOREMS:
            self._theorem(node)
        elif name == "restatable":
            cursor = Cursor(node.children)
            cursor.log = title = list[Node]()
            cursor.optional()
            cursor.log = None
            kind, _ = cursor.arguments("mm")
            self._theorem(node._replace(text=spelling(kind), children=(*title, *cursor)))
        elif name in _BARE_VISUALS:
            self._bare_visual([node], outer)
        elif name in vocabulary.TITLE_PAGES or self._is_title_block(node):
            self.title_pages.append(node)
            self._flow(
                [
                    child
                    for child in walk(node.children)
                    if child.text in vocabulary.ABSTRACTS and child.kind is ENVIRONMENT
                ]
            )
        elif floats.has_caption(node) or (
            name in floats.WRAPPERS and floats.is_mostly_visual(node)
        ):
            self._float(node)
        elif name in vocabulary.SKIPPED_ENVIRONMENTS and name != "contributions":
            self.bibliographies += [node] if "bib" in name or name == "references" else []
            self.front_matter += [(name, [node.children, ()])] if name == "affiliations" else []
        elif name == "math" or node.text in vocabulary.INLINE_LISTS:
            self._nodes.append(node) if self._nodes else self._begin_text(node)
        else:
            self._text_environment(node, name)

    def _is_title_block(self, node: Node) -> bool:
        """A title that the author set by hand, before all text."""
        if node.text not in ("center", "flushleft") or any(
            section.blocks for section in self.sections
        ):
            return False
        has_title = any(name in vocabulary.TITLES for name, _ in self.front_matter)
        commands = {child.text for child in walk(node.children) if child.kind is COMMAND}
        return not has_title and self._section is None and commands.isdisjoint(vocabulary.TITLES)

    def _text_environment(self, node: Node, name: str) -> None:
        cursor = Cursor(node.children)
        options = spelling(cursor.arguments(environment_signature(node.text))[0])
        if name in vocabulary.ABSTRACTS and (name != "summary" or len(self.sections) < 2):
            self._abstract(node, [*cursor, _par(node)])
            return
        is_list, is_proof = name in vocabulary.LISTS, name in vocabulary.PROOFS
        saved = self._in_proof, self._inherited, self._in_appendix, self.numbering.current
        if self._pending.skip or self._pending.keep:
            self._inherited = self._pending
        if is_list or is_proof:
            self._end_paragraph()
        if is_list:
            self._lists.append(vocabulary.LISTS[name])
            self._items.append((options or ("a" if self._lists[:-1] == [True] else ""), 0))
        elif name in vocabulary.NAMED_HEADINGS:
            self._named_section(node)
        elif name in vocabulary.APPENDIX_STARTS:
            self._begin_appendix()
        elif name == "subequations":
            self.numbering.share_equation(True)
        elif name not in vocabulary.ENVIRONMENT_ARGUMENTS:
            while cursor.pending and cursor.pending[-1].kind is GROUP and name not in _PLAIN:
                cursor.pending.pop()
        self._in_proof |= is_proof
        self._nodes += [Node(SPACE, "\n", node.source)] if self._nodes else []
        self._flow(list(cursor))
        if is_list or is_proof:
            self._end_paragraph()
            self._heading, self.numbering.current = (), saved[3]
        if is_list:
            del self._lists[-1], self._items[-1]
        elif name == "subequations":
            self.numbering.share_equation(False)
        elif name == "subappendices":
            self._in_appendix = saved[2]
        self._in_proof, self._inherited = saved[:2]

    def _formula(self, node: Node) -> None:
        self._display(*self._drafts(floats.read_formula, node))

    def _drafts(self, read: _ReadVisuals, node: Node, *more: object) -> list[VisualDraft]:
        return self.numbering.remembered(node.source, _identified, read, node, *more)

    def _display(self, draft: VisualDraft) -> None:
        """A visual that stands within a sentence."""
        is_formula = draft.kind is VisualKind.FORMULA
        in_sentence = bool(self._nodes) and not _ends_sentence(self._nodes)
        in_sentence |= is_formula and bool(self._nodes) and not self._at_break
        identity = self._add_visual(draft)
        if in_sentence and (is_formula or not draft.number):
            self._nodes.append(
                Node(DISPLAY, identity, draft.source, draft.content if is_formula else ())
            )
            self._at_break = False

    def _float(self, node: Node) -> None:
        for draft in self._drafts(floats.read_float, node):
            if node.text.rstrip("*") in vocabulary.FLOATS:
                self._add_visual(draft)
            elif draft.caption or self._section:
                self._display(draft)

    def _bare_visual(self, nodes: list[Node], cursor: Cursor) -> None:
        following = cursor.pending[-1] if cursor.pending else None
        is_inline = following and following.kind is TEXT and self._nodes and not self._at_break
        if is_inline and nodes[0].kind is COMMAND:
            return  # An icon within a sentence.
        cursor.log = nodes
        for name, signature in (("captionof", "msmom"), ("label", "mm")):
            if (following := cursor.peek()) and following[:2] == (COMMAND, name):
                cursor.arguments(signature)
        cursor.log = None
        self._float(Node(GROUP, "", nodes[0].source, tuple(nodes)))

    def _theorem(self, node: Node) -> None:
        key = node.text if node.text in self._theorems else node.text.rstrip("*")
        theorem = self._theorems.get(key) or self._class_theorem or Theorem((), key)
        name = read_text(theorem.name, self._context) or vocabulary.THEOREMS.get(
            key, key.capitalize()
        )
        if re.match("proof|preuve|démonstration", name, re.IGNORECASE):
            self._text_environment(node, "proof")
            return
        self._end_paragraph()
        statement, apart = list[Node](), list[Node]()
        for child in node.children:
            is_apart = child.kind is ENVIRONMENT and child.text.rstrip("*") in _SET_APART
            (apart if is_apart else statement).append(child)
        node = node._replace(children=tuple(statement))
        self._add_visual(*self._drafts(floats.read_theorem, node, name, theorem._replace(name=())))
        self._flow(apart)

    def _add_visual(self, draft: VisualDraft) -> str:
        for node in draft.content:
            if node.kind is DIRECTIVE:
                self._directive(node)
        identity = draft.id
        while self._ids[identity]:
            self._ids[draft.id] += 1
            identity = f"{draft.id}-{self._ids[draft.id]}"
        self._ids[identity] = 1
        draft = draft._replace(id=identity, directives=self._take_directives())
        self._open_section(draft.source).blocks.append(draft)
        return identity


_PREAMBLE_COMMANDS = vocabulary.FRONT_MATTER | vocabulary.NUMBERING_COMMANDS | {NUMBER_FORMAT}
_BARE_VISUALS = vocabulary.PICTURES | vocabulary.TABULARS | vocabulary.ALGORITHMS
_SET_APART = vocabulary.FLOATS.keys() | vocabulary.PROOFS
_PLAIN = vocabulary.table("center quote quotation flushleft flushright small em frontmatter")


def _identified(read: _ReadVisuals, *arguments: object) -> list[VisualDraft]:
    def identity(draft: VisualDraft) -> str:
        return f"{draft.kind}-{fingerprint(''.join(written(draft.content).split()))[:8]}"

    return [
        d._replace(id=next(filter(None, d.labels), "") or identity(d)) for d in read(*arguments)
    ]


def _par(node: Node) -> Node:
    return Node(PAR, "\n", node.source)


def _has_blocks(group: Node) -> bool:
    for node in group.children:
        kind = node.kind
        if kind is TEXT:
            continue
        if kind in (PAR, VERBATIM, DIRECTIVE) or (kind is MATH and node.text in _DISPLAY_MARKS):
            return True
        if (kind is ENVIRONMENT and node.text != "math") or (kind is GROUP and _has_blocks(node)):
            return not group.text
        if kind is COMMAND and node.text in _BLOCK_COMMANDS:
            return not group.text
    return False


def _last_printed(nodes: Nodes) -> Node:
    printed = (n for n in reversed(nodes) if not is_blank(n) and n.kind is not COMMAND)
    return next(printed, nodes[-1])


def _ends_sentence(nodes: Nodes) -> bool:
    last = _last_printed(nodes)
    while last.children and last.kind is not COMMAND:
        last = _last_printed(last.children)
    return last.kind is TEXT and last.text.rstrip(" )'").endswith((".", "!", "?"))
