"""What each section does in the paper, told from its heading and its place."""

import re
from enum import StrEnum

from texdeck.paper import Paper, Section, plain_text


class Role(StrEnum):
    ABSTRACT = "abstract"
    INTRODUCTION = "introduction"
    BACKGROUND = "background"
    RELATED = "related"
    METHOD = "method"
    RESULTS = "results"
    DISCUSSION = "discussion"
    CONCLUSION = "conclusion"
    PROOF = "proof"
    FORMALITY = "formality"  # Thanks, declarations, road maps and lists of symbols.
    APPENDIX = "appendix"


# The first row that matches the lower-cased heading decides. English, French, German, Spanish.
_HEADINGS = {
    Role.APPENDIX: r"^(appendi|annex|anhang|apéndice|supplement|supporting information)",
    Role.FORMALITY: (
        r"acknowledg|remerciement|danksagung|agradecimiento|^funding|^declaration|^disclos"
        r"|^(authors?.?|credit authorship) contribution|(conflicts? of|competing) interest"
        r"|(data|code|software|materials?) availability|^availability|^open source|^dedication"
        r"|^ethic(s|al) (statement|consideration|approval)|^ethics$|reproducibility|checklist"
        r"|^(broader impacts?|impact statement)$|^references$|^bibliogra|^références$"
        r"|^(nomenclature|abbreviations|acronyms|glossary|keywords|preface|contents)$|^list of"
        r"|(structure|organi[sz]ation|outline|plan) (of|du|de) (the |this |la )?"
        r"(paper|thesis|article|report|document|thèse|mémoire)|^road ?map$"
        r"|^((paper|thesis) )?(outline|organi[sz]ation)$|^(paper|thesis) structure$"
    ),
    Role.ABSTRACT: r"^(abstract|résumé|resumen|kurzfassung)$",
    Role.PROOF: r"^((omitted|deferred|missing) )?proofs?$|^(proofs?|preuves?|beweis) (of|d[eu]s?)",
    Role.INTRODUCTION: r"^introduc|^einleitung|^einführung|^motivations?$|contributions?$",
    Role.CONCLUSION: (
        r"conclu|^summary( and|$)|^(future|further) (work|research|direction)|outlook"
        r"|^perspectives?$|^fazit|^zusammenfassung|^ausblick|^(final|closing) remarks"
    ),
    Role.RELATED: (
        r"(related|previous|prior|earlier) (work|research|literature|stud|art|approach)"
        r"|literature (review|survey)|^state of the art|état de l.art|travaux (connexes|liés)"
        r"|verwandte arbeiten"
    ),
    Role.BACKGROUND: (
        r"background|pr[eé]limina|^notations?|^basics|^reminders?|prerequisites|^rappels?"
        r"|^grundlagen|^contexte"
    ),
    Role.RESULTS: r"^(main )?r[eé]sult|ergebnis",
    Role.DISCUSSION: r"^discus|^diskussion|^limitations?|threats to validity|^lessons",
    Role.METHOD: r"^(materials? and )?m[eé]thod|^experimental (section|procedure|set-?up|method)",
}
_RESULTS = re.compile(
    r"r[eé]sult|exp[eé]ri[me]|[eé]valuation|benchmark|^performance|ablation|case stud|findings"
    r"|^(error |qualitative |empirical )?analys[ie]s$|^empirical|^numerical (ex|test|stud)|^tests?$"
)
_PATTERNS = {role: re.compile(pattern) for role, pattern in _HEADINGS.items()}
# A subsection takes its parent's role unless its own heading names one of these.
_OVERRIDING = {Role.FORMALITY, Role.PROOF, Role.RELATED, Role.CONCLUSION}
_INHERITED = {Role.APPENDIX, Role.FORMALITY, Role.PROOF, Role.RELATED, Role.CONCLUSION}


def section_roles(paper: Paper) -> dict[Section, Role]:
    roles: dict[Section, Role] = {}
    parents: list[Section] = []
    opened = False
    for section in paper.sections:
        while parents and parents[-1].level >= section.level:
            parents.pop()
        parent = roles[parents[-1]] if parents else None
        role = _role(section, parent, opened)
        if role is Role.ABSTRACT and role in roles.values():
            role = Role.FORMALITY  # A second abstract is a translation.
        roles[section] = role
        opened |= bool(section.title) and role not in (Role.ABSTRACT, Role.FORMALITY)
        if section.title and role is not Role.ABSTRACT:
            parents.append(section)
    return roles


def _role(section: Section, parent: Role | None, opened: bool) -> Role:
    if section.abstract:
        return Role.ABSTRACT
    if section.appendix:
        return Role.APPENDIX
    heading = plain_text(section.title).lower().lstrip("0123456789. ")
    named = next((role for role, pattern in _PATTERNS.items() if pattern.search(heading)), None)
    if named is Role.RELATED and "background" in heading:
        named = Role.BACKGROUND
    if named is None and _RESULTS.search(heading):
        named = Role.RESULTS
    if parent is None:
        return named or (Role.METHOD if opened else Role.INTRODUCTION)
    if named is Role.CONCLUSION and parent not in (Role.CONCLUSION, Role.DISCUSSION):
        return parent  # It sums up a chapter, not the paper.
    if named in _OVERRIDING and parent is not Role.APPENDIX:
        return named
    if parent not in _INHERITED and named in (Role.RESULTS, Role.BACKGROUND):
        return named
    return parent
