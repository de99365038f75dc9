"""Calendar dates and times of day that do not depend on the current time."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal, NamedTuple

from nlu_models.normalise import fold
from nlu_models.values.numbers import CHINESE_NUMERALS, parse_integer

DateOrder = Literal["dmy", "mdy", "ymd"]
DateCandidates = dict[DateOrder | None, datetime]  # midnights; the key is None if the order does not matter

MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
          "november", "december")  # fmt: skip
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTH = rf"(?:{'|'.join(MONTHS)}|sept|{'|'.join(name[:3] for name in MONTHS)})(?![a-z])"
CHINESE_WEEKDAY = "[一二三四五六日天]"  # follows 周, 星期 or 礼拜
# How many days, weeks, months or years back a modifier such as the 上 of 上周 points.
UNITS_AGO = {
    **dict.fromkeys(("下", "明", "next"), -1),
    **dict.fromkeys(("今", "本", "这", "当", "this", "current"), 0),
    **dict.fromkeys(("昨", "去", "上", "last", "previous", "prior", "prev"), 1),
    **{"前": 2, "上上": 2, "大前": 3},
}

_MAX_TIMESTAMP_LENGTH = 60
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?P<before>凌晨|早上|早晨|上午|中午|下午|傍晚|晚上)\s*|(?<![\d:+]))(?P<hour>\d\d?)"
    r"(?:(?:[:时点]|h(?=\d\d))(?:(?P<minute>\d\d?|半)分?(?::?(?P<second>\d\d?)(?:[.,]\d+)?秒?)?)?|(?=\s*[ap]\.?m\b))"
    r"\s*(?P<after>[ap]\.?m\b\.?|上午|下午)?"
    r"\s*(?P<zone>(?:z|utc|gmt)?\s*[+-]\d\d?(?::?\d\d)?$|(?:z|utc|gmt)\b)?"
)
_WEEKDAY = re.compile(
    rf"\(?(?:(?:星期|周|礼拜){CHINESE_WEEKDAY}|\b(?:{'|'.join(name[:3] for name in WEEKDAYS)})[a-z]*\b\.?)\)?"
)
_THREE_NUMBERS = re.compile(r"(\d{1,4}) ?([-/.年 ]) ?(\d\d?) ?[-/.月 ] ?(\d{1,4}) ?[日号.]?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[t ]?(\d\d)(\d\d)(\d\d)?)?(z|[+-]\d{4})?")
_DB2_TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)[- ](\d\d)\.(\d\d)\.(\d\d)(?:\.\d+)?")
# A shift or a remark after the date. It has no digits, so it cannot be a time.
_TRAILING_REMARK = re.compile(
    r"(?<=[\d日号]) ?(?:\(\D*\)|[早白中晚夜甲乙丙丁a-d]班|[上中下]午|早上|晚上?|夜[里间]?|凌晨|[ap]m"
    r"|(?:day|night|morning|afternoon|evening|[a-d])s?(?: shift)?)$"
)
_CHINESE_NUMERAL = re.compile(f"[{CHINESE_NUMERALS}○廿]+")
_EXCEL_EPOCH = datetime(1899, 12, 30)
_EXCEL_SERIAL_DAYS = range(20_000, 70_000)  # 1954 to 2091


class TimestampParts(NamedTuple):
    date_text: str  # input for parse_date_candidates; empty for a time of day alone, "?" if the time is invalid
    time_of_day: timedelta = timedelta()
    zone: tzinfo | None = None


def parse_month(text: str) -> int | None:
    """Return 1 to 12 for a month's English name or abbreviation, its number, or the 元 of 元月."""
    folded = fold(text)
    if re.fullmatch(MONTH, folded):
        return next(number for number, name in enumerate(MONTHS, 1) if name.startswith(folded))
    number = 1 if folded == "元" else parse_integer(folded)
    return number if number and number <= 12 else None


def parse_weekday(text: str) -> int | None:
    """Return 0 for "Monday" or 周一, up to 6 for "Sunday" or 星期天."""
    folded = fold(text)
    if match := re.fullmatch(f"(?:周|星期|礼拜)?({CHINESE_WEEKDAY})", folded):
        return (parse_integer(match[1]) or 7) - 1
    return next((index for index, name in enumerate(WEEKDAYS) if len(folded) > 2 and name.startswith(folded)), None)


def convert_to_24_hour(hour: int, day_part: str) -> int:
    """Return hours since the start of the named day, for an `hour` qualified by "pm", "night", 下午 or the like.

    The night continues past midnight, so 2 o'clock at night is 26.
    """
    is_night = bool(re.search("night|(?<!傍)晚|夜", day_part))
    if re.search(r"(?<![a-z])a\.?m|morning|凌晨|上午|早", day_part):
        is_before_noon = hour != 12 or not re.search("上午|早", day_part)
        return (hour % 12 if hour <= 12 and is_before_noon else hour) + 24 * (is_night and hour <= 12)
    if hour > 12:
        return hour
    if re.search(r"(?<![a-z])p\.?m|afternoon|下午|傍晚|中班", day_part):
        return hour % 12 + 12
    if is_night or "evening" in day_part:
        return hour % 12 + (24 if hour % 12 < 5 else 12)
    return hour + 12 if "中午" in day_part and hour < 3 else hour


