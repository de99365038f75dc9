"""Whether repairs held: the fault did not come back on that asset within 30 days."""

from array import array
from collections.abc import Collection
from datetime import datetime, timedelta

import numpy as np

from graph.building.placing import Placement
from graph.digests import as_number
from graph.history.selecting import REPEAT_DAYS
from graph.history.work_types import is_preventive
from graph.holding import Holding
from graph.order_status import get_order_status
from graph.ranking.sparse import Flags, Ints, flags

_MINUTE = timedelta(minutes=1)
_DAY = 24 * 60
_WATCHED = REPEAT_DAYS * _DAY
_ALL_TIME = 2**34  # minutes, beyond the year 9999
_COLUMNS = 7


class Timeline:
    """A row of numbers for each case that can show whether a repair held."""

    def __init__(self, earlier: Ints | None = None, without: Collection[int] = ()) -> None:
        kept = b"" if earlier is None else earlier[~np.isin(earlier[:, 0], list(without))].tobytes()
        self._rows = array("q", kept)

    def add(self, placement: Placement) -> None:
        case, asset = placement.found.stored.case, placement.found.asset
        cause, repair = placement.node("cause"), placement.node("repair")
        mend = as_number(cause, repair) if cause and repair else 0
        if case.in_vain:
            self._rows.extend((placement.found.number, 0, 0, 0, 0, mend, 1))
        elif asset and case.reported and not is_preventive(case.work_type) and get_order_status(case) != "cancelled":
            times = _minutes(case.reported), _minutes(max(case.reported, case.finished or case.reported))
            # The same symptom with another cause is a return too: the first repair may have missed the real one.
            faults = (as_number(asset, node) if node else 0 for node in (cause, _fault(placement)))
            self._rows.extend((placement.found.number, *times, *faults, mend, 0))

    @property
    def rows(self) -> Ints:
        return np.array(self._rows, np.int64).reshape(-1, _COLUMNS)

    def holding(self, known_until: datetime | None) -> Holding:
        """A repair is too recent to tell if its fault has not come back, and the log ends within the 30 days."""
        _, start, end, cause, symptom, mend, in_vain = self.rows.T
        returned = _returned(cause, start, end) | _returned(symptom, start, end)
        horizon = _minutes(known_until) if known_until else start.max(initial=0)
        held = ~returned & (end + _WATCHED <= horizon) & (in_vain == 0)
        counted = np.column_stack([held, held | returned, in_vain])
        told = (mend != 0) & counted.any(axis=1)
        mends, places = np.unique(mend[told], return_inverse=True)
        counts = np.zeros((len(mends), 3), np.int64)
        np.add.at(counts, places, counted[told])
        return Holding(mends, counts)


def _returned(fault: Ints, start: Ints, end: Ints) -> Flags:
    # Each fault has its own stretch of one long line of time.
    offset = np.unique(fault, return_inverse=True)[1] * _ALL_TIME
    order = (offset + start).argsort()  # a search for values in order is many times quicker
    starts, end, offset = np.append((offset + start)[order], np.iinfo(np.int64).max), end[order], offset[order]
    # Another case on the day that the repair ended is the same job, told twice.
    following = starts[starts.searchsorted(offset + (end // _DAY + 1) * _DAY)]
    returned: Flags = (fault != 0) & flags(order[following <= offset + end + _WATCHED], len(order))
    return returned


def _fault(placement: Placement) -> str:
    """The first symptom, if it names a part: a bare "noisy" may be another noise."""
    first = placement.first("symptom")
    return first.node if first and first.phrase.about else ""


def _minutes(time: datetime) -> int:
    return (time - datetime.min) // _MINUTE
