"""This process as one of the workers that share a state, and its way to that state from the event loop."""

import asyncio
import logging
import traceback
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from bot.failure_log import FailureLog
from bot.state.protocol import State, Unavailable

log = logging.getLogger(__name__)


TAKEOVER_SECONDS = 10.0  # of silence, after which others take a worker's claims and leases
_THREADS = 32  # Redis syncs its disk once for all the calls that are waiting


class Worker:
    def __init__(self, state: State) -> None:
        self.state = state
        self.id = uuid.uuid4().hex
        self.takeover_seconds = TAKEOVER_SECONDS
        self.beat_seconds = TAKEOVER_SECONDS / 10
        self.is_stopping = False
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="state")
        self._upkeep_threads = ThreadPoolExecutor(4, thread_name_prefix="upkeep")
        self._failures = FailureLog()

    async def call[**P, T](self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._result(self._threads.submit(function, *args, **kwargs))

    async def renew[**P, T](self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For claims and leases, which would run out if they waited behind a flood of messages."""
        return await self._result(self._upkeep_threads.submit(function, *args, **kwargs))

    async def insist[**P, T](self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Waits out an outage, unless the worker is stopping."""
        while not self.is_stopping:
            with suppress(Unavailable):
                return await self.call(function, *args, **kwargs)
            await asyncio.sleep(self.beat_seconds / 2)
        return await self.call(function, *args, **kwargs)

    def close(self) -> None:
        self._threads.shutdown()
        self._upkeep_threads.shutdown()

    async def _result[T](self, future: Future[T]) -> T:
        try:
            return await asyncio.wrap_future(future)
        except Unavailable as error:
            self._failures.note("Delivery waits, and goes on by itself once this is mended", error)
            raise


def log_surprise(what: str, error: Exception) -> None:
    """Leaves out the error's text: an HTTP client's quotes the address, and WeCom's addresses hold secrets."""
    log.error("%s: %s\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)).rstrip())


async def cancel(*tasks: asyncio.Task[None]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
