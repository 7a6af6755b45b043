"""Real npm packages at pinned versions, kept in the user's cache. Needs `npm` and `registry`."""

import functools
import subprocess
import tarfile

from bot.core.settings import Settings


@functools.cache
def package(name, version):
    """Its files, as path → bytes."""
    folder = Settings().cache_dir / "test-npm" / f"{name}@{version}"
    if not any(folder.glob("*.tgz")):
        folder.mkdir(parents=True, exist_ok=True)
        pack = ["npm", "pack", "--silent", "--ignore-scripts", f"{name}@{version}"]
        subprocess.run(pack, cwd=folder, check=True, capture_output=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        files = (each for each in archive if each.isfile())
        return {each.name.partition("/")[2]: archive.extractfile(each).read() for each in files}
