"""One SQLite file: creating it, lending connections to it, and explaining its failures."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from importlib.resources import files
from pathlib import Path

from graph.store.records import Row
from graph.store.sqlite.locking import get_primary_code, has_own_write, mark_own_write, retry_while_locked
from graph.store.sqlite.migrations import STEPS
from graph.store.version import latest, refuse_newer
from nlu_models.errors import UserError

_APPLICATION_ID = int.from_bytes(b"fbot")
_READ_TIMEOUT_SECONDS = 30
PROBE_TIMEOUT_SECONDS = 2
_FOREIGN_LOCK_TIMEOUT_SECONDS = 10
_MIN_FREE_BYTES = 1_000_000
_DAMAGED = "is damaged or is not a database. Move it away, then restore a backup or import the logs again."
_NOT_WRITABLE = "cannot be opened for writing. Check its owner and permissions, and those of its folder."
_EXPLANATIONS = {
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Nothing was changed. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that the disk has free space and is sound.",
    sqlite3.SQLITE_CANTOPEN: _NOT_WRITABLE,
    sqlite3.SQLITE_READONLY: _NOT_WRITABLE,
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program and try again.",
}


class Database:
    def __init__(self, path: Path, schema: str) -> None:
        self.path, self._schema = path, schema
        self._steps = STEPS[schema]
        self._version = latest(self._steps)
        self._idle: list[sqlite3.Connection] = []  # pop and append are atomic, so threads need no lock
        self._create_file()
        if self._found_version() < self._version:
            self._bring_up_to_date()

    def read(self, query: str, parameters: Sequence[object] = ()) -> list[Row]:
        """One statement sees one state of the file, so it needs no transaction."""
        deadline = time.monotonic() + _READ_TIMEOUT_SECONDS
        try:
            connection = self._borrow()
            try:
                cursor = retry_while_locked(
                    lambda: connection.execute(query, parameters), lambda: time.monotonic() > deadline
                )
                return cursor.fetchall()
            finally:
                self._idle.append(connection)
        except sqlite3.Error:
            with _explain_errors(self.path):
                raise

    def stream(self, query: str) -> Iterator[Row]:
        with _explain_errors(self.path), closing(_connect(self.path)) as connection:
            yield from connection.execute(query)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Wait without a timeout for faultbot's own long writes, but not for another program's lock."""
        deadline = time.monotonic() + _FOREIGN_LOCK_TIMEOUT_SECONDS

        def has_timed_out() -> bool:
            nonlocal deadline
            if has_own_write(self.path):
                deadline = time.monotonic() + _FOREIGN_LOCK_TIMEOUT_SECONDS
            return time.monotonic() > deadline

        # Closing without a commit rolls back.
        with _explain_errors(self.path), closing(_connect(self.path, timeout=0.25)) as connection:
            retry_while_locked(lambda: connection.execute("PRAGMA journal_mode = WAL"), has_timed_out)
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA cache_size = -65536")  # KiB
            connection.execute("PRAGMA journal_size_limit = 16777216")  # give back the space that a big change took
            retry_while_locked(lambda: connection.execute("BEGIN IMMEDIATE"), has_timed_out)
            refuse_newer(connection.execute("PRAGMA user_version").fetchone()[0], self._version, str(self.path))
            yield connection
            connection.execute("COMMIT")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _borrow(self) -> sqlite3.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            return _connect(self.path, timeout=0)

    def _create_file(self) -> None:
        """SQLite gives its -wal and -shm files the permissions of this one."""
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Never open a file that exists: closing it would drop the locks of this process's other connections.
            if not self.path.exists():
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError as error:
            if not self.path.is_file():  # else another process made it first
                raise UserError(f"{self.path} cannot be created: {error.strerror}. Check its folder.") from error

    def _found_version(self) -> int:
        """0 for a blank file."""
        with _explain_errors(self.path), closing(_connect(self.path)) as connection:
            application, version, tables = connection.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
            ).fetchone()
        if tables and application != _APPLICATION_ID:
            raise UserError(f"{self.path} is another program's database. Move it away, or use another folder.")
        refuse_newer(version, self._version, str(self.path))
        return int(version)

    def _bring_up_to_date(self) -> None:
        with ExitStack() as after_commit, self.transaction() as connection:
            # Read again, since another process may have been first.
            if version := connection.execute("PRAGMA user_version").fetchone()[0]:
                after_commit.enter_context(mark_own_write(self.path))
                for step in self._steps[version - 1 :]:
                    step(connection)
            else:
                # executescript would commit first.
                for statement in files(__package__).joinpath(self._schema).read_text("utf-8").split(";\n"):
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {self._version}")


def check_file_writable(path: Path) -> None:
    """Raise UserError if a test write to the database fails. A missing file passes, as does a running import."""
    if not path.exists():
        return
    check_free_space(path)
    deadline = time.monotonic() + PROBE_TIMEOUT_SECONDS
    with _explain_errors(path), closing(_connect(path, timeout=0)) as connection:

        def write_unless_importing() -> None:
            try:
                with connection:
                    connection.execute("PRAGMA synchronous = NORMAL")
                    connection.execute("BEGIN IMMEDIATE")
                    rewrite_header(connection)
            except sqlite3.OperationalError as error:
                if get_primary_code(error) != sqlite3.SQLITE_BUSY or not has_own_write(path):
                    raise

        retry_while_locked(write_unless_importing, lambda: time.monotonic() > deadline)


def rewrite_header(connection: sqlite3.Connection) -> None:
    """Write one page without changing any data. Call it inside a transaction."""
    [version] = connection.execute("PRAGMA user_version").fetchone()
    connection.execute(f"PRAGMA user_version = {version}")


def check_free_space(path: Path) -> None:
    """A test write can succeed on a full disk, because SQLite reuses the space of its write-ahead log."""
    if (free_bytes := shutil.disk_usage(path.parent).free) < _MIN_FREE_BYTES:
        raise UserError(f"{path} cannot grow: its disk has {free_bytes:,} bytes free. Free some space.")


def _connect(path: Path, timeout: float = _READ_TIMEOUT_SECONDS) -> sqlite3.Connection:
    # mode=rw: a file that was deleted meanwhile must not come back empty and readable by all.
    uri = f"{path.absolute().as_uri()}?mode=rw"
    return sqlite3.connect(uri, timeout=timeout, isolation_level=None, check_same_thread=False, uri=True)


@contextmanager
def _explain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if explanation := _EXPLANATIONS.get(get_primary_code(error)):
            raise UserError(f"{path} {explanation}") from error
        raise
