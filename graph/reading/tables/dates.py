"""The dates of a table. The order of day and month is decided for the whole table, never for a cell."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache

from nlu_models.errors import UserError
from nlu_models.values.dates import DateCandidates, parse_date_candidates, split_timestamp
from nlu_models.values.dates import DateOrder as DateOrder

_ISO = re.compile(r"(19|20)\d\d-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?")


def is_date(cell: str) -> bool:
    return bool(parse_date_candidates(split_timestamp(cell)[0]))


def possible_dates(cell: str) -> list[datetime]:
    """What the cell would be under each order."""
    day, clock, _ = split_timestamp(cell)
    return [midnight + clock for midnight in parse_date_candidates(day).values()]


def read_clock(cell: str) -> timedelta | None:
    """The time of a cell that holds no date."""
    day, clock, _ = split_timestamp(cell)
    return clock if cell and day in ("", "1899-12-30", "1899-12-31") else None


def read_dates(
    columns: Mapping[str, Iterable[str]], order: DateOrder | None, zone: tzinfo | None
) -> dict[str, datetime]:
    """The time on the site's clock of each readable cell in these columns, which are keyed by header."""
    times: dict[str, datetime] = {}
    open_cells: dict[str, tuple[str, str, timedelta, tzinfo | None]] = {}
    for header, cells in columns.items():
        for cell in dict.fromkeys(cells):
            if _ISO.fullmatch(cell):
                try:
                    times[cell] = datetime.fromisoformat(cell)
                    continue
                except ValueError:
                    pass  # 24:00 is read below
            open_cells.setdefault(cell, (header, *_split_quickly(cell)))
    readings = {day: parse_date_candidates(day) for _, day, _, _ in open_cells.values()}
    order = order or _settled_order(list(readings.values()))
    certain_days = [*times.values(), *(options[None] for options in readings.values() if None in options)]
    certain_range = (min(certain_days), max(certain_days)) if certain_days and readings else None
    for cell, (header, day, clock, offset) in open_cells.items():
        options = readings[day]
        if not options:
            continue
        if order not in options and certain_range:
            options = _drop_distant_candidates(options, *certain_range)
        if order not in options and len(set(options.values())) > 1:
            meanings = " or ".join(f"{time:%Y-%m-%d} (--date-order {name})" for name, time in options.items())
            raise UserError(f'"{cell}" in column "{header}" could be {meanings}. Say which.')
        time = (options.get(order) or next(iter(options.values()))) + clock
        times[cell] = time.replace(tzinfo=offset).astimezone(zone).replace(tzinfo=None) if offset else time
    return times


def _drop_distant_candidates(candidates: DateCandidates, first: datetime, last: datetime) -> DateCandidates:
    """Drop candidates that are years outside `first` to `last`: among dates of 2026, 26.8.12 is not in 2012."""
    near = {order: day for order, day in candidates.items() if first.year - 1 <= day.year <= last.year + 1}
    return near or candidates


def _settled_order(readings: list[DateCandidates]) -> DateOrder | None:
    """The one order that reads nearly every date; a slip of the pen does not count against it."""
    dated = [options for options in readings if options and None not in options]
    fits = Counter(order for options in dated for order in options)
    ranked = fits.most_common()
    leaders = [order for order, count in ranked if count == ranked[0][1]]
    if len(leaders) > 1 and "ymd" in leaders:
        # 13/01/24, 14/01/24 and 15/01/24 are three days of one year, not one day of three years.
        years = {order: len({options[order].year for options in dated if order in options}) for order in leaders}
        leaders = [order for order in leaders if years[order] < min(years.values()) + 2]
    if len(leaders) != 1:
        return None
    against = len(dated) - fits[leaders[0]]
    in_favour = sum(set(options) == {leaders[0]} for options in dated)
    return leaders[0] if against * 10 <= in_favour else None


def _split_quickly(cell: str) -> tuple[str, timedelta, tzinfo | None]:
    """A million timestamps are made of a few thousand days and times of day, which are each parsed once."""
    day, _, rest = cell.partition(" ")
    if rest and len(day) < 20 and day.isascii() and parse_date_candidates(day) and (clock := _clock_alone(rest)):
        return day, *clock
    return split_timestamp(cell)


@lru_cache(maxsize=100_000)
def _clock_alone(text: str) -> tuple[timedelta, tzinfo | None] | None:
    day, clock, offset = split_timestamp(text)
    return None if day else (clock, offset)
