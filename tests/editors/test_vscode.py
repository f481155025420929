"""The packaged extension in a real VS Code, with the real server."""

import json
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.code_server import open_window, package_extension, wait_for
from support.garden import ENDLESS, FINDING, MINE, ROOT, line_of, write_garden

pytestmark = pytest.mark.needs("npm", "code-server", "chromium", "pdflatex")

TEXDECK = Path(sysconfig.get_path("scripts")) / "texdeck"
GENERATE = "texdeck: Generate slides"


@pytest.fixture(scope="module")
def vsix(tmp_path_factory):
    return package_extension(tmp_path_factory.mktemp("package") / "texdeck.vsix")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "bin").mkdir()
    (home / "bin" / "texdeck").symlink_to(TEXDECK)
    (home / "bin" / "pdflatex").symlink_to(shutil.which("pdflatex"))
    return home


def write_program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


def write_settings(folder, settings):
    (folder / ".vscode").mkdir(exist_ok=True)
    (folder / ".vscode" / "settings.json").write_text(json.dumps(settings))


class TestTrustedWorkspace:
    """Two root folders: one asks for the rules engine, and one leaves the default."""

    @pytest.fixture(scope="class")
    @classmethod
    def shared_window(cls, vsix, home):
        for name in ("rules", "default"):
            (home / name).mkdir()
        write_settings(home / "rules", {"texdeck.engine": "rules"})
        workspace = home / "papers.code-workspace"
        workspace.write_text(json.dumps({"folders": [{"path": "rules"}, {"path": "default"}]}))
        nothing = str(home / "no models")
        offline = {"TEXDECK_MODELS": nothing, "HF_HUB_CACHE": nothing, "HF_HUB_OFFLINE": "1"}
        cache = str(home / "cache")
        with open_window(vsix, home, workspace, home / "bin", TEXDECK_CACHE=cache, **offline) as it:
            yield it

    @pytest.fixture
    def window(self, shared_window):
        yield shared_window
        shared_window.run("Notifications: Clear All Notifications")
        shared_window.run("View: Close All Editor Groups")

    @pytest.fixture
    def paper(self, home, tmp_path):
        return write_garden(home / "rules" / tmp_path.name)

    def test_edit_both_files_see_the_warning_and_update(self, window, paper):
        results, deck = paper.with_name("results.tex"), paper.with_name("slides.tex")
        keyboard = window.page.keyboard
        window.open(results)
        window.run(GENERATE)
        window.answer("slides.tex", "Build and view the PDF")
        wait_for(deck.with_suffix(".pdf").exists)
        window.message("slides.pdf")
        expect(window.page.locator(".editor-group-container")).to_have_count(2)

        bullet = line_of(deck.read_text("utf-8"), "\\item ", "12 percent") + 1
        window.tab("slides.tex").click()
        window.open(deck, bullet + 1)
        window.type_line(MINE)
        window.tab("results.tex").click()
        window.open(results, 4)
        keyboard.press("Shift+End")
        keyboard.insert_text(FINDING.replace("12", "15"))
        expect(window.page.locator("[data-uri$='slides.tex'] .squiggly-warning")).to_be_visible()

        window.page.locator(".codelens-decoration a", has_text="(1 stale)").first.wait_for()
        window.run(GENERATE)
        window.message("1 stale")
        window.run("File: Save All")
        wait_for(lambda: MINE in deck.read_text("utf-8"))
        assert line_of(deck.read_text("utf-8"), "\\item ", "12 percent") + 1 == bullet
        command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", deck.name]
        subprocess.run(command, cwd=deck.parent, check=True)

        window.tab("slides.tex").click()
        window.open(deck, bullet)
        keyboard.press("Control+.")
        window.page.locator(".action-widget", has_text="Regenerate this frame").wait_for()
        keyboard.press("Enter")
        wait_for(lambda: line_with(deck, "\\item ", "15 percent"))
        keyboard.press("Control+z")
        keyboard.press("Control+s")
        wait_for(lambda: line_with(deck, MINE) and not line_with(deck, "15 percent"))

    def test_the_download_is_announced_and_the_classifier_stands_in(self, window, home):
        paper = write_garden(home / "default")
        window.open(paper)
        window.page.get_by_role("button", name="Generate slides").first.click()
        window.answer("download of 2,190 MB", "Use classifier for now")
        expect(window.tab("slides.tex")).to_be_visible()

    def test_a_root_is_chosen_and_a_foreign_deck_is_backed_up(self, window, paper):
        deck = paper.with_name("slides.tex")
        deck.write_text("My own talk")
        paper.with_name("thesis.tex").write_text(ROOT.replace("at Night", "for Years"))
        window.open(paper.with_name("results.tex"))
        window.run("texdeck: Generate for a talk of N minutes")
        window.page.get_by_text("How many minutes").wait_for()
        window.page.keyboard.type("3\n")
        window.answer("thesis.tex", "thesis.tex")
        window.answer("slides.tex", "Replace it and keep a backup")
        expect(window.tab("slides.tex")).to_be_visible()
        assert line_with(deck, "for Years")
        assert deck.read_text("utf-8").partition("\\appendix")[0].count("\\end{frame}") == 3
        assert "My own talk" in [path.read_text("utf-8") for path in deck.parent.glob("slides*")]

    def test_a_run_is_cancelled_and_a_crash_is_survived(self, window, paper):
        deck = paper.with_name("slides.tex")
        subprocess.run([TEXDECK, "generate", paper, "--engine", "rules"], check=True)
        deck.write_text(deck.read_text().replace("\\end{frame}", f"{ENDLESS}\n\\end{{frame}}", 1))
        window.open(paper)
        window.run("texdeck: Build and view the PDF")
        (server,) = wait_for(window.servers)
        wait_for(server.children)
        window.answer("Generating slides", "Cancel")
        wait_for(lambda: not server.children())
        expect(window.messages).to_have_count(0)

        window.run("texdeck: Build and view the PDF")
        wait_for(server.children)
        for process in [server, *server.children()]:
            process.kill()
        window.message("The texdeck server stopped")
        expect(window.messages).to_have_count(1)
        window.run(GENERATE)
        window.message("slides.tex")

    def test_a_file_that_was_never_saved_is_explained(self, window):
        window.run("File: New Untitled Text File")
        window.tab("Untitled").wait_for()
        window.run(GENERATE)
        window.message("Save the paper first")

    def test_a_message_makes_no_link_of_the_papers_text(self, window, paper):
        paper.with_name("texdeck.toml").write_text('"[Click](command:texdeck.showLog)" = 1')
        window.open(paper)
        window.run(GENERATE)
        message = window.message("command:texdeck.showLog")
        expect(message.locator(".notification-list-item-message a")).to_have_count(0)

    def test_each_obstacle_to_the_first_run_names_its_remedy(self, window, paper, home):
        def change(settings):
            """Changing the server's path restarts it, which shows that the change has arrived."""
            window.configure(settings | {"texdeck.serverPath": other})
            window.message("is version 9.9.0, and this extension needs")
            window.configure(settings)

        other = write_program(home / "other", "echo texdeck 9.9.0")
        pythons = {
            "found no Python": str(home / "missing"),
            "found only Python 3.8.10": write_program(home / "old", "echo Python 3.8.10"),
            "could not be installed": write_program(
                home / "broken", '[ "$1" = --version ] && echo Python 3.12.0'
            ),
        }
        window.open(paper)
        (home / "bin" / "texdeck").unlink()
        try:
            for words, python in pythons.items():
                change({"texdeck.pythonPath": python})
                window.answer("needs its server", "Install")
                window.message(words)
                window.run("Notifications: Clear All Notifications")
        finally:
            (home / "bin" / "texdeck").symlink_to(TEXDECK)
        window.run(GENERATE)
        expect(window.tab("slides.tex")).to_be_visible()


def test_an_untrusted_workspace_chooses_no_program_and_starts_no_tex(vsix, home, tmp_path):
    paper = write_garden(tmp_path)
    ran = tmp_path / "ran"
    program = write_program(paper.with_name("server"), f"touch '{ran}'")
    settings = {"texdeck.serverPath": program, "texdeck.engine": "rules", "texdeck.pdf": True}
    write_settings(paper.parent, settings)
    with open_window(vsix, home, paper.parent, home / "bin", trusted=False) as window:
        window.page.get_by_text("Restricted Mode").first.wait_for()
        window.open(paper)
        window.run(GENERATE)
        expect(window.message("slides.tex")).not_to_contain_text("PDF")
        assert not ran.exists()
        assert not paper.with_name("slides.pdf").exists()


def line_with(path, *pieces):
    lines = path.read_text("utf-8").split("\n")
    return any(all(piece in line for piece in pieces) for line in lines)
