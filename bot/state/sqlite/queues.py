"""All the queues in one table."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from bot.state.protocol import Body, Entry, Job
from bot.state.sqlite.file import File

_APPEND = """INSERT INTO entry (queue, lane, body, due) VALUES (:queue, :lane, :body,
    CASE WHEN NOT EXISTS (SELECT 1 FROM entry WHERE queue = :queue AND lane = :lane) THEN 0 END)"""
_CLAIMABLE = """SELECT id, lane, body FROM entry
    WHERE queue = ? AND due <= ? AND (worker IS NULL OR due <= ?) ORDER BY worker IS NULL, id LIMIT ?"""
_PROMOTE = "UPDATE entry SET due = 0 WHERE id = (SELECT min(id) FROM entry WHERE queue = ? AND lane = ?)"
_HELD = "id = ? AND worker = ?"


class SqliteQueues:
    def __init__(self, file: File) -> None:
        self._file = file
        self._listeners: list[Callable[[str], None]] = []

    def add(self, key: str, entry: Entry) -> bool:
        with self._file.transaction(synced=True) as db:
            if not self._file.use_key(key):
                return False
            _append(db, [entry])
        self._announce([entry])
        return True

    def claim(self, queue: str, worker: str, most: int, stale_seconds: float, keep: Sequence[Job] = ()) -> list[Job]:
        with self._file.transaction(synced=False) as db:
            now = self._file.clock()
            db.executemany(f"UPDATE entry SET due = ? WHERE {_HELD}", [(now, job.ticket, worker) for job in keep])
            rows = db.execute(_CLAIMABLE, (queue, now, now - stale_seconds, most)).fetchall()
            db.executemany("UPDATE entry SET due = ?, worker = ? WHERE id = ?", [(now, worker, row[0]) for row in rows])
        return [Job(queue, lane, json.loads(body), worker, str(id)) for id, lane, body in rows]

    def amend(self, job: Job, body: Body) -> bool:
        return self._file.write(f"UPDATE entry SET body = ? WHERE {_HELD}", json.dumps(body), job.ticket, job.worker)

    def postpone(self, job: Job, body: Body, seconds: float) -> bool:
        statement = f"UPDATE entry SET body = ?, due = ?, worker = NULL WHERE {_HELD}"
        return self._file.write(statement, json.dumps(body), self._file.clock() + seconds, job.ticket, job.worker)

    def finish(self, job: Job, following: Sequence[Entry] = ()) -> bool:
        with self._file.transaction(synced=True) as db:
            if not db.execute(f"DELETE FROM entry WHERE {_HELD}", (job.ticket, job.worker)).rowcount:
                return False
            db.execute(_PROMOTE, (job.queue, job.lane))
            _append(db, following)
        self._announce(following)
        return True

    def lengths(self) -> dict[str, int]:
        return dict(self._file.read("SELECT queue, count(*) FROM entry GROUP BY queue"))

    @contextmanager
    def listening(self, wake: Callable[[str], None]) -> Iterator[None]:
        """It does not hear other processes."""
        self._listeners.append(wake)
        try:
            yield
        finally:
            self._listeners.remove(wake)

    def _announce(self, entries: Sequence[Entry]) -> None:
        for wake in tuple(self._listeners):
            for entry in entries:
                wake(entry.queue)


def _append(db: sqlite3.Connection, entries: Sequence[Entry]) -> None:
    db.executemany(_APPEND, [{"queue": e.queue, "lane": e.lane, "body": json.dumps(e.body)} for e in entries])
