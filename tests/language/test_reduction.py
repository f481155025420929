"""In each case, what is cut stands between ⟦ and ⟧. The closing stop always goes."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.papers import paper, sentence
from texdeck.corpora.talks import read_papers
from texdeck.deck import Bullet
from texdeck.language.classifier import load_classifier
from texdeck.language.clauses import split_clauses
from texdeck.language.grounding import ground
from texdeck.language.reduction import Reducer
from texdeck.language.sentences import plain_words
from texdeck.language.tidying import tidy
from texdeck.language.weights import Weights
from texdeck.monitor import Monitor
from texdeck.paper import Sentence, Source, WordKind, plain_text

REDUCER = Reducer(Weights(paper("Pumps leak.")), load_classifier())

FRAMING = r"""
⟦However, in this paper⟧ we propose a magnetic valve
⟦Our experiments show that⟧ brass valves leak less than steel valves
⟦The scatter plot on the left of Figure 3 shows that⟧ brass valves leak less oil
⟦The plot on the right-hand side of Figure 3 shows that⟧ brass valves leak less oil
⟦Scatter plots of flow against speed showed that⟧ brass valves leak less oil
Plots of flow by earlier crews showed that brass valves leak less oil
⟦As before,⟧ brass valves leak less oil
⟦Table 3 shows how⟧ the brass pump has fewer leaks
Figure 2 shows how the crew assembles a pump
⟦The key insight is that⟧ cold oil seals the valve
⟦These⟧ results suggest that cold oil seals the valve
We believe that cold oil seals the valve
We confirm that observation by weighing the old gaskets
We proved that the valve closes and evaluated its speed
Brass valves ⟦\citep{ng}⟧ resist salt water ⟦(see Table 2)⟧
We follow the design of \citep{ng}
The closest earlier design is \citep{ng}
The pump⟦, however,⟧ needs clean oil
The pump runs quietly, however, it needs clean oil
⟦To save fuel⟧ we shut down the auxiliary boiler of the ship during calm nights
We ⟦also⟧ test cheap seals ⟦(e.g., rubber rings)⟧
The valve lasts for years (if the oil is clean)
The valve is quick (under 3 ms)
We time the whole cycle (which excludes cooling)
The method suits many (marine) engines
We use a magnetic valve (MV)
The crew tested only five (kinds of) pumps
We found that---in nearly all ports---cold oil seals the valve
Then we could drain the boiler
"""
CUTS = r"""
The brass valve is simulated in a tank, showing the strong influence of warm oil on the seal
The red line marks the valve of the main boiler room, which in this case is the brass one
We survey the cost of repair and overhaul in the main harbours of the northern coast
The brass valve seals the main boiler⟦, which pleased the crew of the ship greatly⟧
The brass valve seals the main boiler⟦, allowing the crew to sleep through long storms⟧
The brass valve seals the main boiler⟦ because warm metal expands into the narrow gap⟧
The brass valve seals the main boiler⟦; the steel hatch protects the cargo from rain⟧
The brass valve seals the main boiler⟦, and the steel hatch protects the cargo from rain⟧
Brass valves protect many marine machines⟦, such as pumps, winches and old steam cranes⟧
The brass valve⟦, which our workshop made from old ship bells,⟧ seals the main boiler
⟦Although brass is a rather costly metal in most ports,⟧ magnetic valves save fuel on ships
We develop a magnetic valve for marine steam boilers⟦ by winding copper wire around a core⟧
We built a compact magnetic valve controller for tankers⟦ to spare the crew tedious manual work⟧
The talks with the other members of the crew⟦, namely Ada, Bo and Cy,⟧ always cheered me
The controller reads the boiler pressure sensor logs⟦, filters the noise, and opens the main valve⟧
"""
# Each of these would be false, or would not be a sentence, without its end.
WHOLE = r"""
The brass valve seals the main boiler if the oil in the tank stays perfectly clean
The brass valve seals the main boiler, unless the oil in the tank freezes overnight
The brass valve seals the main boiler, but the seal wears out within a single voyage
The brass valve seals the main boiler; it does not stop leaks in the feed line
The brass valve seals the main boiler; this holds only for pumps of the old design
The brass valve seals the main boiler, assuming clean oil and a steady supply of power
The brass valve seals the main boiler, which seems odd, although rust may undo the effect
The crew did not replace the brass valve because the old seal was leaking oil
The magnetic valve controller saves 40\% of the fuel using forecasts from a perfect oracle
The magnetic valve controller outperforms the old design using forecasts from an oracle
We develop a magnetic valve for marine steam boilers by heating the core to 300 degrees
We develop a magnetic valve for marine steam boilers by solving $Ax=b$ on the mesh
We compare the magnetic brass valve, which is new, with the old steel valve
We examine the broken seals of the main boiler and find that cold oil cracks them
We record the boiler pressure by adding precision and recall scores of the leak alarm
We tried a thicker gasket on the main boiler, leading to no gain in pressure at all
The crew must drain the main boiler completely in order to inspect the welded seams
The seal of the boiler wears quickly, as we increase the pressure of the feed water
To the best of our knowledge, magnetic valves protect steam boilers on coastal ships
The pump needed a longer warm-up in the harbour, likely because the oil was cold
The loss of the boiler is $L=ab$, where $a$ is the area and $b$ the heat flow
Pumps need clean oil; however, because oil is scarce because of the war, the crew must save it
The crew measures the pressure of the boiler and the time to refill the empty main tank
We insulated the pipes of the main steam boiler, reducing the loss from 64 watts to 32
Steel valves seal most marine steam boilers, which suits cold oil but ruins the soft gaskets
The brass valve seals the main boiler and structured metal sheets reflecting the heat of the fire
The new seal cuts the fuel bill by 3\%, which comes almost exclusively from two long voyages
The map $f$ sends a pipe to its valve, and we write $+$ because the group of pipes is abelian
In case we need only the pressure of the main boiler, a large saving comes from skipping the rest
We introduce a new scheme for marine steam boilers in which several crews share each valve
Does the brass valve seal the main boiler, which is the oldest part of the ship?
"""
FOREIGN = """
La vanne en laiton protège la chaudière, qui est très vieille, mais elle ne dure pas longtemps
Das Ventil schützt den Kessel also nicht, so dass man in der Nacht oft Wasser nachfüllen will
La válvula no protege la caldera, a menos que el aceite esté limpio, como se ve en [3]
Клапан защищает котёл, который очень стар, и экономит топливо в течение всего долгого рейса
"""


def cases(*tables):
    return [line for table in tables for line in table.strip().splitlines()]


def read(latex):
    return sentence(latex if latex.endswith("?") else f"{latex}.")


def bare(words):
    return plain_text(words).removesuffix(".").replace(" ", "").lower()


@pytest.mark.parametrize("case", cases(FRAMING, CUTS, WHOLE, FOREIGN))
def test_reduction(case):
    source = read(re.sub("[⟦⟧]", "", case))
    bullet = Bullet(source, REDUCER.reduce(source, target=8))
    assert bare(bullet.words) == bare(read(re.sub("⟦.*?⟧", "", case).strip()).words)


@pytest.mark.parametrize("case", cases(FOREIGN))
def test_tidying_and_splitting_leave_other_languages_alone(case):
    source = read(case)
    assert tidy(source) == tuple(range(len(source.words) - 1))
    assert split_clauses(source, tidy(source)) == []


def test_a_sentence_within_the_target_keeps_its_clauses():
    source = read("The brass valve seals the main boiler, which pleased the crew")
    assert len(REDUCER.reduce(source, target=12)) == len(source.words) - 1


def test_a_table_that_was_read_as_a_sentence_is_left_alone():
    source = Sentence(plain_words("the pump seals the boiler, and " * 3000, Source("a.tex", 1)))
    kept = REDUCER.reduce(source)
    assert len(kept) == len(source.words)
    assert split_clauses(source, kept) == []


PIECES = r"""
however,|we show that|the brass valve|our pumps|seals|protect|the main boiler|it|is|fast|, which|,
|and|but|because|if|not|may|than steel|3 ms|$x^2$|(|)|(see Table 2)|(e.g., oil)|``|''|[|]|;|:|---
|\emph{cold oil}|\citep{ng}|\citet{ng}|to save fuel|by using oil|such as|that|(i)|(ii)|in|with|.|?
"""
SOUP = st.lists(st.sampled_from(PIECES.replace("\n", "").split("|")), min_size=1, max_size=16)


def surplus(words):
    texts = [word.text for word in words if word.kind is WordKind.PUNCTUATION]
    return [texts.count(left) - texts.count(right) for left, right in ("()", "[]", "“”")]


def check_piece(source, kept):
    assert kept
    assert list(kept) == sorted(set(kept))
    assert 0 <= kept[0] <= kept[-1] < len(source.words)
    if not any(surplus(source.words)) and all(
        min(surplus(source.words[:end])) >= 0 for end in range(len(source.words))
    ):
        assert not any(surplus(Bullet(source, kept).words))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(SOUP)
def test_any_sentence_gives_a_balanced_piece_of_itself(pieces):
    for source in paper(f"Start here. {' '.join(pieces)}").sentences():
        kept = REDUCER.reduce(source, target=4)
        check_piece(source, kept)
        check_piece(source, tidy(source))
        assert set(REDUCER.reduce(source, kept)) <= set(kept)
        for _, part in split_clauses(source, kept):
            check_piece(source, part)
        if grounded := ground(" ".join(pieces[:5]), [source]):
            check_piece(*grounded)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(min_size=1, max_size=40))
def test_any_characters_give_a_piece(text):
    if words := plain_words(text, Source("a.tex", 1)):
        check_piece(Sentence(words), REDUCER.reduce(Sentence(words), target=2))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(("We develop a magnetic valve for marine steam boilers", "Our valve seals it")),
    st.sampled_from(("by using", "to pump", ", with", ", using", "for", ", such as", "that needs")),
    st.sampled_from(("no oil", "only oil", "roughly equal flows", "3 pumps", "more oil than gas")),
)
def test_a_modifier_with_a_limit_in_it_stays(claim, joint, limit):
    source = read(f"{claim} {joint} {limit} from the harbour")
    assert limit in Bullet(source, REDUCER.reduce(source, target=4)).text


def test_no_sentence_of_the_corpus_breaks_it(data):
    for real in read_papers(data / "corpus", Monitor(), limit=4):
        for source in real.sentences():
            kept = REDUCER.reduce(source)
            for part in (kept, *(part for _, part in split_clauses(source, kept))):
                check_piece(source, part)
