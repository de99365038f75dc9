"""Joins expressions of time into periods: a month with its year, "from A to B", "since A"."""

import re
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from typing import get_args

from actions.history.reading.tokens import Token, Unclear
from nlu_models.values.numbers import ValueSpan
from nlu_models.values.periods.calendar import BEGINNING, Period
from nlu_models.values.periods.parsing import (
    BETWEEN_SEPARATOR,
    RANGE_SEPARATOR,
    InvalidPeriodError,
    OpenEnd,
    build_open_period,
    get_year,
    join_years,
    resolve_period,
    resolve_range,
)
from nlu_models.values.periods.rules import AnnualPeriod

_COMPARING = re.compile(r"\bcompar|\bdifference|\bchange")
_OPEN_ENDS: dict[str, OpenEnd] = {kind: kind for kind in get_args(OpenEnd)}


def with_periods(tokens: list[Token], folded: str, now: datetime) -> list[Token]:
    """The same tokens, with each "time" and the words that bound it made into a "period"."""
    times = _with_years([token for token in tokens if token.kind == "time"], folded)
    others = [_as_open_end(token, times, folded) for token in tokens if token.kind != "time"]
    is_open = any(token.kind in _OPEN_ENDS for token in others)
    times = times if is_open else _in_one_year(times, folded, now)
    periods = []
    while times:
        time = times.pop(0)
        if times and _is_range(time, times[0], folded):
            whole = _range(time, times.pop(0), now)
            periods.append(replace(whole, end=whole.end + 2) if folded.startswith("为止", whole.end) else whole)
        else:
            known = [other.value.start.year for other in (*periods[-1:], *times) if isinstance(other.value, Period)]
            period = replace(time, kind="period", value=_resolved(time, now, *known[:1]))
            periods.append(_open_ended(period, others, folded, now))
    if len(periods) == 2 and is_open and not any(token.kind in ("compare", "difference") for token in others):
        periods = _narrowed(periods[0], periods[1], others, now)
    for first, second in pairwise(periods):
        # One within another, as in "the last week of March", is no list of two.
        is_within = folded[first.end : second.start].strip() in ("", "of", "in", "的") and first.value != second.value
        if is_within and not any(token.kind == "compare" for token in others):
            raise Unclear("words", Token(first.start, second.end, "period"))
    outside = [token for token in others if not any(p.start <= token.start < p.end for p in periods)]
    return sorted([*outside, *periods], key=lambda token: token.start)


def _narrowed(first: Token, second: Token, others: list[Token], now: datetime) -> list[Token]:
    """The days that both have, as in "after March and before June" and 今年截止到9月底."""
    start, end = max(first.value.start, second.value.start), min(first.value.end, second.value.end)
    between = [token.kind for token in others if first.end <= token.start < second.start]
    has_open_end = any(time.value.start == BEGINNING or time.value.end == now for time in (first, second))
    if start < end and (first.value.end, second.value.start, between) == (now, BEGINNING, ["and"]):
        return [Token(first.start, second.end, "period", Period(start, end))]
    if start >= end or "and" in between or not has_open_end:
        return [first, second]
    return [replace(time, value=Period(start, end)) for time in (first, second)]  # words may stand between them


def _as_open_end(token: Token, times: list[Token], folded: str) -> Token:
    """起 counts faults, but right behind a time it means "from then on"."""
    is_behind = folded[token.start : token.end] == "起" and any(
        not folded[t.end : token.start].strip() for t in times if t.end <= token.start
    )
    return replace(token, kind="since", value="behind") if is_behind else token


def _with_years(times: list[Token], folded: str) -> list[Token]:
    try:
        joined = join_years([ValueSpan(time.start, time.end, time.value) for time in times], folded)
    except InvalidPeriodError as error:
        raise Unclear("words", Token(error.start, error.end, "time")) from None
    return [Token(start, end, "time", expression) for start, end, expression in joined]


def _in_one_year(times: list[Token], folded: str, now: datetime) -> list[Token]:
    """As in "In 2025, how many in March?"."""
    years = [time for time in times if get_year(time.value)]
    if len(years) == 1 and len(times) == 2 and not _is_range(times[0], times[1], folded):
        [other] = [time for time in times if time is not years[0]]
        if isinstance(other.value, AnnualPeriod):
            return [replace(other, value=_resolved(other, now, get_year(years[0].value)))]
    return times


def _resolved(time: Token, now: datetime, year: int | None = None) -> Period:
    try:
        return resolve_period(time.value, now, year)
    except ValueError:
        raise Unclear("words", time) from None


def _is_range(first: Token, last: Token, folded: str) -> bool:
    gap, before = folded[first.end : last.start], folded[: first.start]
    if _COMPARING.search(before) and not before.rstrip().endswith("from") and gap.strip() in ("to", "and"):
        return False
    is_between = before.removesuffix("the ").endswith("between ") or folded.startswith("之间", last.end)
    return bool(RANGE_SEPARATOR.fullmatch(gap) or (is_between and BETWEEN_SEPARATOR.fullmatch(gap)))


def _range(first: Token, last: Token, now: datetime) -> Token:
    try:
        return Token(first.start, last.end, "period", resolve_range(first.value, last.value, now))
    except ValueError:
        raise Unclear("words", Token(first.start, last.end, "period")) from None


def _open_ended(time: Token, others: list[Token], folded: str, now: datetime) -> Token:
    """English puts the word in front, and Chinese mostly behind."""
    said = [token for token in others if token.kind != "filler"]
    before = [token for token in said if token.end <= time.start and token.value == "front"][-1:]
    after = [token for token in said if token.start >= time.end and token.value == "behind"][:1]
    period: Period = time.value
    for word in (*after, *before):
        gap = folded[min(word.end, time.end) : max(word.start, time.start)]
        if word.kind in _OPEN_ENDS and gap.strip() in ("", "the"):
            is_closed = folded[word.start : word.end] in ("so far", "to date") and period.end < now
            period = period if is_closed else build_open_period(_OPEN_ENDS[word.kind], period, now)
            return Token(min(word.start, time.start), max(word.end, time.end), "period", period)
    return time
