"""Rules for periods that the calendar names: "Q3", 2026年3月, "5 March"."""

import re
from calendar import monthrange
from datetime import datetime

from nlu_models.values.dates import parse_month
from nlu_models.values.numbers import CHINESE_INTEGER
from nlu_models.values.periods.calendar import around, steps
from nlu_models.values.periods.rules import UNITS, AnnualPeriod, Expression, define_rule, parse_count, require_integer


@define_rule(r"week (?:of|commencing|starting) <month> ?<day>", r"week (?:of|commencing|starting) <day> <month>")
def _parse_week_of_date(match: re.Match[str], now: datetime) -> Expression:
    day = datetime(now.year, _require_month(match["month"]), int(match["day"]))
    return around("week", day if day <= now else day - steps("year"))


@define_rule(
    # Not a piece of an id or of a date that could not be read.
    r"(?<![a-z]-)(?<![-/.][0-9][-/.])(?<![-/.][0-9]{2}[-/.])(?:cy ?)?<year>(?![-/.][0-9]{1,2}(?![0-9]))(?: ?年<all>)?",
    rf"(?P<year>(?:一九|二[〇零]){CHINESE_INTEGER}|[0-9]{{2}})年<all>",
    r"(?<= )'(?P<year>[0-9]{2})",
)
def _parse_year(match: re.Match[str], now: datetime) -> Expression:
    year = require_integer(match["year"])
    return around("year", datetime(year if year > 99 else now.year - (now.year - year) % 100, 1, 1))


@define_rule(
    r"(?:<year> ?)?q ?(?P<n>[1-4])",
    r"q(?P<n>[1-4])[ /-]?<year>",
    r"quarter (?P<n>[1-4]|one|two|three|four)",
    r"(?:<nth>|(?P<end>last)(?= quarter of)) (?:quarter|qtr)",
    r"第?(?P<n>[1-4一二三四]) ?季度?",
)
def _parse_quarter(match: re.Match[str], now: datetime) -> Expression:
    return _apply_year(
        AnnualPeriod("quarter", 3 * (4 if match.groupdict().get("end") else parse_count(match)) - 2), match
    )


@define_rule(r"(?:<year> ?)?h(?P<n>[12])", r"<nth> half(?: of the year|[ -]year)?", r"(?P<which>[上下])半年")
def _parse_half_year(match: re.Match[str], now: datetime) -> Expression:
    return _apply_year(
        AnnualPeriod("half", 1 if parse_count(match) == 1 and match.groupdict().get("which") != "下" else 7), match
    )


@define_rule(
    r"first (?:(?P<n><n>) )?(?P<unit>month|quarter)s?(?: of the year)?",
    r"(?:(?<=[年的])前|头)(?P<n><n>)个?(?P<unit>月)",
    r"前(?P<n><n>)个?(?P<unit>季度)",
)
def _parse_year_start(match: re.Match[str], now: datetime) -> Expression:
    return AnnualPeriod(UNITS[match["unit"]], 1, count=parse_count(match))


@define_rule(
    r"(?:last|final) (?:(?P<n><n>) )?(?P<unit>month|quarter)s?(?=<of_year>)",
    r"(?:(?<=年)|(?<=年的))最后(?P<n><n>)个?(?P<unit>月|季度)",
)
def _parse_year_end(match: re.Match[str], now: datetime) -> Expression:
    unit, count = UNITS[match["unit"]], parse_count(match)
    return AnnualPeriod(unit, 13 - count * (3 if unit == "quarter" else 1), count=count)


@define_rule(r"(?:week|wk|cw|kw) ?(?P<n>[0-9]{1,2})", r"第(?P<n><small>)周")
def _parse_week_number(match: re.Match[str], now: datetime) -> Expression:
    return AnnualPeriod("week", 1, parse_count(match))


