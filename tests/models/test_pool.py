import random
import threading

import ctranslate2
import pytest

from support.barts import SUMMARY, TEXT, Recorder, lively_bart, open_models, run_python
from texdeck.errors import CancelledError, TexdeckError
from texdeck.models import hardware
from texdeck.models.cache import clear_cache
from texdeck.models.pool import ModelPool
from texdeck.options import Options

pytestmark = pytest.mark.usefixtures("store")

_chance = random.Random(0)
TEXTS = [" ".join(_chance.choices(TEXT.split(), k=_chance.randint(3, 130))) for _ in range(24)]
PAIRS = [(SUMMARY, text) for text in TEXTS]


@pytest.fixture
def loads(monkeypatch):
    """The device and the threads of each model that is loaded. There is no CUDA device."""
    seen = []

    def translator(folder, device, real=ctranslate2.Translator, **threads):
        seen.append((device, threads["inter_threads"] * threads["intra_threads"]))
        if device == "cuda":
            raise RuntimeError("CUDA failed with error out of memory")
        return real(folder, device, **threads)

    monkeypatch.setattr(ctranslate2, "Translator", translator)
    return seen


@pytest.mark.parametrize("device", ["cpu", "cuda"][: 1 + ctranslate2.get_cuda_device_count()])
def test_a_result_does_not_depend_on_the_others_in_its_call(tmp_path, device):
    # Heads as wide as the real ones, and weights wild enough for the last bit to show.
    folder = lively_bart(tmp_path / "wide", d_model=256, decoder_layers=1)
    models = open_models(folder, device=device)
    together = models.summarise(TEXTS, 1), models.losses(PAIRS)
    clear_cache()
    models = open_models(folder, device=device, threads=1)
    summaries = [models.summarise([text], 1)[0] for text in TEXTS]
    assert (summaries, [models.losses([pair])[0] for pair in PAIRS]) == together


def test_only_what_is_new_is_computed(tiny):
    first = open_models(tiny).summarise(TEXTS[:3], 1)
    monitor = Recorder()
    again = open_models(tiny, monitor).summarise([TEXTS[3], *TEXTS[:3], TEXTS[3]], 1)
    assert again[1:4] == first
    assert again[0] == again[4]
    assert monitor.computed() == 1


def test_the_cache_follows_the_content_of_a_model_and_the_decoding(tiny, copy):
    def computed(folder, sentences):
        monitor = Recorder()
        open_models(folder, monitor).summarise([TEXT], sentences)
        return monitor.computed()

    assert [computed(tiny, 1), computed(copy, 1), computed(copy, 2)] == [1, 0, 1]
    assert computed(lively_bart(copy, seed=3), 1) == 1


def test_a_run_that_needs_nothing_new_does_not_import_ctranslate2(tiny):
    code = """
        import sys
        from texdeck.models.pool import ModelPool
        from texdeck.monitor import Monitor
        from texdeck.options import Options
        models = ModelPool().open(Options(summariser=sys.argv[1], expander=sys.argv[1]), Monitor())
        results = [models.count_tokens(["a"]), models.summarise(["a"], 1)]
        results += models.losses([("a", "b")])
        print("ctranslate2" in sys.modules, ascii(results))
    """
    cold, warm = (run_python(code, tiny).split(maxsplit=1) for _ in range(2))
    assert (cold[0], warm[0]) == ("True", "False")
    assert cold[1] == warm[1]


def test_a_text_is_read_whole_or_refused(tiny):
    models = open_models(tiny)
    longest = "#" * 1022
    assert models.count_tokens([longest]) == [1022]
    assert models.summarise([longest], 1)
    assert len({*models.losses([(longest, longest), (longest, longest[:-1] + "?")])}) == 2
    with pytest.raises(TexdeckError, match="1025 tokens is too long"):
        models.summarise([longest + "#"], 1)
    for pair in [(longest + "#", "a"), ("a", longest + "#")]:
        with pytest.raises(TexdeckError, match="1025 tokens is too long"):
            models.losses([pair])


