"""The answer to a query, before it is put into words."""

from dataclasses import dataclass
from typing import Literal

from graph.case import StoredCase
from graph.store.figures import Tally
from nlu_models.values.periods.calendar import Period

MOST_ROWS = 2000  # of one table or list of cases; figures are over all cases regardless


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    figures: tuple[float | None, ...]  # one for each measure
    tallies: tuple[Tally, ...]  # what each was made of
    hours: float  # of the period, summed over the assets


@dataclass(frozen=True, slots=True)
class Section:
    """The figures of one period."""

    period: Period | None  # None for the whole log
    total: Row
    rows: tuple[Row, ...] = ()
    unlabelled: int = 0  # the cases that are in no row
    # What the rows' shares of the first measure are of. It exceeds the total where downtime overlaps between rows.
    share_base: float | None = None
    # For the whole log, if repairs recorded in chat are counted: the log's days, extended to the dates of those.
    counted_days: Period | None = None


@dataclass(frozen=True, slots=True)
class Report:
    sections: tuple[Section, ...]
    covered: Period | None  # the days from the log's first case to its last
    value: float | None = None
    share_of: tuple[str, Row] | None = None  # the condition that was lifted, and the figures without it
    is_share_of_groups: bool = False  # whether those figures sum groups whose downtime overlaps
    work_types: tuple[Tally, ...] = ()  # what a plain count is made of
    cases: tuple[StoredCase, ...] = ()
    gaps: tuple[Period, ...] = ()  # within `covered`, the days between imported files


class NotCovered(Exception):
    """The log cannot tell, which is not the same as 0."""

    def __init__(
        self,
        what: Literal["period", "future", "dates", "cost", "downtime", "assets", "preventive", "topic", "code", "by"],
        period: Period | None = None,
    ) -> None:
        self.what, self.period = what, period
