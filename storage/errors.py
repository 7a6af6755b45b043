import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

_MAY_PASS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}


class StorageError(Exception):
    """The data folder cannot be used. The message says why, in the user's terms."""


class StorageUnavailableError(StorageError):
    """A fault that may pass, such as a full disk. Nothing was saved, so try again later."""


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF in _MAY_PASS:
            raise StorageUnavailableError(f"The database cannot be written: {error}.") from error
        raise
