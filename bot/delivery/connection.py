"""Keeps a service running: on every worker or, if it is exclusive, on the one that holds its lease."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress

from bot.delivery.service import Receive, Service
from bot.delivery.worker import Worker, cancel, log_surprise
from bot.state.protocol import Unavailable

_RESTART_SECONDS = 5


class Connection:
    def __init__(self, worker: Worker, service: Service, receive: Receive) -> None:
        self._worker = worker
        self._service = service
        self._receive = receive
        self._lease = f"service {service.name}"
        self._ours_until = 0.0 if service.is_exclusive else math.inf

    def is_ours(self) -> bool:
        return time.monotonic() < self._ours_until

    async def run(self, on_gained: Callable[[], None]) -> None:
        if not self._service.is_exclusive:
            await self._keep_running()
            return
        try:
            while True:
                await self._hold()
                if self.is_ours():
                    await self._lead(on_gained)
                else:
                    await asyncio.sleep(self._worker.beat_seconds)
        finally:
            with suppress(Unavailable):
                await self._worker.call(self._worker.state.release_lease, self._lease, self._worker.id)

    async def _lead(self, on_gained: Callable[[], None]) -> None:
        running = asyncio.create_task(self._keep_running())
        on_gained()
        try:
            while self.is_ours():
                await asyncio.sleep(2 * self._worker.beat_seconds)
                await self._hold()
        finally:
            await cancel(running)

    async def _hold(self) -> None:
        worker, asked = self._worker, time.monotonic()
        with suppress(Unavailable):  # then it is ours until it runs out
            is_held = await worker.renew(worker.state.hold_lease, self._lease, worker.id, worker.takeover_seconds)
            # We let go a little before another can take it.
            self._ours_until = asked + worker.takeover_seconds - 2 * worker.beat_seconds if is_held else 0.0

    async def _keep_running(self) -> None:
        while True:
            try:
                await self._service.run(self._receive)
                return  # it needs no connection
            except Exception as error:
                log_surprise(f"The connection to {self._service.name} failed, and will be made again", error)
            await asyncio.sleep(_RESTART_SECONDS)
