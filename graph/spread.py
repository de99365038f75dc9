"""How many cases each cause has in each workshop. The ranker cannot tell, as it holds only a sample of a large log."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from graph.digests import as_number
from graph.ranking.sparse import Ints


@dataclass(frozen=True)
class Spread:
    pairs: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # a cause with a workshop, as one number; sorted
    counts: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    def of(self, cause: str, workshops: Iterable[str]) -> int:
        asked = np.array([as_number(cause, workshop) for workshop in workshops], np.int64)
        places = self.pairs.searchsorted(asked).clip(max=len(self.pairs) - 1)
        return int(self.counts[places] @ (self.pairs[places] == asked)) if len(self.pairs) else 0

    def plus(self, more: Mapping[tuple[str, str], int]) -> Spread:
        """By cause and workshop. A count may be negative."""
        added = np.array([as_number(*pair) for pair in more], np.int64)
        pairs, places = np.unique(np.append(self.pairs, added), return_inverse=True)
        return Spread(pairs, np.bincount(places, [*self.counts, *more.values()], len(pairs)).astype(np.int64))
