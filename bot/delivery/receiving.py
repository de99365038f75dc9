"""Stores what a service hands in, so that it can be acknowledged."""

import asyncio
from dataclasses import asdict

from bot.delivery.letter import INCOMING
from bot.delivery.worker import Worker
from bot.locks import Locks
from bot.message import Message
from bot.state.protocol import Entry, Unavailable

_PATIENCE_SECONDS = 2.5  # Slack waits 3 s for its acknowledgement
_MOST_UNSTORED = 10_000


class Receiver:
    def __init__(self, worker: Worker, service: str) -> None:
        self._worker = worker
        self._queue = INCOMING + service
        self._locks = Locks()
        self._storing: set[asyncio.Task[bool]] = set()

    async def receive(self, key: str, message: Message) -> None:
        """Raises if it is not stored in time. It keeps trying even so, as an outage can outlast all retries."""
        if len(self._storing) < _MOST_UNSTORED:
            task = asyncio.create_task(self._store(key, message))
            self._storing.add(task)
            task.add_done_callback(self._storing.discard)
            done, _ = await asyncio.wait([task], timeout=_PATIENCE_SECONDS)
            if done and task.result():
                return
        raise Unavailable("The message could not be stored just now.")

    async def drain(self) -> None:
        await asyncio.gather(*self._storing, return_exceptions=True)

    async def _store(self, key: str, message: Message) -> bool:
        entry = Entry(self._queue, message.person, {"message": asdict(message), "tries": 0})
        async with self._locks.of(message.person):
            try:
                await self._worker.insist(self._worker.state.queues.add, f"{self._queue} {key}", entry)
            except Unavailable:
                return False
        return True
