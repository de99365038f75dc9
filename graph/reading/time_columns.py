"""Selects the columns for the reported time, the finish time and the downtime.

The three are decided together, since a header such as 停机时间 or "Down Time" can name either a time or a duration.
"""

import re
from datetime import datetime
from statistics import median

from graph.reading.column import (
    TOTAL_WORD,
    Column,
    filter_columns,
    get_doubt,
    get_named_field,
    is_actual,
    is_constant_per_asset,
)
from graph.reading.headers import BY_HEAD, GUESSED, get_list_rank, meanings, names_exactly, normalise_header
from graph.reading.profile import read_time_of_day
from graph.reading.tables.dates import possible_dates
from graph.reading.tables.sheet import Remark, TypedDuration
from graph.reading.tables.table import Table
from graph.reading.tables.units import read_hours, time_unit

TIME_FIELDS = ("reported", "finished")

_STOPPAGE = re.compile(
    r"down|outage|\bstop|out of service|off ?line|unavailable|\bmalfunc|ausz?t|\bdt\b|\bb ?d\b|停|宕机|中断"
    r"|^(?:time |machine |went |switched |power )?off\b(?! (?:site|job|shift|duty))"
)
_FAULT = re.compile(r"failure|fault|故障")
_BARE_START = re.compile(r"(?:machine |m c |time )?start(?:ed)?(?: time| at)?")
_RESTART = re.compile(
    r"\bup\b|uptime|restart|restor|resum|\bback\b|return|running|\bin service|\bon ?line"
    r"|恢复|复[机产运电工线]|开[机车]|投运|送电"
)
# The start of the work or the machine's restart: only the times tell which.
_START_OR_RESTART = re.compile(
    rf"{_BARE_START.pattern}|(?:time |machine |switched |power )?on(?: at| time)?|.*开|启动时间"
)
_END = re.compile(r"\b(?:end\w*|finish\w*|to|until)\b|结束|终止|截止")
_EVENT = re.compile(rf"start|begin|began|开[始工]|完[成工]|{_END.pattern}")
_REPAIRED = re.compile(r"repaired|fixed|rectified|修复|修好|排除")
# A duration is the downtime only if it is that of the stop, the fault or the job. 响应时长 and "Run Duration" are not.
_DOWNTIME_SUBJECT = re.compile(
    rf"{_STOPPAGE.pattern}|{_FAULT.pattern}|repair|maint|\b(?:total|actual|job|task|event|incident|alarm|fix|lost|how)\b"
    r"|[维检抢]修|修[理复]|处[理置]|排除|影响|异常|报警|^[总共]|实际|多久|多长"
)
_NOT_DOWNTIME = re.compile(
    r"\b(?:since|between|number|no of|count|units|pcs|pieces|ton(?:ne)?s?|kg|qty|cases|[km]wh)\b"
    r"|间隔|响应|等待|次数|吨|件$|产量"
)
_ASSET_DATE = re.compile(
    r"\b(?:install|commission|acqui|purchas|manufactur|warrant|expir|last|next|previous)"
    r"|启用|安装|生产日|制造|购[置入买]|上次|下次|保修|质保|到期"
)
_OTHER_DURATION = re.compile(
    r"(?i)lab|work|spent|man|interval|freq|every|life|age|run|wait|resp|工|周期|间隔|寿命|运行|响应|保"
)
_TIME_OR_DURATION = re.compile(r"(?:\w+ )*(?:\w+ time|time \w+|down|stop)|.*时间")
_DURATION_WORD = re.compile(r"\bdur|时[长间]")
_MIN_FLAG_ROWS = 6
_UNIT_HOURS = {"hours": 1.0, "minutes": 1 / 60, "days": 24.0, "seconds": 1 / 3600}
_MIN_DAYTIME_HOURS = 6.0  # the median time of day is above this, and the median stop is rarely so long
_MIN_MEDIAN_MINUTES = 20  # round numbers with a median this high are as likely to be minutes as hours


