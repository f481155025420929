"""What an author does while writing, with the columns of VS Code and with those of Neovim."""

import pytest
import pytest_asyncio
from lsprotocol import types

from support.editing import until
from support.garden import FINDING, MARK, MINE, line_of

pytestmark = pytest.mark.asyncio(loop_scope="module")

SKIP = "Skip this paragraph in the slides"
GIVE = "Give this paragraph a slide"
REGENERATE = "Regenerate this frame"
KEEP = "Keep mine and mark it current"


@pytest.fixture(scope="module", params=["utf-16", "utf-8"])
def encoding(request):
    return request.param


@pytest_asyncio.fixture(loop_scope="module")
async def bullet(editor, paper, results, deck):
    """Opens all three files, and gives the deck's line that states the finding."""
    await editor.generate(paper)
    for path in (paper, results, deck):
        editor.open(path)
    return line_of(editor.texts[deck], "\\item ", "12 percent")


def polish(editor, deck, bullet):
    """Adds an item of the author's own after the finding."""
    item = editor.texts[deck].split("\n")[bullet]
    editor.type(deck, item, f"{item}\n{MINE}")


async def make_stale(editor, results, deck, bullet):
    polish(editor, deck, bullet)
    editor.type(results, "12 percent", "15 percent")
    return await until(lambda: editor.warnings(deck, "stale"))


async def test_the_server_takes_the_editors_columns(editor, encoding):
    assert editor.greeting.capabilities.position_encoding == encoding


async def test_a_readers_warning_comes_and_goes_as_the_author_types(editor, results):
    editor.open(results)
    editor.type(results, FINDING, "\\input{nowhere}")
    (warning,) = await until(lambda: editor.warnings(results, "warning"))
    assert "nowhere" in warning.message
    assert warning.range.start == types.Position(3, editor.units(MARK))
    editor.type(results, "\\input{nowhere}", FINDING)
    await until(lambda: not editor.warnings(results, "warning"))


async def test_closing_the_paper_clears_its_warnings(editor, results):
    editor.open(results, "\\input{nowhere}\n")
    await until(lambda: editor.warnings(results, "warning"))
    editor.close(results)
    await until(lambda: not editor.warnings(results, "warning"))


async def test_an_edited_frame_turns_stale_with_its_source(editor, results, deck, bullet):
    (on_frame,) = await make_stale(editor, results, deck, bullet)
    assert editor.read(deck, on_frame.range).startswith("\\begin{frame}")
    assert on_frame.related_information[0].location.uri == results.as_uri()
    (on_source,) = await until(lambda: editor.warnings(results, "stale"))
    assert on_source.range.start == types.Position(3, editor.units(MARK))

    editor.type(results, "15 percent", "12 percent")
    await until(lambda: not editor.warnings(deck, "stale") + editor.warnings(results, "stale"))


async def test_a_change_on_disk_is_seen(editor, results, deck, bullet):
    editor.close(results)
    results.write_text(results.read_text("utf-8").replace("12", "15"), "utf-8")
    event = types.FileEvent(results.as_uri(), types.FileChangeType.Changed)
    editor.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    await until(lambda: editor.warnings(deck, "stale"))
    assert [message.type for message in editor.messages] == [types.MessageType.Info]


async def test_a_bullet_leads_to_its_sentence(editor, results, deck, bullet):
    (place,) = await editor.definition(deck, bullet, 8)
    assert place.uri == results.as_uri()
    assert editor.read(results, place.range) == FINDING
    assert await editor.definition(deck, 0, 0) is None


async def test_a_paragraph_leads_to_its_slide(editor, results, deck, bullet):
    places = await editor.definition(results, 3, editor.units(MARK + "Night"))
    above = editor.texts[deck].split("\n")[:bullet]
    frame = max(n for n, line in enumerate(above) if line.startswith("\\begin{frame}"))
    assert (deck.as_uri(), frame) in [(place.uri, place.range.start.line) for place in places]


async def test_labels_and_commands_are_left_to_other_servers(editor, results, bullet):
    assert await editor.definition(results, 3, editor.units(MARK) - 2) is None
    assert await editor.hover(results, 3) is None


async def test_a_hover_shows_the_sentence_as_plain_text(editor, results, deck):
    sentence = "Night watering raised the *yield* by [12 percent](command:quit)."
    editor.open(results)
    editor.type(results, FINDING, sentence)
    await editor.generate(results)
    editor.open(deck)
    hover = await editor.hover(deck, line_of(editor.texts[deck], "\\item ", "yield"))
    assert hover.contents == types.MarkupContent("plaintext", f"{sentence}\n\nresults.tex:4")


async def test_regenerating_a_frame_replaces_the_authors_version(editor, results, deck, bullet):
    await make_stale(editor, results, deck, bullet)
    await editor.run((await editor.actions(deck, bullet))[REGENERATE].command)
    assert "15 percent" in editor.texts[deck].split("\n")[bullet]
    assert MINE not in editor.texts[deck]
    assert len(editor.edits) == 1


