"""`texdeck outline`."""

import json

from support.papers import document, write_project
from texdeck.cli.main import main

BODY = (
    "\\section{Aim}\nCats purr \\ref{gone}\n\\[ x \\]\n\\begin{itemize}\\item Often.\\end{itemize}"
)


def test_json(tmp_path, capsys):
    root = write_project(tmp_path, {"p.tex": document(BODY, r"\title{Cats}")})
    assert main(["outline", str(root), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "title": "Cats",
        "sections": [
            {
                "title": "Aim",
                "level": 1,
                "paragraphs": [
                    {"text": "Cats purr … x", "source": {"file": "p.tex", "line": 4}},
                    {"text": "Often.", "source": {"file": "p.tex", "line": 6}},
                ],
                "visuals": [{"kind": "formula", "source": {"file": "p.tex", "line": 5}}],
            }
        ],
        "warnings": [{"file": "p.tex", "line": 4, "message": "no label is named gone"}],
    }


def test_text(tmp_path, capsys):
    assert main(["outline", str(write_project(tmp_path, {"p.tex": document(BODY)}))]) == 0
    out, err = capsys.readouterr()
    assert out.splitlines()[2:] == [
        "# Aim",
        "p.tex:4: Cats purr … x",
        "p.tex:5: [Equation]",
        "p.tex:6: - Often.",
    ]
    assert "p.tex:4: no label is named gone" in err


def test_a_missing_file(tmp_path, capsys):
    assert main(["outline", str(tmp_path / "gone.tex")]) == 1
    assert capsys.readouterr().err.count("\n") == 1
