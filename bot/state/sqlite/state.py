"""Slots, leases, boards and the tally, each a table."""

import json
import math
import time
from collections.abc import Callable
from pathlib import Path

from bot.state.protocol import NOTE_SECONDS, SHIFT_SECONDS, Body, Slots
from bot.state.sqlite.file import File
from bot.state.sqlite.queues import SqliteQueues

_SAVE_TIMEOUT_SECONDS = 0.25  # a reply waits for it, and bot.memory holds slots that could not be saved


class SqliteState:
    def __init__(self, home: Path, clock: Callable[[], float] = time.time) -> None:
        self._file = File(home / "conversations.db", clock)
        self._clock = clock
        self.queues = SqliteQueues(self._file)
        self.boards = SqliteBoards(self._file)
        self.tally = SqliteTally(self._file)

    def slots(self, person: str) -> Slots:
        rows = self._file.read("SELECT slots FROM conversation WHERE person = ? AND expires > ?", person, self._clock())
        return json.loads(rows[0][0]) if rows else {}

    def save_slots(self, person: str, slots: Slots) -> None:
        row = person, json.dumps(slots), self._clock() + SHIFT_SECONDS
        self._file.write("INSERT OR REPLACE INTO conversation VALUES (?, ?, ?)", *row, timeout=_SAVE_TIMEOUT_SECONDS)

    def hold_lease(self, name: str, holder: str, seconds: float) -> bool:
        now = self._clock()
        statement = """INSERT INTO lease VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET holder = excluded.holder, expires = excluded.expires
            WHERE holder = excluded.holder OR expires <= ?"""
        return self._file.write(statement, name, holder, now + seconds, now)

    def release_lease(self, name: str, holder: str) -> None:
        self._file.write("DELETE FROM lease WHERE name = ? AND holder = ?", name, holder)

    def check_writable(self) -> None:
        self._file.check_writable()

    def concerns(self) -> list[str]:
        return []

    def close(self) -> None:
        self._file.close()


class SqliteBoards:
    def __init__(self, file: File) -> None:
        self._file = file

    def pin(self, key: str, board: str, body: Body) -> bool:
        row = (board, json.dumps(body), self._file.clock() + NOTE_SECONDS)
        with self._file.transaction(synced=True) as db:
            if is_new := self._file.use_key(key):
                db.execute("INSERT INTO note (board, body, expires) VALUES (?, ?, ?)", row)
        return is_new

    def read(self, board: str, after: int = 0) -> list[tuple[int, Body]]:
        query = "SELECT number, body FROM note WHERE board = ? AND number > ? AND expires > ? ORDER BY number"
        return [(number, json.loads(body)) for number, body in self._file.read(query, board, after, self._file.clock())]

    def unpin(self, board: str, number: int) -> None:
        self._file.write("DELETE FROM note WHERE board = ? AND number = ?", board, number)


class SqliteTally:
    def __init__(self, file: File) -> None:
        self._file = file

    def mark(self, name: str, keep_seconds: float) -> None:
        now = self._file.clock()
        self._file.write("INSERT INTO mark VALUES (?, ?, ?)", name, now, now + keep_seconds)

    def age(self, name: str, nth: int) -> float:
        now = self._file.clock()
        query = "SELECT at FROM mark WHERE name = ? AND expires > ? ORDER BY at DESC LIMIT 1 OFFSET ?"
        rows = self._file.read(query, name, now, nth - 1)
        return now - rows[0][0] if rows else math.inf
