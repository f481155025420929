"""Frames name files as the paper does. These lines lead TeX to them from the deck's folder."""

import re
from collections.abc import Iterable, Iterator

from texdeck.beamer.target import Target

_LOADS_SOURCE = re.compile(r"\\(?:\w*input\w*|\w*import|includestandalone|addplot|\w+read)\b")
_LOADS_IMAGE = re.compile(r"\\(?:\w*includegraphics|pgfimage|epsfig|plotone|plottwo)|\{overpic\}")
_SPELLINGS = {
    "%": r"\csname @percentchar\endcsname ",
    "{": r"\csname @charlb\endcsname ",
    "}": r"\csname @charrb\endcsname ",
    "#": r"\csname c_hash_str\endcsname ",
    " ": r"\space ",
    "~": r"\string~",
}


def path_lines(text: str, target: Target, local_package: bool) -> Iterator[str]:
    prefix, folder = target.paper_prefix, target.paper.root.parent
    local_package |= "usetikzlibrary" in text and any(folder.glob("tikzlibrary*"))
    if prefix and (local_package or _LOADS_SOURCE.search(text) or "\\pgfimage" in text):
        yield write_input_path([prefix, target.template_prefix])
    if not _LOADS_IMAGE.search(text):
        return
    # The reader resolves the images of a frame, but not those of a picture that it inputs.
    folders = [
        inner if inner.startswith("/") else prefix + inner
        for definition in target.paper.preamble.definitions
        if definition.command == "graphicspath" and "\\input" in text
        for inner in re.findall(r"\{([^{}\\]*)\}", definition.latex)
    ]
    if prefix or folders:
        yield f"\\graphicspath{{{_list([prefix, *folders, target.template_prefix])}}}"


def write_input_path(prefixes: Iterable[str]) -> str:
    return f"\\makeatletter\\def\\input@path{{{_list(prefixes)}}}\\makeatother"


def write_table_path(prefix: str) -> str:
    folder = prefix.rstrip("/")
    quoted = f'"{folder}"' if " " in folder else folder  # Unlike LaTeX, pgfplots adds no quotes.
    return f"\\pgfplotsset{{table/search path={{{_list([quoted])}}}}}"


def _list(prefixes: Iterable[str]) -> str:
    return "".join(f"{{{_guard(prefix)}}}" for prefix in dict.fromkeys(prefixes) if prefix)


def _guard(path: str) -> str:
    """Any character may stand in a folder's name, and must reach the file system as it is."""
    guarded = re.sub(r"[%#{}~]|(?<=[%#{} ]) ", lambda found: _SPELLINGS[found[0]], path)
    if "\\csname" not in guarded:
        return guarded
    # After a \csname, pdfTeX no longer knows that it is reading a name.
    return re.sub(r"[^\0-\x7f]+", r"\\detokenize{\g<0>}", guarded)