def test_a_model_with_few_positions_runs(tmp_path):
    models = open_models(lively_bart(tmp_path / "short", max_position_embeddings=40))
    assert models.summarise(["A text."], None)
    assert models.expand(["A text."])


def test_the_name_of_a_special_token_is_plain_text(tiny):
    assert min(open_models(tiny).count_tokens(["</s>", "<mask>"])) > 1


def test_a_cancelled_run_keeps_what_it_finished(tiny):
    cancelled = Recorder(lambda _, done: done >= 1)
    with pytest.raises(CancelledError):
        open_models(tiny, cancelled).losses(PAIRS)
    monitor = Recorder()
    open_models(tiny, monitor).losses(PAIRS)
    assert monitor.computed() == len(PAIRS) - cancelled.reports[-1][1] < len(PAIRS)


def test_a_cancel_does_not_wait_for_the_model(tiny, monkeypatch):
    monitor, free = Recorder(), threading.Event()

    def translator(*arguments, real=ctranslate2.Translator, **settings):
        monitor.cancelled.set()
        assert free.wait(60)
        return real(*arguments, **settings)

    monkeypatch.setattr(ctranslate2, "Translator", translator)
    pool = ModelPool()
    with pytest.raises(CancelledError):
        open_models(tiny, monitor, pool).summarise(TEXTS, 1)
    free.set()
    after = open_models(tiny, pool=pool).summarise(TEXTS, 1)
    clear_cache()
    assert after == open_models(tiny).summarise(TEXTS, 1)


def test_models_stay_loaded_until_they_are_released(tiny, loads):
    pool = ModelPool()
    for pair in PAIRS[:3]:
        open_models(tiny, pool=pool, threads=1).losses([pair])
    assert loads == [("cpu", 1)]
    pool.release()
    open_models(tiny, pool=pool, threads=1).losses(PAIRS)
    assert loads == [("cpu", 1)] * 2


def test_a_device_that_fails_names_the_option(tiny, loads):
    with pytest.raises(TexdeckError, match=r"--device cuda \(.*out of memory\); use --device cpu"):
        open_models(tiny, device="cuda").losses(PAIRS)


@pytest.mark.skipif(ctranslate2.get_cuda_device_count(), reason="there is a CUDA device")
def test_an_absent_device_names_the_option(tiny):
    with pytest.raises(TexdeckError, match=r"^.*use --device cpu\.$"):
        open_models(tiny, device="cuda").summarise(TEXTS, 1)


def test_the_automatic_choice_falls_back_to_the_processor(tiny, loads, monkeypatch):
    monkeypatch.setattr(hardware, "_has_cuda", lambda: True)
    monitor = Recorder()
    models = open_models(tiny, monitor, device="auto")
    results = models.summarise(TEXTS[:2], 1), models.losses(PAIRS[:2])
    assert [device for device, _ in loads] == ["cuda", "cpu", "cpu"]
    assert ["out of memory" in problem.message for problem in monitor.problems] == [True]
    clear_cache()
    models = open_models(tiny)
    assert results == (models.summarise(TEXTS[:2], 1), models.losses(PAIRS[:2]))


@pytest.mark.parametrize(
    ("quota", "variable", "option", "expected"),
    [
        ("max 100000", "", None, 8),
        ("150000 100000", "", None, 2),
        ("max 100000", "3", None, 3),
        ("max 100000", "3", 5, 5),
        ("max 100000", "", 99, 8),
    ],
)
def test_threads_follow_the_machine(tmp_path, monkeypatch, quota, variable, option, expected):
    (tmp_path / "quota").write_text(quota)
    monkeypatch.setattr(hardware, "_CPU_QUOTA", tmp_path / "quota")
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", variable)
    assert hardware.count_threads(Options(threads=option)) == expected
