from dataclasses import replace

import pytest

from support.papers import paper, sentence
from texdeck.language.weights import Weights, is_stop_word, terms

BODY = "The turbine drives the turbine shaft. A turbine needs a gasket. People like the house."


def test_terms_are_the_stems_of_content_words():
    words = sentence(r"However, the steam-driven pumps leak $x$ in 3 places.").words
    assert terms(words) == ["steam", "driven", "pump", "leak", "place"]


def test_a_word_weighs_more_when_repeated_here_and_rare_elsewhere():
    weights = Weights(paper(BODY))
    turbine, gasket, house, the = map(weights.word, sentence("turbine gasket house the").words)
    assert turbine > gasket > house > the == 0


def test_similarity_runs_from_nothing_shared_to_the_same_terms():
    weights = Weights(paper(BODY))
    first = sentence("Turbines drive shafts.").words
    assert weights.similarity(
        first, sentence("The shafts drive the turbines.").words
    ) == pytest.approx(1)
    assert weights.similarity(first, sentence("The gasket leaks.").words) == 0
    assert weights.similarity(first, ()) == 0


@pytest.mark.parametrize(("language", "word"), [("french", "dans"), ("ngerman", "und")])
def test_each_language_has_its_own_function_words(language, word):
    assert is_stop_word(word, language)
    assert not is_stop_word(word)
    assert Weights(replace(paper(BODY), language=language)).word(sentence(word).words[0]) == 0
