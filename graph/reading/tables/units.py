"""Durations and amounts of money in cells. A unit in the cell overrides the unit in the header."""

import re
from collections.abc import Callable, Hashable
from datetime import timedelta
from functools import lru_cache

from graph.reading.tables.numbers import is_plain_number, plain
from graph.reading.tables.sheet import TypedNumber
from nlu_models.normalise import fold
from nlu_models.values.dates import split_timestamp
from nlu_models.values.decimals import DECIMAL, DecimalMark, parse_decimal
from nlu_models.values.durations import NO_DOWNTIME, UNIT_HOURS, UNIT_PATTERNS, DurationUnit, parse_duration
from nlu_models.values.money import CURRENCY, NO_COST, parse_money

type _CellParser[Unit] = Callable[[str, Unit, DecimalMark], float | None]

_MAX_CELL_LENGTH = 40
_TEMPLATE = re.compile(rf"([^\d.,]*)({DECIMAL})(\D*)")
_COLON_DURATION = re.compile(r"[\d:]+")
# For each result of time_unit: the unit of a bare number, and that of the first field of "45:00".
_HEADER_UNITS: dict[str, tuple[DurationUnit, DurationUnit]] = {
    **{unit: (unit, "hours") for unit in UNIT_HOURS},
    "mm:ss": ("minutes", "minutes"),
    "dd:hh:mm": ("days", "days"),
}
_COLON_FORMATS = {
    "dd:hh:mm": "(?:dd?|days?|天):(?:h|小?时)",
    "hours": "(?:hh?|hrs?|hours?|时)]?:(?:m|分)",
    "mm:ss": "(?:mm?|mins?|minutes?|分钟?)]?:(?:s|秒)|分秒",
}
_REMARK = re.compile(r"([^(]+?) ?\(([^\d()][^()]*)\)")
# With points, only times that decimal hours would hardly be: "1.25-1.50" is a range of durations.
_CLOCK_RANGE = re.compile(
    r"(?P<start>\d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m)|(?P<point>(?:0\d|[6-9]|[12]\d)\.[0-5]\d))"
    r" ?(?:[-~到至]+|to) ?(?:次日)?"
    r"(?P<end>\d\d?(?:(?(point)\.|:)\d\d(?: ?[ap]m)?| ?[ap]m))"
)
_NO_DOWNTIME = re.compile(f"{NO_DOWNTIME}|[未不没]停|[不无没]影响|no stop")
_NO_COST = re.compile(f"{NO_COST}|[保质][修保]期?内?|n/c|no charge|free|(?:under )?warranty")
_TERM_LABEL = re.compile(r"^(?:[配备]件|材料|人工|工时|运|parts?|labou?r|materials?)费?[: ]*")
_PRODUCT = re.compile(r"(\d{1,4}) ?[x×*@] ?(.+)")


def time_unit(header: str) -> str | None:
    """Return the unit that `header` names: a DurationUnit, "mm:ss" or "dd:hh:mm"."""
    text = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)).replace("時", "时")
    for unit, pattern in _COLON_FORMATS.items():
        if re.search(f"(?<![a-z])(?:{pattern})", text):
            return unit
    text = re.sub("时[间間长長数數]|[工用耗]时|日期|'s|周期|w/", " ", text)
    if text.endswith(("minutes", "mins")):
        return "minutes"
    units = (unit for unit, words in UNIT_PATTERNS.items() if re.search(f"(?<![a-z])({words})(?![a-z])", text))
    # "Downtime this week" names a period, so weeks count only as a parenthesized unit.
    return next((unit for unit in units if unit != "weeks" or re.search(r"[(\[](?:weeks|wks?|周)[)\]]", text)), None)


def money_multiple(header: str) -> int:
    text = plain(header)
    if re.search("[万萬]", text):
        return 10_000
    return 1_000 if re.search(rf"千|thousand|\b000s?\b|\bk ?{CURRENCY}|{CURRENCY} ?k\b|[$¥€£]k\b|\(k\)", text) else 1


def read_hours(cell: str, unit: str, mark: DecimalMark) -> float | None:
    """Return hours for "90", "1.5 h", "1:30" or 一个半小时. `unit` is a result of time_unit."""
    return _parse_by_template(_parse_hours, cell, unit, mark)