@define_rule(
    r"<month>",
    r"<month> ?<day>(?:<to><last>)?(?![.:][0-9])",
    r"<day>(?:<to><last>)? ?(?:of )?<month>",
    r"(?P<month><small>|元) ?月份?",
    r"(?P<month><small>)(?=[、和]<numeral>{1,2}月)",
    r"(?P<month><small>|元) ?月份? ?(?P<day><small>) ?(?:[日号]?<to>(?P<last><small>))?[日号]",
    r"<year>(?P<mark>[-/.])(?P<month>[0-9]{1,2})(?:(?P=mark)<day>)?(?![0-9]|[-/.][0-9]{1,2}(?![0-9]))",
    r"(?P<year>20[0-9]{2})(?P<month>[01][0-9])(?P<day>[0-3][0-9])",
    r"(?<![0-9][-/.])(?P<month>[0-9]{1,2})[/-]<year>",
    r"(?<![0-9][-/.])(?P<month>[0-9]{1,2})[/.]<day>(?:[日号]|(?=[到至]))",
    r"(?<=[到至])(?P<month>[0-9]{1,2})[/.]<day>(?![-/.]| ?[个小分万天元])",
    # Day and month in figures can be told apart only by a day past the twelfth.
    r"(?P<day>1[3-9]|[23][0-9])[-/.](?P<month>[0-9]{1,2})[-/.]<year>",
    r"(?P<month>[0-9]{1,2})[-/.](?P<day>1[3-9]|[23][0-9])[-/.]<year>",
)
def _parse_date(match: re.Match[str], now: datetime) -> Expression:
    groups = match.groupdict()
    if not groups.get("day"):
        return _apply_year(AnnualPeriod("month", _require_month(match["month"])), match)
    day = require_integer(match["day"])
    return _apply_year(
        AnnualPeriod(
            "day", _require_month(match["month"]), day, require_integer(groups.get("last") or match["day"]) - day + 1
        ),
        match,
    )


@define_rule(r"元旦(?=到|至|以来|起|开始|当天|那天)", r"new year'?s day")
def _parse_new_year(match: re.Match[str], now: datetime) -> Expression:
    return AnnualPeriod("day", 1)


@define_rule(r"(?P<month><small>)月份?的?(?P<third>[上中下])旬")
def _parse_month_third(match: re.Match[str], now: datetime) -> Expression:
    month, first = require_integer(match["month"]), 1 + 10 * "上中下".index(match["third"])
    if first > 20 and month == 2:
        raise ValueError("The length of the last third of February depends on the year.")
    return AnnualPeriod("day", month, first, monthrange(now.year, month)[1] - 20 if first > 20 else 10)


@define_rule(
    r"(?P<month><small>)(?:<to>)(?P<last><small>) ?月份?",
    r"(?=一二|二三|三四|四五|五六|六七|七八|八九|九十)(?<!十)(?P<month>.)(?P<last>.)月份?",
)
def _parse_month_range(match: re.Match[str], now: datetime) -> Expression:
    first = require_integer(match["month"])
    return AnnualPeriod(
        "month",
        first,
        count=AnnualPeriod("month", require_integer(match["last"])).resolve_in_year(2020).start.month - first + 1,
    )


@define_rule(r"(?P<ago>this|last) <month>(?! ?[0-9])")
def _parse_relative_named_month(match: re.Match[str], now: datetime) -> Expression:
    month = _require_month(match["month"])
    return AnnualPeriod("month", month).resolve_in_year(now.year - (match["ago"] == "last" and month >= now.month))


def _require_month(text: str) -> int:
    if not (month := parse_month(text)):
        raise ValueError(f"{text!r} is not a month.")
    return month


def _apply_year(period: AnnualPeriod, match: re.Match[str]) -> Expression:
    year = match.groupdict().get("year")
    return period.resolve_in_year(int(year)) if year else period


RULES = (
    _parse_week_of_date,
    _parse_year,
    _parse_quarter,
    _parse_half_year,
    _parse_year_start,
    _parse_year_end,
    _parse_week_number,
    _parse_date,
    _parse_new_year,
    _parse_month_third,
    _parse_month_range,
    _parse_relative_named_month,
)
