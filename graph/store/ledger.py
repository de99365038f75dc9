"""Small records that must last, and are no part of the log: roles, notes, subscriptions, warnings."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from graph.store.records import Row, storable

Entry = dict[str, Any]  # JSON


class Ledger(ABC):
    """Safe to call from several threads and processes. It never waits for an import."""

    def get(self, kind: str, key: str) -> Entry | None:
        return _entry(self._read(kind, storable(key)))

    def all(self, kind: str) -> dict[str, Entry]:
        """By key."""
        return {key: json.loads(text) for key, text in sorted(self._read_all(kind))}

    def put(self, kind: str, key: str, entry: Entry) -> None:
        self.update(kind, key, lambda _: entry)

    def delete(self, kind: str, key: str) -> None:
        self.update(kind, key, lambda _: None)

    def update(self, kind: str, key: str, change: Callable[[Entry | None], Entry | None]) -> Entry | None:
        """Atomic: `change` is called again if another writer got in first. None is no entry. Gives the new one."""
        key = storable(key)
        while True:
            old = self._read(kind, key)
            entry = change(_entry(old))
            new = "" if entry is None else _text(entry)
            if new == old or self._swap(kind, key, old, new):
                return entry

    def next_number(self, series: str) -> int:
        counted = self.update("counter", series, lambda old: {"last": old["last"] + 1 if old else 1})
        return counted["last"] if counted else 0

    def entries(self) -> list[tuple[str, str, Entry]]:
        """Of every kind: (kind, key, entry), in that order."""
        return [(kind, key, json.loads(text)) for kind, key, text in sorted(map(tuple, self._read_whole()))]

    def replace_entries(self, entries: Iterable[tuple[str, str, Entry]]) -> None:
        """In one step, these become the only ones."""
        self._write_whole([(kind, storable(key), _text(entry)) for kind, key, entry in entries])

    @abstractmethod
    def _read(self, kind: str, key: str) -> str:
        """Empty where there is no entry, here and in `_swap`."""

    @abstractmethod
    def _read_all(self, kind: str) -> list[tuple[str, str]]: ...

    @abstractmethod
    def _read_whole(self) -> list[Row]: ...

    @abstractmethod
    def _write_whole(self, rows: list[Row]) -> None: ...

    @abstractmethod
    def _swap(self, kind: str, key: str, old: str, new: str) -> bool:
        """Writes only if the entry is still `old`."""


def _text(entry: Entry) -> str:
    return storable(json.dumps(entry, ensure_ascii=False))


def _entry(text: str) -> Entry | None:
    return json.loads(text) if text else None
