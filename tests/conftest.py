"""What all tests share: missing programs, the optional data sets and a private cache."""

import os
import shutil
from pathlib import Path

import pytest

IN_CI = bool(os.environ.get("CI"))


def pytest_runtest_setup(item):
    programs = [name for mark in item.iter_markers("needs") for name in mark.args]
    missing = [name for name in programs if shutil.which(name) is None]
    if missing:
        (pytest.fail if IN_CI else pytest.skip)(f"not installed: {', '.join(missing)}")


@pytest.fixture(scope="session")
def data():
    """The folder that holds corpus/, sciduet/ and slideseer/."""
    folder = os.environ.get("TEXDECK_DATA")
    if not folder:
        pytest.skip("set TEXDECK_DATA to check against the data sets")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TEXDECK_CACHE", str(tmp_path_factory.mktemp("cache")))
