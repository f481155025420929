"""`texdeck doctor`."""

import argparse
import platform
import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from typing import NamedTuple

from texdeck import __version__
from texdeck.beamer.installed import find_files
from texdeck.beamer.tex import find_ghostscript
from texdeck.models import hardware, sources, store
from texdeck.options import Options

_GET_TEX = (
    "install TeX Live, MacTeX or MiKTeX; on Debian or Ubuntu: apt install"
    " texlive-latex-extra texlive-science lmodern"
)
# What most decks load, with the TeX Live package and the Debian package of each.
_TEX_FILES = {
    "beamer.cls": ("beamer", "texlive-latex-recommended"),
    "lmodern.sty": ("lm", "lmodern"),
    "booktabs.sty": ("booktabs", "texlive-latex-recommended"),
    "adjustbox.sty": ("adjustbox", "texlive-latex-extra"),
}
_OTHER_ENGINES = {"xelatex": "xetex", "lualatex": "luatex"}
_EXTRAS = {"train": ("torch", "transformers", "peft", "sklearn"), "eval": ("rouge_score", "scipy")}


class _Finding(NamedTuple):
    name: str
    found: str | None  # Where or what it is; None if it is missing.
    use: str
    remedy: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Writing slides.tex with --engine rules needs none of these."


def run(arguments: argparse.Namespace) -> int:
    options = Options()
    print(f"texdeck {__version__} on Python {platform.python_version()}, {platform.system()}")
    print(f"Models run on: {hardware.choose_device(options)}\n")
    for name, found, use, remedy in (*_models(options), *_tex(), *_extras()):
        state, detail = ("ok", found) if found else ("missing", f"needed for {use}: {remedy}")
        print(f"{state:8} {name:14} {detail}")
    return 0


def _models(options: Options) -> Iterator[_Finding]:
    wanted = {
        "summariser": sources.summariser_source(options),
        "expander": sources.expander_source(options),
    }
    for name, source in wanted.items():
        model = store.find_model(source)
        remedy = "it is fetched on first use, or now with `texdeck models fetch`"
        yield _Finding(name, str(model.folder) if model else None, "the bart engine", remedy)


def _tex() -> Iterator[_Finding]:
    programs = {name: shutil.which(name) for name in ("pdflatex", *_OTHER_ENGINES)}
    yield _Finding("pdflatex", programs["pdflatex"], "a PDF", _GET_TEX)
    for name, package in _OTHER_ENGINES.items():
        remedy = _get(f"collection-{package}", f"texlive-{package}")
        yield _Finding(name, programs[name], "a PDF if the paper uses it", remedy)
    if any(programs.values()):
        files = find_files(tuple(_TEX_FILES))
        for name, packages in _TEX_FILES.items():
            path = str(files[name]) if name in files else None
            yield _Finding(name, path, "a PDF", _get(*packages))
    yield _Finding("ghostscript", find_ghostscript(), "EPS figures", "apt install ghostscript")
    remedy = _get("epstopdf", "texlive-font-utils")
    yield _Finding("epstopdf", shutil.which("epstopdf"), "EPS figures in your own TeX runs", remedy)


def _get(tex_live: str, debian: str) -> str:
    return f"tlmgr install {tex_live}, or apt install {debian}"


def _extras() -> Iterator[_Finding]:
    for extra, modules in _EXTRAS.items():
        found = ", ".join(modules) if all(map(find_spec, modules)) else None
        remedy = f'in texdeck\'s source folder, pip install ".[{extra}]"'
        yield _Finding(f"{extra} extra", found, f"`texdeck {extra}`", remedy)
