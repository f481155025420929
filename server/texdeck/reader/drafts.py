"""The paper's blocks before they are put into words. Equal drafts give equal blocks."""

from dataclasses import dataclass, field
from typing import NamedTuple

from texdeck.paper import Directives, Source, VisualKind
from texdeck.reader.nodes import Node

Content = tuple[Node, ...]


class ParagraphDraft(NamedTuple):
    nodes: Content = ()
    heading: Content = ()
    list_depth: int = 0
    numbered: bool = False
    in_proof: bool = False
    directives: Directives = Directives()


class VisualDraft(NamedTuple):
    kind: VisualKind
    source: Source
    environment: str
    content: Content
    name: str = ""  # In English, except for a theorem.
    number: str = ""
    labels: tuple[str, ...] = ()
    title: Content = ()
    caption: Content = ()
    parts: tuple["VisualDraft", ...] = ()
    id: str = ""
    directives: Directives = Directives()


@dataclass
class SectionDraft:
    title: Content
    rank: int | None  # 0 for a chapter, 1 for a section. None where there is no heading.
    source: Source
    appendix: bool = False
    abstract: bool = False
    directives: Directives = field(default_factory=Directives)
    blocks: list[ParagraphDraft | VisualDraft] = field(default_factory=list)
