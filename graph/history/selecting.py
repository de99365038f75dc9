"""Which cases and assets a query is about."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from graph.directory import Directory
from graph.history.query import Query, Work
from graph.labels import normalise_label
from graph.store.figures import Field, Recurrence, Selection
from nlu_models.values.periods.calendar import Period

REPEAT_DAYS = 30
PLACES: tuple[Field, ...] = ("asset", "model", "workshop")


def selection(query: Query, work: Work, period: Period | None, directory: Directory, now: datetime) -> Selection:
    only, without, planned = dict(query.only), dict(query.without), directory.preventive_work_types
    if work == "faults":
        without["work_type"] = (*without.get("work_type", ()), *planned)
    elif work == "preventive":
        only["work_type"] = intersect_labels(only.get("work_type", planned), planned)
    end = period.end if period else now
    return Selection(
        start=period.start if period else None,
        # A repair that was told this very second counts.
        end=end + timedelta(seconds=1) if end == now and (not period or period.hours) else end,
        only=only,
        without=without,
        codes=query.codes,
        topics=query.topics,
        bounds=query.bounds,
        recurrence=Recurrence(REPEAT_DAYS, planned) if query.repeats else None,
        date_only_files=directory.profile.date_only_files,
    )


def intersect_labels(labels: Iterable[str], allowed: Iterable[str]) -> tuple[str, ...]:
    """Return those of `labels` that are in `allowed` in any spelling."""
    keys = set(map(normalise_label, allowed))
    return tuple(label for label in labels if normalise_label(label) in keys)


def widened(query: Query) -> Iterator[tuple[str, Query]]:
    """Each condition by name, narrowest first, with the query that lacks it. A share is of the first of these."""
    if query.repeats:
        yield "repeats", replace(query, repeats=False)
    if query.bounds:
        yield "bound", replace(query, bounds=())
    if query.topics:
        yield "topic", replace(query, topics=())
    if query.codes:
        yield "code", replace(query, codes=())
    for field in ("cause_class", "category", "work_type", *PLACES):
        if field == "asset" and query.work == "preventive":
            yield "work_type", replace(query, work="both")
        if field in query.only:
            yield field, replace(query, only={name: query.only[name] for name in query.only if name != field})
