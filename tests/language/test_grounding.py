import pytest

from support.papers import paper
from texdeck.deck import Bullet
from texdeck.language.grounding import ground

SOURCE = r"""
The Markov pump does not lose pressure in cold weather.
Our valve cuts the energy loss to $\alpha^2$ per cycle, which surprised the crew of the ship.
If the tank is full, the sensor reports every leak within 3 seconds.
The new hinge may prevent cracks in steel hatches.
"""


def grounded(generated):
    found = ground(generated, list(paper(SOURCE).sentences()))
    return found and Bullet(*found)


def test_a_summary_is_printed_in_the_authors_words_with_their_maths():
    bullet = grounded("Our VALVE cuts the energy loss to α 2 per cycle, says the team.")
    assert [word.latex for word in bullet.words][-3:] == [r"$\alpha^2$", "per", "cycle"]
    assert bullet.text.startswith("Our valve cuts")


@pytest.mark.parametrize(
    ("generated", "restored"),
    [
        ("The MarkOV pump does lose pressure in cold weather.", "Markov pump does not lose"),
        ("The sensor reports every leak.", "If the tank is full"),
        ("The sensor reports every leak.", "within 3 seconds"),
        ("The new hinge prevents cracks in steel hatches.", "may prevent"),
    ],
)
def test_what_limits_a_claim_comes_back(generated, restored):
    assert restored in grounded(generated).text


def test_two_spliced_sentences_give_one():
    bullet = grounded("The Markov pump reports every leak within 3 seconds.")
    assert bullet.text.startswith("If the tank is full, the sensor reports")


@pytest.mark.parametrize(
    "generated", ["", "...", "Click here for more news from the world of sport.", "the of in the"]
)
def test_an_invention_has_no_source(generated):
    assert grounded(generated) is None
