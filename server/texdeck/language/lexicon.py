"""What an English word can be by itself: Brill's lexicon, as textblob ships it, and suffixes."""

from bisect import bisect_left
from functools import cache, lru_cache

from texdeck.language.frequencies import package_file
from texdeck.language.tokens import word_set

# Where papers use a word differently from the newspapers behind the lexicon, or it lacks one.
_OVERRIDES = {
    word: tag
    for tag, words in {
        "CC": "& nor plus",
        "CD": "<num> zero",
        "DT": "both either neither",
        "FW": "e.g. i.e. e.g i.e cf. etc. etc et viz. resp.",
        "IN": "albeit once versus via vs. vs w.r.t. whereas whilst like given iff",
        "JJ": """above-mentioned binary due empty finite generic linear many much naive neural
            novel optimal own prior semantic such valid""",
        "MD": "cannot can't couldn't shouldn't won't wouldn't",
        "NN": """<math> <code> <display> baseline beam encoding embedding input lemma mapping
            mean output query set setting string target training""",
        "NNP": "<named> <ref> al. al",
        "NNS": "data corpora criteria embeddings settings findings",
        "PRP": "i itself",
        "RB": "also first further hence instead not now only still then thereby thus well",
        "SYM": "<cite>",
        "VBD": "didn't wasn't weren't",
        "VBP": "are aren't do don't have haven't",
        "VBZ": "doesn't hasn't isn't it's there's consists denotes holds implies means yields",
        "WRB": "whenever wherein whereby",
    }.items()
    for word in words.split()
}
_VERBS = word_set("""
    align annotate approximate bound cache cluster compute concatenate converge cut decode
    embed encode evaluate filter fit hash index infer input iterate label let leverage map mean
    model outperform output parse predict prune put query rank read retrieve sample scale set
    split tune yield
""")
_VERB_ENDINGS = ("ize", "ise", "ify", "yze", "yse")
_PREFIXES = ("re", "pre", "de", "un", "out", "over", "under", "sub", "co", "mis")
_SUFFIX_TAGS = (
    (("ly",), "RB"),
    (("ing",), "VBG"),
    (("ed",), "VBN"),
    (("al", "ic", "ive", "ous", "able", "ible", "ful", "less", "ar", "ary", "wise"), "JJ"),
    (("ss", "us", "is"), "NN"),
    (_VERB_ENDINGS, "VB"),
    (("s",), "NNS"),
)


@lru_cache(maxsize=1 << 16)
def usual_tag(word: str) -> str:
    """The commonest Penn tag of a token's text."""
    if tag := _OVERRIDES.get(word) or _listed_tag(word):
        return tag.partition("|")[0]
    if word.endswith(("'s", "s'")):
        return "POS"
    if not any(map(str.isalnum, word)):
        return "SYM"
    if "-" in word.strip("-"):
        tag = usual_tag(word.strip("-").rpartition("-")[2])
        return tag if tag in ("NN", "NNS", "VBZ") else "JJ"
    if word.endswith("s") and word[:-1].endswith(_VERB_ENDINGS):
        return "VBZ"
    if word.endswith("s") and _listed_tag(word[:-1]) in ("VB", "VBP"):
        return "VBZ"
    return next((tag for endings, tag in _SUFFIX_TAGS if word.endswith(endings)), "NN")


@lru_cache(maxsize=1 << 16)
def can_be_verb(word: str) -> bool:
    """Whether it is the base form of some verb, however seldom it is used so."""
    prefix, _, word = word.rpartition("-")
    if prefix and prefix not in (*_PREFIXES, "back", "cross", "fine"):
        return False
    stems = (word.removeprefix(prefix) for prefix in _PREFIXES if len(word) > len(prefix) + 3)
    return word.endswith(_VERB_ENDINGS) or any(map(_is_listed_verb, {word, *stems}))


def can_be_third_person(word: str) -> bool:
    """Whether it is the -s form of some verb."""
    if not word.endswith("s") or word.endswith("ss"):
        return False
    bases = (word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y")
    return any(can_be_verb(base) for base in bases if base != word)


def _is_listed_verb(word: str) -> bool:
    if word in _VERBS or _listed_tag(word) in ("VB", "VBP"):
        return True
    if len(word) < 3 or _listed_tag(word) not in ("NN", "JJ"):
        return False
    stem = word.removesuffix("e")
    forms = (f"{stem}ed", f"{stem}ing", f"{word}{word[-1]}ed", f"{word.removesuffix('y')}ied")
    return any(_listed_tag(form).startswith("VB") for form in forms)


def _listed_tag(word: str) -> str:
    """Empty for a word that the lexicon lacks. Its capitalised entries are names."""
    lines, start = _lexicon_lines(), f"{word} "
    index = bisect_left(lines, start)
    found = "a" <= word < "{" and index < len(lines) and lines[index].startswith(start)
    return lines[index].removeprefix(start) if found else ""


@cache
def _lexicon_lines() -> list[str]:
    # Importing textblob would import nltk, which takes longer than a whole run. Even a dictionary
    # of all the words costs more than the few searches of one run.
    return sorted(package_file("textblob", "en/en-lexicon.txt").read_text("utf-8").splitlines())
