"""What a repair cost. Every sum leaves the text, which people who may not see cost can read."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from actions.learning.telling.amounts import CONTEXT_LENGTH, ENDS_PHRASE, HEDGES, search_before
from nlu_models.normalise import HAN, fold
from nlu_models.values.money import CURRENCY, NO_COST, Money, find_currency_symbols, find_money
from nlu_models.values.numbers import (
    CHINESE_NUMERALS,
    ENGLISH_INTEGER,
    HEDGE_SUFFIX,
    VAGUE_NUMERAL,
    ValueSpan,
    find_numbers,
)

_MIN_UNCUED_KUAI = 10  # a smaller number of 块 is more likely a count of pieces
_MIN_BARE_TOTAL = 20  # a smaller "total" or "labour" is more likely a count or hours
_MAX_PART_COUNT = 100

_TOTAL = (
    r"\b(?:(?:in |a |the )?total(?:l?ing| cost| bill| price)?(?: of| was| is| came to)?|altogether|all in)\b"
    r"|(?:一共|总共|[合共总]计|共|总(?=费用|价))(?:花了|花费了?|费用|成本|价|用了)?[是为]?"
)
_SPENT = (
    r"\b(?:(?:(?:it|which|that|at a|the) )?cost(?:s|ing)?(?: us| me| was| is| of| came to)?"
    r"|(?:(?:we|i|they) )?(?:paid|(?:ended up )?paying|spent|(?:billed|invoiced|quoted)(?: us| me)?|charged (?:us|me))"
    r"|(?:the )?(?:price|bill|invoice|fee|quote|quotation)(?: was| is| of| came to)|priced?(?: at)?"
    r"|(?:(?:it|which|that) )?set (?:us|me) back)"
    r"|(?:花[了掉去]|花费了?|费用|成本|价[格钱]|(?:本来|原来?)?[单报]价|收费|金额|支?付了|实际?(?:支?付|收)了?|支出|花(?=\d))[是为]?"
)
_ITEM = (
    r"(?:(?:^|(?<=[,;。.(\d]))|\b(?:and|plus) ) ?(?:the )?(?:labou?r|parts?|materials?|call-?out(?: fee)?)"
    r"(?: was| were| came to)? ?"
    rf"|(?:人工|材料|工时)费?|(?:配件|备件|维修|修理)费|连工带料|(?:^|(?<=[,;。 ]))[配备]件"
    rf"|(?:^|(?<=[,;。.( ]))[{HAN}]{{1,3}}(?<![花浪])费(?!用)"
)
_PREFIX = re.compile(
    r"(?P<within>(?:其中|\b(?:of which|including|incl\.?) ) ?)?"
    rf"(?P<item>(?:{_ITEM})[: ]*)?(?:(?P<total>{_TOTAL})[:= ]*|{HEDGES}(?P<spent>{_SPENT})[:= ]*"
    rf"|(?P<price>\b(?:for|(?:it |which )?came to|worth|charged) |(?:最后)?[给收要]了|价值"
    r"|每[个根只条套件块米]|一[个根只条套件米])"
    rf"|\bat |@ ?)?{HEDGES}\Z"
)
_SUFFIX = re.compile(
    rf"{HEDGE_SUFFIX}?(?:(?P<in_all> (?:in total|total|in all|all in|all up|altogether)\b(?![: ]*[$¥€£\d]))"
    r"|(?P<each> (?:each|apiece|a piece|ea)\b|[一/每][个根只条套件块](?!\w))"
    r"|(?P<purpose>(?: worth)? (?:for |in |on |of )?(?:labou?r|parts|materials)\b| worth of\b"
    r"|的?(?:人工|材料)费?(?!\w))"
    r"|(?P<attribute>的))?(?: ?(?:\+|plus|inc|incl|ex)\.? (?:vat|tax|gst)\b)?"
)
# What may follow an amount that has no currency, or an ambiguous one. A noun would make it a count.
_CONTINUATION = re.compile(
    r" (?:for|on|in|to|and|plus|but|so|from|including|took)\b"
    r"|更?换|[买请找修]|一共|总共|合计|人工|材料|搞定|用时|[和加共再又就才吧呢]"
)
# What precedes a measurement in pounds, a count of 块, or a reading in 万.
_MEASURES = re.compile(
    r"\b(?:pressures?|psi|torqued?|tension(?:ed)?|weigh\w*|load|force|thrust|vacuum|gauge|reads?|reading|show(?:s|ed|ing)"
    r"|h[eo]ld(?:s|ing)?|add(?:ed)?|lost|losing|dropp?\w*|lift\w*|rated|charged|(?<!came )to|at|by|with|from|past|than"
    r"|below|above|between|exceed\w*|off|low|high|oil|air|steam|water|suction|discharge|refrigerant|grease)"
    r"(?:[ ,:=]+(?:is|was|only|now|still|about|around|of|just|over|under))*[ ,:=]*\Z"
    r"|(?:[换装坏领拆碎裂掉断补加少缺烧剩]了?|[到达有第]|超过|[速程数量阻度力压流率温])[是为约才]?\Z"
)
_UNIT_FOLLOWS = re.compile(
    r" (?:of|per|force|pressure|torque|f[eo]+t|ft|inch\w*|low|high|over|under|short)\b|[-/][a-z]"
)
_STARTS_PHRASE = re.compile(r"(?:^|[,;.。!(\n:]|\s-) ?\Z")
_LABOUR_FOLLOWS = re.compile(r",? ?(?:and |plus )?(?:labou?r|人工费?)[: ]*\d")
_VAGUE_SUM = re.compile(
    rf"(?:(?:{_SPENT}) ?{VAGUE_NUMERAL}(?: ?{CURRENCY})?|{VAGUE_NUMERAL} ?(?!pound){CURRENCY})(?![{HAN}])"
    rf"|(?:{ENGLISH_INTEGER} ){{2}}(?!pound){CURRENCY}"  # "four fifty dollars" is 450 or 4.50
)
# What precedes an amount that was not paid.
_NOT_INCURRED = re.compile(
    r"(?:\b(?:would(?:'ve| have)|(?:would )?otherwise|sav(?:ed|ing)(?: us)?|instead of|rather than)(?: been| be)?"
    r"|节?省[了下]|否则|不然|本来要)[ 要得]*\Z"
)
# The unit of a rate, after or before its amount: "$12 a litre", 12元/升, 一升12块.
_RATE_SUFFIX = re.compile(rf"(?: an? | per | ?/ ?|[一每])(?P<unit>[a-z]+|[{HAN}]{{1,2}}(?![{HAN}]))")
_RATE_PREFIX = re.compile(rf"(?<![\d{CHINESE_NUMERALS}])[一每](?P<unit>[{HAN}]{{1,2}}) ?\Z")
# In 一千二一条 the last 一 means "each", and is no part of the numeral.
_EACH_AFTER_NUMERAL = re.compile("([百千万][一二三四五六七八九]?)一(?=[个根只条套件](?!\\w))")
_NO_COST = re.compile(rf"(?<![a-z])也?(?:{NO_COST})(?={ENDS_PHRASE.pattern})")
_MONEY_CUE = re.compile(rf"{CURRENCY}|{_SPENT}|{_TOTAL}|{_ITEM}")
_GOES_ON = re.compile(r" ?(?:and\b|[和及、])")


class Sum(NamedTuple):
    start: int
    end: int
    money: Money
    is_total: bool
    is_within: bool  # of a sum told before it
    is_quote: bool = False
    is_incurred: bool = True  # False for a saving, or for what the repair would otherwise have cost


def find_sums(folded: str, of_money: bool = False) -> list[Sum]:
    """`of_money`: the text is known to be about it."""
    return list(_find_cached_sums(folded, of_money))


@lru_cache(8)  # one turn reads the same message several times
def _find_cached_sums(folded: str, of_money: bool) -> tuple[Sum, ...]:
    sums = tuple(_iterate_sums(folded, of_money))
    if not sums and (match := _NO_COST.search(folded)):
        return (Sum(*match.span(), Money(0.0), is_total=False, is_within=False),)
    return sums


def cost_of(sums: Sequence[Sum]) -> float | None:
    """A stated total wins, and a quotation counts only if nothing else was told.

    Return None if no sum was incurred, or if sums in several currencies would have to be added.
    """
    if not (sums := [each for each in sums if each.is_incurred]):
        return None
    sums = [each for each in sums if not each.is_quote] or sums
    totals = [each.money.amount for each in sums if each.is_total]
    cut = next((at for at, each in enumerate(sums) if at and each.is_within), None)
    if totals:
        return totals[-1]
    return None if has_mixed_currencies(sums[:cut]) else round(sum(each.money.amount for each in sums[:cut]), 2)


def has_mixed_currencies(sums: Sequence[Sum]) -> bool:
    return len(find_currency_symbols([each.money.currency for each in sums])) > 1


def without_sums(text: str) -> tuple[str, list[Sum]]:
    """Return `text` without its sums, and those sums. A vague one, such as 几百块, is removed but has no value."""
    sums = find_sums(fold(text))
    text = _remove_spans(text, [each[:2] for each in sums])
    return _remove_spans(text, [match.span() for match in _VAGUE_SUM.finditer(fold(text))]), sums


@lru_cache(20_000)  # answers quote the same clauses again and again
def mask_sums(text: str) -> str:
    """Return `text` with an ellipsis in place of each sum and its cue, such as "cost $300"."""
    if not _MONEY_CUE.search(folded := fold(text)):
        return text
    for each in reversed(list(_iterate_sums(folded, has_money=False))):
        if _MONEY_CUE.search(folded, each.start, each.end):
            text = f"{text[: each.start]}…{text[each.end :]}"
    return text


def _remove_spans(text: str, spans: Sequence[tuple[int, int]]) -> str:
    folded, pieces, position = fold(text), [], 0
    for start, end in spans:
        before, after = folded[position:start].rstrip(), folded[end : end + CONTEXT_LENGTH].lstrip()
        if before.endswith("(") and after.startswith(")"):
            before, end = before[:-1].rstrip(), folded.index(")", end) + 1
            separator = ""
        else:
            is_pause = not after or after[0] in ",;。." or before[-1:] in ",;。"
            # In "replaced seal $300 and bearing $120" and "a new $40 belt", the phrase continues past the sum.
            continues = _GOES_ON.match(after) or before.endswith((" the", " a", " new")) or folded[end - 1] == "的"
            separator = "" if is_pause or continues else ","
        pieces += [text[position : position + len(before)], separator]
        position = end
    return "".join([*pieces, text[position:]])


def _iterate_sums(folded: str, has_money: bool) -> Iterator[Sum]:
    previous_end, folded = 0, _EACH_AFTER_NUMERAL.sub(r"\1每", folded)
    for span in find_money(folded):
        prefix = search_before(_PREFIX, folded, span.start, previous_end)
        if prefix and not prefix[0] and re.search(r"[a-z] \d+ [1-9]\d\d", folded[max(0, span.start - 2) : span.end]):
            # In "bearing 2 450€" the space is not a thousands separator.
            start = folded.index(" ", span.start) + 1
            span = ValueSpan(start, span.end, next(find_money(folded[start : span.end])).value)
            prefix = search_before(_PREFIX, folded, start, start)
        suffix = _SUFFIX.match(folded, span.end)
        rate = _apply_rate(folded, span, previous_end)
        if not (prefix and suffix and (rate or _is_cost(span.value, prefix, suffix, has_money))):
            continue
        money, start, end = span.value, prefix.start(), suffix.end()
        if rate:
            money, start, end = rate.value, min(start, rate.start), max(end, rate.end)
        elif suffix["each"] or re.search("每|一[^共]|单价", prefix[0]):
            money = money._replace(amount=money.amount * _find_part_count(folded[previous_end : prefix.start()]))
        if prefix["spent"] and (preposition := re.match(r" (?:for|on)\b", folded[end : end + 5])):
            end += preposition.end()
        is_total = bool(prefix["total"] or suffix["in_all"]) and not prefix["item"]
        is_quote = bool(re.search("quot|报价", prefix[0]))
        not_incurred = search_before(_NOT_INCURRED, folded, start, previous_end)
        start = not_incurred.start() if not_incurred else start
        yield Sum(start, end, money, is_total, bool(prefix["within"]), is_quote, not not_incurred)
        has_money, previous_end = True, end


def _apply_rate(folded: str, span: ValueSpan[Money], min_start: int) -> ValueSpan[Money] | None:
    """If `span` is the price of one unit, return it times the last quantity of that unit after `min_start`."""
    if span.value.currency in ("", "pound", "pounds"):  # "30 pounds per inch" is a measurement
        return None
    rate = _RATE_SUFFIX.match(folded, span.end) or search_before(_RATE_PREFIX, folded, span.start, min_start)
    if not rate:
        return None
    start, end = min(rate.start(), span.start), max(rate.end(), span.end)
    preceding = folded[max(min_start, start - 2 * CONTEXT_LENGTH) : start]
    unit = re.compile(rf"[ 个]?{rate['unit']}(?:e?s)?(?![a-z])")
    quantities = [number.value.value for number in find_numbers(preceding) if unit.match(preceding, number.end)]
    if not quantities or (span.value.currency == "块" and not ENDS_PHRASE.match(folded, end)):  # 每箱12块板
        return None
    return ValueSpan(start, end, span.value._replace(amount=span.value.amount * quantities[-1]))


def _is_cost(money: Money, prefix: re.Match[str], suffix: re.Match[str], has_money: bool) -> bool:
    """Decide by the words around `money`, since "pounds", 块 and bare numbers also measure and count."""
    folded, start, end = prefix.string, prefix.end(), suffix.start()
    has_cue = bool(prefix["spent"] or re.search("费|花|价|cost|bill|price", prefix[0]))
    is_labelled = bool(prefix["total"] or prefix["item"] or suffix["purpose"] or suffix["in_all"])
    ends_amount = bool(suffix[0] or ENDS_PHRASE.match(folded, end) or _CONTINUATION.match(folded, end))
    follows_measure = bool(search_before(_MEASURES, folded, start)) and not suffix["each"]
    if money.currency in ("pound", "pounds"):
        is_measured = _UNIT_FOLLOWS.match(folded, end) and not suffix["purpose"]
        is_attribute = money.currency == "pound" and not ends_amount  # "a 50 pound weight"
        return not is_measured and (has_cue or is_labelled or not (follows_measure or is_attribute))
    if money.currency in ("块", "圆"):
        is_priced = money.amount >= _MIN_UNCUED_KUAI or not money.amount.is_integer() or suffix["each"]
        is_counted = follows_measure and not suffix["attribute"]
        return has_cue or (ends_amount and bool(is_priced or (has_money and is_labelled)) and not is_counted)
    if money.currency == "元":  # 三元催化器, 2元件
        return has_cue or ends_amount or (money.amount >= _MIN_UNCUED_KUAI and folded[end] not in "件器")
    if money.currency == "rs":  # rupees, or a serial port such as RS232
        return has_cue or is_labelled or bool(prefix["price"] and ends_amount) or folded.startswith("rs.", start)
    if money.currency:
        return True
    is_labour = bool(re.search("labou?r|人工", prefix[0]))
    if not (ends_amount or (is_labour and has_money and folded[end] == " ")) or suffix["attribute"]:
        return False
    if has_cue or (is_labelled and has_money and not _CONTINUATION.match(folded, end)):
        return True
    numeral = folded[start:end]
    if re.search("[百千万]|hundred|thousand|grand", numeral):  # prices are spoken, and part numbers are not
        return not follows_measure
    if "k" in numeral:  # also a resistance
        is_own_phrase = search_before(_STARTS_PHRASE, folded, prefix.start()) and not re.fullmatch(r"\d+k", numeral)
        return bool(prefix["price"] or is_labelled or is_own_phrase)
    if suffix["purpose"] or suffix["each"] or re.search("charged|[给收要]了|每|连工", prefix[0]):
        return money.amount >= _MIN_BARE_TOTAL
    is_item = re.search("labou?r|material|人工|材料", prefix[0] + suffix[0]) or _LABOUR_FOLLOWS.match(folded, end)
    return bool((prefix["total"] or (is_labelled and is_item)) and money.amount >= _MIN_BARE_TOTAL)


def _find_part_count(folded: str) -> float:
    """Return the last count of parts in `folded`, which precedes a unit price, or 1."""
    counts = [
        value.value
        for start, end, value in find_numbers(folded)
        if value.value <= _MAX_PART_COUNT
        and re.match(
            r"[个根只条套件块米](?!多?半?(?:小时|钟))| ?x\b| (?:[\w-]+ ){0,2}(?!hours|min)[a-z]+s\b", folded[end:]
        )
        and not re.search(r"#|no\.? $", folded[max(0, start - 4) : start])
    ]
    return counts[-1] if counts else 1
