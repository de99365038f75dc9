"""Waiting for SQLite locks, never on the event loop, and telling faultbot's own long writes from other programs'."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

_RETRY_SECONDS = 0.005
_MARKER_TIMEOUT_SECONDS = 60  # the previous writer holds the marker until its checkpoint ends
_MAY_BLOCK = ContextVar("may_block", default=True)


class _WouldBlock(BaseException):
    """Not an Exception, so that it passes the handlers that turn a failure into a reply."""


def call_without_blocking[T](function: Callable[[], T]) -> T | None:
    """Return None as soon as `function` would wait for a SQLite lock. It must be safe to call again in a thread."""
    token = _MAY_BLOCK.set(False)
    try:
        return function()
    except _WouldBlock:
        return None
    finally:
        _MAY_BLOCK.reset(token)


def require_blocking() -> None:
    """Call before waiting for a lock. It aborts an enclosing `call_without_blocking`."""
    if not _MAY_BLOCK.get():
        raise _WouldBlock


def retry_while_locked[T](operation: Callable[[], T], has_timed_out: Callable[[], bool] = lambda: False) -> T:
    """Replaces SQLite's busy handler, which ignores Ctrl-C and keeps the connection occupied while it waits."""
    while True:
        try:
            return operation()
        except sqlite3.OperationalError as error:
            if get_primary_code(error) != sqlite3.SQLITE_BUSY or has_timed_out():
                raise
        require_blocking()
        time.sleep(_RETRY_SECONDS)


def get_primary_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def mark_own_write(database_path: Path) -> Iterator[None]:
    """Enter after taking the database's write lock. Only health checks read the marker, so it never fails a write."""
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(_create_marker(database_path).acquire(_MARKER_TIMEOUT_SECONDS))
        yield


def has_own_write(database_path: Path) -> bool:
    """Whether a live faultbot process is inside `mark_own_write`."""
    try:
        with _create_marker(database_path).acquire(blocking=False):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def _create_marker(database_path: Path) -> BaseFileLock:
    return FileLock(f"{database_path}.lock", mode=0o600)
