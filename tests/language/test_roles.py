import pytest

from support.papers import paper
from texdeck.language.roles import section_roles


def roles(*headings):
    body = "".join(f"{heading}\nSome text is here.\n" for heading in headings)
    return [role.value for role in section_roles(paper(body)).values()]


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        ("Related Work", "related"),
        ("Background and Related Work", "background"),
        ("Materials and Methods", "method"),
        ("Experimental Results", "results"),
        ("Results and Discussion", "results"),
        ("Conclusions and Future Work", "conclusion"),
        ("Proof of the main theorem", "proof"),
        ("Proof search", "method"),
        ("Author Contributions", "formality"),
        ("Remerciements", "formality"),
        ("A faster sieve", "method"),
    ],
)
def test_a_heading_names_its_role(heading, role):
    assert roles(r"\section{Introduction}", rf"\section{{{heading}}}")[1] == role


def test_a_subsection_takes_its_parents_role_unless_it_names_another():
    assert roles(
        r"\section{Why}",
        r"\subsection{Related work}",
        r"\section{Experiments}",
        r"\subsection{Sieves}",
        r"\subsection{Summary}",
        r"\appendix\section{More results}",
    ) == ["introduction", "related", "results", "results", "results", "appendix"]
