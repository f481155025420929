from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types
from pygls.workspace import PositionCodec

from texdeck.lsp.text import Text

contents = st.lists(st.sampled_from(["a", "é", "🍅", "\n", "\r\n", "\f", "\u2028"])).map("".join)
codecs = st.sampled_from(["utf-8", "utf-16", "utf-32"]).map(PositionCodec)


@settings(derandomize=True)
@given(contents, contents, codecs)
def test_the_edits_turn_one_text_into_the_other(old, new, codec):
    text = Text(old, codec)
    for edit in reversed(text.edits_to(new)):
        text = Text(text.replaced(edit.range, edit.new_text), codec)
    assert text.content == new


def test_only_the_lines_that_differ_are_touched():
    (edit,) = Text("one\ntwo\nthree\n", PositionCodec()).edits_to("one\n2\nthree\n")
    assert edit == types.TextEdit(types.Range(types.Position(1, 0), types.Position(2, 0)), "2\n")


def test_a_column_past_the_end_of_a_line_means_that_end():
    text = Text("a🍅\r\nb", PositionCodec())
    past = types.Position(0, 99)
    assert text.replaced(types.Range(past, past), "!") == "a🍅!\r\nb"
