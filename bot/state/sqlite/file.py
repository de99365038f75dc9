"""The file: its tables, its one connection, and dropping what has expired."""

import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from bot.state.protocol import KEY_SECONDS, Unavailable
from graph.store.sqlite.database import PROBE_TIMEOUT_SECONDS, check_free_space, rewrite_header
from graph.store.sqlite.locking import get_primary_code, require_blocking, retry_while_locked
from graph.store.version import mark_format
from nlu_models.errors import UserError

_DELETE = "It holds only today's chats and unsent messages, and can be deleted."
_CHECK = "Check its permissions, and that its disk has free space."
_LOCKED = "Another program holds its write lock. Close that program."
_SWEEP_SECONDS = 600
_LOCK_TIMEOUT_SECONDS = 5.0
_LOCK_MEMORY_SECONDS = 1  # two lock errors this close, with no write between them, are taken for the same lock
_EXPIRING = ("conversation", "seen", "note", "mark", "lease")
_SET_UP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS conversation (person TEXT PRIMARY KEY, slots TEXT NOT NULL, expires REAL NOT NULL);
CREATE TABLE IF NOT EXISTS lease (name TEXT PRIMARY KEY, holder TEXT NOT NULL, expires REAL NOT NULL);
CREATE TABLE IF NOT EXISTS seen (key TEXT PRIMARY KEY, expires REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS mark (name TEXT NOT NULL, at REAL NOT NULL, expires REAL NOT NULL);
CREATE INDEX IF NOT EXISTS mark_by_name ON mark (name, at);
CREATE TABLE IF NOT EXISTS note (
    number INTEGER PRIMARY KEY AUTOINCREMENT, board TEXT NOT NULL, body TEXT NOT NULL, expires REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS note_by_board ON note (board);
-- Only the first of a lane has `due`: when it may be claimed or, if it has a worker, when the claim was renewed.
CREATE TABLE IF NOT EXISTS entry (
    id INTEGER PRIMARY KEY AUTOINCREMENT, queue TEXT NOT NULL, lane TEXT NOT NULL, due REAL, worker TEXT,
    body TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS entry_by_lane ON entry (queue, lane);
CREATE INDEX IF NOT EXISTS entry_by_due ON entry (queue, due) WHERE due IS NOT NULL;
"""


class File:
    def __init__(self, path: Path, clock: Callable[[], float]) -> None:
        try:
            self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            path.chmod(0o600)  # it holds answers from the log; the -wal and -shm files take after it
            mark_format(self._db, 1, path)
            self._db.executescript(_SET_UP)
            self._db.execute("PRAGMA busy_timeout = 0")  # see _retry
        except (sqlite3.Error, OSError) as error:
            is_damaged = get_primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
            raise UserError(f"Cannot open {path} ({error}). {_DELETE if is_damaged else _CHECK}") from error
        self.clock = clock
        self._path = path
        self._lock = threading.Lock()
        self._next_sweep = 0.0
        self._first_locked_at = self._last_locked_at = -math.inf

    def read(self, query: str, *parameters: object) -> list[Any]:
        def fetch_rows() -> list[Any]:
            with self._connection() as db:
                return db.execute(query, parameters).fetchall()

        return self._retry(fetch_rows, _LOCK_TIMEOUT_SECONDS)

    def write(self, statement: str, *parameters: object, timeout: float = _LOCK_TIMEOUT_SECONDS) -> bool:
        """Whether it changed a row. The change outlasts a kill, but perhaps not a power cut."""

        def execute_statement() -> bool:
            with self._connection() as db:
                self._sweep()
                row_count = db.execute(statement, parameters).rowcount
                self._last_locked_at = -math.inf
                return row_count > 0

        return self._retry(execute_statement, timeout)

    @contextmanager
    def transaction(self, *, synced: bool, timeout: float = _LOCK_TIMEOUT_SECONDS) -> Iterator[sqlite3.Connection]:
        """One that is synced outlasts a power cut, and so does all before it."""

        def begin_transaction() -> ExitStack:
            with ExitStack() as stack:
                db = stack.enter_context(self._connection())
                self._sweep()
                if synced:
                    db.execute("PRAGMA synchronous = FULL")
                    stack.callback(db.execute, "PRAGMA synchronous = NORMAL")
                stack.enter_context(db).execute("BEGIN IMMEDIATE")
                self._last_locked_at = -math.inf
                return stack.pop_all()

        try:
            with self._retry(begin_transaction, timeout):
                yield self._db
        except sqlite3.Error as error:
            raise self._explain_error(error) from error

    def check_writable(self) -> None:
        check_free_space(self._path)
        with self.transaction(synced=False, timeout=PROBE_TIMEOUT_SECONDS) as db:
            rewrite_header(db)

    def use_key(self, key: str) -> bool:
        """Inside a transaction. False if it has been used."""
        now = self.clock()
        statement = "INSERT INTO seen VALUES (?, ?) ON CONFLICT DO UPDATE SET expires = ? WHERE expires <= ?"
        return self._db.execute(statement, (key, now + KEY_SECONDS, now + KEY_SECONDS, now)).rowcount > 0

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if not self._lock.acquire(blocking=False):
            require_blocking()
            self._lock.acquire()
        try:
            yield self._db
        finally:
            self._lock.release()

    def _retry[T](self, operation: Callable[[], T], timeout: float) -> T:
        """The connection is free between tries. `timeout` counts from when any caller first met the lock."""

        def has_timed_out() -> bool:
            now = time.monotonic()
            if now - self._last_locked_at > _LOCK_MEMORY_SECONDS:
                self._first_locked_at = now
            self._last_locked_at = now
            return now - self._first_locked_at >= timeout

        try:
            return retry_while_locked(operation, has_timed_out)
        except sqlite3.Error as error:
            raise self._explain_error(error) from error

    def _explain_error(self, error: sqlite3.Error) -> Unavailable:
        advice = _LOCKED if get_primary_code(error) == sqlite3.SQLITE_BUSY else _CHECK
        return Unavailable(f"Cannot use {self._path} ({error}). {advice}")

    def _sweep(self) -> None:
        if (now := self.clock()) >= self._next_sweep:
            self._next_sweep = now + _SWEEP_SECONDS
            for table in _EXPIRING:
                self._db.execute(f"DELETE FROM {table} WHERE expires <= ?", (now,))