def read_money(cell: str, multiple: int, mark: DecimalMark) -> float | None:
    """Return the amount of "1,234.50", "¥80", 1.2万元 or "(50)". A bare number is scaled by `multiple`."""
    if is_plain_number(cell):
        return round(float(cell) * multiple, 6)
    return _parse_by_template(_parse_amount, cell, multiple, mark)


def is_range(cell: str) -> bool:
    """Return whether `cell` gives no exact value. It is then read as the midpoint of its range, or its one number."""
    if _COLON_DURATION.fullmatch(cell):
        return False
    match = _TEMPLATE.fullmatch(cell)
    return _is_approximate(f"{match[1]}1{match[3]}" if match else cell)


def _parse_by_template[Unit: Hashable](
    parse: _CellParser[Unit], cell: str, header_unit: Unit, mark: DecimalMark
) -> float | None:
    """Parse the text around a cell's only number once for all cells: "$1.50" and "$20" share the template "$N"."""
    if len(cell) > _MAX_CELL_LENGTH:
        return None
    mark = "point" if isinstance(cell, TypedNumber) else mark
    if (match := _TEMPLATE.fullmatch(cell)) and (scale := _compute_scale(parse, match[1], match[3], header_unit)):
        number = parse_decimal(match[2], mark)
        return None if number is None else round(number * scale, 6)
    return parse(_normalize_cell(cell), header_unit, mark)


@lru_cache(maxsize=1024)
def _compute_scale[Unit: Hashable](parse: _CellParser[Unit], prefix: str, suffix: str, header_unit: Unit) -> float:
    """Return the factor by which the template multiplies its number, or 0 if it does not only multiply."""
    # Multiples of 3600 are not rounded in any time unit.
    single, double = (parse(_normalize_cell(f"{prefix}{n}{suffix}"), header_unit, "point") for n in (3600, 7200))
    return single / 3600 if single and double == 2 * single else 0


def _parse_hours(text: str, unit: str, mark: DecimalMark) -> float | None:
    default_unit, colon_unit = _HEADER_UNITS[unit]
    if _NO_DOWNTIME.fullmatch(text):
        return 0.0
    if colon_unit == "hours" and (elapsed_hours := _parse_clock_range(text)) is not None:
        return elapsed_hours
    duration = _parse_with_remark(text, lambda part: parse_duration(part, default_unit, mark, colon_unit))
    return duration and duration.value


def _parse_amount(text: str, multiple: int, mark: DecimalMark) -> float | None:
    if _NO_COST.fullmatch(text):
        return 0.0
    if " or " in text:  # two quotations, not a range
        return None
    terms = re.split(r"(?<=[^e(]) ?\+ ?", text)
    total = 0.0
    for term in terms:
        # A lone "parts 320" may be a part number.
        unlabelled = _TERM_LABEL.sub("", term) if len(terms) > 1 else term
        product = _PRODUCT.fullmatch(unlabelled)
        money = _parse_with_remark(
            product[2] if product else unlabelled, lambda part: parse_money(part, multiple, mark)
        )
        if not money or (product and not money.currency):  # "20x30" is a size
            return None
        total += money.amount * (int(product[1]) if product else 1)
    return round(total, 6)


@lru_cache(maxsize=1024)
def _is_approximate(cell: str) -> bool:
    text = _normalize_cell(cell)
    value = _parse_with_remark(text, lambda part: parse_duration(part, "hours") or parse_money(part))
    return bool(value and value.is_approximate) and _parse_clock_range(text) is None


def _parse_with_remark[Value](text: str, parse: Callable[[str], Value | None]) -> Value | None:
    """Parse `text`. A trailing parenthesis is the unit, as in "2 (days)", or else a remark, as in 850(含运费)."""
    if remark := _REMARK.fullmatch(text):
        with_unit = None if re.search(r"\d", remark[2]) else parse(f"{remark[1]} {remark[2]}")
        return with_unit or parse(remark[1])
    return parse(text)


def _parse_clock_range(text: str) -> float | None:
    """Return the hours from the first time of day to the second, which may be on the next day."""
    if not (match := _CLOCK_RANGE.fullmatch(text)):
        return None
    start, end = (split_timestamp(clock.replace(".", ":")) for clock in (match["start"], match["end"]))
    if start.date_text or end.date_text:
        return None
    return round((end.time_of_day - start.time_of_day) / timedelta(hours=1) % 24, 6)


def _normalize_cell(cell: str) -> str:
    return " ".join(fold(cell).lstrip("'").split()) if len(cell) <= _MAX_CELL_LENGTH else ""
