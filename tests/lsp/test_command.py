"""`texdeck.generateSlides`: its answer, its settings, and its failures with their remedies."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.editing import full_capabilities, start_editor, until
from support.garden import MINE, ROOT, write_garden

pytestmark = pytest.mark.asyncio(loop_scope="module")

FOREIGN = "\\documentclass{beamer}\n\\begin{document}\nMy own talk\n\\end{document}\n"


async def failure_of(call):
    with pytest.raises(JsonRpcException) as caught:
        await call
    assert "\n" not in caught.value.message
    return caught.value


def remedies_of(failure):
    return {remedy["title"]: remedy["arguments"] for remedy in failure.data["remedies"]}


async def test_any_file_of_the_paper_gives_the_deck_with_progress(editor, results, deck):
    assert await editor.generate(results) == {"uri": deck.as_uri()}
    assert "12 percent" in deck.read_text("utf-8")
    first, *between, last = editor.steps()
    assert (first.kind, first.cancellable, last.kind) == ("begin", True, "end")
    assert {step.kind for step in between} == {"report"}
    assert "slides.tex" in last.message
    assert [message.message for message in editor.messages] == [last.message]


async def test_unsaved_text_counts(editor, paper, results, deck):
    editor.open(results)
    editor.type(results, "12 percent", "15 percent")
    await editor.generate(paper)
    assert "15 percent" in deck.read_text("utf-8")
    assert "12 percent" in results.read_text("utf-8")


async def test_a_paper_that_is_only_in_the_editor_gives_a_deck(editor, tmp_path):
    editor.open(tmp_path / "new.tex", ROOT.replace("\\input{results}", ""))
    await editor.generate(tmp_path / "new.tex")
    assert "Watering Tomatoes" in (tmp_path / "slides.tex").read_text("utf-8")


async def test_a_deleted_deck_is_written_again_while_its_buffer_is_open(editor, paper, deck):
    await editor.generate(paper)
    editor.open(deck)
    deck.unlink()
    await editor.generate(paper)
    assert deck.read_text("utf-8") == editor.texts[deck]


async def test_a_linked_folder_keeps_the_editors_spelling(editor, paper, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(paper.parent)
    assert await editor.generate(link / paper.name) == {"uri": (link / "slides.tex").as_uri()}


async def test_each_folder_has_its_settings_and_a_change_needs_no_restart(editor, tmp_path):
    papers = [write_garden(tmp_path / name) for name in ("one", "two")]

    async def outputs(*names):
        for paper, name in zip(papers, names, strict=True):
            scope = paper.parent.as_uri()
            editor.set_configuration({"output": name}, section="texdeck", scope_uri=scope)
        editor.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
        return [(await editor.generate(paper))["uri"].rpartition("/")[2] for paper in papers]

    assert await outputs("a.tex", "b.tex") == ["a.tex", "b.tex"]
    assert await outputs("c.tex", "b.tex") == ["c.tex", "b.tex"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (None, "takes one argument"),
        (["paper.tex"], "takes one argument"),
        ([{}], "needs the uri"),
        ([{"uri": 3}], "uri must be a string"),
        ([{"uri": "untitled:Untitled-1"}], "Save the paper first"),
    ],
)
async def test_a_malformed_call_is_explained(editor, arguments, words):
    command = types.Command("", "texdeck.generateSlides", arguments=arguments)
    failure = await failure_of(editor.run(command))
    assert failure.code == types.ErrorCodes.InvalidParams
    assert words in failure.message


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"minSlides": 9, "maxSlides": 3}, "above"),
        ({"maxSlide": 3}, "maxSlides"),
        ({"engine": "rule"}, "rules"),
        ({"force": "yes"}, "true or false"),
        ({"ifModelsMissing": "wait"}, "download"),
    ],
)
async def test_a_wrong_option_is_explained(editor, paper, deck, arguments, words):
    failure = await failure_of(editor.generate(paper, **arguments))
    assert (failure.code, failure.data["reason"]) == (types.ErrorCodes.InvalidParams, "usage")
    assert words in failure.message
    assert not deck.exists()


@pytest.mark.parametrize(
    "content",
    [None, b"%PDF-1.5\0\xff\xfe", b"\\documentclass{article}\\begin{document}\\end{document}"],
    ids=["missing", "no LaTeX", "no prose"],
)
async def test_a_file_that_is_no_paper_is_named(editor, tmp_path, content):
    path = tmp_path / "odd.tex"
    if content:
        path.write_bytes(content)
    failure = await failure_of(editor.generate(path))
    assert "odd.tex" in failure.message
    assert not (tmp_path / "slides.tex").exists()


async def test_an_output_that_cannot_be_written_is_named(editor, paper):
    failure = await failure_of(editor.generate(paper, output="results.tex/talk.tex"))
    assert "results.tex" in failure.message
    assert "fault" not in failure.message


async def test_several_roots_are_offered_as_a_choice(editor, paper, results, deck):
    paper.with_name("thesis.tex").write_text(ROOT.replace("at Night", "for Years"))
    remedies = remedies_of(await failure_of(editor.generate(results)))
    assert set(remedies) == {"paper.tex", "thesis.tex"}
    await editor.generate(results, **remedies["thesis.tex"])
    assert "for Years" in deck.read_text("utf-8")


async def test_a_foreign_deck_is_replaced_only_on_request(editor, paper, deck):
    deck.write_text(FOREIGN)
    editor.open(deck)
    editor.type(deck, "My own talk", MINE)
    unsaved = editor.texts[deck]
    (force,) = remedies_of(await failure_of(editor.generate(paper))).values()
    assert editor.texts[deck] == unsaved
    await editor.generate(paper, **force)
    assert "12 percent" in editor.texts[deck]
    assert unsaved in [path.read_text("utf-8") for path in paper.parent.glob("slides*")]


async def test_conflict_markers_are_an_error_in_the_deck(editor, paper, deck):
    await editor.generate(paper)
    editor.open(deck)
    editor.type(deck, "\\begin{document}", "<<<<<<< a\n=======\n>>>>>>> b\n\\begin{document}")
    (error,) = await until(lambda: editor.warnings(deck, "failure"))
    assert (await failure_of(editor.generate(paper))).message == error.message
    assert not editor.edits


async def test_without_models_the_classifier_is_offered(paper, deck, tmp_path):
    nothing = str(tmp_path / "no models")
    offline = {"TEXDECK_MODELS": nothing, "HF_HUB_CACHE": nothing, "HF_HUB_OFFLINE": "1"}
    async with start_editor(full_capabilities(), **offline) as editor:
        asked = await failure_of(editor.generate(paper, None, ifModelsMissing="ask"))
        assert "2,190 MB" in asked.message
        download, stand_in = remedies_of(asked).values()
        failed = await failure_of(editor.generate(paper, None, **download))
        assert list(remedies_of(failed).values()) == [stand_in]
        await editor.generate(paper, None, **stand_in)
    assert "12 percent" in deck.read_text("utf-8")
    assert "engine=classifier" not in deck.read_text("utf-8")


async def test_a_client_without_capabilities_is_asked_nothing(paper, results, deck):
    settings = {"texdeck": {"engine": "rules"}}
    async with start_editor(types.ClientCapabilities(), options=settings) as editor:
        await editor.generate(paper, None)
        editor.open(deck)
        editor.open(results)
        editor.type(results, "12 percent", "15 percent")
        assert await editor.generate(paper, None) == {"uri": deck.as_uri()}
    assert "15 percent" in deck.read_text("utf-8")
    assert (editor.edits, editor.progress_reports, editor.lens_refreshes) == ([], {}, 0)
