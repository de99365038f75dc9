"""Exchanging a site's files and ledger for a backup's, so that it can be taken back even after a kill.

They cannot join the store's transaction. So they are exchanged just before it commits, and put back if it did not.
"""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bot.backup.access import LedgerRow
from graph.store.protocol import Store
from nlu_models.errors import UserError

_WORK = "restoring"


class Swap:
    def __init__(self, store: Store, home: Path) -> None:
        self._store, self._home, self._work = store, home, home / _WORK
        self.new, self._old, self._undo = (self._work / name for name in ("new", "old", "undo.json"))

    @contextmanager
    def prepared(self) -> Iterator[None]:
        """Inside it: fill `new`, call `exchange`, and then commit the store's change."""
        with self._alone():
            self._settle()
            self._work.mkdir(mode=0o700)
            try:
                self.new.mkdir()
                self._old.mkdir()
                yield
                self._undo.unlink()
            finally:
                self._settle()

    def exchange(self, names: tuple[str, ...], entries: list[LedgerRow]) -> None:
        arriving = [name for name in names if (self.new / name).exists()]
        before = {"stamp": self._store.stamp(), "ledger": self._store.ledger.entries(), "arriving": arriving}
        draft = self._undo.with_suffix(".new")
        with draft.open("w", encoding="utf-8") as file:
            json.dump(before, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._undo)
        for name in names:
            _move(self._home / name, self._old / name)
            _move(self.new / name, self._home / name)
        self._store.ledger.replace_entries(entries)

    def recover(self) -> None:
        """Clears up after a restore that was killed. One that is running is left to itself."""
        if self._work.exists():
            with suppress(_Running), self._alone():
                self._settle()

    def _settle(self) -> None:
        """Safe to repeat."""
        if self._undo.exists():
            before = json.loads(self._undo.read_bytes())
            if before["stamp"] == self._store.stamp():
                for name in before["arriving"]:
                    if not (self.new / name).exists():
                        _move(self._home / name, self.new / name)
                for path in list(self._old.iterdir()):
                    _move(path, self._home / path.name)
                self._store.ledger.replace_entries(before["ledger"])
            self._undo.unlink()
        if self._work.exists():
            shutil.rmtree(self._work)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        try:
            held = FileLock(self._home / "restore.lock").acquire(blocking=False)
        except Timeout:
            raise _Running(f"Another restore is running in {self._home}. Wait for it to end.") from None
        with held:
            yield


class _Running(UserError):
    pass


def _move(source: Path, target: Path) -> None:
    if source.suffix == ".db" and source.exists():
        # Under its lock, or a writer's journal would be left behind for the file that takes its place.
        with closing(sqlite3.connect(source, timeout=30, isolation_level=None)) as database:
            with suppress(sqlite3.Error):  # it may be damaged, which is a reason to restore
                database.execute("BEGIN IMMEDIATE")
            with suppress(PermissionError):  # Windows moves no open file
                source.rename(target)
    if source.exists():
        source.rename(target)
