"""Holds what the clients repeat together with the server's options and version."""

import json
import re
from pathlib import Path

import pytest

from texdeck import __version__
from texdeck.settings.fields import OPTIONS

REPOSITORY = Path(__file__).parents[2]
MANIFEST = json.loads((REPOSITORY / "vscode-extension" / "package.json").read_text("utf-8"))
LUA = REPOSITORY / "nvim" / "lua" / "texdeck"
JSON_TYPES = {int: "integer", str: "string", bool: "boolean"}


def editor_settings():
    options, _programs = MANIFEST["contributes"]["configuration"]
    return options["properties"], lambda option: f"texdeck.{option.camel}", "markdownDescription"


def file_schema():
    (link,) = MANIFEST["contributes"]["tomlValidation"]
    schema = json.loads((REPOSITORY / "vscode-extension" / link["url"]).read_text("utf-8"))
    return schema["properties"], lambda option: option.name, "description"


@pytest.mark.parametrize("source", [editor_settings, file_schema])
def test_every_option_is_described_as_the_server_has_it(source):
    properties, key_of, description = source()
    assert set(properties) == set(map(key_of, OPTIONS.values()))
    for option in OPTIONS.values():
        entry = properties[key_of(option)]
        assert entry[description] == option.description
        assert entry.get("default") == option.default
        assert tuple(entry.get("enum", ())) == option.choices
        assert entry.get("minimum") == (option.least if option.kind is int else None)
        assert JSON_TYPES[option.kind] in entry["type"]


def test_neovim_completes_every_option():
    entries = re.findall(r"(\w+) = \{(.*)\}", (LUA / "options.lua").read_text())
    switch = ("true", "false")
    assert {name: tuple(re.findall("'(.*?)'", values)) for name, values in entries} == {
        "force": switch,
        "pdf": switch,
        **{it.camel: switch if it.kind is bool else it.choices for it in OPTIONS.values()},
    }


def test_the_clients_expect_this_version():
    assert MANIFEST["version"] == __version__
    assert f"M.series = '{__version__.rpartition('.')[0]}'" in (LUA / "server.lua").read_text()
