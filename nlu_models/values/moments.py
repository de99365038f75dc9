"""Points in time, relative to the current time: "last night at 10:30", 十五天前, "5 March"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from nlu_models.cues import any_cue
from nlu_models.normalise import fold
from nlu_models.values.dates import (
    CHINESE_WEEKDAY,
    MONTH,
    UNITS_AGO,
    WEEKDAYS,
    convert_to_24_hour,
    parse_date_candidates,
    parse_month,
    parse_weekday,
)
from nlu_models.values.durations import build_duration_pattern, parse_duration
from nlu_models.values.numbers import (
    CHINESE_INTEGER,
    ENGLISH_INTEGER,
    ENGLISH_ORDINAL,
    HEDGE_PREFIX,
    INTEGER,
    ValueSpan,
    compile_pattern,
    parse_integer,
    parse_ordinal,
    scan_values,
    strip_group_names,
)

_DAYS_AGO = {
    "(?:day before yesterday|night before last)|前[天晚日]": 2,
    "大前天": 3,
    "yesterday|yday|last night|昨[天日儿晚夜早]?": 1,
    "today|tonight|this (?:morning|afternoon|evening)|今[天日儿早晚晨]": 0,
}
_SMALL = rf"(?:\d\d?(?!\d)|{CHINESE_INTEGER})"
_DAY_OF_MONTH = rf"(?:{ENGLISH_ORDINAL}|\d\d?(?![a-z0-9]|[:.]\d))"
_AGO = "(?: ago| back|[之以]?前)"
_DAY_PART = (
    r"(?:(?:in the |at )?(?:morning|afternoon|evening|night)(?: ?shift)?(?![a-z])"
    r"|凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|夜间|半夜|[早白中晚夜]班|(?<=[晚夜早])[上里])"
)
# "sat" and "sun" are also words, so a short name needs a time of day after it.
_WEEKDAY = rf"{'|'.join(WEEKDAYS)}|(?:mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)(?= (?:at )?\d\d?(?:[:.]\d\d| ?[ap]m\b))"
_LATE_DAY = r"(?:1[3-9]|2\d|3[01])"
_MERIDIEM = r"[ap]\.?m(?![a-z])"
_AT = r"(?:at (?:about |around )?|around |about |@ ?)"


class Moment(NamedTuple):
    time: datetime | None  # midnight if only the day is given; None if the day is vague, invalid or in the future


def parse_moment(text: str, now: datetime) -> Moment | None:
    """Parse a past point in time. A date without a year, or a weekday, is its latest occurrence up to `now`."""
    folded = fold(text).strip()
    if not is_moment(folded):
        return None
    day = compile_pattern(_build_day_pattern()).search(folded)
    try:
        start = _resolve_day(day, now) if day else datetime.combine(now, time())
    except ValueError, OverflowError:
        return Moment(None)
    clock_text = f"{folded[: day.start()]} {folded[day.end() :]}" if day else folded
    if start and (clock := compile_pattern(_build_clock_pattern()).search(clock_text)):
        offset = _resolve_clock(clock, folded)
        start = datetime.combine(start, time()) + offset
        if start > now and offset.days:  # "tonight at 2", said in the morning
            start -= timedelta(days=1)
    return Moment(start if start and start <= now else None)


def is_moment(text: str) -> bool:
    """Return whether all of `text` is a point in time."""
    return bool(compile_pattern(_build_moment_pattern()).fullmatch(fold(text).strip()))


def find_moments(text: str, now: datetime) -> Iterator[ValueSpan[Moment]]:
    """Yield the past points in time in `text`, each with its prepositions."""
    return scan_values(text, compile_pattern(_build_moment_pattern()), partial(parse_moment, now=now))


def find_next_clock_time(text: str, after: datetime, now: datetime) -> ValueSpan[datetime] | None:
    """Return the first time of day in `text`, at its first occurrence later than `after`.

    It may name its day: "7 tomorrow morning", 下周一上午九点, or a past day such as "Wednesday 8am".
    """
    for start, end, (clock_text, day_text) in scan_values(text, compile_pattern(_build_deadline_pattern()), _split_day):
        # "At" makes a bare hour a time of day.
        pattern = compile_pattern(_build_clock_pattern())
        clock = pattern.search(clock_text) or pattern.search(f"at {clock_text.strip()}")
        if not clock or not (offset := _resolve_clock(clock, fold(text)[start:end])):
            continue
        midnight = datetime.combine(after, time())
        if (weekday := parse_weekday(re.sub("^(?:next |下个?)", "", day_text))) is not None:
            days = weekday - after.weekday()
            midnight += timedelta(days + 7 if day_text.startswith("下") else days % 7)
            step = timedelta(weeks=1)
        else:
            # 十一点 with no day part is on the 12-hour clock.
            is_qualified = day_text or re.search(f"{_DAY_PART}|{_MERIDIEM}|noon|mid|^0", clock_text)
            step = timedelta(hours=24 if is_qualified or offset >= timedelta(hours=13) else 12)
            if re.match("tomorrow|明", day_text):
                midnight = datetime.combine(now, time()) + timedelta(days=1)
            elif day_text and (day := parse_moment(day_text, now)) and day.time:
                midnight, step = day.time, timedelta()
        candidates = (midnight + offset + count * step for count in range(3))
        return next((ValueSpan(start, end, candidate) for candidate in candidates if candidate > after), None)
    return None


@cache
def _build_deadline_day_pattern() -> str:
    return (
        rf"tomorrow|明[天日早晚]|(?:next )?(?:{'|'.join(WEEKDAYS)})|(?:下个?)?(?:周|星期|礼拜){CHINESE_WEEKDAY}"
        rf"|{'|'.join(_DAYS_AGO)}"
    )


@cache
def _build_deadline_pattern() -> str:
    day = rf"(?:{_build_deadline_day_pattern()})(?: ?{_DAY_PART})?"
    clock = f"(?:{strip_group_names(_build_clock_pattern())})"
    return rf"(?:{day} ?|{_DAY_PART})?{clock}(?: {day})?|\d\d? {day}"


def _split_day(folded: str) -> tuple[str, str]:
    """Return `folded` without its day, and that day."""
    day = compile_pattern(_build_deadline_day_pattern()).search(folded)
    return (folded.replace(day[0], " "), day[0]) if day else (folded, "")


@cache
def _build_day_pattern() -> str:
    return (
        rf"(?P<now>just now|earlier(?! t[oh])|刚才|刚刚|(?:a few|几) ?(?:minutes|分钟){_AGO})"
        rf"|(?P<named>{'|'.join(_DAYS_AGO)})"
        rf"|{HEDGE_PREFIX}?(?P<elapsed>{build_duration_pattern()}){_AGO}"
        rf"|(?P<last_week>last week,? (?:on )?)?(?P<last>last )?(?<!next )(?P<weekday>{_WEEKDAY})"
        r"(?P<last_week_after> (?:of )?last week)?"
        rf"|(?<!下)(?<!下个)(?P<week>上上|[上这本])?个?(?P<chinese_weekday>(?:周|星期|礼拜){CHINESE_WEEKDAY})"
        r"|(?P<numeric>20\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]20\d\d)(?!\d)"
        rf"|(?:(?P<relative_month>上上|[上这本])个?|(?:(?P<year>{INTEGER})年|(?P<relative_year>[前去今])年)?"
        rf"(?P<month>{_SMALL}|元))月份?(?P<day>{_SMALL})[日号]"
        rf"|(?:(?P<day_first>{_DAY_OF_MONTH}) (?:of )?(?P<month_second>{MONTH})"
        rf"|(?P<month_first>{MONTH})\.? (?:the )?(?P<day_second>{_DAY_OF_MONTH}))(?:,? (?P<year_last>20\d\d)(?!\d))?"
        r"|(?P<new_year>new year'?s (?:day|eve)|元旦(?:[那当]天)?)"
        # In "on the 4th roller" the ordinal is a position.
        rf"|(?P<day_alone>(?<=on the )\d\d?(?:st|nd|rd|th)(?! (?!(?:we|i|the|at|and)\b)[a-z]++(?!-?\d))"
        rf"|{_SMALL}(?=号[那当]天))(?:号[那当]天)?"
        # Only a day past the twelfth shows the order. 5/16 and 3/32 are fractions of an inch.
        rf"|(?P<slashed>(?:0?[1-9]|1[0-2])/(?!16){_LATE_DAY}|{_LATE_DAY}/(?:0?[1-9]|1[0-2]))"
        rf"(?![\w/]| ?(?:{any_cue('unit')}))"
        r"|(?P<vague>last (?:week|month|year)|the other day|上个?(?:周|星期|礼拜|月)|前[几两]天"
        rf"|(?:{INTEGER}|a few|several|(?:a )?couple of|a|好?几|半) ?个?[多半]?"
        rf"(?:days|(?:week|month|year)s?|[天周月年]){_AGO})"
    )


@cache
def _build_clock_pattern() -> str:
    hour = rf"(?:\d\d?(?!\d)|{ENGLISH_INTEGER})"
    return (
        rf"{_AT}?(?:(?P<named>noon|midday|midnight)(?![a-z])"
        rf"|(?:a )?(?P<offset>half|quarter|{hour}) (?P<direction>past|(?<=quarter )to) (?P<base>{hour})"
        rf"|(?P<hour>{hour})(?:(?::|\.(?=\d\d ?{_MERIDIEM}))(?P<minute>[0-5]\d)(?::\d\d)?"
        rf"|(?= ?{_MERIDIEM})| o'?clock))(?: ?{_MERIDIEM})?"
        rf"|at (?:about |around )?(?P<bare_hour>[01]?\d|2[0-3]|{ENGLISH_INTEGER})"
        rf"(?: (?P<word_minute>{ENGLISH_INTEGER}))?(?: ?{_MERIDIEM})?(?![a-z0-9%]|[-.,:]\d| ?(?:{any_cue('unit')}))"
        # 一点 alone also means "a little".
        rf"|(?!(?<![午晨上里夜晚])一点(?![钟半多\d零二三四五十]))(?P<chinese_hour>{_SMALL})[点时][钟整]?"
        rf"(?:(?P<fraction>半|[一三]刻)(?![个小天钟])|(?P<chinese_minute>{_SMALL}(?=分)|[0-5]\d|零.|[二三四五]?十[一-鿿]??)"
        r"(?![\d一二三四五六七八九号个百块元小]|分钟)分?)?(?:多钟?|左右)?"
    )


@cache
def _build_moment_pattern() -> str:
    day, clock = (f"(?:{strip_group_names(pattern)})" for pattern in (_build_day_pattern(), _build_clock_pattern()))
    parts = f"(?: ?{_DAY_PART}){{0,2}}"
    return (
        rf"(?:(?=[at@\d]){clock}{parts},? (?:on )?(?:the )?{day}{parts}"
        rf"|(?:on |earlier )?(?:the )?(?:{day}(?:'s)?|(?=[早上中下凌][上午晨]|(?:晚上|夜里|半夜){_SMALL}[点:]"
        rf"|at \d\d?(?::\d\d| ?{_MERIDIEM})))"
        rf"{parts}(?:(?:,(?= at))? ?{clock}{parts})?)(?:的活儿?|的)?(?:(?<![a-z])|(?![a-z]))(?<=\S)"
    )


def _resolve_day(match: re.Match[str], now: datetime) -> datetime | None:
    today = datetime.combine(now, time())
    if match["now"]:
        return now
    if match["named"]:
        return today - timedelta(next(days for words, days in _DAYS_AGO.items() if re.fullmatch(words, match["named"])))
    if match["elapsed"]:
        elapsed = parse_duration(match["elapsed"])
        if not elapsed or (elapsed.is_approximate and elapsed.value >= 24):
            return None
        is_whole_days = elapsed.value % 24 == 0 and not re.search("(?<![a-z])h(?!undred|alf)|小时", match["elapsed"])
        return (today if is_whole_days else now) - timedelta(minutes=round(elapsed.value * 60))
    if (weekday := parse_weekday(match["weekday"] or match["chinese_weekday"] or "")) is not None:
        days = now.weekday() - weekday
        weeks = 1 if match["last_week"] or match["last_week_after"] else UNITS_AGO.get(match["week"])
        return today - timedelta(days + 7 * weeks if weeks else days % 7 or (7 if match["last"] else 0))
    if match["numeric"]:
        candidates = set(parse_date_candidates(match["numeric"]).values())
        return candidates.pop() if len(candidates) == 1 else None
    if match["day_alone"]:
        day = parse_integer(match["day_alone"]) or parse_ordinal(match["day_alone"]) or 0
        return (today - relativedelta(months=int(day > today.day))).replace(day=day)
    if match["new_year"]:
        return _find_latest_date(12, 31, today) if "eve" in match["new_year"] else datetime(today.year, 1, 1)
    if match["slashed"]:
        month, day = sorted(map(int, match["slashed"].split("/")))
        return _find_latest_date(month, day, today)
    return None if match["vague"] else _resolve_date(match, today)


def _resolve_date(match: re.Match[str], today: datetime) -> datetime | None:
    day_text = match["day"] or match["day_first"] or match["day_second"]
    day = parse_integer(day_text) or parse_ordinal(day_text) or 0
    if match["relative_month"]:
        return (today - relativedelta(months=UNITS_AGO[match["relative_month"]])).replace(day=day)
    month = parse_month(match["month"] or match["month_first"] or match["month_second"]) or 0
    if match["relative_year"]:
        return datetime(today.year - UNITS_AGO[match["relative_year"]], month, day)
    if year_text := match["year"] or match["year_last"]:
        year = parse_integer(year_text)
        return datetime(year if year > 99 else 2000 + year, month, day) if year else None
    return _find_latest_date(month, day, today)


def _find_latest_date(month: int, day: int, today: datetime) -> datetime | None:
    for year in (today.year, today.year - 1):
        with suppress(ValueError):
            if date(year, month, day) <= today.date():
                return datetime(year, month, day)
    return None


def _resolve_clock(match: re.Match[str], folded: str) -> timedelta:
    """Return the time since the start of the day that `folded` names, or zero if the clock is invalid or ambiguous."""
    if match["named"]:
        return timedelta(hours=24 if match["named"] == "midnight" else 12)
    hour = parse_integer(match["base"] or match["hour"] or match["bare_hour"] or match["chinese_hour"])
    minute_text = match["offset"] or match["minute"] or match["word_minute"] or match["chinese_minute"]
    minute_text = minute_text or match["fraction"] or "0"
    minute = {"half": 30, "半": 30, "quarter": 15, "一刻": 15, "三刻": 45}.get(minute_text) or parse_integer(
        minute_text
    )
    if hour is None or minute is None or hour > 24 or minute > 59:
        return timedelta()
    if match["bare_hour"] and hour < 7 and not re.search(f"{_DAY_PART}|{_MERIDIEM}", folded):
        return timedelta()  # "yesterday at 3" is as likely 15:00
    return timedelta(hours=convert_to_24_hour(hour, folded), minutes=-minute if match["direction"] == "to" else minute)
