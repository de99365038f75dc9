"""Picks a cause's most telling cases, from those that the asker may see."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from graph.digests import as_number
from graph.index import Index
from graph.ranking.sparse import Flags, Floats, Ints, flags, largest

MOST_CASES = 5
LEAST_SHARE_OF_BEST_CASE = 0.15

Workshops = frozenset[str] | None  # whose cases the asker may see; None for all


@dataclass(frozen=True, slots=True)
class Choice:
    cause: str
    cases: tuple[int, ...]  # the most telling first
    probability: float | None = None
    count: int | None = None  # where only some of the cause's cases are meant


class Picker:
    """Causes are known by their places in the index, unless a key is asked for."""

    def __init__(self, index: Index) -> None:
        self._index, self._ranker, self._exhibits = index, index.ranker, index.exhibits
        self.counted = lru_cache(64)(self._counted_in)
        self.get_first_case = lru_cache(5000)(self._find_first_case)
        self._readable = lru_cache(5000)(self._readable_cases)

    def choice(
        self, cause: int, likeness: Floats, chinese: bool, workshops: Workshops, probability: float | None = None
    ) -> Choice:
        """No case is far less like the question than the best."""
        cases, clarity, count = self._readable(cause, chinese, workshops)
        alike = likeness.take(cases) + 0.01
        telling = alike * alike * clarity * (alike >= LEAST_SHARE_OF_BEST_CASE * alike[alike.argmax()])
        numbers = self._exhibits.numbers.take(cases[largest(telling, MOST_CASES)])
        return Choice(self._index.causes[cause], tuple(numbers.tolist()), probability, count)

    def cases_of(self, key: str, workshops: Workshops, code: str | None = None) -> list[int]:
        """The latest first."""
        if (cause := self._index.places.get(key)) is None:
            return []
        cases, among = self._ranker.cases_of(cause), self.counted(workshops)
        if code is not None:
            among = among & flags(self._ranker.contexts.cases_in(("code", code)), len(among))
        return sorted(self._exhibits.numbers[cases[among[cases]]].tolist(), reverse=True)

    def _find_first_case(self, key: str, workshops: Workshops) -> int | None:
        return min(self.cases_of(key, workshops), default=None)

    def _counted_in(self, workshops: Workshops) -> Flags:
        if workshops is None:
            return self._ranker.counted
        return self._ranker.counted & np.isin(self._exhibits.workshops, list(map(as_number, workshops)))

    def _readable_cases(self, cause: int, chinese: bool, workshops: Workshops) -> tuple[Ints, Floats, int | None]:
        """Those in the asker's language, where there are any; their clarity; and the count in both languages."""
        seen = self._ranker.cases_of(cause)
        seen = seen[self.counted(workshops)[seen]]
        readable = seen[self._exhibits.chinese[seen] == chinese]
        cases = readable if len(readable) else seen
        count = None if workshops is None else self._index.overview.spread.of(self._index.causes[cause], workshops)
        return cases, self._exhibits.clarity[cases], count
