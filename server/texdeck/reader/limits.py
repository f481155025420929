"""How much the reader takes on. All of it is far above a 500-page thesis."""

from texdeck.errors import TexdeckError
from texdeck.paper import Source

MOST_MEGABYTES = 16  # Of text in one paper. Pictures and .bib files do not count.
MOST_BIB_MEGABYTES = 256
MOST_STEPS = 3_000_000  # Commands and runs of text, once macros are expanded.
MOST_STEPS_PER_CALL = 30_000  # That one use of a macro may grow to.
DEEPEST = 100  # Braces, environments or included files within each other.


def too_deep(source: Source) -> TexdeckError:
    return TexdeckError(
        f"{source.file}:{source.line}: braces or environments are nested more than {DEEPEST} deep;"
        " look for some that are never closed"
    )
