"""How often one person may call."""

import math
import time
from collections import Counter
from collections.abc import Callable

from aiohttp import web

from bot.limits import MOST_REQUESTS_A_MINUTE


class Allowance:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._ends = -math.inf
        self._used: Counter[str] = Counter()

    def spend(self, person: str) -> None:
        now = self._clock()
        if now >= self._ends:
            self._ends = now + 60
            self._used.clear()
        self._used[person] += 1
        if self._used[person] > MOST_REQUESTS_A_MINUTE:
            wait = math.ceil(self._ends - now)
            raise web.HTTPTooManyRequests(
                text=f"Too many requests: the limit is {MOST_REQUESTS_A_MINUTE} a minute. Try again in {wait} s.",
                headers={"Retry-After": str(wait)},
            )
