"""A stored case and a later row for it, made one. What the row leaves out is kept."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time
from math import isclose
from typing import Any

from graph.case import Case
from graph.importing.ids import outranks, same_id
from graph.reading.mapping import LABEL_FIELDS, TEXT_FIELDS, TIME_FIELDS
from graph.reading.tables.dates import possible_dates
from graph.reading.tables.units import read_hours, read_money

CONTENT = (*LABEL_FIELDS, *TIME_FIELDS, *TEXT_FIELDS, "spares", "downtime_hours", "cost")
BLANK = ("", None)

_UNIT_RATIOS = (1, 60, 24, 3600, 1000, 10_000)


@dataclass(frozen=True, slots=True)
class Layout:
    """How the later rows were read."""

    mapped_headers: frozenset[str] = frozenset()
    corrected: bool = False  # the user said how, so a cell may be in another field than last time
    fields: frozenset[str] = frozenset()  # those that have a column


def merged(old: Case, new: Case, layout: Layout) -> Case:
    """The case keeps the file and row where it was first read, since answers may have cited them."""
    if old == new:
        return old
    new = aligned(old, new, layout)
    kept = without_moved(old, new, layout)
    values = {name: _fuller(getattr(kept, name), getattr(new, name)) for name in CONTENT}
    if same_id(kept.id, new.id) or (outranks(kept.id, new.id) and not layout.corrected):
        values["id"] = kept.id
    return replace(old, **values, other=tuple((dict(kept.other) | dict(new.other)).items()))


def aligned(old: Case, new: Case, layout: Layout) -> Case:
    """A symptom column is read as a narrative when an export holds no other text."""
    alone = new.narrative and not (new.symptom or new.check or new.cause or new.repair)
    if alone and old.symptom and (new.narrative == old.symptom or not (old.narrative or layout.corrected)):
        return replace(new, symptom=new.narrative, narrative="")
    return new


def without_moved(old: Case, new: Case, layout: Layout) -> Case:
    """The stored case less the cells that the row holds in another field."""
    names = CONTENT if layout.corrected else TEXT_FIELDS
    arrived = list(_arrivals(old, new, names, layout.corrected))
    changes: dict[str, Any] = {}
    for name in names if arrived else ():
        value = getattr(old, name)
        if value in BLANK or value == getattr(new, name):
            continue
        elsewhere = [each for place, each in arrived if place != name]
        if isinstance(value, str):
            stays = getattr(new, name).split("\n")
            lines = [line for line in value.split("\n") if line in stays or not _among(line, elsewhere)]
            changes[name] = "\n".join(lines)
        elif _among(value, elsewhere):
            changes[name] = None
    if old.other:
        changes["other"] = tuple(
            pair for pair in old.other if pair[0] not in layout.mapped_headers or pair in new.other
        )
    return replace(old, **changes) if changes else old


def is_rougher(rough: datetime, exact: datetime) -> bool:
    """Whether one time is the other without its seconds, or without its time of day."""
    return rough in (exact, exact.replace(second=0), datetime.combine(exact, time()))


def _fuller(old: Any, new: Any) -> Any:
    if new in BLANK:
        return old
    if isinstance(new, datetime):
        return old if old and is_rougher(new, old) else new
    if isinstance(new, str) and "\n" in old and set(new.split("\n")) < set(old.split("\n")):
        return old  # one of several joined columns is missing
    return new


def _arrivals(old: Case, new: Case, names: tuple[str, ...], with_other: bool) -> Iterator[tuple[str, object]]:
    """The values that are where they were not before, and where that is."""
    for name in names:
        before, now = getattr(old, name), getattr(new, name)
        if now in BLANK or now == before:
            continue
        if isinstance(now, str):
            yield from ((name, line) for line in set(now.split("\n")) - set(before.split("\n")))
        else:
            yield name, now
    for header, cell in new.other if with_other else ():
        if (header, cell) not in old.other:
            yield from (("other", line) for line in cell.split("\n"))


def _among(value: object, others: list[object]) -> bool:
    return any(_same_cell(value, other) or _same_cell(other, value) for other in others)


def _same_cell(first: object, second: object) -> bool:
    """Whether one cell, read as two kinds of value, could give both."""
    if isinstance(first, datetime):
        times = possible_dates(second) if isinstance(second, str) else [second]
        return any(isinstance(each, datetime) and each.date() == first.date() for each in times)
    if isinstance(first, float):
        numbers = [second]
        if isinstance(second, str):
            numbers = [read_hours(second, "hours", "point"), read_money(second, 1, "point")]
        return any(
            isclose(first * ratio, number, rel_tol=1e-3) or isclose(first / ratio, number, rel_tol=1e-3)
            for number in numbers
            if isinstance(number, float)
            for ratio in _UNIT_RATIOS
        )
    return first == second
