"""What a paper has declared so far."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from texdeck.paper import Definition, Package, Problem, Source
from texdeck.reader.macros import Macro
from texdeck.reader.nodes import Node, Nodes


class Theorem(NamedTuple):
    name: Nodes
    counter: str  # Empty if it has no number.
    within: str = ""
    label_prefix: str | None = None  # tcolorbox's theorems take {title}{label}.


@dataclass
class Declarations:
    """The part that a style or class file hands on to the paper that loads it."""

    macros: dict[str, Macro] = field(default_factory=dict)
    environments: dict[str, Macro] = field(default_factory=dict)
    switches: dict[str, bool] = field(default_factory=dict)  # "ifdraft", or a toggle's name.
    theorems: dict[str, Theorem] = field(default_factory=dict)
    aliases: dict[str, str] = field(
        default_factory=dict
    )  # Lists and floats, by what they are like.
    terms: dict[str, dict[str, Nodes]] = field(default_factory=dict)  # Acronyms and the glossary.
    packages: list[Package] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    image_folders: list[str] = field(default_factory=list)
    bibliographies: list[tuple[str, Source]] = field(default_factory=list)
    syntax: list[tuple[str, str]] = field(default_factory=list)  # Changes to `Syntax`, by field.
    counters: list[Node] = field(default_factory=list)  # A library's commands about numbering.
    languages: list[str] = field(default_factory=list)  # The main one last.

    def absorb(self, other: "Declarations") -> None:
        for name, theirs in vars(other).items():
            ours = getattr(self, name)
            ours.update(theirs) if isinstance(ours, dict) else ours.extend(theirs)


@dataclass
class State:
    declared: Declarations = field(default_factory=Declarations)
    problems: list[Problem] = field(default_factory=list)
    document_class: str = ""
    class_options: str = ""
    library: str = ""  # ".sty" or ".cls" while one is read.
    options: tuple[str, ...] = ()  # Those that the library was loaded with.
    in_body: bool = True  # A file with no \documentclass is all body.
    expl3: bool = False
    visual_depth: int = 0
    picture_depth: int = 0
    steps: int = 0
    version: int = 0  # Stands for every change so far to what commands mean.
    labels: list[str] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)
    unknown_terms: set[str] = field(default_factory=set)
    used_terms: set[str] = field(default_factory=set)
    # For each open group, the macros to restore when it ends.
    scopes: list[dict[str, Macro | None]] = field(default_factory=list)
    followable: dict[Macro, bool] = field(default_factory=dict)

    def define(self, name: str, macro: Macro | None, everywhere: bool = False) -> None:
        macros = self.declared.macros
        if self.scopes and not everywhere:
            self.scopes[-1].setdefault(name, macros.get(name))
        if macro:
            macros[name] = macro
        else:
            macros.pop(name, None)
        self.changed(name)

    def changed(self, what: Hashable) -> None:
        self.version = hash((self.version, what))
        self.followable.clear()

    def close_scope(self) -> None:
        for name, macro in self.scopes.pop().items():
            self.define(name, macro, everywhere=True)

    def warn(self, source: Source, message: str) -> None:
        self.problems.append(Problem(source, message))
