"""The author's `% texdeck:` comments."""

from dataclasses import replace

from texdeck.paper import Directives, Problem
from texdeck.reader.nodes import Node
from texdeck.reader.pointers import Context
from texdeck.reader.words import read_words

NONE = Directives()
_NAMES = ("skip", "keep", "break", "title")


def add_directive(directives: Directives, comment: Node, context: Context) -> Directives:
    """Several may share a line, as in "keep, break"; a title takes the rest of it."""
    rest = comment.text
    while True:
        name, _, rest = rest.replace(",", ", ", rest.partition(" ")[0].count(",")).partition(" ")
        name, rest = name.strip(",:.").lower(), rest.strip()
        if name not in _NAMES:
            context.problems.append(_misspelt(name, comment))
            return directives
        directives = replace(directives, source=directives.source or comment.source)
        if name == "title":
            title = read_words(comment.children, context)
            if not title:
                context.warn(comment.source, "this title directive has no words; add the title")
            return replace(directives, title=title)
        directives = replace(
            directives,
            skip=directives.skip or name == "skip",
            keep=directives.keep or name == "keep",
            starts_slide=directives.starts_slide or name == "break",
        )
        if rest.partition(" ")[0].strip(",:.").lower() not in _NAMES:
            return directives  # The rest is the author's remark.


def _misspelt(name: str, comment: Node) -> Problem:
    from difflib import get_close_matches

    nearest = get_close_matches(name, _NAMES, n=1, cutoff=0)[0]
    message = f"'{name}' is not a directive; did you mean '{nearest}'? They are {', '.join(_NAMES)}"
    return Problem(comment.source, message)
