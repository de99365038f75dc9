"""Cardinals, ordinals and ranges in digits, Chinese numerals and English words."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit, text2num

from nlu_models.normalise import HAN, fold
from nlu_models.values.decimals import DecimalMark, normalize_decimals

MAX_VALUE_LENGTH = 100  # characters; parse functions return None for longer input
MAX_RANGE_RATIO = 12  # "2-300" is two unrelated numbers

CHINESE_DIGITS = "零一二三四五六七八九"
CHINESE_NUMERALS = f"{CHINESE_DIGITS}〇两十百千"

_VARIANTS = str.maketrans("〇○两俩仨壹贰叁肆伍陆柒捌玖拾佰仟", "零零二二三一二三四五六七八九十百千")
_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_BELOW_HUNDRED = rf"(?:{_TENS}(?:[ -](?:{_ONES})(?![a-z]))?|{_TEENS}|{_ONES})(?![a-z])"
_ORDINAL_ONES = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_SCALES = {"百": 100, "千": 1000, "万": 10_000, "百万": 10**6, "千万": 10**7, "亿": 10**8, "k": 1000, "w": 10_000}
_SCALES |= {"dozen": 12, "hundred": 100, "thousand": 1000, "grand": 1000, "million": 10**6}
_SCALE_WORD = "(?:dozen|hundred|thousand|grand|million)(?![a-z])"

# Patterns for grammars. Each is atomic, so backtracking cannot shorten a numeral.
CHINESE_INTEGER = f"[{CHINESE_NUMERALS}]++"
ENGLISH_INTEGER = rf"(?<![a-z])(?>(?:(?:a|{_ONES}) hundred(?:(?: and)? {_BELOW_HUNDRED})?|{_BELOW_HUNDRED}))(?![a-z])"
INTEGER = rf"(?:[0-9]{{1,4}}(?![0-9])|{CHINESE_INTEGER}|[俩仨]|{ENGLISH_INTEGER})"
ENGLISH_ORDINAL = (
    rf"(?<![a-z0-9])(?:(?:{_TENS}[ -])?(?:{_ORDINAL_ONES})|(?:ten|eleven|twelf|[a-z]{{3,5}}teen|[a-z]{{3,5}}tie)th"
    r"|[0-9]{1,3}(?:st|nd|rd|th))(?![a-z])"
)

# A comma before one or two digits is a decimal mark, except in Chinese text, where it separates clauses.
_DIGITS = (
    rf"(?:\d{{1,3}}(?:(?:,\d\d)*[,.']\d{{3}})+(?!\d)|\d+)(?:\.\d+)*(?:,\d\d?(?![\d{HAN}]|\.\d))?"
    r"|(?<![\w.])\.\d+"
)
_FRACTION = r"(?:\d{1,3} )?[1-3]/[2-4](?![\d/])|(?:\d{1,3} ?)?[¼½¾]"
_HAN_NUMERAL = f"[{CHINESE_NUMERALS}○俩仨廿壹贰叁肆伍陆柒捌玖拾佰仟万亿几]"
_HAN_SCALE = "(?:[百千]?万|[百千亿])"
_WORD = rf"(?:zero|{_TENS}|{_TEENS}|{_ONES}|{_SCALE_WORD})(?![a-z])"
_VAGUE_ENGLISH = f"(?:(?:a )?few|several) {_SCALE_WORD}"
VAGUE_NUMERAL = f"(?:{_VAGUE_ENGLISH}|(?:好?几[十百千]?|上)[十百千万])"  # an order of magnitude, with no value
ADDED_FRACTION = "[ -]and[ -](?:a[ -]half|a[ -]quarter|three[ -]quarters?)"
# One numeral, read to its end. NUMBER also matches a range of two.
NUMERAL = (
    rf"(?>(?:{_FRACTION}"
    rf"|(?:{_DIGITS})(?:多? ?{_HAN_SCALE}(?:零?[\d一二两三四五六七八九]+[百千]?)*"
    rf"|k\d(?![a-z0-9])|[kw](?![a-z0-9])| ?{_SCALE_WORD})?"
    rf"|{_HAN_NUMERAL}+(?:点[{CHINESE_DIGITS}]+(?!十){_HAN_SCALE}?|[多来余]{_HAN_SCALE})?"
    rf"|{_VAGUE_ENGLISH}|(?:a )?couple(?: of)?(?: {_SCALE_WORD})?(?![a-z])"
    rf"|(?:a (?={_SCALE_WORD}))?{_WORD}(?:(?:[ -]|(?:(?<=hundred)|(?<=thousand)) and ){_WORD})*"
    rf"(?: point(?: (?:zero|{_ONES})(?![a-z]))+(?: {_SCALE_WORD})?)?"
    rf")(?:{ADDED_FRACTION}(?![a-z]| of)(?: {_SCALE_WORD})?)?)"
)
RANGE_SEPARATOR = r"(?: ?(?:[-~到至]|或者?) ?| (?:to|or) )"
NUMBER = rf"(?>between [\w.,]+ and [\w.,]*\w|{NUMERAL}(?:{RANGE_SEPARATOR}{NUMERAL})?)"
HEDGE_PREFIX = r"(?:(?:about|around|roughly|approx(?:imately|\.)?|nearly|almost|maybe) ?|~ ?|大概|大约|差不多|约|将近)"
HEDGE_SUFFIX = r"(?:左右|上下|多|出头| or so| ?-?ish)"

_RANGE = re.compile(rf"(?:between )?(.+?)(?:{RANGE_SEPARATOR}| and )(.+)")
_SCALED = re.compile(rf"(.+?)([多来余])? ?({'|'.join(sorted(_SCALES, key=len, reverse=True))})")
_PLAIN_DECIMAL = re.compile(r"\d+(?:\.\d+)?")
_DIGIT_PAIR = re.compile(f"[{CHINESE_DIGITS[1:]}]{{2}}")
_HEDGED = re.compile(rf"({HEDGE_PREFIX}*)(.*?)({HEDGE_SUFFIX}*)", re.DOTALL)
# The units that scan_values skips. No value starts inside one: a date, a numeral, an id, a word or a weekday.
_TOKEN = (
    rf"\d+(?:[-/:]\d+(?:\.\d+)?)+|{NUMERAL}|[a-z]{{1,3}}[-_./]?\d[a-z0-9]*(?:[-_./]\d[a-z0-9]*)*|[a-z][a-z0-9]*"
    r"|(?:周|星期|礼拜)[一二三四五六]|[统唯]一|\S"
)


class Quantity(NamedTuple):
    value: float
    is_approximate: bool = False  # the midpoint of a range, or a hedged value such as "about 3"


class ValueSpan[Value](NamedTuple):
    start: int
    end: int
    value: Value


def parse_number(text: str, decimal_mark: DecimalMark = "point") -> Quantity | None:
    """Parse a non-negative number, such as "1,200.5", "twenty five", 一百二, 1.2万 or the range 两三."""
    if len(text) > MAX_VALUE_LENGTH:
        return None
    folded, is_hedged = strip_hedges(normalize_decimals(fold(text).strip(), decimal_mark))
    quantity = _parse_numeral(folded) or _parse_range(folded)
    return quantity and Quantity(quantity.value, quantity.is_approximate or is_hedged)


def parse_integer(text: str) -> int | None:
    """Parse an exact non-negative integer. A range such as 两三 is not one."""
    if text.isdecimal() and len(text) <= MAX_VALUE_LENGTH:
        return int(text)
    quantity = parse_number(text)
    return int(quantity.value) if quantity and not quantity.is_approximate and quantity.value.is_integer() else None


def parse_ordinal(text: str) -> int | None:
    """Parse an ordinal, such as "3rd", "twenty-first" or 第十二."""
    folded = fold(text).strip()
    if folded.startswith("第"):
        return parse_integer(folded[1:].strip())
    if not re.fullmatch(ENGLISH_ORDINAL, folded):
        return None
    return parse_integer(alpha2digit(folded, "en", threshold=0)[:-2])


def parse_added_fraction(folded: str) -> float:
    """Return the value of a match of ADDED_FRACTION, or of 半."""
    return 0.75 if "three" in folded else 0.25 if "quarter" in folded else 0.5


def find_numbers(text: str) -> Iterator[ValueSpan[Quantity]]:
    """Yield the numbers that are not part of an id, a date or a time of day."""
    return scan_values(text, compile_pattern(rf"{NUMBER}(?![-/:.]?\d)"), parse_number)


def scan_values[Value](
    text: str, pattern: re.Pattern[str], parse: Callable[[str], Value | None]
) -> Iterator[ValueSpan[Value]]:
    """Yield each match of `pattern` that starts at a token boundary and for which `parse` returns a value."""
    folded, position, token_pattern = fold(text), 0, compile_pattern(_TOKEN)
    while token := token_pattern.search(folded, position):
        position = token.end()
        match = pattern.match(folded, token.start())
        while match and 0 < len(match[0]) <= MAX_VALUE_LENGTH:
            if (value := parse(match[0])) is not None:
                position = max(position, match.end())
                yield ValueSpan(*match.span(), value)
                break
            # The match may join two values, as in "2 hours 3 days", so retry without its last token.
            *_, last_token = token_pattern.finditer(folded, *match.span())
            match = pattern.match(folded, match.start(), last_token.start())


@cache
def compile_pattern(pattern: str) -> re.Pattern[str]:
    """Compile `pattern` on first use. Each copy of NUMERAL in it takes milliseconds, which start-up must not pay."""
    return re.compile(pattern)


def strip_group_names(pattern: str) -> str:
    """Return `pattern` with non-capturing groups, so that another pattern can contain it more than once."""
    return re.sub(r"\(\?P<\w+>", "(?:", pattern)


def strip_hedges(folded: str) -> tuple[str, bool]:
    """Return `folded` without "about", 左右 and the like, and whether it had any."""
    match = _HEDGED.fullmatch(folded)
    return (match[2], bool(match[1] or match[3])) if match else (folded, False)


def compute_midpoint(low: float, high: float) -> Quantity | None:
    """Return None if `low` and `high` are not plausible bounds of one range."""
    return Quantity((low + high) / 2, True) if low < high <= (low or 1) * MAX_RANGE_RATIO else None


def _parse_range(folded: str) -> Quantity | None:
    match = _RANGE.fullmatch(folded)
    if not match or (" and " in folded) != folded.startswith("between "):
        return None
    low, high = _parse_numeral(match[1]), _parse_numeral(match[2])
    if not (low and high):
        return None
    # In 3-5万 the scale applies to both bounds.
    scale = _SCALES[scaled[3]] if (scaled := _SCALED.fullmatch(match[2])) else 10 if match[2].endswith("十") else 1
    return compute_midpoint(low.value * scale, high.value) or compute_midpoint(low.value, high.value)


@lru_cache(maxsize=4096)
def _parse_numeral(folded: str) -> Quantity | None:
    if _PLAIN_DECIMAL.fullmatch(folded):
        return Quantity(float(folded))
    if not compile_pattern(NUMERAL).fullmatch(folded):
        return None
    if match := re.fullmatch(r"(\d*) ?(?:(\d)/(\d)|([¼½¾]))", folded):
        fraction = unicodedata.numeric(match[4]) if match[4] else int(match[2]) / int(match[3])
        return Quantity(int(match[1] or 0) + fraction) if fraction < 1 else None
    if match := re.fullmatch(f"(.+)({ADDED_FRACTION})", folded):
        whole = _parse_numeral(match[1])
        return whole and whole._replace(value=whole.value + parse_added_fraction(match[2]))
    if match := re.fullmatch(r"(\d+)k(\d)", folded):  # 2k3 is 2.3k
        return _parse_scaled(f"{match[1]}.{match[2]}k")
    if re.fullmatch("(?:a )?couple(?: of)?", folded):
        return Quantity(2.0, True)
    quantity = _parse_english(folded) if folded.isascii() else _parse_chinese(folded.translate(_VARIANTS))
    return quantity or _parse_scaled(folded)


def _parse_scaled(folded: str) -> Quantity | None:
    """Parse a numeral times a scale word: "1.5k", "two grand", 三十多万."""
    match = _SCALED.fullmatch(folded)
    if not match or not (base := Quantity(1.0) if match[1] == "a" else _parse_numeral(match[1])):
        return None
    if not match[1].isascii() and match[3] in "百千" and base.value >= 10:  # 二十百 is malformed
        return None
    return Quantity(round(base.value * _SCALES[match[3]], 6), base.is_approximate or bool(match[2]))


def _parse_english(folded: str) -> Quantity | None:
    whole, _, decimals = re.sub("^a ", "one ", folded).partition(" point ")
    try:
        digits = [text2num(word, "en") for word in decimals.split()]
        value = float(f"{text2num(whole, 'en')}.{''.join(map(str, digits))}")
    except ValueError:
        return None
    return Quantity(value) if all(digit < 10 for digit in digits) else None


def _parse_chinese(numeral: str) -> Quantity | None:
    if len(numeral) == 1:
        return Quantity(unicodedata.numeric(numeral)) if numeral in f"{CHINESE_DIGITS}十廿" else None
    if re.fullmatch(f"[{CHINESE_DIGITS}]+", numeral) and (len(numeral) == 4 or "零" in numeral):  # 二〇二六
        return Quantity(float("".join(str(CHINESE_DIGITS.index(digit)) for digit in numeral)))
    if "十几" in numeral:
        return _parse_chinese_bounds(numeral.replace("几", "一"), numeral.replace("几", "九"))
    if pair := _DIGIT_PAIR.search(numeral.partition("点")[0]):  # 两三, 二三十 and 十五六 are ranges
        low, high = sorted(pair[0], key=CHINESE_DIGITS.index)
        is_range = pair[0] in CHINESE_DIGITS or pair[0] in ("三五", "三二")
        return _parse_chinese_bounds(*(numeral.replace(pair[0], end, 1) for end in (low, high))) if is_range else None
    if re.fullmatch(rf"[\d.]+多? ?{_HAN_SCALE}", numeral):
        return None  # _parse_scaled needs no library
    import cn2an  # imported lazily: it takes about 0.1 s, and most processes never need it

    try:
        return Quantity(float(cn2an.cn2an(numeral, "smart" if re.search(r"\d", numeral) else "normal")))
    except ValueError, KeyError, IndexError:
        return None


def _parse_chinese_bounds(low_numeral: str, high_numeral: str) -> Quantity | None:
    low, high = _parse_chinese(low_numeral), _parse_chinese(high_numeral)
    if not (low and high) or low.is_approximate:
        return None
    return compute_midpoint(low.value, high.value)
