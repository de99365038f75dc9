"""Known failures: reading them, and scoring warnings against them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import numpy as np
from pydantic import TypeAdapter

from bot.backtest.replay import Alarm
from bot.readings.files import read_tables
from bot.readings.files_cells import is_value, read_numbers, read_times
from bot.readings.files_columns import role_of
from forecast.arrays import Floats
from forecast.series import Period
from graph.reading.options import ReadOptions
from graph.reading.tables.dates import is_date
from graph.reading.tables.source import decode, read_bytes
from nlu_models.errors import UserError

MONTH = 365.25 / 12 * 86_400
_END = re.compile(r"(end|until|to|finish(ed)?)(\b|_|time)|结束|結束|截止", re.IGNORECASE)
_LIST = TypeAdapter(list[str | int | tuple[str | int, str | int]])
_Written = tuple[str, str, str]  # the asset, the start and the end


@dataclass(slots=True)
class Tally:
    failures: int = 0
    leads: list[float] = field(default_factory=list)  # from the first warning to the end of its period
    false: int = 0
    watched: float = 0.0

    def add(self, alarms: Sequence[Alarm], periods: Sequence[Period], watched: float) -> None:
        """A warning catches the failure in whose period it opens. One that opens in none is false."""
        opened = [alarm.opened for alarm in alarms]
        self.failures += len(periods)
        self.watched += watched
        self.false += sum(not any(start <= time <= end for start, end in periods) for time in opened)
        for start, end in periods:
            if inside := [time for time in opened if start <= time <= end]:
                self.leads.append(end - min(inside))

    def figures(self, dated: bool) -> dict[str, float | None]:
        return {
            "failures": self.failures,
            "caught": len(self.leads),
            "median_lead": median(self.leads) if self.leads else None,
            "false": self.false,
            "false_per_asset_month": self.false * MONTH / self.watched if dated and self.watched else None,
        }


def marked_periods(times: Floats, marks: Floats) -> list[Period]:
    """Each run of rows that are not zero."""
    order = np.argsort(times, kind="stable")
    edges = np.flatnonzero(np.diff(marks[order] != 0, prepend=False, append=False))
    return list(zip(times[order][edges[::2]].tolist(), times[order][edges[1::2] - 1].tolist(), strict=True))


def read_failures(path: Path, options: ReadOptions, dated: bool) -> dict[str | None, list[Period]]:
    """By asset, or under None. A failure that is one moment starts and ends at it."""
    try:
        rows = _listed(path, options) if path.suffix.lower() == ".json" else []
        rows = rows or _tabled(path, options, dated)
        if not rows:
            raise UserError("it lists no failures. Give a time in each row, or a start and an end.")
        cells = [cell for _, start, end in rows for cell in (start, end or start)]
        times = read_times("time", cells, None, options)[0] if dated else read_numbers(cells, "point")
        failures = defaultdict(list)
        for (asset, *written), (start, end) in zip(rows, times.reshape(-1, 2).tolist(), strict=True):
            if not start <= end:
                raise UserError(f'"{" ".join(written).strip()}" is not a time, or a start and a later end.')
            failures[asset or None].append((start, end))
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return dict(failures)


def _listed(path: Path, options: ReadOptions) -> list[_Written]:
    """A JSON list of times, or of pairs of them."""
    try:
        listed = _LIST.validate_json(decode(read_bytes(path), options.encoding)[0])
    except ValueError:
        return []
    return [("", str(each[0]), str(each[1])) if isinstance(each, tuple) else ("", str(each), "") for each in listed]


def _tabled(path: Path, options: ReadOptions, dated: bool) -> list[_Written]:
    rows: list[_Written] = []
    for _, table in read_tables(path, options.encoding, lambda header: bool(role_of(header, {}) or _END.match(header))):
        columns, blank = dict(zip(table.headers, table.columns, strict=True)), [""] * len(table.rows)
        asset = next((name for name in columns if role_of(name, {}) in ("asset", "unit")), "")
        others = [name for name in columns if name != asset and role_of(name, {}) != "ignore"]
        times = [name for name in others if any(map(is_date if dated else is_value, columns[name]))]
        # A later date in a list of work orders is the repair's, so only a column headed as an end makes a period.
        end = next((name for name in times[1:] if _END.match(name) or name == "Column 2"), "")
        if times:
            rows += zip(columns.get(asset, blank), columns[times[0]], columns.get(end, blank), strict=True)
    return rows
