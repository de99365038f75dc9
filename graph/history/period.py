"""Division of a period into the calendar units by which the stores group."""

from collections.abc import Iterator
from datetime import datetime

from graph.store.figures import Calendar
from nlu_models.values.periods.calendar import Period, around, start_of


def label(unit: Calendar, moment: datetime) -> str:
    """As the stores write it."""
    day = start_of(unit, moment).date().isoformat()
    return {"year": day[:4], "quarter": f"{day[:4]}-Q{(moment.month + 2) // 3}", "month": day[:7]}.get(unit, day)


def pieces(unit: Calendar, period: Period) -> Iterator[Period]:
    start = period.start
    while start < period.end:
        yield (piece := Period(start, min(around(unit, start).end, period.end)))
        start = piece.end
