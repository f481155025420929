import pytest
import pytest_asyncio

from support.editing import full_capabilities, start_editor
from support.garden import write_garden


@pytest.fixture
def paper(tmp_path):
    return write_garden(tmp_path)


@pytest.fixture
def results(paper):
    return paper.with_name("results.tex")


@pytest.fixture
def deck(paper):
    return paper.with_name("slides.tex")


@pytest.fixture(scope="module")
def encoding():
    return "utf-16"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_editor(encoding, tmp_path_factory):
    cache = str(tmp_path_factory.mktemp("cache"))
    async with start_editor(full_capabilities(encoding), TEXDECK_CACHE=cache) as editor:
        yield editor


@pytest_asyncio.fixture(loop_scope="module")
async def editor(shared_editor):
    """One server for a module's tests, as starting it takes longer than most of them."""
    yield shared_editor
    for path in list(shared_editor.texts):
        shared_editor.close(path)
    for seen in (shared_editor.edits, shared_editor.messages, shared_editor.progress_reports):
        seen.clear()