async def test_keeping_a_frame_ends_its_warning(editor, results, deck, bullet):
    assert list(await editor.actions(deck, bullet)) == [REGENERATE]
    await make_stale(editor, results, deck, bullet)
    mine = "\n".join(editor.texts[deck].split("\n")[bullet : bullet + 2])
    actions = await editor.actions(deck, bullet, only=[types.CodeActionKind.QuickFix])
    await editor.run(actions[KEEP].command)
    await editor.generate(results)
    await until(lambda: not editor.warnings(deck, "stale"))
    assert mine in editor.texts[deck]


async def test_skipping_a_paragraph_takes_it_off_the_slides(editor, results, deck, bullet):
    actions = await editor.actions(results, 3)
    assert list(actions) == [SKIP]
    assert editor.apply(actions[SKIP].edit)
    assert editor.texts[results].split("\n")[2:4] == ["% texdeck: skip", MARK + FINDING]
    await editor.generate(results)
    assert "12 percent" not in editor.texts[deck]


async def test_a_paragraph_is_given_a_slide(editor, paper, deck):
    editor.open(paper)
    editor.type(paper, "The hoses", "% texdeck: skip\nThe hoses")
    await editor.generate(paper)
    assert "hoses" not in deck.read_text("utf-8")
    action = (await editor.actions(paper, line_of(editor.texts[paper], "hoses")))[GIVE]
    assert editor.apply(action.edit)
    await editor.run(action.command)
    assert line_of(deck.read_text("utf-8"), "\\item ", "hoses")


async def test_a_directive_goes_after_a_heading_on_the_same_line(editor, results):
    editor.open(results, f"\\section{{Récolte 🍅}} {FINDING}\r\n")
    assert editor.apply((await editor.actions(results, 0))[SKIP].edit)
    assert editor.texts[results] == f"\\section{{Récolte 🍅}}\r\n% texdeck: skip\r\n {FINDING}\r\n"


async def test_the_lens_generates_and_then_updates(editor, paper, results, deck):
    paper.with_name("texdeck.toml").write_text('engine = "rules"\n')
    editor.open(results)
    (lens,) = await editor.lenses(results)
    assert lens.title == "Generate slides"
    refreshes = editor.lens_refreshes
    assert await editor.run(lens) == {"uri": deck.as_uri()}
    await until(lambda: editor.lens_refreshes > refreshes)
    assert [lens.title for lens in await editor.lenses(results)] == ["Update slides"]

    editor.open(deck)
    await make_stale(editor, results, deck, line_of(editor.texts[deck], "\\item ", "12 percent"))
    assert [lens.title for lens in await editor.lenses(deck)] == ["Update slides (1 stale)"]


async def test_an_open_deck_is_updated_in_one_edit(editor, results, deck, bullet):
    saved = deck.read_bytes()
    editor.type(deck, "\\begin{document}", "% é🍅\f unsaved\n\\begin{document}")
    editor.type(results, "12 percent", "15 percent")
    await editor.generate(results)
    assert len(editor.edits) == 1
    assert "% é🍅\f unsaved\n" in editor.texts[deck]
    assert "15 percent" in editor.texts[deck].split("\n")[bullet + 1]
    assert deck.read_bytes() == saved

    await editor.generate(results)
    assert len(editor.edits) == 1


async def test_what_the_author_types_during_an_update_wins(editor, results, deck, bullet):
    editor.type(results, "12 percent", "15 percent")
    editor.before_edit.append(lambda: polish(editor, deck, bullet))
    await editor.generate(results)
    finding, mine = editor.texts[deck].split("\n")[bullet : bullet + 2]
    assert "12 percent" in finding
    assert mine == MINE
    await until(lambda: editor.warnings(deck, "stale"))


async def test_each_deck_of_a_paper_gets_its_own_warnings(editor, results, deck, bullet):
    short = deck.with_name("short.tex")
    await editor.generate(results, output=short.name)
    editor.open(short)
    editor.type(results, "12 percent", "15 percent")
    await until(lambda: editor.warnings(deck, "stale") and editor.warnings(short, "stale"))
    await editor.generate(short)
    await until(lambda: editor.warnings(deck, "stale") and not editor.warnings(short, "stale"))


async def test_another_document_in_the_folder_leaves_the_deck_alone(editor, paper, deck, bullet):
    letter = paper.with_name("letter.tex")
    editor.open(letter, "\\documentclass{letter}\\begin{document}We thank you.\\end{document}")
    await until(lambda: letter.as_uri() in editor.diagnostics)
    assert [lens.title for lens in await editor.lenses(letter)] == ["Generate slides"]
    assert not editor.diagnostics.get(deck.as_uri())
