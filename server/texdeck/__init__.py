"""texdeck turns a LaTeX paper into a Beamer deck.

The supported interfaces are the command line, the options and the language server's
commands. The modules of this package are internal.
"""

__version__ = "0.1.0"