def map_time_columns(table: Table, columns: list[Column]) -> None:
    """Assign "reported", "finished" and "downtime_hours" to the filled columns that are still unassigned."""
    for column in columns:
        if not column.field and _is_asset_date(column, columns):
            column.assign("ignore", "cells")
    unassigned = [column for column in columns if not column.field and column.cells.filled]
    stop_times = [column for column in unassigned if _is_stop_time(column, columns)]
    interval = _find_stop_interval(unassigned)
    if interval:
        interval[0].ambiguity = interval[1].ambiguity = ""
        stop_times = [interval[0], *(column for column in stop_times if column not in interval)]
    if not any(column.stop_bound for column in interval):
        _map_downtime(table, [column for column in unassigned if column not in (*stop_times, *interval)], columns)
    if interval and not filter_columns(columns, "finished") and _is_sole_end(interval[1], columns):
        interval[1].assign("finished", "header")
        unassigned = [column for column in unassigned if column in interval or get_named_field(column) != "finished"]
    if interval and interval[1].stop_bound:
        interval[1].assign("finished", "you")
    for column in unassigned:
        if not column.field and column not in (*stop_times, *interval) and _is_other_duration(column):
            column.assign("ignore", "header")
    for column in stop_times:
        _map_start_and_stop(column, columns)
    claims = sorted(
        (rank, column.index, field)
        for column in unassigned
        for field in TIME_FIELDS
        if (rank := _get_time_rank(column, field, column in stop_times)) is not None
    )
    for is_clock in (False, True):
        for rank, index, field in claims:
            column = columns[index]
            share = column.cells.clocks if is_clock else column.cells.dates
            if not column.field and share >= (0.5 if is_clock or rank >= GUESSED else 0.2):
                (_claim_clock if is_clock else _claim_date)(column, field, columns)
    for column in stop_times:
        if not column.field and (column.stop_bound or _STOPPAGE.search(normalise_header(column.header))):
            column.field, column.fallback_for = "ignore", "downtime_hours"
    if interval and interval[0].fallback_for == "reported" and not filter_columns(columns, "downtime_hours"):
        interval[0].fallback_for = "downtime_hours"


def get_stop_interval_end(columns: list[Column]) -> Column | None:
    """Return the finish column if the table has no downtime, and its times are those of a stop and a restart."""
    if any(column.cells.filled for column in filter_columns(columns, "downtime_hours")):
        return None
    timed = [column for column in columns if column.cells.times_of_day > 0.5]
    starts = [column for column in timed if column.field == "reported" or column.fallback_for == "downtime_hours"]
    if not starts or not (ends := filter_columns(timed, "finished")):
        return None
    if ends[0].stop_bound:
        return ends[0]
    end_header = normalise_header(ends[0].header)
    start_headers = " ".join(normalise_header(start.header) for start in starts)
    spans_fault = bool(_FAULT.search(start_headers) and _FAULT.search(end_header))
    if _REPAIRED.search(end_header):
        spans_fault = bool(_FAULT.search(start_headers)) or find_stop_flag(columns) is not None
    return ends[0] if spans_fault or _RESTART.search(end_header) or _STOPPAGE.search(start_headers) else None


def could_be_downtime(column: Column, columns: list[Column]) -> bool:
    """Return whether the unused `column` holds durations of unknown meaning, and no other column gives the stop."""
    header = normalise_header(column.header)
    has_stop = any(
        each.basis == "you" or _STOPPAGE.search(normalise_header(each.header))
        for each in filter_columns(columns, "downtime_hours")
    )
    if has_stop or get_stop_interval_end(columns) or _OTHER_DURATION.search(header) or _NOT_DOWNTIME.search(header):
        return False
    is_named = time_unit(column.header) and not re.search("meter|表", header)
    return column.cells.durations > 0.5 or (bool(is_named) and column.cells.spans > 0.5 and not column.cells.is_flag)


def find_stop_flag(columns: list[Column]) -> Column | None:
    """Return the yes-or-no column that says whether the asset stopped, such as 是否停机."""
    flags = (column for column in columns if column.cells.is_flag and is_actual(column))
    return next((column for column in flags if _STOPPAGE.search(normalise_header(column.header))), None)


