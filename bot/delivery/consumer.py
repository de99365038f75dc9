"""Works through one queue: many lanes at once, and one entry of each."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.delivery.worker import Worker, log_surprise
from bot.state.protocol import Job, Unavailable

# Gives the seconds for which it has postponed the job, if it has.
Handle = Callable[[Job], Awaitable[float | None]]


class Consumer:
    def __init__(
        self, worker: Worker, queue: str, handle: Handle, most: int, is_open: Callable[[], bool] = lambda: True
    ) -> None:
        self.queue = queue
        self._worker = worker
        self._handle = handle
        self._most = most
        self._is_open = is_open
        self._woken = asyncio.Event()
        self._busy: dict[asyncio.Task[None], Job] = {}

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        """Returns once the worker is stopping and the jobs in hand are done."""
        try:
            while self._busy or not self._worker.is_stopping:
                self._woken.clear()
                with suppress(Unavailable):
                    await self._claim()
                # Looking anyway renews our claims, and finds those of dead workers.
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._worker.beat_seconds):
                        await self._woken.wait()
        finally:
            for task in self._busy:
                task.cancel()

    async def _claim(self) -> None:
        worker, held = self._worker, list(self._busy.values())
        room = self._most - len(held) if self._is_open() and not worker.is_stopping else 0
        if not (room or held):
            return
        for job in await worker.renew(
            worker.state.queues.claim, self.queue, worker.id, room, worker.takeover_seconds, held
        ):
            task = asyncio.create_task(self._work(job))
            self._busy[task] = job
            task.add_done_callback(self._done)

    async def _work(self, job: Job) -> None:
        # After an error the claim goes stale, and the job comes round again.
        try:
            if (seconds := await self._handle(job)) is not None:
                asyncio.get_running_loop().call_later(seconds + 0.005, self.wake)
        except Unavailable:
            pass
        except Exception as error:
            log_surprise(f"Could not handle a message in {self.queue}", error)

    def _done(self, task: asyncio.Task[None]) -> None:
        del self._busy[task]
        self.wake()
