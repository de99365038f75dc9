"""Numbers in digits, with a decimal point or comma and optional thousands separators."""

import re
from typing import Literal

DecimalMark = Literal["point", "comma"]

DECIMAL = r"(?:\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*\.?|[.,]\d+)(?:e[+-]?\d\d?(?!\d))?"

_FORMATS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(r"(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?(e.*)?"),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?(e.*)?"),
}
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUP_SPACING = re.compile("[ '’]")
# After a letter, a point or comma is punctuation: "approx.2", "2h,30m".
_EMBEDDED_DECIMAL = re.compile(rf"(?!(?<=[^\W\d])[.,]){DECIMAL}")


def parse_decimal(text: str, decimal_mark: DecimalMark = "point") -> float | None:
    """Parse `text`, which must match DECIMAL. `decimal_mark` applies only where both marks are possible."""
    marks = get_possible_marks(text)
    if not marks:
        return None
    digits = _GROUP_SPACING.sub("", text)
    if (decimal_mark if decimal_mark in marks else marks[0]) == "comma":
        return float(digits.replace(".", "").replace(",", "."))
    return float(digits.replace(",", ""))


def get_possible_marks(text: str) -> list[DecimalMark]:
    """Return the decimal marks under which `text`, which must match DECIMAL, is well formed."""
    digits = _GROUP_SPACING.sub("", text)
    return [mark for mark, pattern in _FORMATS.items() if pattern.fullmatch(digits)]


def has_ambiguous_mark(text: str) -> bool:
    """Return whether the value of `text` depends on the decimal mark, as that of 1.234 does."""
    return bool(_AMBIGUOUS.fullmatch(text))


def normalize_decimals(folded: str, decimal_mark: DecimalMark) -> str:
    """Rewrite each well-formed number with a decimal point and no thousands separator or exponent."""

    def rewrite_number(match: re.Match[str]) -> str:
        value = None if match[0].isdecimal() else parse_decimal(match[0], decimal_mark)
        return match[0] if value is None else f"{value:.9f}".rstrip("0").rstrip(".")

    return _EMBEDDED_DECIMAL.sub(rewrite_number, folded)
