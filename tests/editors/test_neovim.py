"""The shipped folder in headless Neovim, with the real server. neovim.lua plays the author."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest

from support.garden import ENDLESS, MINE, ROOT, write_garden

pytestmark = pytest.mark.needs("nvim")

SCENES = Path(__file__).with_name("neovim.lua")
PLUGIN = Path(__file__).parents[2] / "nvim"


@pytest.fixture
def paper(tmp_path):
    return write_garden(tmp_path)


def play(scene, paper, *arguments):
    """Gives what the scene wrote to standard output."""
    environment = os.environ | {
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
        "XDG_STATE_HOME": str(paper.parents[1]),
    }
    command = [
        "nvim",
        "--headless",
        "--clean",
        "-n",
        "--cmd",
        f"lua vim.opt.rtp:append[[{PLUGIN}]]",
    ]
    command += ["-l", SCENES, scene, *arguments]
    return subprocess.check_output(command, cwd=paper.parent, env=environment, timeout=300)


@pytest.mark.needs("pdflatex")
def test_edit_both_files_see_the_warning_and_update(paper):
    play("loop", paper, MINE)
    assert MINE in paper.with_name("slides.tex").read_text("utf-8")
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "slides.tex"]
    subprocess.run(command, cwd=paper.parent, check=True)


def test_jumps_hover_actions_and_undo(paper):
    play("features", paper)


def test_completion_help_and_health(paper):
    play("guidance", paper)


def test_a_root_is_chosen_and_a_foreign_deck_is_backed_up(paper):
    paper.with_name("slides.tex").write_text("My own talk")
    paper.with_name("thesis.tex").write_text(ROOT.replace("at Night", "for Years"))
    play("choices", paper)
    assert "for Years" in paper.with_name("slides.tex").read_text("utf-8")
    assert "My own talk" in [path.read_text("utf-8") for path in paper.parent.glob("slides*")]


def test_each_obstacle_gives_one_message_and_the_next_try_works(paper):
    other = "from pygls.lsp.server import LanguageServer as S; S('texdeck', '9.9.0').start_io()"
    play("obstacles", paper, sys.executable, other)


@pytest.mark.needs("pdflatex")
def test_a_run_is_cancelled_and_quitting_ends_the_server(paper):
    ids = [int(word) for word in play("endless", paper, ENDLESS).split()]
    assert len(ids) == 2  # The server and TeX.
    left = [process for process in psutil.process_iter() if process.pid in ids]
    _, alive = psutil.wait_procs(left, 3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
