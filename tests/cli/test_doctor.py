import pytest

from texdeck.cli.main import main


def findings(capsys):
    assert main(["doctor"]) == 0
    rows = (line.split(maxsplit=2) for line in capsys.readouterr().out.splitlines()[3:])
    return {name: (state, detail) for state, name, detail in rows}


def test_each_missing_thing_comes_with_its_remedy(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("TEXDECK_MODELS", str(tmp_path))
    found = findings(capsys)
    for name, remedy in (("pdflatex", "TeX Live"), ("summariser", "texdeck models fetch")):
        assert found[name][0] == "missing"
        assert remedy in found[name][1]


@pytest.mark.needs("pdflatex", "kpsewhich")
def test_it_says_where_tex_and_beamer_are(capsys):
    found = findings(capsys)
    assert found["pdflatex"][0] == "ok"
    assert found["beamer.cls"][1].endswith("beamer.cls")
