"""Amounts of money, with or without a currency."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from nlu_models.normalise import fold
from nlu_models.values.decimals import DecimalMark, normalize_decimals
from nlu_models.values.numbers import (
    ENGLISH_INTEGER,
    INTEGER,
    MAX_VALUE_LENGTH,
    NUMBER,
    NUMERAL,
    RANGE_SEPARATOR,
    ValueSpan,
    compile_pattern,
    parse_integer,
    parse_number,
    scan_values,
    strip_group_names,
    strip_hedges,
)

_SYMBOL = "(?:us|au|ca|nz|hk|nt|sg|cn|jp|[acrs])?[$¥€£₹₩]"
_CODE = "rmb|cny|usd|eur|gbp|aud|cad|nzd|chf|jpy|inr|hkd|twd|sgd|zar|sek|nok|dkk|pln|mxn|brl|aed|myr|thb|krw|kr|rs"
_NAME = (
    r"(?:(?:us|australian|canadian) )?dollars?|bucks?|euros?|quid|pounds?(?: sterling)?|yuan|kuai|yen|rupees?|francs?"
    r"|pesos?|rand|[美欧日港澳加]元|美金|[港台]币|英镑|(?:元|块钱?)?人民币|元钱?|圆|块钱?"
)
CURRENCY = rf"(?:{_SYMBOL}|(?:{_CODE}|{_NAME})(?![a-z]))"
NO_COST = (
    r"(?:保内|保修期?内?|质保期?内?)?免费|(?:[未不无]|没有?)(?:花钱|收费|费用)|f\.?o\.?c\.?|no cost"
    r"|free (?:of charge|under warranty)|(?:didn'?t|did not) cost (?:anything|a \w+)|cost nothing"
)
_PREFIX = rf"(?:(?:{_CODE})\.? ?{_SYMBOL}|{_SYMBOL}|(?:{_CODE})(?![a-z])\.?|人民币|美金)"
_DIGIT = "[1-9一二两三四五六七八九壹贰叁肆伍陆柒捌玖]"
# 三块五, 3元5角2分, "12 dollars and 50 cents", "twelve euros fifty"
_SUBUNITS = (
    rf"(?<=[块元圆])(?:零?(?P<tenths>{_DIGIT})(?:[毛角](?:(?P<hundredths>{_DIGIT})分?)?钱?|(?![\w.]))"
    rf")| (?:and )?(?P<cents>{INTEGER}) (?:cents?|pence)(?![a-z])"
    rf"|(?<=[a-z]) (?P<bare_cents>[1-9]\d|(?=[a-z]+ty){ENGLISH_INTEGER})(?=$|[,;!)](?!\d)|\.(?!\d))"
)
_AMOUNT = (
    rf"(?P<minus>[-(])?\+? ?(?P<prefix>{_PREFIX}|{CURRENCY})? ?(?P<inner_minus>[-(])? ?(?P<number>{NUMBER})"
    rf"(?P<more>[多来余]|[ -]odd)? ?(?P<suffix>{CURRENCY})?(?:{_SUBUNITS})?"
    r"(?:[整正]| ?even)? ?(?P<trailing_minus>-)?\)?"
)
# The inner currency of "$200-$300" or 200元到300元.
_INNER_CURRENCY = rf"(?<=\w) ?{CURRENCY}(?={RANGE_SEPARATOR}\S)|(?<=[-~到至 ]){_PREFIX}(?=\d)"
_SCALED = re.compile(r"[万亿]|\d ?[百千kw]|thousand|grand|million")
_POINT_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,]| ?[万亿千km])")
_CURRENCY_SPELLINGS = {
    "$": re.compile(r"(?i)\$|usd|dollar|buck|美[元金]"),
    "€": re.compile(r"(?i)€|eur|欧元"),
    "£": re.compile(r"(?i)£|gbp|quid|pound|英镑"),
    "¥": re.compile(r"(?i)[¥￥块]|rmb|cny|yuan|人民币|(?<![美欧港澳加])元"),
}


class Money(NamedTuple):
    amount: float
    currency: str = ""  # as written, in lower case; empty for a bare number
    is_approximate: bool = False


def parse_money(text: str, default_scale: float = 1, decimal_mark: DecimalMark | None = None) -> Money | None:
    """Parse an amount, such as "£1,200.50", "fifty bucks", 1.2万元 or the negative "(50)".

    `default_scale` multiplies a number that has neither a currency nor a scale of its own. If `decimal_mark` is None,
    the separator of "1.200" or "1,200" is a thousands separator, since prices have at most two decimals.
    """
    if len(text) > MAX_VALUE_LENGTH:
        return None
    folded, is_hedged = strip_hedges(fold(text).strip())
    folded = normalize_decimals(folded, decimal_mark or ("comma" if _POINT_GROUPED.search(folded) else "point"))
    pattern = compile_pattern(_AMOUNT)
    match = pattern.fullmatch(folded) or pattern.fullmatch(compile_pattern(_INNER_CURRENCY).sub("", folded))
    if not match or not (number := parse_number(match["number"])):
        return None
    currency = match["prefix"] or match["suffix"] or ""
    amount = number.value * (1 if currency or _SCALED.search(match["number"]) else default_scale)
    for group, divisor in (("tenths", 10), ("hundredths", 100), ("cents", 100), ("bare_cents", 100)):
        amount += (parse_integer(match[group]) or 0) / divisor if match[group] else 0
    sign = -1 if match["minus"] or match["inner_minus"] or match["trailing_minus"] else 1
    return Money(round(sign * amount, 6), currency, number.is_approximate or is_hedged or bool(match["more"]))


def find_money(text: str) -> Iterator[ValueSpan[Money]]:
    """Yield each number in `text` with its currency, if any.

    Only the context tells whether a bare number, "450 pounds" or 三块 is money, so the caller must decide that.
    """
    return scan_values(text, _compile_search_pattern(), parse_money)


def find_currency_symbols(texts: Collection[str]) -> set[str]:
    """Return which of $, €, £ and ¥ the amounts in `texts` name, in any spelling."""
    return {symbol for symbol, pattern in _CURRENCY_SPELLINGS.items() if any(map(pattern.search, texts))}


@cache
def _compile_search_pattern() -> re.Pattern[str]:
    subunits = strip_group_names(_SUBUNITS)
    space_grouped = r"\d{1,3}(?: \d{3})+(?:[.,]\d\d?)?(?!\d)"
    # A symbol between two numbers, as in "6205 $40", belongs to the second.
    suffix = rf"(?:[多来余]|[ -]odd)?(?: ?(?!(?:{_SYMBOL})\d|(?<= )(?:{_PREFIX}) ?\d++(?! ?[a-z一-鿿])){CURRENCY})"
    # The second bound of a range has a currency, or no unit at all: "$30 - 45 min" is not a range.
    second_bound = (
        rf"(?: ?{CURRENCY})?(?:[-~到至]| to |(?<!\W){RANGE_SEPARATOR}(?<!- )(?=[^$¥€£])|(?<=\d) - (?=\d)){_PREFIX}?"
        rf"{NUMERAL}(?= ?{CURRENCY}|$|[,;。!)]|\.(?!\d)| (?:for|in|on|and)\b|左右)"
    )
    return re.compile(
        rf"(?:{_PREFIX} ?)?(?:{space_grouped}|{NUMERAL})(?![/:.]?\d|-\d+[-/]\d)(?:{second_bound})?"
        rf"(?:{suffix}(?:{subunits})?)?(?:整(?![体机套个台根])| even(?! ?[a-z]))?"
    )