def infer_time_unit(column: Column, cells: list[str], spans: list[float | None]) -> str | None:
    """Return the unit of the bare numbers in `cells`, or None if they could as well be minutes as hours.

    `spans` has the hours from the reported time to the finish time for each cell.
    """
    numbers = [read_hours(cell, "hours", "point") if re.fullmatch(r"[\d.,]+", cell) else None for cell in cells]
    ratios = [span / number for number, span in zip(numbers, spans, strict=True) if number and span and span > 0]
    for unit, hours in _UNIT_HOURS.items():
        if 2 * sum(0.9 < ratio / hours < 1.1 for ratio in ratios) > len(ratios):
            return unit
    if ratios and 1 / 120 < median(ratios) < 1 / 4:  # a stop lasts at most about as long as its order is open
        return "minutes"
    values = [number for number in numbers if number]
    is_round = len(values) > 2 and sum(value % 5 == 0 for value in values) >= 0.7 * len(values)
    is_whole = len(values) > 4 and all(value.is_integer() for value in values) and min(values) > 4
    if column.basis == "you" or not (is_round or is_whole) or median(values) < _MIN_MEDIAN_MINUTES:
        return "hours"
    return None


def _is_asset_date(column: Column, columns: list[Column]) -> bool:
    """Return whether `column` dates the asset and not the job, as "Warranty Expiry Date" and 启用日期 do."""
    if column.cells.dates < 0.5 or column.cells.numbers > 0.5 or names_exactly(column.header):
        return False
    is_constant = is_constant_per_asset(column, columns)
    if _ASSET_DATE.search(normalise_header(column.header)) and is_constant is not False:
        return any(other.cells.dates > 0.5 for other in columns if other is not column)
    return bool(is_constant) and any(
        other.cells.dates > 0.5 and other.cells.numbers < 0.5 and is_constant_per_asset(other, columns) is False
        for other in columns
    )


def _is_other_duration(column: Column) -> bool:
    """Return whether cells such as 02:00 are a duration and no time of day, as under "Labor Time"."""
    header = normalise_header(column.header)
    if column.cells.clocks < 0.5 or names_exactly(column.header) or _EVENT.search(header):
        return False
    return bool(_OTHER_DURATION.search(header)) or header.startswith("total") or not is_actual(column)


def _find_stop_interval(columns: list[Column]) -> tuple[Column, ...]:
    """Return the columns with the times of the stop and of the restart, or an empty tuple."""
    bounds = {column.stop_bound: column for column in columns if column.stop_bound}
    if len(bounds) == 1:
        [column] = bounds.values()
        column.ambiguity = (
            f'column "{column.header}" is mapped to {column.stop_bound}, which needs both downtime_start and '
            f'downtime_end. Map the other column, or withdraw the correction with --map "{column.header}=auto".'
        )
    elif bounds:
        return bounds["downtime_start"], bounds["downtime_end"]
    timed = [
        (column, normalise_header(column.header))
        for column in columns
        if column.cells.times_of_day > 0.5 and not time_unit(column.header)
    ]
    restarts = [
        column
        for column, header in timed
        if _RESTART.search(header) or (_STOPPAGE.search(header) and _END.search(header))
    ]
    stops = [column for column, header in timed if _STOPPAGE.search(header) and is_actual(column)]
    # The restart follows its stop. A "Downtime" of 1:30 comes after both.
    pairs = [(stop, end) for stop in stops for end in restarts if stop not in restarts and stop.index < end.index]
    if not pairs and not any(_END.search(header) or get_named_field(column) == "finished" for column, header in timed):
        starts = [column for column, header in timed if _START_OR_RESTART.fullmatch(header)]
        pairs = [
            (stop, start)
            for stop in stops
            for start in starts
            if stop.index < start.index and _get_median_gap(stop, start) < _get_median_gap(start, stop)
        ]
    return min(pairs, key=lambda pair: pair[1].index - pair[0].index, default=())


