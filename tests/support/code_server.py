"""VS Code for the tests: the packaged extension in code-server, seen through Chromium."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import quote

import psutil
from playwright.sync_api import TimeoutError as PageTimeout
from playwright.sync_api import expect, sync_playwright

EXTENSION = Path(__file__).parents[2] / "vscode-extension"
PATIENCE_SECONDS = 90
# VS Code hides a fourth message within 0.8 s as spam, so we answer no faster than a person.
READING_SECONDS = 1
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.editor.enablePreview": False,
    "workbench.reduceMotion": "on",
    "chat.disableAIFeatures": True,
    "files.autoSave": "off",
    "editor.minimap.enabled": False,
    "editor.cursorBlinking": "solid",
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
}


def package_extension(vsix: Path) -> Path:
    if not (EXTENSION / "node_modules").exists():
        subprocess.run(["npm", "ci"], cwd=EXTENSION, check=True)
    subprocess.run(["npm", "run", "package", "--", vsix], cwd=EXTENSION, check=True)
    return vsix


def wait_for(condition, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The editor did not get there in time."
        time.sleep(0.05)
    return value


@contextlib.contextmanager
def open_window(vsix, home, workspace, programs, trusted=True, **environment):
    """Opens a folder or a workspace file. Only `programs` and the system's are on the PATH."""
    launcher = Path(shutil.which("code-server"))
    environment = os.environ | {
        "PATH": os.pathsep.join([str(programs), str(launcher.parent), os.defpath]),
        "XDG_CONFIG_HOME": str(home),
        "XDG_DATA_HOME": str(home),
        "EXTENSIONS_GALLERY": "{}",
        "VSCODE_CLI": "1",  # Keeps the login shell from replacing the PATH.
        **environment,
    }
    # This is a remote window, which takes a program's path from the machine's settings only.
    for scope, values in (("User", SETTINGS), ("Machine", {})):
        settings = home / "code-server" / scope / "settings.json"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(json.dumps(values))
    command = [launcher, "--extensions-dir", home / "extensions"]
    if not (home / "extensions").exists():
        subprocess.run([*command, "--install-extension", vsix], env=environment, check=True)

    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"]
    command += ["--disable-telemetry", "--disable-update-check"]
    command += ["--disable-workspace-trust"] if trusted else []
    log = home / "code-server.log"
    with log.open("w") as stream:
        server = psutil.Popen(command, env=environment, stdout=stream, stderr=stream)
    try:
        address = wait_for(lambda: re.search(r"http://127\.0\.0\.1:\d+/", log.read_text()))[0]
        with _browser_page() as page:
            kind = "folder" if workspace.is_dir() else "workspace"
            page.goto(f"{address}?{kind}={quote(str(workspace))}")
            page.get_by_role("treeitem").first.wait_for()
            yield Window(page, server, settings)
    finally:
        # The launcher is a shell script, and its children would outlive it.
        for process in [server, *server.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


@contextlib.contextmanager
def _browser_page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
        yield page


class Window:
    def __init__(self, page, process, settings):
        self.page = page
        self._process = process
        self._settings = settings

    @property
    def messages(self):
        return self.page.locator(".notifications-toasts .notification-list-item")

    def servers(self):
        found = []
        for child in self._process.children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                found += [child] if "serve" in child.cmdline() else []
        return found

    def configure(self, settings):
        self._settings.write_text(json.dumps(settings))

    def run(self, title):
        self._pick(f">{title}", title)

    def open(self, path, line=1):
        """Leaves the cursor at the start of the line, which counts from 1."""
        self._pick(f"{path}:{line}", path.name)
        self.page.locator(f".monaco-editor.focused[data-uri$='/{path.name}']").wait_for()

    def tab(self, name):
        return self.page.locator(".tabs-container .tab", has_text=name)

    def type_line(self, text):
        """Puts a new line above the cursor's."""
        self.page.keyboard.insert_text(f"{text}\n")

    def message(self, words):
        message = self.messages.filter(has_text=words)
        message.wait_for()
        self.page.wait_for_timeout(READING_SECONDS * 1000)
        return message

    def answer(self, words, button):
        self.message(words).get_by_role("button", name=button).click()

    def _pick(self, text, label):
        """The palette lists what there was when it opened, so it may take another try."""
        row = self.page.locator(".quick-input-list .monaco-list-row", has_text=label).first
        for seconds in (3, 10, 30, PATIENCE_SECONDS):
            self.page.keyboard.press("F1")
            self.page.locator(".quick-input-box input").fill(text)
            with contextlib.suppress(PageTimeout):
                row.wait_for(timeout=seconds * 1000)
                return row.click()
            self.page.keyboard.press("Escape")
        raise AssertionError(f"The palette does not offer {label}.")
