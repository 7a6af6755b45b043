"""An install without the lock file takes the newest version that pyproject.toml allows."""

import tomllib

from packaging.requirements import Requirement

from tests.support.machine import ROOT

NUMBERED_BY_DATE = {"regex", "tzdata"}


def test_each_library_is_pinned_and_bounded_below_its_next_breaking_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    pins = [line.split()[0].split("==") for line in lines if "==" in line]
    extras = project["optional-dependencies"]
    for library in map(Requirement, project["dependencies"] + extras["voice"] + extras["ocr"]):
        pinned = [version for name, version in pins if name == library.name]
        assert pinned and all(version in library.specifier for version in pinned), library
        major, minor = max(tuple(map(int, f"{version}.0".split(".")[:2])) for version in pinned)
        breaking = f"{major + 1}" if major else f"0.{minor + 1}"
        assert library.name in NUMBERED_BY_DATE or breaking not in library.specifier, library
