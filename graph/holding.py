"""How often each repair of a cause held."""

from dataclasses import dataclass

from graph.answer import Held
from graph.digests import as_number
from graph.ranking.sparse import Ints


@dataclass(frozen=True)
class Holding:
    mends: Ints  # a cause with its repair, as one number; sorted
    counts: Ints  # for each: the fields of Held

    def of(self, cause: str, repair: str) -> Held | None:
        mend = as_number(cause, repair) if len(self.mends) else 0
        at = self.mends.searchsorted(mend)
        return Held(*self.counts[at].tolist()) if at < len(self.mends) and self.mends[at] == mend else None
