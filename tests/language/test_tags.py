import pytest

from support.papers import sentence
from texdeck.language.tags import FINITE, tag_words

# A star stands before each finite verb.
CASES = r"""
The model *outputs a score for the input features
We next *map the query results to cluster labels
Models trained on news *perform the task badly
The crew *repaired the pump that *leaked oil
The pressure *increases over time
That *is the test set
The seal, that is, the rubber ring, *stops the leak
The May trials *used a character-level model
$f$ *maps each point to $y$
\citet{ng} *show that the bound *holds
Results of the boiler tests
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_finite_verbs(case):
    words = sentence(case.replace("*", "") + ".").words
    found = [word.text for word, tag in zip(words, tag_words(words), strict=True) if tag in FINITE]
    assert found == [word[1:] for word in case.split() if word.startswith("*")]
