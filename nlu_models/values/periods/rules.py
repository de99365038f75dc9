"""The pattern syntax and result types that the period rules share."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from nlu_models.values.dates import MONTH
from nlu_models.values.numbers import CHINESE_NUMERALS, INTEGER, parse_integer, parse_ordinal
from nlu_models.values.periods.calendar import Period, Unit, steps


@dataclass(frozen=True, slots=True)
class AnnualPeriod:
    """A period without a year. With the unit "week", `month` is unused and `day` is the ISO week number."""

    unit: Unit
    month: int
    day: int = 1
    count: int = 1

    def resolve_in_year(self, year: int) -> Period:
        is_week = self.unit == "week"
        start = datetime.fromisocalendar(year, self.day, 1) if is_week else datetime(year, self.month, self.day)
        return Period(start, start + steps(self.unit, self.count))


Expression = Period | AnnualPeriod
RuleHandler = Callable[[re.Match[str], datetime], Expression]  # raises ValueError if the match is not a valid period
Rule = tuple[list[str], RuleHandler]

UNITS: dict[str, Unit] = {
    **dict.fromkeys(("hour", "hr", "h", "小时", "钟头"), "hour"),
    **dict.fromkeys(("day", "d", "天", "日"), "day"),
    **dict.fromkeys(("week", "wk", "周", "星期", "礼拜"), "week"),
    **dict.fromkeys(("month", "mth", "mo", "月"), "month"),
    **dict.fromkeys(("quarter", "qtr", "季度", "季"), "quarter"),
    **dict.fromkeys(("year", "yr", "年度", "年"), "year"),
}
_PLACEHOLDERS = {
    # Not the tail of a decimal, a range or a longer numeral.
    "<n>": rf"(?<![0-9][.~])(?<![ 近去][0-9]-)(?<!^[0-9]-)(?<![{CHINESE_NUMERALS}几]){INTEGER}",
    "<small>": rf"(?:[0-9]{{1,2}}(?![0-9])|(?<![一二三十])[{CHINESE_NUMERALS}]{{1,4}})",
    "<numeral>": f"[0-9{CHINESE_NUMERALS}]",
    "<unit>": f"(?P<unit>{'|'.join(sorted(UNITS, key=len, reverse=True))})s?",
    "<year>": r"(?P<year>(?:19|20)[0-9]{2})(?![0-9])",
    "<month>": rf"(?P<month>{MONTH})\.?",
    "<day>": r"(?P<day>[0-9]{1,2})(?![0-9])(?:st|nd|rd|th)?",
    "<last>": r"(?P<last>[0-9]{1,2})(?![0-9])(?:st|nd|rd|th)?",
    "<to>": r" ?(?:-|~|to|through|until|and|到|至) ?",
    "<all>": "(?:度|(?:一?整|一|全)年)?",
    "<nth>": "(?P<nth>first|1st|second|2nd|third|3rd|fourth|4th|final)",
    "<of_year>": " of (?:20|19|(?:last|this) year)",
}


def define_rule(*templates: str) -> Callable[[RuleHandler], Rule]:
    """Pair a handler with patterns. In `templates`, <month> and the like are keys of _PLACEHOLDERS."""
    patterns = [re.sub(r"(?<!P)<[a-z_]+>", lambda name: _PLACEHOLDERS[name[0]], template) for template in templates]
    return lambda handler: (patterns, handler)


def parse_count(match: re.Match[str]) -> int:
    """Return the value of the group "nth" or "n", or 1 if `match` has neither."""
    groups = match.groupdict()
    if groups.get("nth"):
        return parse_ordinal(groups["nth"]) or 4  # "final"
    return 1 if groups.get("n") in (None, "a", "an") else require_integer(match["n"])


def require_integer(text: str) -> int:
    if (value := parse_integer(text)) is None:
        raise ValueError(f"{text!r} is not an exact integer.")
    return value
