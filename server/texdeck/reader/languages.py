"""The language that a paper is written in, and the TeX engine that it needs."""

import re
from collections import Counter
from collections.abc import Sequence

from texdeck.reader.drafts import ParagraphDraft, SectionDraft
from texdeck.reader.nodes import TEXT
from texdeck.reader.state import State
from texdeck.reader.vocabulary import pairs, table

_COMMON_WORDS = {
    "english": "the and of to is that with we this are for which",
    "french": "le les des est et une dans nous pour sur du qui au sont cette",
    "ngerman": "der die und das ist mit von wir den nicht eine für wird werden",
    "spanish": "el los las y del es por con una para como más",
    "italian": "il di che è della per gli sono delle nel questo",
    "portuguese": "os da do uma não são em com dos ao foi",
    "dutch": "het een van zijn voor niet dat wordt deze",
    "polish": "się jest nie oraz że w z dla przez",
    "russian": "и в на что для с не по это",
}
_LANGUAGE_OF = {word: name for name, words in _COMMON_WORDS.items() for word in words.split()}
_SAME = pairs("""
    francais=french frenchb=french acadian=french german=ngerman germanb=ngerman austrian=ngerman
    naustrian=ngerman brazil=portuguese brazilian=portuguese portuges=portuguese american=english
    british=english UKenglish=english USenglish=english australian=english canadian=english
""")
_OTHER_LANGUAGES = table("""
    catalan czech danish finnish greek hungarian magyar norsk romanian slovak slovene swedish
    turkish ukrainian bulgarian croatian serbian vietnamese indonesian
""")
_SAMPLES = 24  # Paragraphs, from all over the paper.
_MAGIC_PROGRAM = re.compile(r"%+ *! *TeX +(?:TS-)?program *[=:] *(pdf|xe|lua)latex", re.IGNORECASE)
_NEEDS_LUA = table("luacode luatexja luatexja-fontspec luamplib lua-ul luaotfload luatextra")
_NEEDS_UNICODE = table("fontspec polyglossia unicode-math xeCJK xltxtra mathspec xunicode ctex")


def guess_language(sections: Sequence[SectionDraft]) -> str | None:
    """By its commonest words, if they leave no doubt."""
    paragraphs = [
        b for section in sections for b in section.blocks if isinstance(b, ParagraphDraft)
    ]
    votes: Counter[str] = Counter()
    count = 0
    for paragraph in paragraphs[:: max(1, len(paragraphs) // _SAMPLES)]:
        text = " ".join(node.text for node in paragraph.nodes[:40] if node.kind is TEXT)
        words = text.lower().split(None, 40)[:40]
        count += len(words)
        votes.update(_LANGUAGE_OF[word] for word in words if word in _LANGUAGE_OF)
    (best, most), (_, second) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    return best if most >= max(3, 2 * second, count // 16) else None


def find_language(state: State, sections: Sequence[SectionDraft]) -> str:
    listed = state.class_options.split(",")
    for package in state.declared.packages:
        listed += package.options.split(",") if package.name == "babel" else []
    listed.sort(key=lambda option: option.startswith("main"))
    names = [option.rpartition("=")[2].strip() for option in (*listed, *state.declared.languages)]
    names = [_SAME.get(name, name) for name in names]
    declared = [name for name in names if name in _COMMON_WORDS or name in _OTHER_LANGUAGES]
    guessed = guess_language(sections)
    if declared and declared[-1] in _OTHER_LANGUAGES and guessed not in ("english", *declared):
        return declared[-1]
    return guessed or (declared[-1] if declared else "english")


def find_engine(state: State, root_text: str) -> str:
    if magic := _MAGIC_PROGRAM.search(root_text, 0, 4000):
        return f"{magic[1].lower()}latex"
    packages = {package.name for package in state.declared.packages}
    if packages & _NEEDS_LUA:
        return "lualatex"
    return "xelatex" if packages & _NEEDS_UNICODE or "ctex" in state.document_class else "pdflatex"
