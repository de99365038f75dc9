"""The counts and sums that a store computes over all its cases. The formulas are in graph.history.measures."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

# An asset with no id is its name. All but "spares" are compared by graph.store.figure_columns.get_group_key.
Field = Literal["asset", "model", "workshop", "category", "work_type", "cause_class", "spares"]
Calendar = Literal["day", "week", "month", "quarter", "year"]  # 2026-03-05, its Monday, 2026-03, 2026-Q1, 2026
NodeGrouping = Literal["symptom", "cause", "repair", "part"]  # the part is the one that the cause is about
Linked = Literal["code", NodeGrouping]
Grouping = Field | Calendar | Linked
Amount = Literal["downtime_hours", "cost"]
Sign = Literal["<", "<=", ">", ">="]


@dataclass(frozen=True, slots=True)
class Topic:
    """A symptom, cause or repair that is about a part with all of `part`, and whose key has all of `terms`."""

    part: tuple[str, ...]
    terms: tuple[str, ...]
    text: str = ""  # as it was asked


@dataclass(frozen=True, slots=True)
class Bound:
    amount: Amount
    sign: Sign
    limit: float


@dataclass(frozen=True, slots=True)
class Recurrence:
    """The same asset had the same cause at most `days` earlier, in work of none of these types."""

    days: int
    other_work: tuple[str, ...]
    workshops: tuple[str, ...] | None = None  # the earlier case must be of one of these


@dataclass(frozen=True, slots=True)
class Selection:
    """Cases that meet all of these. Cancelled orders, and repairs that were tried in vain, are never among them."""

    start: datetime | None = None  # compared with Case.date; with none, undated cases count too
    end: datetime | None = None  # exclusive
    gaps: tuple[tuple[datetime, datetime], ...] = ()  # starts and exclusive ends of periods that are left out
    only: Mapping[Field, tuple[str, ...]] = field(default_factory=dict)
    without: Mapping[Field, tuple[str, ...]] = field(default_factory=dict)
    codes: tuple[str, ...] = ()  # any of them
    topics: tuple[Topic, ...] = ()  # any of them
    bounds: tuple[Bound, ...] = ()
    recurrence: Recurrence | None = None
    # Two faults of one day need not overlap, so a case of these files overlaps only a stop that lasts all of its day.
    date_only_files: tuple[str, ...] = ()


class Tally(NamedTuple):
    key: str = ""  # empty for the cases that have none
    name: str = ""
    cases: int = 0
    told: int = 0  # how many were told in chat
    timed: int = 0  # how many give a downtime
    downtime: float = 0
    overlap: float = 0  # the part of `downtime` during which an earlier of these cases already had the asset down
    costed: int = 0
    cost: float = 0


class DowntimeInterval(NamedTuple):
    key: str  # of the group, as in Tally
    name: str
    asset_key: str  # empty for a case with no asset, which overlaps no other
    start: float  # seconds since 1970 on the site's clock
    hours: float
    date: str  # Case.date in ISO 8601
    is_date_only: bool  # see Selection.date_only_files


class Figures(Protocol):
    def tally(self, selection: Selection, by: Grouping | None = None, *, overlaps: bool = False) -> list[Tally]:
        """One for each group that has cases, in no order. Overlaps take a sort, and are 0 unless asked for."""

    def get_downtime_intervals(
        self, selection: Selection, by: Grouping | None, boundaries: tuple[datetime, datetime]
    ) -> list[DowntimeInterval]:
        """Return one for each dated case with positive downtime and each group that it is in, in no order.

        A store may omit a case whose downtime overlaps no other's, and reaches neither a midnight nor `boundaries`.
        """

    def count_wordings(self, selection: Selection, by: NodeGrouping) -> list[tuple[str, str, int]]:
        """Return (group key, text, case count) for each non-empty text with which the cases word a group, in no order.

        For a part, the text is that of the cause, or where the case states no cause, its account of the work.
        """

    def numbers(self, selection: Selection, by: Amount | Literal["reported"], rising: bool, most: int) -> list[int]:
        """The first cases in that order, then by number in the same direction. Those with no such value come last."""
