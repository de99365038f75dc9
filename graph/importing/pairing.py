"""Pairing rows with stored cases one to one, and knowing which stored logs the rows continue."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice

from graph.case import Case, StoredCase
from graph.importing.likeness import lead

Source = tuple[int, str]
Key = Callable[[Case], Hashable]
Test = Callable[[Case, Case], bool]  # of a stored case and a row
Pairs = dict[int, StoredCase]  # by the row's position

_SHORTEST_RUN = 4
_MOST_TRIES = 25  # for one row, which keeps a log full of look-alikes linear


def source(stored: StoredCase) -> Source:
    """The import and the file that first brought the case."""
    return stored.origin, stored.case.file


class Pairing:
    def __init__(self, rows: Sequence[Case], stored: Iterable[StoredCase]) -> None:
        self.rows = rows
        self.pairs: Pairs = {}
        self.waiting = dict(enumerate(rows))
        self.stored: dict[Source, list[StoredCase]] = defaultdict(list)
        self.free: dict[int, StoredCase] = {}
        for each in stored:
            self.stored[source(each)].append(each)
            self.free[each.number] = each
        self._found: Counter[Source] = Counter()

    def propose(self, key: Key, test: Test | None, positions: Iterable[int], candidates: Iterable[StoredCase]) -> Pairs:
        """For each of these rows that waits, the first free candidate with its key that passes. None is no key."""
        candidates = [each for each in candidates if each.number in self.free]
        if not candidates:
            return {}
        keys = [(position, key(self.rows[position])) for position in positions if position in self.waiting]
        wanted = {each for _, each in keys if each is not None}
        hits = [(found, each) for each in candidates if (found := key(each.case)) in wanted] if wanted else []
        # Two logs may hold the same row: it goes with the one that has most in common with these rows.
        weights = Counter(source(stored) for _, stored in hits) + self._found
        if len(weights) > 1:
            hits.sort(key=lambda hit: -weights[source(hit[1])])
        queues: dict[Hashable, deque[StoredCase]] = {}
        for found, stored in hits:
            queues.setdefault(found, deque()).append(stored)
        proposed = {}
        for position, found in keys:
            queue = queues.get(found)
            for stored in islice(queue or (), _MOST_TRIES):
                if queue and (test is None or test(stored.case, self.rows[position])):
                    queue.remove(stored)
                    proposed[position] = stored
                    break
        return proposed

    def accept_from_same_log(self, proposed: Pairs, sure: Test | None = None) -> None:
        """Accept pairs that are sure by themselves, and all where there are too many of them for chance."""
        counts = Counter(map(source, proposed.values())) + self._found
        most = 2 * (len(self.pairs) + len(proposed)) >= len(self.rows)
        same = {each for each, count in counts.items() if most or self._is_half(each, count)}
        # A short overlap shows as a run: rows that follow each other in both files.
        runs = Counter(source(each) for at, each in proposed.items() if not most and self._continues(proposed, at))
        same |= {each for each, count in runs.items() if count >= _SHORTEST_RUN and 2 * count >= counts[each]}
        self.accept(
            {
                position: stored
                for position, stored in proposed.items()
                if source(stored) in same or (sure and sure(stored.case, self.rows[position]))
            }
        )

    def accept(self, pairs: Pairs) -> None:
        for position, stored in pairs.items():
            self.pairs[position] = stored
            del self.waiting[position], self.free[stored.number]
        self._found.update(map(source, pairs.values()))

    def make_room(self, key: Key, test: Test, movable: Iterable[int], candidates: Iterable[StoredCase]) -> None:
        """A row that fits two cases may have taken the only one that a waiting row fits. Give it the other."""
        holders: dict[Hashable, list[int]] = defaultdict(list)
        for position in movable:
            holders[key(self.rows[position])].append(position)
        spare: dict[Hashable, list[StoredCase]] = defaultdict(list)
        for each in candidates if holders else ():
            if each.number in self.free:
                spare[key(each.case)].append(each)
        for position, row in list(self.waiting.items()) if spare else ():
            found = key(row)
            fitting = (held for held in holders[found][:_MOST_TRIES] if test(self.pairs[held].case, row))
            swaps = ((held, each) for held in fitting for each in spare[found][:_MOST_TRIES])
            if swap := next(((held, each) for held, each in swaps if test(each.case, self.rows[held])), None):
                held, other = swap
                spare[found].remove(other)
                self.accept({position: other})
                self.pairs[position], self.pairs[held] = self.pairs[held], other

    def overlapping(self) -> list[StoredCase]:
        """The cases of the logs that these rows are already known to overlap."""
        logs = [each for each, count in self._found.items() if count >= 3 or self._is_half(each, count + 1)]
        return [stored for each in logs for stored in self.stored[each]]

    def covered(self) -> list[StoredCase]:
        """The cases of the logs that these rows hold nearly all of."""
        logs = [each for each, count in self._found.items() if count >= 0.8 * len(self.stored[each])]
        return [stored for each in logs for stored in self.stored[each]]

    def _continues(self, pairs: Pairs, position: int) -> bool:
        before, this = pairs.get(position - 1), pairs[position]
        return before is not None and before.number + 1 == this.number and lead(before.case) != lead(this.case)

    def _is_half(self, log: Source, count: int) -> bool:
        return 2 * count >= min(len(self.rows), len(self.stored[log]))
