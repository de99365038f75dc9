"""What a conversation remembers. While the state cannot be written, this process holds it instead."""

import threading
import time
from functools import lru_cache

from bot.failure_log import FailureLog
from bot.state.protocol import SHIFT_SECONDS, Slots, State, Unavailable

MOST_UNSAVED = 2000
_TIME = "kept at"


class Memory:
    """Without it, a "yes" on a full disk would confirm whatever was last saved, and not what was just read back."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._unsaved: dict[str, Slots] = {}
        self._lock = threading.Lock()
        self._failures = FailureLog()

    def recall(self, name: str) -> Slots | None:
        """None where there is no telling."""
        known = [held] if (held := self._unsaved.get(name)) and held[_TIME] > time.time() - SHIFT_SECONDS else []
        try:
            known.append(self._state.slots(name))
        except Unavailable as error:
            self._failures.note("Could not read a conversation", error)
        if not known:
            return None
        # Another worker may have had a later turn.
        latest = max(known, key=lambda slots: slots.get(_TIME, 0))
        return {slot: value for slot, value in latest.items() if slot != _TIME}

    def keep(self, name: str, slots: Slots) -> None:
        slots = slots | {_TIME: time.time()}
        try:
            self._state.save_slots(name, slots)
        except Unavailable as error:
            self._failures.note("Could not save a conversation", error)
            self._hold(name, slots)
        else:
            with self._lock:
                self._unsaved.pop(name, None)

    def _hold(self, name: str, slots: Slots) -> None:
        with self._lock:
            self._unsaved.pop(name, None)
            self._unsaved[name] = slots
            if len(self._unsaved) > MOST_UNSAVED:
                del self._unsaved[next(iter(self._unsaved))]


@lru_cache(8)
def memory_in(state: State) -> Memory:
    return Memory(state)
