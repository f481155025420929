import json

import pytest
import torch
from peft import LoraConfig, PeftModel, get_peft_model

from support.barts import SUMMARY, TEXT, lively_bart, load, log_probabilities
from texdeck.errors import TexdeckError
from texdeck.models.adapter import Adapted
from texdeck.models.pool import ModelPool
from texdeck.models.sources import ModelSource, find_weights
from texdeck.models.weights import Checkpoint
from texdeck.monitor import Monitor
from texdeck.options import Options

pytestmark = pytest.mark.usefixtures("store")

SETTINGS = [
    {},
    {"use_rslora": True, "rank_pattern": {"fc1": 2}, "alpha_pattern": {"q_proj": 3}},
    {"modules_to_save": ["final_layer_norm", "layernorm_embedding"]},
    {"bias": "all"},
]


def train(base, folder, **settings):
    """An adapter whose trainable tensors have all moved."""
    torch.manual_seed(0)
    settings = {"r": 4, "target_modules": ["q_proj", "v_proj", "fc1"], **settings}
    model = get_peft_model(load(base), LoraConfig(**settings))
    for tensor in model.parameters():
        if tensor.requires_grad:
            tensor.data += 0.1 * torch.randn_like(tensor)
    model.save_pretrained(folder)
    return folder


def rebase(adapter, base):
    file = adapter / "adapter_config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"base_model_name_or_path": base}))


def loss(expander):
    models = ModelPool().open(Options(expander=str(expander), device="cpu"), Monitor())
    return models.losses([(SUMMARY, TEXT)])


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_the_numpy_merge_equals_that_of_peft(tiny, tmp_path, settings):
    adapter = train(tiny, tmp_path / "adapter", **settings)
    merged = PeftModel.from_pretrained(load(tiny), adapter).merge_and_unload()
    ours = Adapted(Checkpoint(find_weights(tiny)), adapter)
    for name, tensor in merged.state_dict().items():
        found = torch.tensor(ours.read(name.removeprefix("model.")))
        torch.testing.assert_close(found, tensor, rtol=0, atol=1e-6, msg=name)


@pytest.mark.filterwarnings("ignore:.*(tie_word_embeddings|save_embedding_layers)")
@pytest.mark.parametrize(
    "settings", [{}, {"modules_to_save": ["lm_head"]}, {"target_modules": ["lm_head"]}], ids=str
)
def test_the_converted_model_agrees_with_peft(tiny, tmp_path, settings):
    adapter = train(tiny, tmp_path / "adapter", **settings)
    reference = PeftModel.from_pretrained(load(tiny), adapter).eval()
    ours, theirs = log_probabilities(ModelSource(tiny, adapter), reference)
    assert ours == pytest.approx(theirs, abs=1e-3)


def test_the_option_takes_an_adapter_and_follows_its_changes(tiny, tmp_path):
    first = loss(train(tiny, tmp_path / "adapter"))
    second = loss(train(tiny, tmp_path / "adapter", r=2))
    assert len({*first, *second, *loss(tiny)}) == 3


@pytest.mark.parametrize("other", [{"d_model": 16}, {"decoder_layers": 1}], ids=str)
def test_an_adapter_for_another_base_is_refused_by_name(tiny, tmp_path, other):
    adapter = train(tiny, tmp_path / "adapter")
    base = lively_bart(tmp_path / "other", **other)
    rebase(adapter, str(base))
    with pytest.raises(TexdeckError, match=f"{adapter} was made for another base model .*{base}"):
        loss(adapter)


def test_an_adapter_whose_base_is_gone_or_no_bart_is_refused_by_name(tiny, copy, tmp_path):
    adapter = train(tiny, tmp_path / "adapter")
    (copy / "config.json").write_text('{"model_type": "gpt2"}')
    for base in (copy, tmp_path / "gone"):
        rebase(adapter, str(base))
        with pytest.raises(TexdeckError) as refusal:
            loss(adapter)
        assert str(adapter) in str(refusal.value)
        assert str(base) in str(refusal.value)


@pytest.mark.parametrize("settings", [{"use_dora": True}, {"init_lora_weights": "pissa"}], ids=str)
def test_what_cannot_be_merged_is_refused(tiny, tmp_path, settings):
    with pytest.raises(TexdeckError, match="not plain LoRA"):
        loss(train(tiny, tmp_path / "adapter", **settings))
