"""What a column's cells look like, judged on a sample of them."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from graph.history.work_types import are_work_types
from graph.reading.tables.dates import is_date, possible_dates, read_clock
from graph.reading.tables.sheet import TypedDuration
from graph.reading.tables.table import count_words
from graph.reading.tables.units import read_hours, read_money

_SAMPLE = 300
_WORD = re.compile(r"[^\W\d_]{2}|[一-鿿]")
_LABEL = re.compile(r"(?=.*\d)[\w#./:-]{1,36}", re.ASCII)
_CURRENCY = re.compile(r"[$€£¥￥元]|\b(?:usd|eur|gbp|rmb|cny)\b", re.IGNORECASE)
_UNIT = re.compile(
    r"h|hrs?|hours?|mins?|minutes?|days?|std|ea|pcs?|mi|miles|km|kg|小时|分钟|[天个件台套只]", re.IGNORECASE
)
_REPAIR_VERB = re.compile(
    r"\b(replac|chang|renew|repair|fix|fitt|install|clean|adjust|tighten|greas|lubricat|reset|weld|realign|swap)"
    r"|换|換|修复|修復|修好|清洗|清理|调整|調整|紧固|緊固|重新|复位|焊|排除",
    re.IGNORECASE,
)
_TRUE_CELLS = frozenset({"true", "yes", "y", "t", "x", "1", "是", "有", "√", "✓", "✔"})
_FALSE_CELLS = frozenset({"false", "no", "n", "f", "0", "否", "×", "✗"})


@dataclass(frozen=True, slots=True)
class Profile:
    """Shares are of the cells that are not blank."""

    example: str
    sample: tuple[str, ...]  # from the same rows in every column of a table, including blanks
    filled: float
    distinct: float
    dates: float
    clocks: float
    times_of_day: float  # clocks, and dates with a time
    numbers: float
    currencies: float  # numbers with a currency symbol
    spans: float
    durations: float  # spans that state their unit
    labels: float  # like WO-17 or 1042
    wordy: float
    words: float  # in a cell, on average
    counts_rows: bool
    is_unit: bool  # only units of measure, such as H or EA
    is_flag: bool  # only yes or no
    names_work_types: bool

    @property
    def is_prose(self) -> bool:
        return self.wordy > 0.5 and self.dates < 0.5 and self.labels < 0.5 and self.words >= 2.5

    @property
    def is_unique(self) -> bool:
        return self.filled > 0.9 and self.distinct > 0.95


def profile(column: list[str]) -> Profile:
    filled = list(filter(None, column))
    sample = [cell[:500] if len(cell) > 500 else cell for cell in filled[:: len(filled) // _SAMPLE + 1]]
    if "0" in sample and _is_text(texts := [cell for cell in sample if cell != "0"]):
        filled, sample = [cell for cell in filled if cell != "0"], texts  # a formula shows an empty cell as 0

    counts = Counter(sample)

    def share(test: Callable[[str], object]) -> float:
        return sum(count for cell, count in counts.items() if test(cell)) / max(1, len(sample))

    head = filled[:5000]
    numbers = [int(cell) for cell in head[:_SAMPLE] if cell.isdecimal() and len(cell) < 9]
    steps = sum(after - before == 1 for before, after in pairwise(numbers))
    return Profile(
        example=filled[0] if filled else "",
        sample=tuple(column[:: len(column) // _SAMPLE + 1]),
        filled=len(filled) / max(1, len(column)),
        distinct=len(set(head)) / max(1, len(head)),
        dates=share(is_date),
        clocks=share(lambda cell: read_clock_cell(cell) is not None),
        times_of_day=share(lambda cell: read_time_of_day(cell) is not None),
        numbers=share(lambda cell: read_money(cell, 1, "point") is not None),
        currencies=share(lambda cell: _CURRENCY.search(cell) and read_money(cell, 1, "point") is not None),
        spans=share(lambda cell: read_hours(cell, "hours", "point") is not None),
        durations=share(_has_time_unit),
        labels=share(lambda cell: _LABEL.fullmatch(cell) and read_clock(cell) is None),
        wordy=share(is_wordy),
        words=sum(map(count_words, sample)) / max(1, len(sample)),
        is_unit=share(_UNIT.fullmatch) > 0.9 and len(set(sample)) < 5,
        is_flag=share(lambda cell: parse_flag(cell) is not None) > 0.9 and share(str.isdecimal) < 0.5,
        names_work_types=are_work_types(set(sample)),
        counts_rows=bool(numbers) and numbers[0] <= 1 and steps >= 0.9 * (len(head[:_SAMPLE]) - 1),
    )


def is_wordy(cell: str) -> bool:
    return bool(_WORD.search(cell))


def mentions_repair(text: str) -> bool:
    return bool(_REPAIR_VERB.search(text))


def parse_flag(cell: str) -> bool | None:
    """Return the truth value of a cell such as "Yes", "FALSE" or 是, or None for any other cell."""
    word = cell.lower()
    return True if word in _TRUE_CELLS else False if word in _FALSE_CELLS else None


def read_clock_cell(cell: str) -> timedelta | None:
    """Return the time of day of a cell without a date. Excel shows a time past 24 hours without the whole days."""
    if isinstance(cell, TypedDuration) and (hours := read_hours(cell, "hours", "point")) is not None:
        return timedelta(seconds=round(hours * 3600)) % timedelta(days=1)
    return read_clock(cell)


def read_time_of_day(cell: str) -> timedelta | None:
    """Return the time of day of a clock cell or a timestamp, or None for a bare date and for any other cell."""
    if times := possible_dates(cell):
        return times[0] - times[0].replace(hour=0, minute=0, second=0) or None
    return read_clock_cell(cell)


def _has_time_unit(cell: str) -> bool:
    hours = read_hours(cell, "hours", "point")
    return bool(hours) and ":" not in cell and hours == read_hours(cell, "minutes", "point")


def _is_text(cells: list[str]) -> bool:
    words = [cell for cell in cells if is_wordy(cell) and parse_flag(cell) is None]
    quantities = [cell for cell in words if read_hours(cell, "hours", "point") or read_money(cell, 1, "point")]
    return 2 * (len(words) - len(quantities)) > len(cells)
