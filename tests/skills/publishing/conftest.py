import pytest

from tests.support.git import Repository


@pytest.fixture(autouse=True)
async def no_browser_unless_needed(request, desk, tmp_path):
    if not any("chromium" in mark.args for mark in request.node.iter_markers("needs")):
        await desk.restart(browser=tmp_path / "no-browser")


@pytest.fixture
async def remote(desk, tmp_path, no_browser_unless_needed):
    repository = Repository(tmp_path / "sites.git")
    await desk.restart(publish_to=str(repository.path), publish_url="ann.example/sites/")
    return repository


@pytest.fixture
async def folder(desk, tmp_path, no_browser_unless_needed):
    await desk.restart(publish_to=str(tmp_path / "www"), publish_url="https://ann.example/sites")
    return tmp_path / "www"
