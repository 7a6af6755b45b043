"""Saving one setting without disturbing the rest of `.env`."""

import re
import tempfile
from pathlib import Path

from bot.core.errors import SettingsError
from bot.core.settings import env_file
from bot.core.text import decode_text


def save_setting(name: str, value: str) -> Path:
    """Keeps the file's encoding and line ends, and leaves it readable by its owner alone."""
    path = env_file().resolve()
    try:
        saved = decode_text(path.read_bytes() if path.exists() else b"", str(path))
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A temporary file is private from its first byte, and a crash leaves the old one whole.
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".env.", delete=False) as file:
            file.write(saved.encode(with_setting(saved.text, name, value)))
        Path(file.name).replace(path)
    except OSError as error:
        raise SettingsError(f"{name} could not be saved in {path}: {error.strerror}.") from None
    return path


def with_setting(text: str, name: str, value: str) -> str:
    line = rf"(?<![^\r\n])([ \t]*(?:export[ \t]+)?){name}[ \t]*=[^\r\n]*"
    changed, count = re.subn(line, lambda old: f"{old[1]}{name}={value}", text, flags=re.IGNORECASE)
    if count:
        return changed
    end = "\r\n" if "\r\n" in text else "\n"
    gap = end if text and not text.endswith(("\n", "\r")) else ""
    return f"{text}{gap}{name}={value}{end}"