def _is_sole_end(restart: Column, columns: list[Column]) -> bool:
    """Return whether `restart` gives the finish time alone, and is not the time of day for the date on its left."""
    left = columns[restart.index - 1]
    return restart.cells.clocks < 0.5 or left.cells.dates < 0.8 or left.cells.times_of_day > 0.5


def _is_stop_time(column: Column, columns: list[Column]) -> bool:
    """Return whether a column whose header can name the downtime holds points in time instead."""
    cells, header = column.cells, normalise_header(column.header)
    if get_doubt(column, "downtime_hours") is None:
        return False
    if cells.dates > 0.5 and cells.numbers < 0.5:
        return True
    could_be_time = _TIME_OR_DURATION.fullmatch(header) or header == "downtime"
    if cells.clocks < 0.8 or not could_be_time or time_unit(column.header):
        return False
    hours = median([hour for hour in _get_hours_of_day(column) if hour is not None] or [0.0])
    others = [other for other in columns if other is not column and _is_named_time_of_day(other)]
    for other in others:
        max_gap = max(hours / 2, 4 if _RESTART.search(normalise_header(other.header)) and len(others) == 1 else 0)
        if min(_get_median_gap(column, other), _get_median_gap(other, column)) < max_gap:
            return True
    if hours < _MIN_DAYTIME_HOURS or others or header == "downtime" or isinstance(cells.example, TypedDuration):
        return False
    has_duration = any(
        get_doubt(other, "downtime_hours") is not None and other.cells.numbers > 0.5 for other in columns
    )
    if not has_duration and get_named_field(column) == "downtime_hours":
        column.ambiguity = (
            f'"{cells.example}" in column "{column.header}" could be a time of day or a duration. '
            f'Say which: --map "{column.header}=reported" or --map "{column.header}=downtime_hours".'
        )
    return True


def _is_named_time_of_day(column: Column) -> bool:
    return column.cells.times_of_day > 0.5 and any(meaning.field in TIME_FIELDS for meaning in meanings(column.header))


def _get_hours_of_day(column: Column) -> list[float | None]:
    times = map(read_time_of_day, column.cells.sample)
    return [None if time is None else time.total_seconds() / 3600 for time in times]


def _get_median_gap(start: Column, end: Column) -> float:
    """Return the median hours from the time of day in `start` to the next occurrence of that in `end`."""
    pairs = zip(_get_hours_of_day(start), _get_hours_of_day(end), strict=True)
    gaps = [(second - first) % 24 for first, second in pairs if first is not None and second is not None]
    return median(gaps) if gaps else 24.0


def _map_downtime(table: Table, unassigned: list[Column], columns: list[Column]) -> None:
    """A header that names the stop itself wins over repair time, duration and lost production."""
    ranks = {
        column.index: (not _STOPPAGE.search(normalise_header(column.header)), doubt)
        for column in unassigned
        if (doubt := _get_downtime_doubt(column)) is not None and column.cells.spans >= 0.3 and is_actual(column)
    }
    if filter_columns(columns, "downtime_hours"):
        return
    measured = {index: rank for index, rank in ranks.items() if not _could_be_stop_flag(columns[index])}
    if any(not is_other_duration for is_other_duration, _ in measured.values()):
        ranks = measured
    if not ranks:
        return
    best, *rivals = (columns[index] for index in sorted(ranks, key=ranks.__getitem__))
    rivals = [rival for rival in rivals if ranks[rival.index][0] == ranks[best.index][0]]
    selected = [
        best,
        *(each for each in rivals if _are_hours_and_minutes(best, each) or _are_hours_and_minutes(each, best)),
    ]
    if len(selected) == 1 and rivals:
        peers = [best, *(rival for rival in rivals if ranks[rival.index] == ranks[best.index])]
        totals = [column for column in (best, *rivals) if TOTAL_WORD.search(normalise_header(column.header))]
        selected = totals[:1] or _select_downtime_parts(table, peers)
        unused = (rival for rival in rivals if rival not in peers and not totals and not ranks[rival.index][0])
        if rival := next((each for each in unused if _has_different_hours(_read_hours(each), _read_hours(best))), None):
            best.warning = (
                f'Column "{best.header}" is used as the downtime, and column "{rival.header}" differs from it. '
                f'To use that one: --map "{rival.header}=downtime_hours".'
            )
    for column in selected:
        column.assign("downtime_hours", "cells" if get_doubt(column, "downtime_hours") is None else "header")
        if _could_be_stop_flag(column) and column.cells.sample.count("1") >= _MIN_FLAG_ROWS:
            column.ambiguity = (
                f'"1" in column "{column.header}" could mean "yes" or one hour. '
                f'Say which: --map "{column.header}=ignore" or --map "{column.header}=downtime_hours".'
            )


