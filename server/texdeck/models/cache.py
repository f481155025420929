"""The result cache: what the models said, in SQLite. Losing it only ever costs time."""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import platformdirs

from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor
from texdeck.paper import Problem, Source

_FILE_NAME = "results-1.sqlite"  # The number is the version of the table's layout.
_SETUP = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB, checksum, used);
"""
# Any other error of SQLite means that the file itself is damaged.
_OUTSIDE_FAULTS = ("BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "PERM", "READONLY")
_LOCK_SECONDS = 1.5  # Writers hold the lock for milliseconds, and waiting delays a cancel.
_TOUCH_SECONDS = 3600  # A hit is recorded only this often, so that most reads write nothing.


class ResultCache:
    """One run's view of the cache. It warns once, and outlasts any fault of the file."""

    def __init__(self, megabytes: int, monitor: Monitor) -> None:
        self._file = cache_file()
        self._limit = megabytes * 1_000_000
        self._monitor = monitor
        self._known: dict[bytes, Any] = {}
        self._warned = False

    def get(self, keys: Iterable[bytes]) -> dict[bytes, Any]:
        """The values of those keys that are in the cache."""
        wanted = set(keys)
        if unknown := {key for key in wanted if key not in self._known}:
            self._transact(lambda database: self._read(database, unknown))
        return {key: self._known[key] for key in wanted if key in self._known}

    def put(self, values: Mapping[bytes, Any]) -> None:
        self._known.update(values)
        self._transact(lambda database: self._write(database, values))

    def _read(self, database: sqlite3.Connection, keys: set[bytes]) -> None:
        now = time.time()
        query = "SELECT CAST(value AS BLOB), checksum, used < ? FROM results WHERE key = ?"
        old = []
        for key in keys:
            rows = database.execute(query, (now - _TOUCH_SECONDS, key)).fetchall()
            for data, checksum, is_old in rows:
                # SQLite itself does not notice a changed byte inside a value.
                if data is None or zlib.crc32(key + data) != checksum:
                    self._warn("it is damaged")
                    continue
                self._known[key] = json.loads(data)
                if is_old:
                    old.append((now, key))
        if old:
            database.executemany("UPDATE results SET used = ? WHERE key = ?", old)

    def _write(self, database: sqlite3.Connection, values: Mapping[bytes, Any]) -> None:
        encoded = {key: json.dumps(value).encode() for key, value in values.items()}
        rows = [(key, data, zlib.crc32(key + data), time.time()) for key, data in encoded.items()]
        database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", rows)
        self._evict(database)

    def _evict(self, database: sqlite3.Connection) -> None:
        """Drops the quarter that was used longest ago until the rest fits."""
        size = """SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
        drop = """DELETE FROM results WHERE key IN
            (SELECT key FROM results ORDER BY used LIMIT (SELECT count(*) / 4 + 1 FROM results))"""
        while database.execute(size).fetchone()[0] > self._limit:
            if not database.execute(drop).rowcount:
                break

    def _transact(self, work: Callable[[sqlite3.Connection], None]) -> None:
        """Nothing stays open afterwards, so the file may be deleted at any time."""
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            patience = 0 if self._warned else _LOCK_SECONDS
            with closing(sqlite3.connect(self._file, timeout=patience)) as database, database:
                if not database.execute("PRAGMA page_count").fetchone()[0]:
                    database.execute("PRAGMA auto_vacuum = FULL")  # The file shrinks on eviction.
                database.executescript(_SETUP)
                work(database)
        except OSError as error:
            self._warn(str(error.strerror))
        except (sqlite3.Error, UnicodeDecodeError) as error:  # Its message may quote the damage.
            if any(fault in getattr(error, "sqlite_errorname", "") for fault in _OUTSIDE_FAULTS):
                self._warn(str(error))
            else:
                self._warn("it is damaged")
                with suppress(TexdeckError):
                    clear_cache()

    def _warn(self, cause: str) -> None:
        if not self._warned:
            self._warned = True
            message = f"The result cache failed ({cause}), which only costs time."
            remedy = "If this stays, set TEXDECK_CACHE to a writable folder with room."
            self._monitor.warn(Problem(Source(str(self._file), 1), f"{message} {remedy}"))


def cache_file() -> Path:
    folder = os.environ.get("TEXDECK_CACHE") or platformdirs.user_cache_path("texdeck")
    return Path(folder).expanduser() / _FILE_NAME


def clear_cache() -> None:
    file = cache_file()
    try:
        for part in (file, file.with_name(f"{file.name}-journal")):
            part.unlink(missing_ok=True)
    except OSError as error:
        raise TexdeckError(f"Cannot remove {file}: {error.strerror}.") from error
