import re

import pytest

from support.drafts import Draft, own_frame, sentence
from texdeck import pipeline
from texdeck.update.bullets import wording


@pytest.fixture
def draft(tmp_path):
    draft = Draft(tmp_path)
    draft.generate()
    return draft


def line_of(text, words):
    return text.count("\n", 0, text.index(words)) + 1


def test_a_bullet_leads_to_its_sentence(draft):
    said = draft.quoted("2a")
    survey = draft.survey()
    line = line_of(draft.deck, f"\\item {said[:-1]}")
    assert survey.sentence_at(line).text == said
    assert survey.sentence_at(survey.frame_at(line).line) is None


@pytest.mark.parametrize(
    ("pattern", "mine"),
    [("\\item Hello there\n\\item {}", "{}"), ("\\item Wholly other words", "Wholly other words")],
)
def test_an_edited_bullet_still_does(draft, pattern, mine):
    said = draft.quoted("2a")
    draft.polish(f"\\item {said[:-1]}", pattern.format(said[:-1]))
    line = line_of(draft.deck, mine.format(said[:-1]))
    assert draft.survey().sentence_at(line).text == said


def test_a_bullet_that_the_author_added_has_no_sentence(draft):
    said = draft.quoted("2a")[:-1]
    draft.polish(f"\\item {said}", f"\\item Hello there\n\\item {said}")
    assert draft.survey().sentence_at(line_of(draft.deck, "Hello there")) is None


def test_a_rewrite_is_asked_for_the_old_words_with_the_new_number(draft):
    said = draft.quoted("2a")
    renumbered = re.sub(r"\d+", "3.5", said)[:-1]
    draft.revise(said, f"{renumbered}; we leave other ships for later.")
    standing = draft.survey().standing
    (frame,) = filter(standing.is_outdated, standing.frames)
    assert renumbered in wording(frame).values()


def test_a_paragraph_leads_to_its_frame(draft):
    survey = draft.survey()
    paragraph = survey.paragraph_at(draft.root, line_of(draft.paper, sentence("2a.2")))
    (frame,) = survey.frames_of(paragraph)
    assert frame.line == line_of(draft.deck, draft.frame(sentence("2a.0")))
    assert survey.paragraph_at(draft.root, 1) is None


def test_the_authors_frames_are_not_listed(draft):
    count = len(draft.survey().frames)
    draft.polish("\\end{document}", f"{own_frame('Mine')}\\end{{document}}")
    survey = draft.survey()
    assert len(survey.frames) == count
    assert survey.frame_at(line_of(draft.deck, "Mine")) is None


def test_a_deck_in_another_folder_finds_its_paper(draft):
    output = draft.generate(output="talks/short/talk.tex").output
    survey = pipeline.survey(pipeline.Request(output), pipeline.Workspace())
    assert (survey.paper.root, survey.output, survey.stale) == (draft.root, output, [])
