"""Renders the user's own preamble. A template is data, so it runs in a sandbox."""

import re
import traceback
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from jinja2 import StrictUndefined, TemplateSyntaxError, meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from texdeck.beamer.paths import write_input_path
from texdeck.beamer.scan import BEGIN_DOCUMENT
from texdeck.beamer.target import Target
from texdeck.errors import UsageError

_CLASS = re.compile(r"^[^%\n]*\\documentclass", re.MULTILINE)
# A preamble needs values and conditions only. Without loops, calls and arithmetic, a template
# cannot run for long or fill the memory.
_ALLOWED = (
    nodes.Output, nodes.TemplateData, nodes.Name, nodes.Const, nodes.If, nodes.CondExpr,
    nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not, nodes.List, nodes.Tuple,
)  # fmt: skip


def render_template(parts: Mapping[str, str], colours: Sequence[str], target: Target) -> str:
    """The template filled in. A part that the deck needs and the template omits is added."""
    path = Path(target.options.template or "")
    values = {
        **parts,
        "aspect_ratio": target.options.aspect_ratio.replace(":", ""),
        "engine": target.paper.preamble.engine,
        "language": target.paper.language,
    }
    text, used = _render(path, values)
    # A university's theme and logos lie beside its template.
    before = [write_input_path([target.template_prefix])] if target.template_prefix else []
    if not _CLASS.search(text):
        before.append(parts["documentclass"])
    elif colours and "documentclass" not in used:
        before.append(f"\\PassOptionsToPackage{{{','.join(colours)}}}{{xcolor}}")
    after = [parts[name] for name in ("preamble", "titles") if name not in used]
    return "\n\n".join(filter(None, [*before, text.strip(), *after]))


def _render(path: Path, values: Mapping[str, str]) -> tuple[str, set[str]]:
    environment = ImmutableSandboxedEnvironment(
        block_start_string=r"\BLOCK{",
        block_end_string="}",
        variable_start_string=r"\VAR{",
        variable_end_string="}",
        comment_start_string=r"\COMMENT{",
        comment_end_string="}",
        trim_blocks=True,
        undefined=StrictUndefined,
    )
    try:
        tree = environment.parse(_read(path))
    except TemplateSyntaxError as error:
        raise UsageError(f"{path}:{error.lineno}: {error.message}") from error
    for node in tree.find_all(nodes.Node):
        _check(node, path, values)
    try:
        return environment.from_string(tree).render(values), meta.find_undeclared_variables(tree)
    except TypeError as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = [frame.lineno for frame in frames if frame.filename == "<template>"][-1]
        raise UsageError(f"{path}:{line}: {error}") from error


def _read(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read the template {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"The template {path} is not UTF-8; save it as UTF-8.") from error
    # A university's sample talk serves as it is: its own frames are left out.
    return BEGIN_DOCUMENT.split(text, maxsplit=1)[0]


def _check(node: nodes.Node, path: Path, values: Mapping[str, str]) -> None:
    if not isinstance(node, _ALLOWED):
        raise UsageError(f"{path}:{node.lineno}: a template may hold only values and conditions.")
    if isinstance(node, nodes.Name) and node.name not in values:
        nearest = get_close_matches(node.name, values, n=1, cutoff=0)[0]
        raise UsageError(f"{path}:{node.lineno}: no value {node.name!r}; did you mean {nearest!r}?")
