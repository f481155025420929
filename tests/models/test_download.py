import socket
import subprocess
import sys

import pytest
import torch
from huggingface_hub import constants

from support.barts import SUMMARY, TEXT, Recorder, lively_bart, load, open_models
from support.hub import REPOSITORY, Hub
from texdeck.errors import CancelledError, ModelsMissingError
from texdeck.models.sources import ModelSource
from texdeck.models.store import missing_megabytes, prepare, remove_model, stored_models
from texdeck.monitor import Monitor
from texdeck.options import Options

SOURCE = ModelSource(REPOSITORY)
FETCH = [sys.executable, "-m", "texdeck", "models", "fetch"]
FETCH += ["--summariser", REPOSITORY, "--expander", REPOSITORY]


@pytest.fixture
def downloads(store, tmp_path, monkeypatch):
    """An empty Hugging Face cache."""
    folder = tmp_path / "downloads"
    monkeypatch.setenv("HF_HOME", str(folder))
    monkeypatch.setenv("HF_HUB_CACHE", str(folder))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(folder))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    for name in ("HF_HUB_OFFLINE", "HF_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def hub(copy, downloads, monkeypatch):
    hub = Hub(copy)
    monkeypatch.setenv("HF_ENDPOINT", hub.address)
    yield hub
    hub.close()


def test_first_use_downloads_with_a_size_and_then_never_again(hub):
    lively_bart(hub.folder, encoder_ffn_dim=4096)
    options = Options(summariser=REPOSITORY, expander=REPOSITORY)
    assert missing_megabytes(options) > 0
    monitor = Recorder()
    losses = open_models(REPOSITORY, monitor).losses([(SUMMARY, TEXT)])
    assert losses == open_models(hub.folder).losses([(SUMMARY, TEXT)])
    assert (f"Downloading {REPOSITORY} (3 MB)", 3, 3) in monitor.reports

    hub.requests.clear()
    assert open_models(REPOSITORY).summarise([TEXT], 1)
    for model in stored_models():
        remove_model(model, Monitor())
    assert missing_megabytes(options) == 0
    assert open_models(REPOSITORY).summarise([TEXT], 2)
    assert hub.requests == []


@pytest.mark.parametrize("form", ["pickle", "shards"])
def test_other_forms_of_weights_download_too(hub, tiny, form):
    (hub.folder / "model.safetensors").unlink()
    if form == "pickle":
        torch.save(load(tiny).state_dict(), hub.folder / "pytorch_model.bin")
    else:
        load(tiny).save_pretrained(hub.folder, max_shard_size="60KB")
    assert prepare(SOURCE, Monitor()).digest == prepare(ModelSource(tiny), Monitor()).digest


def test_no_network_offers_the_classifier(downloads, monkeypatch):
    with socket.socket() as deaf:  # It holds a port, and refuses every connection.
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        result = subprocess.run(FETCH, capture_output=True, text=True)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert "cannot be reached" in line
    assert "--engine classifier" in line


def test_a_wrong_name_says_so(hub):
    with pytest.raises(ModelsMissingError, match=r"someone/typo: there is no such folder"):
        prepare(ModelSource("someone/typo"), Monitor())


def test_another_architecture_is_refused_before_its_weights_come(hub):
    (hub.folder / "config.json").write_text('{"model_type": "t5"}')
    with pytest.raises(ModelsMissingError, match="of the type t5"):
        prepare(SOURCE, Monitor())
    assert {name for _, name in hub.requests} == {"config.json"}


def test_a_stalled_download_can_be_cancelled_and_leaves_nothing(hub, downloads):
    hub.flowing.clear()
    with pytest.raises(CancelledError):
        prepare(SOURCE, Recorder(lambda *_: hub.stalled.is_set()))
    assert stored_models() == []
    assert not list(downloads.rglob("*.incomplete"))


def test_a_killed_download_breaks_nothing(hub, tiny):
    hub.flowing.clear()
    with subprocess.Popen(FETCH, stderr=subprocess.DEVNULL) as process:
        assert hub.stalled.wait(60)
        process.kill()
    assert stored_models() == []
    hub.flowing.set()
    assert prepare(SOURCE, Monitor()).digest == prepare(ModelSource(tiny), Monitor()).digest


def test_two_processes_download_once_and_the_wait_can_be_cancelled(hub):
    hub.flowing.clear()
    with subprocess.Popen(FETCH, stdout=subprocess.DEVNULL) as other:
        assert hub.stalled.wait(60)
        with pytest.raises(CancelledError):
            prepare(SOURCE, Recorder(lambda stage, _: stage.startswith("Waiting")))
        patient = Recorder(lambda *_: hub.flowing.set())
        model = prepare(SOURCE, patient)
    assert other.returncode == 0
    assert stored_models() == [model]
    assert hub.requests.count(("GET", "model.safetensors")) == 1
