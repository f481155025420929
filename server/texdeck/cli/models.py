"""`texdeck models`: what is on disk for the bart engine."""

import argparse
from pathlib import Path
from typing import Any

from texdeck.cli.progress import TerminalMonitor
from texdeck.errors import UsageError
from texdeck.models import store
from texdeck.models.cache import cache_file, clear_cache
from texdeck.models.sources import ModelSource, expander_source, summariser_source
from texdeck.options import Options
from texdeck.settings.fields import OPTIONS

_ROLES = ("summariser", "expander")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(metavar="ACTION")
    actions.add_parser("list", help="show the models and the result cache (the default)")
    fetch = actions.add_parser("fetch", help="download and convert the models now")
    fetch.set_defaults(action=_fetch)
    for role in _ROLES:
        fetch.add_argument(f"--{role}", metavar="MODEL", help=OPTIONS[role].description)
    remove = actions.add_parser("remove", help="delete converted models")
    remove.set_defaults(action=_remove)
    remove.add_argument("names", nargs="*", metavar="MODEL", help="As listed. Without one, all.")
    clear = actions.add_parser("clear-cache", help="delete the stored summaries and losses")
    clear.set_defaults(action=_clear)


def run(arguments: argparse.Namespace) -> int:
    arguments.action(arguments)
    return 0


def _list(_: argparse.Namespace) -> None:
    defaults = _sources(Options())
    roles = {store.find_model(source): role for role, source in defaults.items()}
    print(f"Models in {store.models_folder()}:")
    for model in store.stored_models():
        role = f" (the default {roles[model]})" if model in roles else ""
        print(f"  {_megabytes(model.size):>11}  {model.name}{role}")
    for role, source in defaults.items():
        if store.find_model(source) is None:
            print(f"  not fetched  {source} (the default {role})")
    file = cache_file()
    print(f"Result cache in {file}: {_megabytes(file.stat().st_size if file.exists() else 0)}")


def _fetch(arguments: argparse.Namespace) -> None:
    given: dict[str, Any] = {
        role: OPTIONS[role].parse(name, Path.cwd(), f"--{role}")
        for role in _ROLES
        if (name := getattr(arguments, role)) is not None
    }
    for role, source in _sources(Options(**given)).items():
        with TerminalMonitor() as monitor:
            model = store.prepare(source, monitor)
        print(f"The {role} is ready: {model.name} ({_megabytes(model.size)}).")


def _remove(arguments: argparse.Namespace) -> None:
    models = store.stored_models()
    for name in arguments.names:
        if not any(_is_named(model, name) for model in models):
            raise UsageError(f"No stored model is called {name}; `texdeck models` lists them.")
    for model in models:
        if not arguments.names or any(_is_named(model, name) for name in arguments.names):
            with TerminalMonitor() as monitor:
                store.remove_model(model, monitor)
            print(f"Removed {model.name} ({_megabytes(model.size)}).")
    print("Downloads stay in the Hugging Face cache, which other programs share: `hf cache ls`.")


def _clear(_: argparse.Namespace) -> None:
    clear_cache()
    print(f"Cleared the result cache in {cache_file()}.")


def _sources(options: Options) -> dict[str, ModelSource]:
    return {"summariser": summariser_source(options), "expander": expander_source(options)}


def _is_named(model: store.StoredModel, name: str) -> bool:
    """A model with an adapter answers to either part of its name."""
    names = {model.name, *model.name.split(" with ", 1)}
    return name in names or str(Path(name).resolve()) in names


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"
