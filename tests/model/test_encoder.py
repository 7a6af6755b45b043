import asyncio
import shutil
import signal
import socket
import sys

import numpy as np
import pytest
from filelock import FileLock

from bot.core.errors import PocketdeskError
from bot.core.settings import Settings
from bot.model.encoder import GRAPH, PIECES, WORDS, Encoder
from tests.support.machine import Machine


@pytest.mark.needs("encoder")
def test_like_meanings_lie_close_and_neighbours_change_nothing():
    encoder = Encoder(Settings().cache_dir)
    encoder.load()
    tap, plumber, cake = encoder.encode(["the tap leaks", "call a plumber", "a lemon cake " * 200])
    assert tap @ plumber > tap @ cake
    assert np.linalg.norm(cake) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(encoder.encode(["the tap leaks"])[0], tap)


@pytest.mark.needs("encoder")
@pytest.mark.parametrize("name", [PIECES, WORDS, GRAPH])
def test_a_damaged_file_says_how_to_mend_it(tmp_path, name):
    encoder = Encoder(tmp_path)
    shutil.copytree(Encoder(Settings().cache_dir).folder, encoder.folder)
    with (encoder.folder / name).open("r+b") as file:
        file.truncate(1_000_000)
    with pytest.raises(PocketdeskError, match=r"damaged\. Delete"):
        encoder.load()
    assert not encoder.ready


@pytest.fixture
def former(tmp_path):
    """What the last release left in the cache."""
    (folder := tmp_path / "all-MiniLM-L6-v2").mkdir()
    (folder / "tokenizer.json").touch()
    return folder


@pytest.mark.needs("registry")
def test_only_the_compact_form_is_kept(tmp_path, former):
    encoder = Encoder(tmp_path)
    (encoder.folder / "partial").mkdir(parents=True)
    (encoder.folder / "partial" / "model.safetensors").write_text("cut off by a power cut")
    encoder.load()
    kept = list(encoder.folder.iterdir())
    assert {path.name for path in kept} == {PIECES, WORDS, GRAPH}
    assert sum(path.stat().st_size for path in kept) < 126e6
    assert not former.exists()


def test_a_failed_download_leaves_things_as_they_were(tmp_path, former, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    encoder = Encoder(tmp_path)
    with pytest.raises(PocketdeskError, match=r"couldn't download .* 480 MB"):
        encoder.load()
    assert former.exists() and not list(encoder.folder.glob("*"))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
async def test_the_download_ends_with_the_process_that_wanted_it(tmp_path, how):
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        silent_hub.settimeout(60)
        async with Machine(tmp_path, program=sys.executable) as machine:
            machine.env["HF_HUB_OFFLINE"] = "0"
            machine.env["HF_ENDPOINT"] = f"http://127.0.0.1:{silent_hub.getsockname()[1]}"
            load = "import bot.model.encoder as e; e.Encoder(e.Path('cache')).load()"
            run = await machine.start("-c", load)
            connection, _ = await asyncio.to_thread(silent_hub.accept)
            with connection:
                await run.stop(how)
                with FileLock(tmp_path / "cache" / "encoder.lock", timeout=5):
                    assert not list(Encoder(tmp_path / "cache").folder.glob("*"))
