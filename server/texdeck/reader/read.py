"""Reads a LaTeX project into a `Paper`."""

import gc
from pathlib import Path

from texdeck.errors import TexdeckError
from texdeck.language.sentences import plain_words
from texdeck.paper import Paper, Preamble, Source
from texdeck.reader import limits
from texdeck.reader.bibliography import find_entries
from texdeck.reader.blocks import read_sections
from texdeck.reader.expander import Expander
from texdeck.reader.files import Buffers, Files
from texdeck.reader.front import read_front_matter
from texdeck.reader.languages import find_engine, find_language
from texdeck.reader.lexer import Syntax
from texdeck.reader.loading import Libraries
from texdeck.reader.memory import Memory
from texdeck.reader.nodes import Nodes
from texdeck.reader.pointers import Context, Target
from texdeck.reader.project import find_root
from texdeck.reader.stretches import Stretches
from texdeck.reader.structure import Outline


def read_paper(path: Path, buffers: Buffers | None = None) -> Paper:
    """`path` is any file of the project. `buffers` hold text that is not saved yet."""
    return Reader().read(path, buffers)


class Reader:
    """Keeps the work of its last read, and redoes only what an edit has changed."""

    def __init__(self) -> None:
        self._root: Path | None = None
        self._files = Files(Path(), Syntax())
        self._libraries: Libraries = {}
        self._stretches = Stretches()
        self._context: Context | None = None
        self._drafts, self._entries, self._blocks = Memory(), Memory(), Memory()

    def read(self, path: Path, buffers: Buffers | None = None) -> Paper:
        root = find_root(path, buffers)
        if root != self._root:
            self._start(root, Syntax())
        # A read makes many objects and few cycles, so collecting meanwhile only costs time.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return self._read(root, buffers)
        except RecursionError:
            raise limits.too_deep(Source(root.name, 1)) from None
        finally:
            if was_collecting:
                gc.enable()

    def _start(self, root: Path, syntax: Syntax) -> None:
        self._root, self._files, self._libraries = root, Files(root.parent, syntax), {}

    def _read(self, root: Path, buffers: Buffers | None) -> Paper:
        expander, body = self._expand(root, buffers)
        state, files = expander.state, self._files
        if not state.in_body:
            raise TexdeckError(
                f"{root.name} has no \\begin{{document}}; name the paper's main file"
            )
        context = Context(files, problems=state.problems)
        self._drafts.begin()
        outline = Outline(state, context, self._drafts)
        outline.read(expander.preamble, body)
        self._entries.begin()
        entries, has_bibliography = find_entries(
            root.stem, state, outline.bibliographies, context, self._entries
        )
        context = Context(
            files,
            dict.fromkeys(state.labels, Target()) | outline.numbering.labels,
            entries,
            tuple(state.declared.image_folders),
            find_language(state, outline.sections),
            has_bibliography,
            state.problems,
        )
        self._blocks.begin(forget=context != self._context)
        self._context = context
        sections = read_sections(outline.sections, context, self._blocks)
        if not any(section.paragraphs for section in sections):
            cause = f" ({state.problems[0]})" if state.problems else ""
            raise TexdeckError(f"{root.name} has no prose to make slides from{cause}; write some")
        front = self._blocks.call(
            root, context, read_front_matter, outline.front_matter, outline.title_pages
        )
        order = {name: index for index, name in enumerate(files.texts)}
        problems = sorted(set(state.problems), key=lambda p: (order.get(p.source.file, 0), p))
        name = root.stem.replace("_", " ").replace("-", " ")
        return Paper(
            root=root,
            title=front.title or plain_words(name[:1].upper() + name[1:], Source(root.name, 1)),
            authors=front.authors,
            institutes=front.institutes,
            sections=sections,
            references={key: entry.reference(key) for key, entry in entries.items()},
            preamble=Preamble(
                state.document_class or "article",
                state.class_options,
                find_engine(state, files.text(root.name)),
                tuple(state.declared.packages),
                tuple(state.declared.definitions),
            ),
            language=context.language,
            files=tuple(order),
            problems=tuple(problems),
        )

    def _expand(self, root: Path, buffers: Buffers | None) -> tuple[Expander, Nodes]:
        """Starts again if the paper declares an encoding, verbatim text or acronyms too late."""
        terms: dict[str, dict[str, Nodes]] = {}
        for _ in range(3):
            if not self._files.begin(buffers):
                self._context = None
            expander = Expander(self._files, self._libraries, self._stretches)
            state = expander.state
            state.declared.terms.update(terms)
            state.changed(tuple((key, *map(tuple, term.values())) for key, term in terms.items()))
            body = expander.read(root.name)
            syntax = Syntax().changed(state.declared.syntax)
            if syntax != self._files.syntax:
                self._start(root, syntax)
            elif state.unknown_terms.isdisjoint(state.declared.terms):
                break
            else:
                terms = state.declared.terms
        return expander, body
