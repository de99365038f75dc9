"""Rules for periods that are relative to the current time: "last month", 最近7天, 上周三."""

import re
from datetime import datetime

from nlu_models.values.dates import CHINESE_WEEKDAY, UNITS_AGO, WEEKDAYS, parse_weekday
from nlu_models.values.periods.calendar import Period, Unit, around, steps
from nlu_models.values.periods.rules import UNITS, Expression, define_rule, parse_count, require_integer


@define_rule(
    r"(?P<ago>this|current|last|previous|prior|prev|next) (?:calendar |full |whole )?<unit>(?<!s)"
    r"(?!(?:(?<=last quarter)|(?<=last month))<of_year>)",
    r"(?P<ago>上上|[本这当上]|下(?=一?个月))一?个?<unit>份?",
    r"(?P<ago>大前|[今昨去前明])(?P<unit>天|日|年)<all>",
    r"(?P<ago>[今昨前])儿个?",
)
def _parse_relative_unit(match: re.Match[str], now: datetime) -> Expression:
    return around(UNITS[match.groupdict().get("unit", "day")], now, -UNITS_AGO[match["ago"]])


@define_rule(r"<unit> before last", r"(?P<unit>day) before yesterday")
def _parse_before_last(match: re.Match[str], now: datetime) -> Expression:
    return around(UNITS[match["unit"]], now, -2)


@define_rule(r"today|yesterday|[ymqw]td")
def _parse_single_word(match: re.Match[str], now: datetime) -> Expression:
    unit: Unit = next((u for u in UNITS.values() if match[0] == f"{u[0]}td"), "day")
    return around(unit, now, -(match[0] == "yesterday"))


@define_rule(
    r"<unit>[ -]to[ -]date",
    r"(?:全|整)(?P<unit>年)",
    r"(?P<unit>year|month|week) so far",
    r"(?:start|beginning|turn) of (?:the|this) <unit>",
    r"(?<=since )(?:the )?new (?P<unit>year)(?:'?s)?",
    r"开(?P<unit>年)(?:以来|[至到](?:今|现在))",
    r"(?:今|本)?<unit>初(?:以来|[至到](?:今(?!年)|现在))",
)
def _parse_to_date(match: re.Match[str], now: datetime) -> Expression:
    return around(UNITS[match["unit"]], now)


@define_rule(r"(?:past|last) (?:fortnight|couple (?:of )?<unit>)")
def _parse_last_two(match: re.Match[str], now: datetime) -> Expression:
    return Period(now - steps(UNITS[match["unit"] or "week"], 2), now)


@define_rule(r"<unit> (?:just (?:gone|ended|finished|past)|that just ended)", r"刚过去的这?一?个?<unit>")
def _parse_just_ended(match: re.Match[str], now: datetime) -> Expression:
    return around(UNITS[match["unit"]], now, -1)


@define_rule(
    r"(?P<n><n>|an?) <unit> ago",
    # 3月前 and 2024年前 mean "before", and the 前 of 前五 belongs to the next word.
    r"(?P<n><n>)(?:个|(?![月年]))(?P<unit>月|季度|天|周|星期|礼拜)前(?!<numeral>|几)",
    r"(?<![0-9])(?P<n>[1-9]|(?=[^0-9]年)<n>)(?P<unit>年)前(?!<numeral>|几)",
)
def _parse_ago(match: re.Match[str], now: datetime) -> Expression:
    return around(UNITS[match["unit"]], now, -parse_count(match))


@define_rule(
    r"(?:last|past|previous|preceding|recent|latest|trailing|rolling|within) ?(?P<n><n>)[ -]?<unit>"
    r"(?!s?<of_year>)",
    r"(?:past|(?<=in the )last|(?<=over the )last|(?<=for the )last|(?<=during the )last) <unit>(?<!s)(?! of )",
    r"(?P<n><n>) <unit> (?:(?:up )?(?:to|until) (?:date|today|now)|just gone)",
    r"(?:past|last) (?P<half>half)[ -](?:a )?(?P<unit>year)",
    r"(?:最?近|过去的?|这(?!一季)|(?<![年的])前(?!.个?季))(?P<n><n>)个?<unit>(?:以来|来|以内|之内|内)?",
    r"(?P<n><n>)个?<unit>(?:以内|之内|内)(?<![0-9]{4}年内)(?<![^个]月内)(?<!小时以内)",
    r"(?P<n><n>)个(?P<unit>月)以?来",
    r"(?:最?近|过去的?|这)?(?P<half>半)个?(?P<unit>[年月])(?:以来|来|内)",
    r"(?:最?近|过去的?|这)(?P<half>半)个?(?P<unit>[年月])",
)
def _parse_rolling_period(match: re.Match[str], now: datetime) -> Expression:
    unit = UNITS[match["unit"]]
    if match.groupdict().get("half"):
        return Period(now - (steps("half") if unit == "year" else steps("day", 15)), now)
    return Period(now - steps(unit, parse_count(match)), now)


@define_rule(
    rf"(?:(?P<ago>this|last) )?(?P<day>{'|'.join(WEEKDAYS)})",
    rf"(?P<ago>上上|[本这上])?个?(?:周|星期|礼拜)(?P<day>{CHINESE_WEEKDAY})(?![共直般次号])",
)
def _parse_weekday(match: re.Match[str], now: datetime) -> Expression:
    back = now.weekday() - (parse_weekday(match["day"]) or 0)
    if not match["ago"] or match["ago"] == "last":
        return around("day", now, -(back % 7 or (7 if match["ago"] else 0)))
    return around("day", now, -back - 7 * UNITS_AGO[match["ago"]])


@define_rule(r"(?P<ago>上上|[本这上])个?月(?P<day><small>)(?:[日号]?<to>(?P<last><small>))?[日号]")
def _parse_days_of_month(match: re.Match[str], now: datetime) -> Expression:
    month = around("month", now, -UNITS_AGO[match["ago"]]).start
    first, last = (month.replace(day=require_integer(day or match["day"])) for day in (match["day"], match["last"]))
    return Period(first, last + steps("day"))


RULES = (
    _parse_relative_unit,
    _parse_before_last,
    _parse_single_word,
    _parse_to_date,
    _parse_last_two,
    _parse_just_ended,
    _parse_ago,
    _parse_rolling_period,
    _parse_weekday,
    _parse_days_of_month,
)
