"""Reads a LaTeX project into a `Paper`."""

import posixpath
from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from texdeck.errors import TexdeckError
from texdeck.language.sentences import plain_words
from texdeck.paper import Paper, Paragraph, Phrase, Preamble, Problem, Section, Source, Visual
from texdeck.reader import bibliography, limits
from texdeck.reader.blocks import read_heading, read_paragraph, read_visual
from texdeck.reader.drafts import ParagraphDraft, SectionDraft
from texdeck.reader.expander import Expander
from texdeck.reader.files import Buffers, Files
from texdeck.reader.front import read_front_matter
from texdeck.reader.languages import find_engine, find_language, guess_language
from texdeck.reader.lexer import Syntax
from texdeck.reader.loading import Libraries
from texdeck.reader.nodes import Nodes
from texdeck.reader.pointers import Context, Target
from texdeck.reader.project import find_root
from texdeck.reader.state import State
from texdeck.reader.structure import Outline

T = TypeVar("T")


def read_paper(path: Path, buffers: Buffers | None = None) -> Paper:
    """`path` is any file of the project. `buffers` hold text that is not saved yet."""
    return Reader().read(path, buffers)


class Reader:
    """Keeps the lines, paragraphs and visuals of its last read, and redoes only what changed."""

    def __init__(self) -> None:
        self._root: Path | None = None
        self._files = Files(Path(), Syntax())
        self._libraries: Libraries = {}
        self._context: Context | None = None
        self._entries = _Memory()
        self._blocks = _Memory()

    def read(self, path: Path, buffers: Buffers | None = None) -> Paper:
        root = find_root(path, buffers)
        if root != self._root:
            self._start(root, Syntax())
        try:
            return self._read(root, buffers)
        except RecursionError:
            raise limits.too_deep(Source(root.name, 1)) from None

    def _start(self, root: Path, syntax: Syntax) -> None:
        self._root, self._files, self._libraries = root, Files(root.parent, syntax), {}

    def _read(self, root: Path, buffers: Buffers | None) -> Paper:
        expander, body = self._expand(root, buffers)
        state, files = expander.state, self._files
        if not state.in_body:
            raise TexdeckError(
                f"{root.name} has no \\begin{{document}}; name the paper's main file"
            )
        bare = Context(files, problems=state.problems)
        outline = Outline(state, bare)
        outline.read(expander.preamble, body)
        language = find_language(state, [p for s in outline.sections for p in _paragraphs(s)])
        entries, has_bibliography = self._bibliography(root, state, outline, bare)
        context = Context(
            files,
            dict.fromkeys(state.labels, Target()) | outline.numbering.labels,
            {key: reference for key, (reference, _) in entries.items()},
            {key: label for key, (_, label) in entries.items()},
            tuple(state.declared.image_folders),
            language,
            has_bibliography,
            state.problems,
        )
        self._blocks.begin(context, keep=context == self._context)
        self._context = context
        sections = self._sections(outline.sections, context)
        if not any(section.paragraphs for section in sections):
            cause = f" ({state.problems[0]})" if state.problems else ""
            raise TexdeckError(
                f"{root.name} has no prose to make slides from{cause}; write some first"
            )
        commands = tuple((name, tuple(map(tuple, given))) for name, given in outline.front_matter)
        front = self._blocks.get(read_front_matter, commands, tuple(outline.title_pages))
        preamble = Preamble(
            state.document_class or "article",
            state.class_options,
            find_engine(state, files.text(root.name)),
            tuple(state.declared.packages),
            tuple(state.declared.definitions),
        )
        order = {name: index for index, name in enumerate(files.texts)}
        problems = sorted(set(state.problems), key=lambda p: (order.get(p.source.file, 0), p))
        return Paper(
            root,
            *front,
            sections,
            context.references,
            preamble,
            language,
            tuple(order),
            tuple(problems),
        )

    def _expand(self, root: Path, buffers: Buffers | None) -> tuple[Expander, Nodes]:
        """Starts again if the paper declares an encoding, or verbatim text of its own."""
        for _ in range(3):
            if not self._files.begin(buffers):
                self._context = None
            expander = Expander(self._files, self._libraries)
            body = expander.read(root.name)
            syntax = Syntax().changed(expander.state.declared.syntax)
            if syntax == self._files.syntax:
                break
            self._start(root, syntax)
        return expander, body

    def _bibliography(
        self, root: Path, state: State, outline: Outline, context: Context
    ) -> tuple[dict[str, tuple[Any, str]], bool]:
        files, memory = self._files, self._entries
        memory.begin(context, keep=True)
        cited = frozenset(state.cited)
        entries: dict[str, bibliography.Entry] = {}
        missing = []
        has_any = bool(outline.bibliographies)
        for name, source in reversed(state.declared.bibliographies):
            file = files.find(name, ("", posixpath.dirname(source.file)), (".bib", ""))
            if file and (file.endswith(".bib") or files.may_include(file)):
                text = files.text(file, limits.MOST_BIB_MEGABYTES)
                entries |= memory.get(bibliography.read_bib, file, text, cited)
                has_any = True
            else:
                missing.append(Problem(source, f"cannot find the bibliography {name}"))
        for environment in outline.bibliographies:
            entries |= memory.get(bibliography.read_items, environment.children, cited)
        rest = cited.difference(entries)
        if rest and (file := files.find(root.stem, ("",), (".bbl",))):
            entries |= memory.get(bibliography.read_bbl, file, files.text(file), rest)
            has_any = True
        if cited.difference(entries):
            state.problems += missing
        found = {key: entries[key] for key in state.cited if key in entries and entries[key].label}
        references = memory.get(_references, tuple(found.items()))
        return references, has_any or not missing

    def _sections(self, drafts: list[SectionDraft], context: Context) -> tuple[Section, ...]:
        abstracts = [draft for draft in drafts if draft.abstract and draft.blocks]
        if len(abstracts) > 1:  # The others are translations.
            own = [
                a for a in abstracts if guess_language(_paragraphs(a)) in (context.language, None)
            ]
            abstracts = own[:1] or abstracts[:1]
        drafts = abstracts + [draft for draft in drafts if not draft.abstract]
        ranks = sorted({d.rank for d in drafts if d.rank is not None and not d.abstract})
        sections = []
        for draft in drafts:
            title = self._blocks.get(read_heading, draft.title)
            if draft.abstract and not title:
                title = plain_words(context.noun("Abstract"), draft.source)
            level = ranks.index(draft.rank) + 1 if draft.rank in ranks and not draft.abstract else 1
            paragraphs, visuals = self._content(draft)
            if paragraphs or visuals or draft.title:
                flags = draft.appendix and not draft.abstract, draft.abstract, draft.directives
                sections.append(Section(title, level, draft.source, paragraphs, visuals, *flags))
        return tuple(sections)

    def _content(self, section: SectionDraft) -> tuple[tuple[Paragraph, ...], tuple[Visual, ...]]:
        paragraphs: list[Paragraph] = []
        visuals = []
        waiting: Phrase = ()  # A run-in heading that stood alone.
        for draft in section.blocks:
            if isinstance(draft, ParagraphDraft):
                heading, paragraph = self._blocks.get(read_paragraph, draft)
                if paragraph and waiting and not heading:
                    paragraph = replace(paragraph, heading=waiting)
                waiting = () if paragraph else heading or waiting
                paragraphs += [paragraph] if paragraph else []
            else:
                visuals.append(self._blocks.get(_placed_visual, draft, len(paragraphs)))
        return tuple(paragraphs), tuple(visuals)


class _Memory:
    """The results of one read, with their warnings, for the next read to take over."""

    def __init__(self) -> None:
        self._old: dict[Hashable, tuple[Any, list[Problem]]] = {}
        self._new: dict[Hashable, tuple[Any, list[Problem]]] = {}

    def begin(self, context: Context, keep: bool) -> None:
        self._context = context
        self._old, self._new = self._new if keep else {}, {}

    def get(self, function: Callable[..., T], *arguments: Hashable) -> T:
        problems, key = self._context.problems, (function, arguments)
        if known := self._old.pop(key, None):
            problems += known[1]
        else:
            start = len(problems)
            known = function(*arguments, self._context), problems[start:]
        self._new[key] = known
        result: T = known[0]
        return result


def _paragraphs(section: SectionDraft) -> list[ParagraphDraft]:
    return [block for block in section.blocks if isinstance(block, ParagraphDraft)]


def _placed_visual(draft: Any, after: int, context: Context) -> Visual:
    return replace(read_visual(draft, context), after=after)


def _references(entries: Any, context: Context) -> dict[str, tuple[Any, str]]:
    return {key: (entry.reference(key), entry.label) for key, entry in entries}
