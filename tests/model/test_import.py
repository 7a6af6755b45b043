"""Importing on a newer Ollama, which will not quantise safetensors."""

import json
import subprocess
import sys
import time

import pytest

from bot.cli.setup.server import answers
from bot.core.errors import PocketdeskError
from bot.core.settings import Settings
from bot.model import library
from tests.support import standin_ollama
from tests.support.machine import free_port


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "_SMALL_BYTES", 0)
    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).write_text(name)
    state = {"models": {}, "created": [], "version": "0.40.0"}
    (tmp_path / "ollama.json").write_text(json.dumps(state))
    made = Settings(ollama_host=f"127.0.0.1:{free_port()}")
    environment = {"HOME": str(tmp_path), "OLLAMA_HOST": made.ollama_host}
    with subprocess.Popen(
        [sys.executable, "-I", standin_ollama.__file__], env=environment
    ) as server:
        while server.poll() is None and not answers(made):
            time.sleep(0.05)
        yield made
        server.kill()


def test_it_is_built_at_full_size_and_that_is_said(settings, tmp_path):
    steps = []
    library.import_model(settings, str(tmp_path), lambda step, *_: steps.append(step), "big")
    assert "big:latest" in json.loads((tmp_path / "ollama.json").read_text())["models"]
    assert any("full size" in step for step in steps)


def test_a_quantisation_that_was_asked_for_is_not_given_up(settings, tmp_path):
    with pytest.raises(PocketdeskError, match=r"(?s)unsupported quantization.*ollama pull hf\.co"):
        library.import_model(settings, str(tmp_path), lambda *_: None, "big", "q8_0")
