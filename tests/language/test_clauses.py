"""In each case, a bar stands before a sub-bullet, two before a bullet, and ⟦ ⟧ around what goes."""

import re

import pytest

from support.papers import sentence
from texdeck.language.clauses import split_clauses
from texdeck.language.tidying import tidy
from texdeck.paper import plain_text

CASES = """
Old pumps, common in small ports, limit daily output | because their seals wear out in salt water
We survey the pumps of the northern harbours | and derive rules for their repair in cold weather
The brass valve seals the main boiler⟦, and⟧ || the steel hatch protects the cargo from rain
The brass valve seals the main boiler⟦;⟧ || the steel hatch protects the cargo from rain
A pump needs three things⟦:⟧ | clean oil⟦,⟧ | steady power⟦, and⟧ | a patient crew
The crew must ⟦(i)⟧ | drain the boiler ⟦and (ii)⟧ | inspect the welded seams
The controller reads the sensor⟦,⟧ | filters the noise⟦, and⟧ | opens the main valve
The magnetic brass valve seals the main boiler of the ship⟦,⟧ | which lets the crew sleep at night
The magnetic brass valve seals the main boiler of the ship⟦,⟧ | but it wears out in a year
The magnetic brass valve seals the main boiler of the ship | if the oil in the tank stays clean
Our valve reaches a pressure of 40 bar on the test rig⟦,⟧ | the best result of any marine design
We examine the broken seals of the main steam boiler | and find that cold oil cracks them quickly
We study the broken seals of the main steam boiler | and derive a simple rule for their safe life
We propose a compact magnetic valve for marine steam boilers | that closes by itself in heavy seas
When the oil in the main tank freezes during a long winter night⟦,⟧ | the brass valve protects \
the pump of the ship from damage
The magnetic brass valve seals the main boiler of the ship in heavy seas
The old ship carries brass valves, steel hatches, copper pipes, wooden ladders and an anchor
Pumps are common, and the choice of the seal, which keeps oil inside, is the key to their life
The magnetic brass valve of the main steam boiler is a fast, widely used and cheap safety device
The old brass valve reaches a pressure of about 48 in the cold and wet months of each winter season
The first part is always a valve from the main boiler and any later part is a pipe of the feed pump
We compare the magnetic valve with the precision and recall scores of the old leak alarm
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_split(case):
    source = sentence(re.sub("[⟦⟧|]", "", case) + ".")
    pieces = [
        ("|" if depth else "||") + " " + plain_text(source.words[index] for index in part)
        for depth, part in split_clauses(source, tidy(source))
    ]
    expected = ["||", *re.sub("⟦.*?⟧", "", case).split()] if "|" in case else []
    assert " ".join(pieces).split() == expected
