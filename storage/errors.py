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
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


class StorageError(Exception):
    """The data folder cannot be used. The message says why, in the user's terms."""


class StorageUnavailableError(StorageError):
    """A fault that may pass, such as a full disk. Nothing was saved."""


class DamagedError(StorageUnavailableError):
    """Nothing was saved, and trying again cannot help: it stops the bot."""

    def __init__(self, problem: object) -> None:
        super().__init__(
            f"The database is damaged ({' '.join(str(problem).split())}). Go back to a backup with "
            "“pocketdesk restore FILE”, or start afresh by moving pocketdesk.db out of the "
            "data folder."
        )


@contextmanager
def damage_named() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        # Python's own errors, such as a wrong number of values, have no code.
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            raise DamagedError(error) from error
        raise


@contextmanager
def translated() -> Iterator[None]:
    try:
        with damage_named():
            yield
    except sqlite3.OperationalError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _MAY_PASS:
            raise StorageUnavailableError(f"The database cannot be written: {error}.") from error
        raise
