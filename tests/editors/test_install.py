"""texdeck as a user gets it: installed outside the checkout, and driven by a bare client."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types

from support.editing import start_editor

REPOSITORY = Path(__file__).parents[2]
SOURCES = ("server", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """Both ways share the dependencies and the result cache, which take most of the time."""
    place = tmp_path_factory.mktemp("install")
    subprocess.run([sys.executable, "-m", "venv", place / "environment"], check=True)
    return place


def wheel(folder):
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder]
    subprocess.run([*build, REPOSITORY], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    git = ["git", "--git-dir", folder / "texdeck.git", "--work-tree", REPOSITORY]
    author = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgSign=false"]
    subprocess.run(["git", "init", "--quiet", "--bare", folder / "texdeck.git"], check=True)
    subprocess.run([*git, "add", *SOURCES], cwd=REPOSITORY, check=True)
    subprocess.run([*git, *author, "commit", "--quiet", "--message", "Test"], check=True)
    return f"git+{(folder / 'texdeck.git').as_uri()}"


@pytest.mark.needs("git", "pdflatex")
@pytest.mark.parametrize("source", [wheel, git_url])
async def test_a_bare_client_gets_a_clean_deck_from_the_default_engine(
    data, place, source, tmp_path
):
    programs = place / "environment" / "bin"
    pip = [programs / "pip", "--quiet"]
    subprocess.run([*pip, "uninstall", "--yes", "texdeck"], check=True)
    subprocess.run([*pip, "install", "--no-compile", source(tmp_path)], check=True)
    assert not list(programs.parent.glob("lib/*/site-packages/torch"))

    folder = shutil.copytree(data / "corpus" / "key-point-matching" / "paper", tmp_path / "paper")
    folder.chmod(0o755)
    command = [str(programs / "texdeck"), "serve"]
    environment = {"TEXDECK_CACHE": str(place / "cache"), "PYTHONPATH": ""}
    async with start_editor(types.ClientCapabilities(), command, **environment) as editor:
        answer = await editor.generate(folder / "emnlp2021.tex", engine=None)
    assert answer == {"uri": (folder / "slides.tex").as_uri()}
    talk = (folder / "slides.tex").read_text("utf-8").partition("\n\\appendix\n")[0]
    assert 10 <= talk.count("\n\\end{frame}\n") <= 20

    for _ in range(2):
        tex = ["pdflatex", "-no-shell-escape", "-interaction=batchmode", "slides.tex"]
        subprocess.run(tex, cwd=folder, check=True)
    log = (folder / "slides.log").read_text("utf-8", errors="replace")
    assert not re.search(r"(Reference|Citation) .* undefined|undefined references", log)
    assert all(float(by) <= 2 for by in re.findall(r"Overfull \\[hv]box \(([\d.]+)pt", log))
