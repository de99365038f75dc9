"""A lock for each name, so that one person's messages keep their order."""

import asyncio
from weakref import WeakValueDictionary


class Locks:
    def __init__(self) -> None:
        # An asyncio lock wakes its waiters in order of arrival. It is dropped when nobody holds or awaits it.
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def of(self, name: str) -> asyncio.Lock:
        return self._locks.setdefault(name, asyncio.Lock())
