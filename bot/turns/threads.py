"""Few threads while turns are quick, and one more for each that is slow.

Threads that all compute only fight over the interpreter, so a wide pool answers fewer messages than one thread.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

_SLOW_SECONDS = 0.03
_MOST_SLOW = 256


class TurnThreads:
    """Use it from one event loop."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._waiting: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._quick: dict[threading.Thread, float | None] = {}  # when each began the turn that it is on
        self._slow: set[threading.Thread] = set()  # each ends with its turn
        self._is_watching = False

    async def run[T](self, turn: Callable[[], T]) -> T:
        future: Future[T] = Future()
        self._waiting.put((future, turn))
        if not self._is_watching:
            self._watch()
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        """Waits for the turns that have been asked for."""
        with self._lock:
            self._width = 0
            threads = [*self._quick, *self._slow]
        for _ in threads:
            self._waiting.put(None)
        for thread in threads:
            thread.join()

    def _watch(self) -> None:
        """Replaces the threads that are stuck, for as long as any turn is waiting."""
        with self._lock:
            for thread, began in list(self._quick.items()):
                if began and time.monotonic() - began > _SLOW_SECONDS and len(self._slow) < _MOST_SLOW:
                    del self._quick[thread]
                    self._slow.add(thread)
            while len(self._quick) < self._width:
                thread = threading.Thread(target=self._work, name="dialogue", daemon=True)
                self._quick[thread] = None
                thread.start()
        self._is_watching = bool(self._width) and not self._waiting.empty()
        if self._is_watching:
            asyncio.get_running_loop().call_later(_SLOW_SECONDS / 2, self._watch)

    def _work(self) -> None:
        me = threading.current_thread()
        while work := self._waiting.get():
            future, turn = work
            with self._lock:
                self._quick[me] = time.monotonic()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(turn())
                except BaseException as error:
                    future.set_exception(error)
            with self._lock:
                if me in self._slow:
                    self._slow.remove(me)
                    return
                self._quick[me] = None
