"""Select: leaves out what no talk shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from texdeck.language.roles import Role, section_roles
from texdeck.paper import Directives, Paper, Paragraph, Section, Visual, plain_text

_LEFT_OUT = {Role.RELATED, Role.PROOF, Role.FORMALITY, Role.APPENDIX}
_LEFT_OUT_HEADING = re.compile(
    r"(proof|preuve|beweis|acknowledg|funding|keywords|road ?map|related work|prior work"
    r"|(paper )?(outline|organi[sz]ation|structure)( of th|\W*$))",
    re.IGNORECASE,
)
_ROAD_MAP = re.compile(
    r"(is|are) (organi[sz]ed|structured|laid out) as follows|est (organisée?|structurée?) comme"
    r"|(rest|remainder|outline|structure) of (this|the) (paper|article|thesis|report|chapter)",
    re.IGNORECASE,
)
_SECTION_POINTER = re.compile(r"\b(sect?(ion)?s?|chap(ter|itre)?s?|§)\.? ?[\dIVX]", re.IGNORECASE)
# With fewer sentences than this, as in a survey, the related work is the talk.
_ENOUGH_SENTENCES = 12


@dataclass(frozen=True, eq=False)
class Part:
    """What a talk may show of one section."""

    section: Section
    role: Role
    parents: tuple[Section, ...]  # Outermost first.
    paragraphs: tuple[Paragraph, ...]
    visuals: tuple[Visual, ...]
    in_talk: bool  # If not, a visual is shown only where the talk's text refers to it.


def select(paper: Paper) -> list[Part]:
    """One part for each section that the author did not skip."""
    parts = list(_parts(paper, _LEFT_OUT))
    body = (part for part in parts if part.role is not Role.ABSTRACT)
    if sum(len(p.sentences) for part in body for p in part.paragraphs) < _ENOUGH_SENTENCES:
        return list(_parts(paper, _LEFT_OUT - {Role.RELATED}))
    return parts


def is_demanded(directives: Directives) -> bool:
    """Whether the author asked for a slide here."""
    return directives.keep or directives.starts_slide or bool(directives.title)


def _parts(paper: Paper, left_out: set[Role]) -> Iterator[Part]:
    parents: list[Section] = []
    for section, role in section_roles(paper).items():
        while parents and parents[-1].level >= section.level:
            parents.pop()
        family = (*parents, section)
        skipped = any(member.directives.skip for member in family) and not section.directives.keep
        wanted = any(is_demanded(member.directives) for member in family)
        in_talk = not skipped and (wanted or role not in left_out)
        paragraphs = tuple(
            paragraph
            for paragraph in section.paragraphs
            if not paragraph.directives.skip
            and (is_demanded(paragraph.directives) or (in_talk and _is_content(paragraph)))
        )
        visuals = tuple(
            visual
            for visual in section.visuals
            if not (visual.directives.skip or visual.broken)
            and (is_demanded(visual.directives) or not (skipped or role is Role.APPENDIX))
        )
        yield Part(section, role, tuple(parents), paragraphs, visuals, in_talk)
        if section.title and role is not Role.ABSTRACT:
            parents.append(section)


def _is_content(paragraph: Paragraph) -> bool:
    if paragraph.in_proof or _LEFT_OUT_HEADING.match(plain_text(paragraph.heading)):
        return False
    if _ROAD_MAP.search(paragraph.sentences[0].text):
        return False
    # A list of contributions points at sections too, but it is written in the first person.
    tour = sum(bool(_SECTION_POINTER.search(s.text[:24])) for s in paragraph.sentences)
    return tour < 2 or 2 * tour <= len(paragraph.sentences)
