"""Runs the user's TeX on a deck, in a scratch folder and without shell escape."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from texdeck.beamer.target import Target
from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor

JOB = "texdeck-deck"

_FLAGS = ("-no-shell-escape", "-interaction=nonstopmode", "-file-line-error")
_GHOSTSCRIPT = "gswin64c" if sys.platform == "win32" else "gs"
_EPS_IMAGE = re.compile(r"(\\includegraphics\*?\s*(?:\[[^][]*\]\s*)?\{)([^{}]+\.eps)\}", re.I)
_POLL_SECONDS = 0.2
_LOG_BYTES = 20_000_000


def find_tex(engine: str) -> str:
    program = shutil.which(engine)
    if program is None:
        raise TexdeckError(
            f"A PDF needs {engine}, which is not installed. Install TeX Live, or leave out --pdf;"
            " `texdeck doctor` says how."
        )
    return os.path.abspath(program)


def find_ghostscript() -> str | None:
    return shutil.which(_GHOSTSCRIPT)


@contextmanager
def open_tex(target: Target, monitor: Monitor) -> Iterator["Tex"]:
    with tempfile.TemporaryDirectory(prefix="texdeck-", ignore_cleanup_errors=True) as folder:
        yield Tex(target, monitor, Path(folder))


class Tex:
    """All of its runs share one time limit and one .aux file."""

    def __init__(self, target: Target, monitor: Monitor, scratch: Path) -> None:
        self._program = find_tex(target.paper.preamble.engine)
        self._target = target
        self._monitor = monitor
        self._scratch = scratch
        self._deadline = time.monotonic() + target.options.pdf_seconds
        self._converted: dict[str, str] = {}
        self.pdf = scratch / f"{JOB}.pdf"

    def run(self, text: str) -> str:
        """One pass over the text, as if it stood in the deck's file. Returns the log."""
        source, log = (self._scratch / f"{JOB}.{suffix}" for suffix in ("tex", "log"))
        source.write_text(_EPS_IMAGE.sub(self._convert, text), encoding="utf-8", newline="")
        for stale in (log, self.pdf):
            stale.unlink(missing_ok=True)
        self._call([self._program, *_FLAGS, f"-output-directory={self._scratch}", str(source)])
        if not log.exists():
            raise TexdeckError(f"{self._program} did not start; `texdeck doctor` may say why.")
        with log.open(encoding="utf-8", errors="replace") as file:
            return file.read(_LOG_BYTES)

    def labels(self) -> set[str]:
        """Those that the last pass defined."""
        aux = self._scratch / f"{JOB}.aux"
        text = aux.read_text(encoding="utf-8", errors="replace") if aux.exists() else ""
        return set(re.findall(r"\\(?:newlabel|bibcite)\{([^{}]*)\}", text))

    def forget(self) -> None:
        """Removes what one pass leaves for the next: after an error it may be cut short."""
        for file in self._scratch.glob(f"{JOB}.*"):
            file.unlink()

    def _convert(self, image: re.Match[str]) -> str:
        """TeX would convert an EPS file through the shell, and leave the result beside it."""
        name, ghostscript = image[2], find_ghostscript()
        if name not in self._converted:
            self._converted[name] = name
            eps = self._target.paper.root.parent / name
            pdf = self._scratch / f"image-{len(self._converted)}.pdf"
            if ghostscript and eps.is_file():
                flags = ("-dSAFER", "-dEPSCrop", "-dAutoRotatePages=/None", "-sDEVICE=pdfwrite")
                if self._call([ghostscript, *flags, "-o", str(pdf), "-f", str(eps)]) == 0:
                    self._converted[name] = pdf.as_posix()
        return f"{image[1]}{self._converted[name]}}}"

    def _call(self, command: Sequence[str]) -> int:
        process = subprocess.Popen(
            command,
            cwd=self._target.output.parent,
            env=_environment(self._scratch),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            while time.monotonic() < self._deadline:
                self._monitor.check()
                with suppress(subprocess.TimeoutExpired):
                    return process.wait(_POLL_SECONDS)
        finally:
            _stop(process)
        seconds = self._target.options.pdf_seconds
        raise TexdeckError(
            f"Typesetting was stopped after {seconds} seconds. If the deck needs longer, raise"
            " --pdf-seconds."
        )


def _environment(scratch: Path) -> dict[str, str]:
    # TeX looks in the working folder for formats, Lua modules and configuration files too, and
    # those can start programs. Only LaTeX sources and fonts may come from there.
    searched = ("TEXINPUTS", "OPENTYPEFONTS", "TTFONTS")
    return {
        **os.environ,
        **{name: f".{os.pathsep}{os.environ.get(name, '')}" for name in searched},
        "TEXMFDOTDIR": str(scratch),
        "TEXMFOUTPUT": str(scratch),
        "MISSFONT_LOG": str(scratch / "missfont.log"),
        "openout_any": "p",
        "max_print_line": "100000",  # Otherwise the log breaks its lines at 79 characters.
    }


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None:
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)  # XeTeX has a child that writes the PDF.
        process.wait()
