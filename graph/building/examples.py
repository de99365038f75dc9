"""Which cases of a large log the ranker holds."""

from collections import Counter
from collections.abc import Sequence

from graph.building.placing import Placement

MOST_EXTRA = 10_000
EXTRA_OF_A_CAUSE = 2


class Examples:
    """The studied cases, those told in chat, and a few of each cause or asset that would be missing."""

    def __init__(self, studied: Sequence[Placement]) -> None:
        self.fitted = [each for each in studied if not each.found.stored.case.like]
        self.in_vain: list[Placement] = []
        self._numbers = {each.found.number for each in self.fitted}
        self._causes = Counter(each.node("cause") for each in studied)
        self._assets = {each.found.asset for each in studied}
        self._room = MOST_EXTRA

    def consider(self, placement: Placement) -> None:
        found, cause = placement.found, placement.node("cause")
        if found.stored.case.in_vain:
            self.in_vain.append(placement)
        elif found.number not in self._numbers:
            is_missing = self._causes[cause] < EXTRA_OF_A_CAUSE or found.asset not in self._assets
            if found.stored.case.recorded_by or (is_missing and self._room > 0):
                self.fitted.append(placement)
                self._causes[cause] += 1
                self._assets.add(found.asset)
                self._room -= 1
