"""The readings, and the baselines learned from them: one SQLite file in the data folder."""

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from bot.state.protocol import Unavailable
from graph.store.sqlite.locking import get_primary_code, has_own_write, mark_own_write, retry_while_locked
from graph.store.version import mark_format
from nlu_models.errors import UserError

MOST_CHANNELS = 10_000

Point = tuple[int, float]  # seconds since 1970, and the value

_LOCK_TIMEOUT_SECONDS = 30
_FOREIGN_LOCK_TIMEOUT_SECONDS = 2  # for a read, which a chat message may be waiting for
_TRIM_EVERY = 1000  # readings of a channel
_SCHEMA = """
CREATE TABLE IF NOT EXISTS channel (
    id INTEGER PRIMARY KEY AUTOINCREMENT, asset TEXT NOT NULL, name TEXT NOT NULL, added INTEGER NOT NULL DEFAULT 0,
    UNIQUE (asset, name)
);
CREATE TABLE IF NOT EXISTS reading (
    channel INTEGER, time INTEGER, value REAL, PRIMARY KEY (channel, time)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS baseline (asset TEXT PRIMARY KEY, basis TEXT NOT NULL, learned TEXT NOT NULL);
"""
_PUT = "INSERT INTO reading VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET value = ?3 WHERE value != ?3"
_TRIM = """DELETE FROM reading WHERE channel = ?1
AND time <= (SELECT time FROM reading WHERE channel = ?1 ORDER BY time DESC LIMIT 1 OFFSET ?2)"""


class Source(NamedTuple):
    """A channel, under the names that it was sent with."""

    id: int
    asset: str
    name: str
    added: int  # rises with every reading that is new or corrected


@dataclass(frozen=True, slots=True)
class Readings:
    """Safe to call from several threads and processes. The file is made by the first reading."""

    home: Path

    @property
    def path(self) -> Path:
        return self.home / "readings.db"

    def add(self, points: Mapping[tuple[str, str], Sequence[Point]], keep: int) -> int:
        """By asset and channel. A reading replaces one of the same time. Gives how many were new or different."""
        total = 0
        with self._writing() as db:
            for names, own in points.items():
                id, added = _source(db, *names)
                changed = db.executemany(_PUT, ((id, *point) for point in own)).rowcount
                db.execute("UPDATE channel SET added = added + ? WHERE id = ?", (changed, id))
                if (added + changed) // _TRIM_EVERY > added // _TRIM_EVERY:
                    db.execute(_TRIM, (id, keep))
                total += changed
        return total

    def sources(self) -> list[Source]:
        return [Source(*row) for row in self._read("SELECT id, asset, name, added FROM channel ORDER BY id")]

    def latest(self, source: int, until: float, most: int, since: float = 0) -> list[Point]:
        """The newest first."""
        query = "SELECT time, value FROM reading WHERE channel = ? AND time BETWEEN ? AND ? ORDER BY time DESC LIMIT ?"
        return self._read(query, source, since, until, most)

    def extent(self, source: int) -> tuple[int, int, int]:
        """How many readings it has, and the times of the first and the last."""
        [(count, first, last)] = self._read(
            "SELECT count(*), min(time), max(time) FROM reading WHERE channel = ?", source
        )
        return count, first, last

    def get_time_range(self, source: int) -> tuple[int, int]:
        """Return the times of the first and the last reading, from the index alone."""
        bounds = (f"coalesce((SELECT {bound}(time) FROM reading WHERE channel = ?1), 0)" for bound in ("min", "max"))
        [(first, last)] = self._read(f"SELECT {', '.join(bounds)}", source)
        return first, last

    def remove(self, sources: Sequence[Source], asset: str) -> None:
        with self._writing() as db:
            db.executemany("DELETE FROM reading WHERE channel = ?", [(source.id,) for source in sources])
            db.executemany("DELETE FROM channel WHERE id = ?", [(source.id,) for source in sources])
            db.execute("DELETE FROM baseline WHERE asset = ?", (asset,))

    def bases(self) -> dict[str, str]:
        """For each asset, what its baseline was learned from."""
        return dict(self._read("SELECT asset, basis FROM baseline"))

    def baseline(self, asset: str) -> str | None:
        return next((text for (text,) in self._read("SELECT learned FROM baseline WHERE asset = ?", asset)), None)

    def keep_baseline(self, asset: str, basis: str, learned: str) -> None:
        with self._writing() as db:
            db.execute("INSERT OR REPLACE INTO baseline VALUES (?, ?, ?)", (asset, basis, learned))

    def _read(self, query: str, *parameters: object) -> list[Any]:
        if not self.path.exists():
            return []
        started = last_own_write = time.monotonic()

        def has_timed_out() -> bool:
            nonlocal last_own_write
            now = time.monotonic()
            if has_own_write(self.path):
                last_own_write = now
            return now > min(last_own_write + _FOREIGN_LOCK_TIMEOUT_SECONDS, started + _LOCK_TIMEOUT_SECONDS)

        def fetch_rows() -> list[Any]:
            with self._connect(timeout=0.1) as db:
                return db.execute(query, parameters).fetchall()

        with self._explain_errors():
            return retry_while_locked(fetch_rows, has_timed_out)

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._explain_errors(), ExitStack() as after_commit, self._connect(_LOCK_TIMEOUT_SECONDS) as db, db:
            db.execute("PRAGMA cache_spill = OFF")  # or a long import would shut readers out before it commits
            db.execute("BEGIN IMMEDIATE")
            after_commit.enter_context(mark_own_write(self.path))
            yield db

    @contextmanager
    def _connect(self, timeout: float) -> Iterator[sqlite3.Connection]:
        # No write-ahead log: it needs shared memory, which workers on several machines do not have.
        if not self.path.exists():
            self.path.touch(0o600)
        with closing(sqlite3.connect(self.path, timeout=timeout, isolation_level=None)) as db:
            mark_format(db, 1, self.path)
            db.executescript(_SCHEMA)
            yield db

    @contextmanager
    def _explain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            is_locked = get_primary_code(error) == sqlite3.SQLITE_BUSY
            advice = "Close the program that holds its lock." if is_locked else "Check that its disk has free space."
            raise ReadingsUnavailableError(f"Cannot use {self.path} ({error}). {advice}") from error


class ReadingsUnavailableError(Unavailable):
    pass


class TooManyChannels(UserError):
    pass


def _source(db: sqlite3.Connection, asset: str, name: str) -> tuple[int, int]:
    if row := db.execute("SELECT id, added FROM channel WHERE asset = ? AND name = ?", (asset, name)).fetchone():
        return row[0], row[1]
    if db.execute("SELECT count(*) FROM channel").fetchone()[0] >= MOST_CHANNELS:
        raise TooManyChannels(
            f"A site may have {MOST_CHANNELS:,} channels, and no more. Drop some with: faultbot readings remove"
        )
    return db.execute("INSERT INTO channel (asset, name) VALUES (?, ?)", (asset, name)).lastrowid or 0, 0
