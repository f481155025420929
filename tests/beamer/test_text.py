from hypothesis import given, settings
from hypothesis import strategies as st

from support.papers import sentence
from support.typesetting import whole
from texdeck.beamer.characters import spell
from texdeck.beamer.scan import group_end, live_text, scan, split_list
from texdeck.beamer.text import escape, write_bullets, write_words
from texdeck.deck import Bullet

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
latex = st.text(alphabet="\\{}%,$#&_^~ \n\r\u2028ab[]", max_size=30)


def test_neighbours_share_the_braces_of_a_style():
    words = sentence(r"A \emph{very \textbf{long} pipe} leaks.").words
    assert write_words(words) == r"A \emph{very \textbf{long} pipe} leaks."
    assert write_words(words[2:]) == r"\emph{\textbf{long} pipe} leaks."


def test_an_item_cannot_start_with_an_overlay_or_a_label():
    bullets = [whole(sentence(text)) for text in ("[Most] pipes leak.", "[5] pipes leak.")]
    items = write_bullets(bullets).split("\n")[1:-1]
    assert [item.strip()[:8] for item in items] == [r"\item {}"] * 2


def test_sub_bullets_nest_and_highlights_replace_emphasis():
    first = whole(sentence(r"A \emph{weir} dams it."), highlighted=frozenset({1}))
    second = Bullet(sentence("It is low."), (2,), depth=1)
    assert write_bullets([first, second]).split("\n") == [
        r"\begin{itemize}",
        r"  \item A \alert{weir} dams it.",
        r"    \begin{itemize}",
        r"      \item Low",
        r"    \end{itemize}",
        r"\end{itemize}",
    ]


@seeded
@given(latex)
def test_escaped_text_is_one_balanced_line_without_commands_of_its_own(text):
    escaped = escape(text)
    assert len(escaped.splitlines()) <= 1
    assert live_text(escaped) == escaped
    assert group_end(f"{{{escaped}}}x", 0) == len(escaped) + 2
    assert all(name.startswith("text") for name in scan(escaped).commands)


@seeded
@given(st.lists(st.from_regex(r"[a-z]{1,3}(=\{[a-z],[a-z]\})?", fullmatch=True), max_size=4))
def test_a_list_splits_only_at_its_own_commas(entries):
    assert split_list(" , ".join(entries)) == entries


@seeded
@given(st.characters(min_codepoint=0x80))
def test_a_character_is_spelt_in_balanced_ascii_or_not_at_all(character):
    spelt = spell(character) or ""
    assert spelt.isascii()
    assert group_end(f"{{{spelt}}}x", 0) == len(spelt) + 2


def test_comments_and_verbatim_text_use_nothing():
    uses = scan("\\a % \\b\n\\verb|\\c| \\begin{lstlisting}\n\\d\n\\end{lstlisting} \\% \\e")
    assert uses.commands == {"a", "begin", "end", "e"}
