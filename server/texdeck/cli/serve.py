"""`texdeck serve`: the language server, on standard input and output."""

import argparse

from texdeck.lsp.server import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default; some editors pass it")


def run(arguments: argparse.Namespace) -> int:
    serve()
