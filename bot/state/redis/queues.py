"""Queues as streams with a consumer group. steps.lua describes the keys."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import redis

from bot.state.protocol import KEY_SECONDS, Body, Entry, Job
from bot.state.redis.server import Server, milliseconds

_BLOCK_MILLISECONDS = 1000  # below the socket timeout


class RedisQueues:
    def __init__(self, server: Server) -> None:
        self._server = server

    def add(self, key: str, entry: Entry) -> bool:
        return bool(self._server.step("add", key, milliseconds(KEY_SECONDS), *_fields(entry)))

    def claim(self, queue: str, worker: str, most: int, stale_seconds: float, keep: Sequence[Job] = ()) -> list[Job]:
        kept = [job.ticket for job in keep]
        rows = self._server.step("claim", queue, worker, most, round(stale_seconds * 1000), *kept)
        return [Job(queue, lane, json.loads(body), worker, ticket) for ticket, lane, body in rows]

    def amend(self, job: Job, body: Body) -> bool:
        return self._step_on(job, "amend", json.dumps(body))

    def postpone(self, job: Job, body: Body, seconds: float) -> bool:
        return self._step_on(job, "postpone", json.dumps(body), round(seconds * 1000))

    def finish(self, job: Job, following: Sequence[Entry] = ()) -> bool:
        return self._step_on(job, "finish", *(field for entry in following for field in _fields(entry)))

    def lengths(self) -> dict[str, int]:
        with self._server.explained():
            lengths = self._server.client.hgetall(f"{self._server.prefix}lengths")
        return {queue: int(length) for queue, length in lengths.items()}

    @contextmanager
    def listening(self, wake: Callable[[str], None]) -> Iterator[None]:
        stopped = threading.Event()
        threading.Thread(target=self._listen, args=(wake, stopped), name="listener", daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def _listen(self, wake: Callable[[str], None], stopped: threading.Event) -> None:
        stream = f"{self._server.prefix}wakeups"
        while not stopped.is_set():
            # Other calls report an outage. Closing the state under a read raises the last two.
            with suppress(redis.RedisError, OSError, ValueError, AttributeError):
                last_id = "0"  # a stale wake-up is harmless, but "$" would miss those added between two reads
                while not stopped.is_set():
                    for _, entries in self._server.client.xread({stream: last_id}, block=_BLOCK_MILLISECONDS):
                        last_id = entries[-1][0]
                        for queue in {fields["queue"] for _, fields in entries}:
                            wake(queue)
            stopped.wait(1)

    def _step_on(self, job: Job, name: str, *arguments: str | float) -> bool:
        return bool(self._server.step(name, job.queue, job.lane, job.worker, job.ticket, *arguments))


def _fields(entry: Entry) -> tuple[str, str, str]:
    return entry.queue, entry.lane, json.dumps(entry.body)