def _could_be_stop_flag(column: Column) -> bool:
    """Return whether `column` has only 0 and 1, under a header that names the stop and no unit of time."""
    header = normalise_header(column.header)
    is_bare = _STOPPAGE.search(header) and not time_unit(column.header) and not _DURATION_WORD.search(header)
    return bool(is_bare) and set(column.cells.sample) <= {"", "0", "1"}


def _select_downtime_parts(table: Table, peers: list[Column]) -> list[Column]:
    """Return the columns to add up, of several that name the downtime equally well, or set `ambiguity`."""
    hours = list(map(_read_hours, peers))
    rows = list(zip(*hours, strict=True))
    if all(sum(map(bool, row)) <= 1 for row in rows):  # one column for each trade or cause
        return peers
    for column, values in zip(peers, hours, strict=True):
        if not _has_different_hours(values, [sum(row) / 2 for row in rows]):  # the sum of the others
            return [column]
    rival = next(
        (column for column, values in zip(peers, hours, strict=True) if _has_different_hours(values, hours[0])), None
    )
    if rival and all(normalise_header(column.header).startswith("downtime") for column in peers):
        note = (  # DOWNTIME_HRS_USER and DOWNTIME_HRS_SHOP are two measures of one stop
            f'columns "{peers[0].header}" and "{rival.header}" both name the downtime, and they differ. '
            f'The first is used; --map "{rival.header}=downtime_hours" uses the other'
        )
        table.notes.append(Remark(table.rows[0].number, note))
    elif rival:
        peers[0].ambiguity = (
            f'columns "{peers[0].header}" and "{rival.header}" could both be the downtime, and they differ. '
            f'Say which, as in --map "{rival.header}=downtime_hours", or map both to add them.'
        )
    return peers[:1]


def _get_downtime_doubt(column: Column) -> int | None:
    """Return None for a column that is no downtime, such as Maximo's DOWNTIME, which is 1 if the asset stopped."""
    values = list(filter(None, column.cells.sample))
    if len(values) >= _MIN_FLAG_ROWS and set(values) == {"0", "1"} and not time_unit(column.header):
        return None
    header = normalise_header(column.header)
    if "%" in column.header or "％" in column.header:
        return None
    if _NOT_DOWNTIME.search(header) and not header.startswith(("downtime", "停机时")):  # 停机时长(含等待)
        return None
    is_vague = all(meaning.field in TIME_FIELDS for meaning in meanings(column.header))
    if is_vague and column.cells.durations > 0.6 and not _OTHER_DURATION.search(column.header):
        return 3 * GUESSED
    doubt = get_doubt(column, "downtime_hours")
    if doubt is None:  # "Offline Hours", "Mins stopped"
        return 3 * GUESSED if is_vague and _STOPPAGE.search(header) and time_unit(column.header) else None
    return doubt if doubt < BY_HEAD or _DOWNTIME_SUBJECT.search(header) else None


def _read_hours(column: Column) -> list[float]:
    return [read_hours(cell, time_unit(column.header) or "hours", "point") or 0 for cell in column.cells.sample]


def _has_different_hours(first: list[float], second: list[float]) -> bool:
    return any(abs(one - other) > 0.06 for one, other in zip(first, second, strict=True))


