"""What a log can tell: its days and its columns."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from graph.directory import Directory
from graph.history.measures import OF_COST, OF_DOWNTIME, OF_HOURS
from graph.history.query import CALENDAR, Query
from graph.history.report import NotCovered
from nlu_models.values.periods.calendar import BEGINNING, Period, around, steps

MIN_GAP = timedelta(days=28)
MAX_GAP_PROBABILITY = 1e-6


def covered_days(directory: Directory) -> Period | None:
    return extend_covered_days(directory, ())


def extend_covered_days(directory: Directory, dates: Iterable[datetime | None]) -> Period | None:
    """Return `covered_days`, extended to include each of `dates`."""
    known = [date for date in (directory.first, directory.last, *dates) if date]
    return _round_to_days(min(known), max(known)) if known else None


def get_covered_spans(directory: Directory) -> list[Period]:
    """Return `covered_days` without the gaps that lie between imported files.

    A gap is at least MIN_GAP long, and so long that a complete log with this many cases would have such a stretch
    without one with a probability below MAX_GAP_PROBABILITY.
    """
    if not (covered := covered_days(directory)):
        return []
    ranges = sorted(directory.profile.file_ranges.values())
    case_count = sum(each.case_count for each in ranges)
    spans, start, end = [], covered.start, covered.start
    for days in filter(None, (_round_to_days(each.first, each.last).intersect(covered) for each in ranges)):
        gap = days.start - end
        if gap >= MIN_GAP and end > start:
            probability = case_count * (1 - gap / (covered.end - covered.start)) ** (case_count - 1)
            if probability < MAX_GAP_PROBABILITY:
                spans.append(Period(start, end))
                start = days.start
        end = max(end, days.end)
    return [*spans, Period(start, covered.end)]


def clip_spans(spans: Sequence[Period], period: Period) -> list[Period]:
    """Return the parts of `spans` that are within `period`."""
    return [common for span in spans if (common := span.intersect(period))]


def _round_to_days(first: datetime, last: datetime) -> Period:
    return Period(around("day", first).start, around("day", min(last, datetime(9000, 1, 1))).end)


def check_columns(query: Query, directory: Directory) -> None:
    measures, bounded = set(query.measures), {bound.amount for bound in query.bounds}
    needs_dates = query.periods or query.by in CALENDAR or query.repeats or measures & OF_HOURS
    if needs_dates and not directory.first:
        raise NotCovered("dates")
    if (measures & OF_COST or "cost" in bounded) and not directory.has_cost:
        raise NotCovered("cost")
    # Without downtime, MTBF is still the hours over the faults.
    if (measures & (OF_DOWNTIME - {"mtbf"}) or "downtime_hours" in bounded) and not directory.has_downtime:
        raise NotCovered("downtime")
    if (query.repeats or measures & OF_HOURS) and not directory.assets:
        raise NotCovered("assets")
    if query.work == "preventive" and not directory.preventive_work_types:
        raise NotCovered("preventive")


def periods_asked(query: Query, covered: Period | None, now: datetime) -> list[Period | None]:
    """An unfinished period ends now, and is set against the same stretch of the earlier one."""
    periods = []
    for period in query.periods:
        if period.start > now:
            raise NotCovered("future", period)
        start = covered.start if covered and period.start == BEGINNING and covered.start < period.end else period.start
        periods.append(Period(start, period.end).until(now))
    if query.against and len(periods) == 1:
        whole = Period(periods[0].start, query.periods[0].end)
        earlier = periods[0].earlier(steps("year") if query.against == "year" else whole.length)
        periods.append(earlier)
    return [*periods] or [None]
