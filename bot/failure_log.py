"""Logs each kind of failure once a minute, however many messages meet it."""

import logging
import math
import threading
import time
import traceback
from collections.abc import Callable

from nlu_models.errors import UserError

log = logging.getLogger(__name__)

QUIET_SECONDS = 60


class FailureLog:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._kinds: dict[object, tuple[float, int]] = {}  # quiet until, and how often it has come meanwhile

    def note(self, what: str, error: Exception) -> None:
        """`what` is our own words. Only a bug gets a traceback: a store, a server or a disk explains itself."""
        places = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        kind = (what, type(error), *places[-1:])
        with self._lock:
            quiet_until, unsaid = self._kinds.get(kind, (-math.inf, 0))
            if self._clock() < quiet_until:
                self._kinds[kind] = quiet_until, unsaid + 1
                return
            self._kinds[kind] = self._clock() + QUIET_SECONDS, 0
        since = f" (and {unsaid:,} more since this was last logged)" if unsaid else ""
        if isinstance(error, UserError | OSError):
            log.error("%s%s: %s", what, since, error)
        else:
            log.error("%s%s", what, since, exc_info=error)