def _are_hours_and_minutes(first: Column, second: Column) -> bool:
    """Return whether one duration is split into whole hours in `first` and the remaining minutes in `second`."""
    if (time_unit(first.header), time_unit(second.header)) != ("hours", "minutes"):
        return False
    hours, remainders = _read_hours(first), _read_hours(second)
    return all(value % 1 == 0 for value in hours) and max(remainders) < 1 and _has_different_hours(hours, remainders)


def _get_time_rank(column: Column, field: str, is_stop_time: bool) -> int | None:
    """Return the priority of `column` for `field`, lowest first, or None if it cannot hold that field."""
    doubt = get_doubt(column, field)
    if _REPAIRED.search(normalise_header(column.header)) and get_doubt(column, "finished") is None:
        return GUESSED if field == "finished" else None  # 故障排除时间
    if doubt is None:
        return GUESSED - 1 if is_stop_time and field == "reported" else None
    if not is_actual(column):
        return 3 * GUESSED + doubt if field == "reported" else None
    # "Created On" says as much as "Created", so only the position in the vocabulary counts.
    return get_list_rank(doubt) if doubt < GUESSED else doubt


def _map_start_and_stop(stop: Column, columns: list[Column]) -> None:
    """Of a lone pair of clock columns such as "Start" and "Stop", assign "finished" to the later one.

    The pair is either the work's start and stop, or the machine's stop and restart.
    """
    others = [other for other in columns if other is not stop and _is_named_time_of_day(other)]
    if len(others) != 1 or others[0].field or min(stop.cells.clocks, others[0].cells.clocks) < 0.5:
        return
    start = others[0]
    if _BARE_START.fullmatch(normalise_header(start.header)) or start.header.startswith("开始"):
        later = stop if _get_median_gap(start, stop) < _get_median_gap(stop, start) else start
        later.assign("finished", "cells")


def _claim_date(column: Column, field: str, columns: list[Column]) -> None:
    chosen = next((other for other in filter_columns(columns, field) if other.cells.clocks <= 0.5), None)
    if chosen is None:
        column.assign(field, "header")
    elif chosen.basis != "you" and _adds_time_of_day(column, chosen, columns):
        chosen.field, chosen.fallback_for = "ignore", field
        column.assign(field, "header")
    elif field == "reported" and chosen.cells.filled < 1 and _names_surely(column, field):
        is_first = all(other.fallback_for != field for other in columns)
        column.field, column.fallback_for = "ignore", field if is_first else ""


def _names_surely(column: Column, field: str) -> bool:
    return get_named_field(column) == field and (get_doubt(column, field) or 0) < GUESSED


def _adds_time_of_day(column: Column, chosen: Column, columns: list[Column]) -> bool:
    """Return whether `chosen` has bare dates, and `column` has the same dates with their times."""
    has_clock = chosen.index + 1 < len(columns) and columns[chosen.index + 1].cells.clocks > 0.5
    if has_clock or chosen.cells.times_of_day > 0.2 or column.cells.times_of_day < 0.8:
        return False
    if not _names_surely(column, chosen.field):
        return False

    def get_days(cell: str) -> set[datetime]:
        return {time.replace(hour=0, minute=0, second=0) for time in possible_dates(cell)}

    pairs = zip(column.cells.sample, chosen.cells.sample, strict=True)
    return all(get_days(first) & get_days(second) for first, second in pairs if first and second)


def _claim_clock(column: Column, field: str, columns: list[Column]) -> None:
    """A time of day belongs to the date on its left, so it is unused if that date is."""
    left = columns[column.index - 1] if column.index else None
    if left and left.cells.dates > 0.8 and left.cells.numbers < 0.5:
        if left.field not in TIME_FIELDS and filter_columns(columns, field):
            return
        field = "finished" if left.field == "finished" else field
    if all(other.cells.clocks <= 0.5 for other in filter_columns(columns, field)):
        is_guess = get_doubt(column, field) is None
        column.assign(field, "cells" if is_guess else "header")
