import json
import pickle

import pytest
import torch
from tokenizers import Tokenizer

from support.barts import (
    SUMMARY,
    TEXT,
    Recorder,
    lively_bart,
    load,
    log_probabilities,
    open_models,
    run_python,
)
from texdeck.errors import CancelledError, TexdeckError
from texdeck.models.runner import Runner
from texdeck.models.sources import ModelSource
from texdeck.models.store import prepare, stored_models
from texdeck.models.tokens import Tokens
from texdeck.monitor import Monitor

pytestmark = pytest.mark.usefixtures("store")


def convert(folder):
    return prepare(ModelSource(folder), Monitor())


def pickle_weights(folder, dtype=torch.float32, **settings):
    state = load(folder).to(dtype).state_dict()
    torch.save(state, folder / "pytorch_model.bin", **settings)
    (folder / "model.safetensors").unlink()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"scale_embedding": True, "activation_function": "relu"},
        {"activation_function": "gelu_new", "decoder_layers": 1, "decoder_attention_heads": 2},
        {"tie_word_embeddings": False, "activation_function": "silu"},
    ],
    ids=str,
)
def test_float32_agrees_with_transformers(tmp_path, settings):
    folder = lively_bart(tmp_path / "model", **settings)
    ours, theirs = log_probabilities(ModelSource(folder), load(folder))
    assert ours == pytest.approx(theirs, abs=1e-3)


def test_a_loss_is_the_sum_over_the_tokens_of_the_text(tiny):
    _, theirs = log_probabilities(ModelSource(tiny), load(tiny))
    model = prepare(ModelSource(tiny, precision="float32"), Monitor())
    runner = Runner(model, Tokens(model.folder), "cpu", workers=1, threads=1)
    [losses] = runner.score([(SUMMARY, TEXT)], Monitor())
    assert losses == {0: pytest.approx(-sum(theirs), abs=0.01)}


@pytest.mark.parametrize("is_zip", [True, False])
def test_pickled_weights_give_the_same_model(tiny, copy, is_zip):
    pickle_weights(copy, _use_new_zipfile_serialization=is_zip)
    assert convert(copy).digest == convert(tiny).digest


def test_sharded_weights_give_the_same_model(tiny, copy):
    (copy / "model.safetensors").unlink()
    load(tiny).save_pretrained(copy, max_shard_size="60KB")
    assert len(list(copy.glob("*.safetensors"))) > 2
    assert convert(copy).digest == convert(tiny).digest


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_half_precision_is_read_in_both_formats(tiny, copy, dtype):
    load(tiny).to(dtype).save_pretrained(copy)
    ours, theirs = log_probabilities(ModelSource(copy), load(copy))
    assert ours == pytest.approx(theirs, abs=1e-3)
    digest = convert(copy).digest
    pickle_weights(copy, dtype)
    assert convert(copy).digest == digest


def test_an_old_tokenizer_and_one_that_truncates_count_the_same(tiny, copy):
    expected = open_models(tiny).count_tokens([TEXT])
    tokenizer = Tokenizer.from_file(str(copy / "tokenizer.json"))
    tokenizer.enable_truncation(8)
    tokenizer.save(str(copy / "tokenizer.json"))
    assert open_models(copy).count_tokens([TEXT]) == expected
    tokenizer.model.save(str(copy))
    (copy / "tokenizer.json").unlink()
    assert open_models(copy).count_tokens([TEXT]) == expected


def test_converting_and_running_import_no_torch(copy):
    pickle_weights(copy)
    code = """
        import sys
        from texdeck.models.pool import ModelPool
        from texdeck.monitor import Monitor
        from texdeck.options import Options
        ModelPool().open(Options(summariser=sys.argv[1]), Monitor()).summarise(["A text."], 1)
        print(sorted({"ctranslate2", "torch", "transformers"} & set(sys.modules)))
    """
    assert run_python(code, copy) == "['ctranslate2']"


def test_a_pickle_runs_no_code(copy, tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    (copy / "model.safetensors").unlink()
    (copy / "pytorch_model.bin").write_bytes(pickle.dumps(Touch()))
    with pytest.raises(TexdeckError, match="no plain tensor"):
        convert(copy)
    assert not (tmp_path / "touched").exists()


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("harm", ["delete", "halve"])
def test_a_broken_folder_is_named_and_leaves_nothing(copy, store, name, harm):
    data = (copy / name).read_bytes()
    (copy / name).unlink()
    if harm == "halve":
        (copy / name).write_bytes(data[: len(data) // 2])
    with pytest.raises(TexdeckError, match=f"^.*{copy}.*;.*$"):
        convert(copy)
    assert not list(store.glob("*/"))


@pytest.mark.parametrize(
    ("change", "message"),
    [({"model_type": "t5"}, "of the type t5"), ({"encoder_layers": 3}, "encoder.layers.2")],
)
def test_another_architecture_is_refused(copy, change, message):
    config = copy / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(TexdeckError, match=message):
        convert(copy)


def test_a_folder_that_changed_is_converted_again(copy):
    before = convert(copy)
    lively_bart(copy, seed=5)
    assert convert(copy).digest != before.digest


@pytest.mark.parametrize("name", ["model.bin", "tokenizer.json", "texdeck-model-1.json"])
def test_a_damaged_conversion_is_done_again(tiny, name):
    file = convert(tiny).folder / name
    whole = file.read_bytes()
    file.write_bytes(whole[:50])
    convert(tiny)
    assert file.read_bytes() == whole


def test_a_cancelled_conversion_leaves_nothing(tiny, store):
    with pytest.raises(CancelledError):
        prepare(ModelSource(tiny), Recorder(lambda stage, _: stage.startswith("Converting")))
    assert not list(store.glob("*/"))
    assert [convert(tiny)] == stored_models()


def test_an_unwritable_store_names_the_variable(tiny, store):
    store.write_text("A file, so no folder can be made here.")
    with pytest.raises(TexdeckError, match="TEXDECK_MODELS"):
        convert(tiny)
