"""Periods in naive local time, and calendar arithmetic."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

Unit = Literal["hour", "day", "week", "month", "quarter", "half", "year"]
BEGINNING = datetime(1900, 1, 1)  # where "before 2010" starts
_MONTHS = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_HOURS = {"hour": 1, "day": 24, "week": 168}


@dataclass(frozen=True, slots=True)
class Period:
    start: datetime
    end: datetime  # exclusive

    @property
    def hours(self) -> float:
        return (self.end - self.start) / timedelta(hours=1)

    @property
    def length(self) -> relativedelta:
        """In months, where it is made of whole months."""
        if all(moment == start_of("month", moment) for moment in (self.start, self.end)):
            return relativedelta(self.end, self.start)
        return relativedelta(seconds=int((self.end - self.start).total_seconds()))

    def until(self, now: datetime) -> Period:
        return Period(self.start, max(self.start, min(self.end, now)))

    def intersect(self, other: Period) -> Period | None:
        start, end = max(self.start, other.start), min(self.end, other.end)
        return Period(start, end) if start < end else None

    def earlier(self, by: relativedelta) -> Period:
        return Period(self.start - by, self.end - by)


def steps(unit: Unit, count: int = 1) -> relativedelta:
    if unit in _MONTHS:
        return relativedelta(months=_MONTHS[unit] * count)
    return relativedelta(hours=_HOURS[unit] * count)


def start_of(unit: Unit, moment: datetime) -> datetime:
    if unit in _MONTHS:
        return datetime(moment.year, moment.month - (moment.month - 1) % _MONTHS[unit], 1)
    day = datetime.combine(moment, time.min)
    return day + timedelta(hours={"hour": moment.hour, "day": 0, "week": -24 * moment.weekday()}[unit])


def around(unit: Unit, moment: datetime, later: int = 0) -> Period:
    """The calendar period that holds the moment, or the one that many later."""
    start = start_of(unit, moment) + steps(unit, later)
    return Period(start, start + steps(unit))
