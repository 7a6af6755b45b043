"""The `needs` marker: skip by name what this machine lacks. With CI=true, any skip fails."""

import functools
import importlib.util
import os
import shutil

import pytest

from bot.core.settings import Settings
from bot.model.encoder import Encoder
from bot.pages.browser import find_browser

# Any other name is a program on PATH.
PROBES = {
    "chromium": lambda: find_browser(None) is not None,
    "encoder": lambda: Encoder(Settings().cache_dir).cached,
    "ocr": lambda: importlib.util.find_spec("rapidocr") is not None,
    "voice": lambda: importlib.util.find_spec("faster_whisper") is not None,
    # Live tests load a model, so they use only an Ollama that was named for them.
    "ollama": lambda: bool(os.environ.get("POCKETDESK_TEST_OLLAMA")),
    # Installing every library again takes minutes and a network, so it must be asked for.
    "registry": lambda: bool(os.environ.get("POCKETDESK_TEST_REGISTRY")),
    # The Python to install the package on, which every user must be able to run.
    "python": lambda: bool(os.environ.get("POCKETDESK_TEST_PYTHON")),
}


@functools.cache
def present(name):
    return PROBES[name]() if name in PROBES else shutil.which(name) is not None


def pytest_runtest_setup(item):
    names = [name for marker in item.iter_markers("needs") for name in marker.args]
    if missing := [name for name in names if not present(name)]:
        pytest.skip(f"needs {', '.join(missing)}")


def _forbid_skip(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"CI allows no skip. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))
