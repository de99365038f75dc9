"""Finds period expressions, and joins them: a month with its year, "from A to B", "since A"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Literal

from nlu_models.normalise import fold
from nlu_models.values.numbers import MAX_VALUE_LENGTH, ValueSpan
from nlu_models.values.periods import absolute, relative
from nlu_models.values.periods.calendar import BEGINNING, Period, around
from nlu_models.values.periods.rules import AnnualPeriod, Expression, RuleHandler
from nlu_models.values.spans import find_overlapping_matches

OpenEnd = Literal["since", "after", "before", "until"]

RANGE_SEPARATOR = re.compile(r" ?(?:-+|~|\.\.|(?:up )?to|through|thru|until|till|起?一?直?到|起?至)(?: the)? ?")
BETWEEN_SEPARATOR = re.compile(r" ?(?:and(?: the)?|[和与]) ?")

_AFTER_YEAR, _BEFORE_YEAR = re.compile(r"[ 的-]*|'s "), re.compile(r",? ?(?:of |in )?")
_MAY_AS_VERB = re.compile(r"may (?:i|we|you|it|they|have|be|not|need|want|fail|break|cause|also|or may)\b")
_LEAP_YEAR = 2020  # it had 366 days and 53 weeks, so every AnnualPeriod exists in it
_PREPOSITIONS = re.compile(
    r"(?:(?P<prefix>since|after|before|until|from|between|in|during|over|for|on) |[从自在])?(?:the )?"
    r"(?P<body>.+?)(?P<suffix>以来|至今|[以之][前后]|为止|之间|期间)?"
)
_OPEN_ENDS: dict[str, OpenEnd] = {"since": "since", "after": "after", "before": "before", "until": "until"}
_OPEN_ENDS |= {"以来": "since", "至今": "since", "以后": "after", "之后": "after", "以前": "before", "之前": "before"}


def parse_period(text: str, now: datetime) -> Period | None:
    """Parse one period, a range of two, or an open-ended one. Without a year, it is the latest that has begun."""
    match = _PREPOSITIONS.fullmatch(fold(text).strip()) if len(text) <= MAX_VALUE_LENGTH else None
    if not match:
        return None
    body = match["body"]
    is_between = match["prefix"] == "between" or match["suffix"] == "之间"
    with suppress(ValueError):
        match join_years(_select_longest(find_period_expressions(body, now)), body):
            case [(0, end, expression)] if end == len(body):
                period = resolve_period(expression, now)
                open_end = _OPEN_ENDS.get(match["prefix"]) or _OPEN_ENDS.get(match["suffix"])
                return build_open_period(open_end, period, now) if open_end else period
            case [(0, gap_start, first), (gap_end, end, last)] if end == len(body):
                if (BETWEEN_SEPARATOR if is_between else RANGE_SEPARATOR).fullmatch(body, gap_start, gap_end):
                    return resolve_range(first, last, now)
    return None


def find_period_expressions(text: str, now: datetime) -> Iterator[ValueSpan[Expression]]:
    """Yield every valid single expression, overlapping ones included, for the caller to choose among."""
    folded = fold(text)
    for pattern, handler in _compile_rules():
        for match in find_overlapping_matches(pattern, folded):
            with suppress(ValueError, OverflowError):
                expression = handler(match, now)
                period = expression if isinstance(expression, Period) else expression.resolve_in_year(_LEAP_YEAR)
                if BEGINNING < period.start < period.end and not _MAY_AS_VERB.match(folded, match.start()):
                    yield ValueSpan(*match.span(), expression)


def join_years(spans: Sequence[ValueSpan[Expression]], folded: str) -> list[ValueSpan[Expression]]:
    """Join each AnnualPeriod with an adjacent year. Raise InvalidPeriodError if that year has no such day."""
    joined: list[ValueSpan[Expression]] = []
    for span in spans:
        previous, gap = (joined[-1], folded[joined[-1].end : span.start]) if joined else (span, "")
        for year, annual, separator in ((previous, span, _AFTER_YEAR), (span, previous, _BEFORE_YEAR)):
            if (number := get_year(year.value)) and isinstance(annual.value, AnnualPeriod) and separator.fullmatch(gap):
                try:
                    joined[-1] = ValueSpan(previous.start, span.end, annual.value.resolve_in_year(number))
                except ValueError:
                    raise InvalidPeriodError(annual.start, annual.end) from None
                break
        else:
            joined.append(span)
    return joined


class InvalidPeriodError(ValueError):
    """The expression from `start` to `end` does not exist in its year."""

    def __init__(self, start: int, end: int) -> None:
        super().__init__(f"The period at offsets {start}:{end} does not exist in its year.")
        self.start, self.end = start, end


def get_year(expression: Expression) -> int | None:
    """Return the year if `expression` is exactly one calendar year."""
    if isinstance(expression, Period) and expression == around("year", expression.start):
        return expression.start.year
    return None


def resolve_period(expression: Expression, now: datetime, year: int | None = None) -> Period:
    """Place an AnnualPeriod in `year`, or else at its latest start up to `now`. Raise ValueError if it has none."""
    if isinstance(expression, Period):
        return expression
    if year:
        return expression.resolve_in_year(year)
    for candidate_year in range(now.year, now.year - 8, -1):
        with suppress(ValueError):
            if (period := expression.resolve_in_year(candidate_year)).start <= now:
                return period
    raise ValueError(f"{expression} does not occur in the 8 years up to {now}.")


def resolve_range(first: Expression, last: Expression, now: datetime) -> Period:
    """Return the period from the start of `first` to the end of `last`. Raise ValueError if it is empty."""
    if isinstance(last, Period) and isinstance(first, AnnualPeriod):
        start = resolve_period(first, min(last.end, now)).start
        if start >= last.end:
            start = first.resolve_in_year(start.year - 1).start
    else:
        start = resolve_period(first, now).start
    end = resolve_period(last, now, start.year).end
    if end <= start and isinstance(last, AnnualPeriod):
        end = last.resolve_in_year(start.year + 1).end
    if end <= start:
        raise ValueError(f"The range ends at {end}, which is not after its start at {start}.")
    return Period(start, end)


def build_open_period(open_end: OpenEnd, period: Period, now: datetime) -> Period:
    start, end = {
        "since": (period.start, now),
        "after": (period.end, now),
        "before": (BEGINNING, period.start),
        "until": (BEGINNING, period.end),
    }[open_end]
    return Period(start, max(start, end))


def _select_longest(spans: Iterator[ValueSpan[Expression]]) -> list[ValueSpan[Expression]]:
    selected: list[ValueSpan[Expression]] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not selected or span.start >= selected[-1].end:
            selected.append(span)
    return selected


@cache
def _compile_rules() -> list[tuple[re.Pattern[str], RuleHandler]]:
    rules = (*relative.RULES, *absolute.RULES)
    return [(re.compile(pattern), handler) for patterns, handler in rules for pattern in patterns]