def split_timestamp(text: str) -> TimestampParts:
    """Separate the time of day and the UTC offset from the date. `text` may also be Unix time."""
    if len(text) > _MAX_TIMESTAMP_LENGTH:
        return TimestampParts("?")
    folded = text.lower().lstrip("'") if text.isascii() else _convert_numerals(text)
    if compact := _COMPACT.fullmatch(folded):
        year, month, day, hour, minute, second, zone = compact.groups()
        folded = f"{year}-{month}-{day} {hour or 0}:{minute or 0}:{second or 0}{zone or ''}"
    elif db2 := _DB2_TIMESTAMP.fullmatch(folded):
        folded = db2.expand(r"\1 \2:\3:\4")
    elif re.fullmatch(r"1\d{9}(\d{3})?(\.\d+)?", folded):
        folded = f"{datetime(1970, 1, 1) + timedelta(seconds=int(folded[:10]))}z"
    clock = _CLOCK.search(folded)
    if not clock:
        return TimestampParts(folded)
    hour, second = int(clock["hour"]), int(clock["second"] or 0)
    minute = 30 if clock["minute"] == "半" else int(clock["minute"] or 0)
    if hour > 24 or minute > 59 or second > 60:
        return TimestampParts("?")
    if day_part := clock["before"] or clock["after"]:
        # Windows in Chinese writes midnight as 上午 12:00.
        hour = convert_to_24_hour(hour, day_part.replace("上午", "am"))
    date_text = f"{folded[: clock.start()]} {folded[clock.end() :]}".strip(" ,@-")
    return TimestampParts(date_text, timedelta(seconds=hour * 3600 + minute * 60 + second), _parse_zone(clock["zone"]))


@lru_cache(maxsize=50_000)
def parse_date_candidates(date_text: str) -> DateCandidates:
    """Return the date under each order that gives a valid one. A date needs a year, a month and a day."""
    folded = re.sub(r"\s+at$", "", _WEEKDAY.sub(" ", date_text.lower()).strip(" ,"))
    folded = _TRAILING_REMARK.sub("", folded.replace("。", "."))
    if numbers := _THREE_NUMBERS.fullmatch(folded):
        return _parse_numeric_date(*numbers.groups())
    if re.fullmatch(r"\d{5}([.,]\d+)?", folded) and int(folded[:5]) in _EXCEL_SERIAL_DAYS:
        return {None: _EXCEL_EPOCH + timedelta(seconds=round(float(folded.replace(",", ".")) * 86_400))}
    if oracle := re.fullmatch(r"(\d\d?)-(\d\d?)月 ?-(\d{2,4})", folded):  # Oracle's format in a Chinese locale
        return _build_candidates({None: (oracle[3], oracle[2], oracle[1])})
    if not re.search(MONTH, folded) or not re.search(r"\d\d", folded):
        return {}
    from dateutil import parser  # imported lazily: few files name their months

    try:
        # dateutil takes missing fields from the default, so two defaults show whether any is missing.
        first, second = (parser.parse(folded.upper(), default=datetime(2000 + n, n, n), ignoretz=True) for n in (1, 3))
    except ValueError, OverflowError:
        return {}
    return {None: first} if first == second and 1950 <= first.year < 2100 else {}


def _convert_numerals(text: str) -> str:
    def format_digits(numeral: re.Match[str]) -> str:
        is_year = numeral.string.startswith("年", numeral.end()) and "十" not in numeral[0]  # 二四年 is digit by digit
        return "".join(str(parse_integer(part)) for part in (numeral[0] if is_year else [numeral[0]]))

    return _CHINESE_NUMERAL.sub(format_digits, _WEEKDAY.sub(" ", fold(text)).replace("元月", "1月")).strip()


@lru_cache(maxsize=256)
def _parse_zone(zone: str | None) -> tzinfo | None:
    if not zone:
        return None
    match = re.search(r"([+-])(\d\d?):?(\d\d)?$", zone)
    offset = timedelta(hours=int(match[2]) % 24, minutes=int(match[3] or 0) % 60) if match else timedelta()
    return timezone(-offset if match and match[1] == "-" else offset)


def _parse_numeric_date(first: str, separator: str, second: str, third: str) -> DateCandidates:
    if len(first) == 4 or separator == "年":
        return _build_candidates({None: (first, second, third)})
    fields: dict[DateOrder | None, tuple[str, str, str]] = {"dmy": (third, second, first)}
    fields["mdy"] = (third, first, second)
    if len(third) <= 2:
        fields["ymd"] = (first, second, third)
    candidates = _build_candidates(fields)
    if separator == "." and "dmy" in candidates and len(third) == 4:
        candidates.pop("mdy", None)  # no locale writes the month first with points
    return candidates


def _build_candidates(fields: dict[DateOrder | None, tuple[str, str, str]]) -> DateCandidates:
    candidates = {}
    for order, (year, month, day) in fields.items():
        full_year = int(year)
        if len(year) == 2:
            full_year += 2000 if full_year <= date.today().year % 100 + 1 else 1900
        if (1970 if len(year) == 2 else 1950) <= full_year < 2100:
            with suppress(ValueError):
                candidates[order] = datetime(full_year, int(month), int(day))
    return candidates
