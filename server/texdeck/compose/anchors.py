"""Ties each visual to the text that refers to it, and weighs how much the paper leans on it."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass

from texdeck.compose.material import Material
from texdeck.compose.selection import Part, is_demanded
from texdeck.language.roles import Role
from texdeck.language.weights import terms
from texdeck.paper import Paragraph, Sentence, Visual, VisualKind, WordKind

_KIND_WEIGHTS = {
    VisualKind.FIGURE: 1.0,
    VisualKind.TABLE: 0.85,
    VisualKind.ALGORITHM: 0.7,
    VisualKind.LISTING: 0.62,
    VisualKind.FORMULA: 0.58,
}
_THEOREM_WEIGHTS = (
    (re.compile(r"th[eé]or|satz|conjecture"), 0.9),
    (re.compile(r"d[eé]fin|problem|prop"), 0.65),
    (re.compile(r"corol|ex[ae]mple|beispiel|assum|hypoth"), 0.5),
    (re.compile(r"remar|note|proof"), 0.15),
)
_OTHER_THEOREM_WEIGHT = 0.35
_SMALL_PRINT = re.compile(
    r"hyper-?parameter|notation|abbreviation|shorthand|list of symbols|parameters used"
    r"|(prior|parameter) (\w+ )?(range|value|setting)",
    re.IGNORECASE,
)
_POINTS_OUTSIDE = re.compile(r"\b(Eq|Alg|Sec)[a-z]*\.?[ ~]\(?\d", re.IGNORECASE)
FLOATS = (VisualKind.FIGURE, VisualKind.TABLE, VisualKind.ALGORITHM)


@dataclass(frozen=True, eq=False)
class Anchor:
    visuals: tuple[Visual, ...]  # One, or the formulas of one sentence.
    part: Part
    position: float
    mentions: tuple[Sentence, ...]  # The sentences nearby that point at it or hold it.
    paragraphs: tuple[Paragraph, ...]  # Where its bullets may come from.
    weight: float

    @property
    def needs_words(self) -> bool:
        """With no caption, a formula or listing says nothing unless the text introduces it."""
        visual = self.visuals[0]
        return visual.kind in (VisualKind.FORMULA, VisualKind.LISTING) and not visual.caption


def find_anchors(material: Material) -> list[Anchor]:
    mentions = _mentions(material)
    anchors = []
    paired: set[Visual] = set()
    for part in material.parts:
        formulas = {visual.id: visual for visual in part.visuals}
        for visual in part.visuals:
            if visual in paired:
                continue
            found = {s: None for label in (visual.id, *visual.labels) for s in mentions[label]}
            holder = next((s for s in found if visual.id in displays_in(s)), None)
            # A sentence with several displays is one statement, and half of it may mislead.
            names = displays_in(holder) if holder else [visual.id]
            group = tuple(formulas[name] for name in names if name in formulas)
            paired.update(group)
            anchor = _anchor(material, group, list(found), holder)
            if anchor and (len(group) == len(names) <= 2 or is_demanded(visual.directives)):
                anchors.append(anchor)
    return anchors


def displays_in(sentence: Sentence) -> list[str]:
    return [t for word in sentence.words if word.kind is WordKind.DISPLAY for t in word.targets]


def _mentions(material: Material) -> defaultdict[str, list[Sentence]]:
    mentions = defaultdict(list)
    for paragraph in material.paragraphs():
        for sentence in paragraph.sentences:
            for word in sentence.words:
                if word.kind in (WordKind.REFERENCE, WordKind.DISPLAY):
                    for target in word.targets:
                        mentions[target].append(sentence)
    return mentions


def _anchor(
    material: Material, group: tuple[Visual, ...], found: list[Sentence], holder: Sentence | None
) -> Anchor | None:
    visual = group[0]
    home = material.part_of[visual]
    weight = _weight(visual, len(found) - bool(holder), home)
    if len(_title_terms(visual).intersection(terms(material.title))) >= 2:
        weight *= 1.2  # It shows what the paper is named for.
    found.sort(key=material.position.__getitem__)
    if visual.kind in FLOATS and found:
        # A float may stand anywhere. It belongs where the text discusses it.
        parts = [material.part_of[material.paragraph_of[sentence]] for sentence in found]
        previews = (Role.ABSTRACT, Role.INTRODUCTION)
        part = home if home in parts else min(parts, key=lambda other: other.role in previews)
        near = tuple(s for s, other in zip(found, parts, strict=True) if other is part)
        paragraphs = tuple(dict.fromkeys(material.paragraph_of[s] for s in near))
        return Anchor(group, part, material.position[near[0]], near, paragraphs, weight)
    if holder:
        paragraph = material.paragraph_of[holder]
        return Anchor(group[:2], home, material.position[holder], (holder,), (paragraph,), weight)
    around = home.section.paragraphs[max(0, visual.after - 1) : visual.after + 1]
    paragraphs = tuple(paragraph for paragraph in around if paragraph in material.selected)
    # A formula whose sentence was left out is a step of a proof, or the like.
    orphan = visual.kind is VisualKind.FORMULA and bool(around) and around[0] not in paragraphs
    if (orphan or not home.in_talk) and not is_demanded(visual.directives):
        return None
    near = tuple(s for s in found if material.paragraph_of[s] in paragraphs)
    return Anchor(group, home, material.position[visual], near, paragraphs, weight)


def _title_terms(visual: Visual) -> set[str]:
    return set(terms(visual.caption[0].words if visual.caption else visual.title))


def _weight(visual: Visual, mentions: int, home: Part) -> float:
    if visual.kind is VisualKind.THEOREM:
        name = f"{visual.name} {visual.environment}".lower()
        weights = (weight for pattern, weight in _THEOREM_WEIGHTS if pattern.search(name))
        weight = next(weights, _OTHER_THEOREM_WEIGHT) * (1.15 if visual.title else 1.0)
        weight *= _clarity(visual)
    else:
        weight = _KIND_WEIGHTS[visual.kind]
    if visual.kind is VisualKind.ALGORITHM and _POINTS_OUTSIDE.search(visual.latex):
        weight *= 0.85
    if visual.caption and _SMALL_PRINT.search(visual.caption[0].text):
        weight *= 0.4
    if visual.kind in FLOATS and home.role is Role.RESULTS:
        weight *= 1.1
    return weight * (0.85 + 0.25 * math.log2(1 + min(mentions, 7)))


def _clarity(theorem: Visual) -> float:
    """A statement that is very short or long, or points at the paper, is hard to follow."""
    words = [word for sentence in theorem.statement for word in sentence.words]
    points = any(word.kind is WordKind.REFERENCE for word in words)
    symbols = sum(word.kind is WordKind.MATH for word in words)
    if len(words) < 9:
        return 0.6  # All that it says is in the names that it uses.
    return (0.6 if points else 1.0) * (0.75 if symbols > 14 or len(words) > 110 else 1.0)
