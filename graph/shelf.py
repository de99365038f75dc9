"""What was lately read from one version of the graph, kept at hand: most questions are about the same few faults."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from graph.case import StoredCase
from graph.model import Evidence
from graph.store.protocol import Store

MOST_CAUSES, MOST_CASES = 2000, 5000
READ_AHEAD = 100
# The repairs of the cited cases go first, so more are fetched than shown.
REPAIRS_FETCHED = 8


class CaseFile(NamedTuple):
    stored: StoredCase
    words: dict[str, str]  # its own, for each node that it is linked to
    repair_key: str | None


class Shelf:
    """Safe to use from several threads. What the store lacks is left out."""

    def __init__(self, store: Store, causes: Sequence[str], cases: Sequence[int]) -> None:
        """`causes` and `cases` are all that the index holds."""
        self._store = store
        self.repairs = _Recent(self._read_repairs, MOST_CAUSES, causes)
        self.files = _Recent(self._read_files, MOST_CASES, cases)

    def stop_keeping(self) -> None:
        """For when the store has moved on, so that a case that was taken back is cited no more."""
        self.repairs, self.files = _Recent(self._read_repairs, 0), _Recent(self._read_files, 0)

    def _read_repairs(self, causes: list[str]) -> dict[str, Evidence]:
        return {found.cause.key: found for found in self._store.repairs(causes, REPAIRS_FETCHED)}

    def _read_files(self, numbers: list[int]) -> dict[int, CaseFile]:
        words: dict[int, dict[str, str]] = defaultdict(dict)
        repair_keys: dict[int, str] = {}
        for link in self._store.links(numbers):
            words[link.case][link.node] = link.text
            if link.kind == "repair":
                repair_keys[link.case] = link.node
        return {
            stored.number: CaseFile(stored, words[stored.number], repair_keys.get(stored.number))
            for stored in self._store.cases(numbers)
        }


class _Recent[Key, Item]:
    def __init__(self, read: Callable[[list[Key]], Mapping[Key, Item]], most: int, every: Sequence[Key] = ()) -> None:
        self._read, self._most = read, most
        # Where all of them fit, each trip to the store brings some more, since the trip is what costs.
        self._unread = list(every) if len(every) <= most else []
        self._kept: dict[Key, Item] = {}

    def of(self, keys: Iterable[Key]) -> dict[Key, Item]:
        kept, wanted = self._kept, set(keys)
        found = {key: kept[key] for key in wanted if key in kept}
        if len(found) < len(wanted):
            ahead, self._unread = self._unread[:READ_AHEAD], self._unread[READ_AHEAD:]
            read = self._read([*wanted - found.keys(), *(key for key in ahead if key not in wanted)])
            kept.update(read if self._most else {})
            found.update((key, read[key]) for key in wanted if key in read)
            if len(kept) > self._most:
                self._kept = {}  # a new one, since other threads may be reading the old
        return found
