"""Starts helper processes when messages keep queueing, and picks one for a turn."""

import asyncio
import os
import time

from bot.settings import Settings
from bot.turns.helper import Helper

# This many messages running have come while others were under way.
CROWDED = 16
_SECONDS_BETWEEN_STARTS = 10  # in case helpers keep failing


class Helpers:
    """Use it from one event loop."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # With Rasa, every turn has to go through it.
        self._most = 0 if settings.rasa.url else min(settings.processes, os.cpu_count() or 1) - 1
        self._running: list[Helper] = []
        self._crowding = 0
        self._next_start = 0.0

    def note_arrival(self, under_way: int) -> None:
        self._crowding = self._crowding + 1 if under_way > 1 else 0
        if self._crowding >= CROWDED and (now := time.monotonic()) >= self._next_start:
            self._next_start = now + _SECONDS_BETWEEN_STARTS
            self._running = [helper for helper in self._running if not helper.has_ended]
            self._running += [Helper(self._settings) for _ in range(self._most - len(self._running))]

    def freest(self) -> Helper | None:
        return min((helper for helper in self._running if helper.is_ready), key=Helper.waiting, default=None)

    async def close(self) -> None:
        self._most = 0
        await asyncio.gather(*(helper.close() for helper in self._running))
