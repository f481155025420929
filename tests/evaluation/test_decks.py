import json

import pytest

from texdeck.cli.main import main
from texdeck.evaluation.decks import Measures, is_traced, summarise

PAPER = r"""\documentclass{article}
\title{Pipes}
\begin{document}
\section{Flow}
Brass pipes carry %s litres of water to the boiler. Copper valves protect the boiler from frost.
\end{document}
"""


def test_a_bullet_is_traced_only_if_its_words_stand_in_order():
    sentence = "However, old pipes do not leak."
    assert is_traced("Old pipes do not leak", sentence)
    assert not is_traced("Pipes old", sentence)
    assert not is_traced("New pipes", sentence)


def test_the_summary_pools_bullets_and_slides_over_all_decks():
    first = Measures([], content_slides=1, with_visual=1, bullet_words=list(range(1, 20)))
    second = Measures(["an error"], content_slides=3, bullet_words=[50])
    summary = summarise([first, second])
    assert (summary["clean"], summary["share_with_visual"]) == (1, 0.25)
    assert (summary["median_words"], summary["95th_percentile_words"]) == (10.5, 19)


@pytest.mark.needs("pdflatex", "gs")
def test_faults_and_small_type_are_found_in_a_folder_of_papers(tmp_path, capsys):
    for name, maths in (("small", r"$\mbox{\tiny ten}$"), ("broken", "$a^b^c$")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "main.tex").write_text(PAPER % maths)
    assert main(["eval", "decks", str(tmp_path), "--engine", "rules", "--json"]) == 0
    decks = json.loads(capsys.readouterr().out)["decks"]
    assert (decks["small"]["clean"], decks["small"]["smallest_type"]) == (True, 6)
    assert decks["broken"]["faults"] == ["Double superscript"]
    assert [path.name for path in (tmp_path / "small").iterdir()] == ["main.tex"]
