"""The store of finished chunks, from which a run resumes."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError

LEDGER_NAME = "ledger.sqlite"
FORMAT = 1
_APPLICATION = int.from_bytes(b"gcls")


class Ledger:
    """Tallies by content key and chunk. A key never comes to mean other numbers."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def find(self, key: bytes, chunk: int, trials: int) -> Array | None:
        found = self._database.execute(
            "SELECT tally FROM chunks WHERE key = ? AND chunk = ? AND trials = ?",
            (key, chunk, trials),
        ).fetchone()
        return None if found is None else np.frombuffer(found[0], dtype="<f8")

    def store(self, chunk: int, trials: int, tallies: Mapping[bytes, Array]) -> None:
        """Add one chunk's tallies. They outlast this process from the next :meth:`commit` on."""
        rows = [
            (key, chunk, trials, tally.astype("<f8").tobytes()) for key, tally in tallies.items()
        ]
        self._database.executemany("INSERT OR IGNORE INTO chunks VALUES (?, ?, ?, ?)", rows)

    def commit(self) -> None:
        self._database.commit()


@contextmanager
def open_ledger(folder: str | Path | None) -> Iterator[Ledger]:
    """Open a folder's ledger and shut other runs out of it. With no folder it is temporary."""
    path = "" if folder is None else Path(folder, LEDGER_NAME)
    if folder is not None:
        Path(folder).mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=1)) as database:
            _prepare(database)
            yield Ledger(database)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(
                f"{folder}: another run is using this folder. Wait for it, or choose another --out."
            ) from None
        raise InputError(
            f"{path}: {error}. Move the file away, or choose another --out that you can write to."
        ) from None


def _prepare(database: sqlite3.Connection) -> None:
    """Take the lock, which lasts until the connection closes or its process dies."""
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    database.execute("BEGIN EXCLUSIVE")
    if database.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,):
        database.execute(f"PRAGMA application_id = {_APPLICATION}")
        database.execute(f"PRAGMA user_version = {FORMAT}")
        database.execute(
            "CREATE TABLE chunks (key BLOB, chunk INTEGER, trials INTEGER, tally BLOB, "
            "PRIMARY KEY (key, chunk, trials)) WITHOUT ROWID"
        )
    made_by = database.execute("SELECT * FROM pragma_application_id, pragma_user_version")
    if made_by.fetchone() != (_APPLICATION, FORMAT):
        raise sqlite3.DatabaseError("it is not a ledger that this version of grpcls made")
    database.commit()
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = NORMAL")
