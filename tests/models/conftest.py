import shutil

import pytest

from support.barts import lively_bart


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return lively_bart(tmp_path_factory.mktemp("models") / "tiny")


@pytest.fixture
def copy(tiny, tmp_path):
    """The tiny model, to be changed."""
    return shutil.copytree(tiny, tmp_path / "copy")


@pytest.fixture
def store(tmp_path, monkeypatch):
    """An empty store of converted models."""
    monkeypatch.setenv("TEXDECK_MODELS", str(tmp_path / "store"))
    return tmp_path / "store"
