import pytest

from support.barts import SUMMARY, TEXT, open_models
from texdeck.cli.main import main
from texdeck.models.cache import cache_file


@pytest.fixture
def models(store, capsys):
    def run(*words, status=0):
        assert main(["models", *map(str, words)]) == status
        return "".join(capsys.readouterr())

    return run


def test_an_empty_store_lists_what_is_not_fetched(models, store):
    listing = models()
    assert listing == models("list")
    assert listing.count("not fetched  facebook/bart-") == 2
    assert not store.exists()


def test_fetch_list_and_remove(models, tiny, copy, store, monkeypatch):
    monkeypatch.chdir(copy.parent)
    assert models("fetch", "--summariser", tiny, "--expander", "copy").count("is ready") == 2
    (store / "yours").mkdir()
    assert f"{tiny}\n" in models()
    assert f"Removed {copy}" in models("remove", "copy")
    assert f"{tiny}\n" in models()
    assert f"{copy}\n" not in models()
    assert "No stored model is called copy" in models("remove", tiny, "copy", status=2)
    assert f"Removed {tiny}" in models("remove")
    assert [folder.name for folder in store.glob("*/")] == ["yours"]
    assert (tiny / "model.safetensors").exists()


def test_a_name_that_is_no_folder_and_no_hub_id_is_refused(models):
    assert "neither a folder nor a hub id" in models("fetch", "--summariser", "./a/b", status=1)


def test_clear_cache(models, tiny):
    open_models(tiny).losses([(SUMMARY, TEXT)])
    assert cache_file().exists()
    models("clear-cache")
    assert not cache_file().exists()
