"""Zip archives, which Word files and spreadsheets are too."""

import io
import zipfile

from bot.core.errors import PocketdeskError

MOST_ENTRIES = 10_000


def check_archive(data: bytes, name: str, most_bytes: int) -> None:
    """Refuse one that grows by more than `most_bytes` when unpacked, without unpacking it.

    Pictures do not grow, so they do not count. One that lies about its sizes meets the cap on
    memory in `run_apart`."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = [entry.file_size for entry in archive.infolist()]
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise PocketdeskError(f"{name} is damaged, so I can't read it.") from error
    if len(sizes) > MOST_ENTRIES or sum(sizes) - len(data) > most_bytes:
        raise PocketdeskError(
            f"{name} is too large once unpacked. I read up to {most_bytes // 10**6} MB of text "
            f"in {MOST_ENTRIES:,} parts."
        )
