"""Selects the columns that make up a case's cost: one total, or parts such as labour and materials."""

import re
from itertools import combinations, pairwise, takewhile
from math import isclose
from statistics import median

from graph.reading.column import (
    TOTAL_WORD,
    Column,
    filter_columns,
    format_map_options,
    get_doubt,
    get_named_field,
    is_actual,
    is_constant_per_asset,
)
from graph.reading.headers import GUESSED, meanings, names_exactly, normalise_header
from graph.reading.tables.units import money_multiple, read_money, time_unit
from nlu_models.values.money import find_currency_symbols

_PART = re.compile(
    r"\blab|labcost|mat(?:erial|cost)|\bmatl?\b|\bparts?\b|spare|servcost|\bservices?\b|tool|contract|vendor|consumable"
    r"|\b(?:internal|external|outside|commercial|other|additional|misc\w*|travel|freight|shipping|call ?out"
    r"|overtime|time|wages?|technician|hire|rental|stock|inventory|direct)\b"
    r"|^(?:total )?(?:sales )?(?:tax|vat|gst)\b|^(?:nett?|sub ?total)$"
    r"|工[钱资]|人工|工时|工费|劳务|材料|物料|耗材|辅料|备件|配件|零件|外协|委外|外委|外修|外包|服务|其[他它]|运|差旅|外购|(?<![含去未])税[额金费]"
)
_MATERIAL = re.compile(r"mat(?:erial|cost)|\bmatl?\b|\bparts?\b|spare|材料|物料|备件|配件|零件")
_TOTAL = re.compile(rf"{TOTAL_WORD.pattern}|(?<!不)含税|\b(?:incl?|including) (?:tax|vat|gst)\b|^gross$")
_COST_WORD = re.compile(r"\bcosts?\b|费用|成本|金额")
_PRICE_WORD = re.compile(
    r"\b(?:prices?|pricing|expenses?|invoices?|quot(?:es?|ations?)|payments?|billing|fees?)\b|[价费]|发票|付款|结算"
)
_OTHER_AMOUNT = re.compile(
    r"\b(?:unit (?:cost|price)|rate|per|each|hourly|loss\w*|lost|down ?time"
    r"|scrap|sav(?:ed|ings?)|hours?|hrs?)\b"
    r"|单价|费率|损失|节约|罚|考核"
)
_ASSET_VALUE = re.compile(
    r"\b(?:purchase|acquisition|original|replacement|book|asset (?:value|cost))\b"
    r"|原值|净值|价值|购置|采购|(?:设备|资产)[金价]"
)
_WHOLE_JOB = re.compile(
    r"\b(?:act|actual|repair|maint\w*|job|wo|order|final|overall|invoice\w*)\b|实际|维[修护保]|修理|检修|工单|结算"
)
_LABOUR = re.compile(r"(?i)labou?r|人工|工时|工费|劳务")
# Headers without a word for cost. The first kind is always money; the second can be hours or a count.
_MONEY_NOUN = re.compile(r"wages?|salar(?:y|ies)|sublet|freight|carriage|(?:sales )?tax|vat|gst|工资|税[额金]")
_RESOURCE_NOUN = re.compile(
    r"labou?r|(?:spare )?parts?|spares?|materials?|consumables?|contractors?|call ?out|人工|材料|配件|备件|辅料|外协"
)
_TAX = re.compile(r"(?:sales )?tax|vat|gst")
_TAX_BASE = re.compile(r"nett?|sub ?total|gross")
# Either the whole cost, or the fee for the work beside the price of the parts.
_REPAIR_FEE = re.compile(r"(?:维修|修理|检修)费用?(?: [万千]?元)?|repair (?:fee|charge)s?")
_BREAKDOWN = re.compile(r"其中|of which|\bincl")
_NOT_MONEY = re.compile(
    r"\b(?:id|no|nr|num\w*|code|qty|quantity|count|meter|reading|year|km|miles|kg|temp\w*|pressure|speed|weight)\b"
    r"|[号码量数率度力速年]|里程|(?:hrs|hours|dur)\b"
)
_MIN_MEDIAN_AMOUNT = 15  # hours of labour and counts of parts are mostly below this
_MAX_MEDIAN_AMOUNT = 100_000  # part numbers and meter readings are mostly above this
_UNIT_PRICE = re.compile(r"(?i)unit.?(?:cost|price)|单价")
_HOURLY_RATE = re.compile(r"(?i)(?:labou?r|hourly).?rate|(?:人工|工时)(?:单价|费率)|时薪")
_QUANTITY = re.compile(r"(?i)qty|quantity|数量")
_CURRENCY_CODE = re.compile(r"USD|EUR|GBP|CNY|RMB|AUD|CAD|NZD|CHF|JPY|INR|HKD|TWD|SGD|ZAR|MXN|BRL|SEK|NOK|DKK|PLN")
_MAX_COMPARED_COLUMNS = 12


def map_cost_columns(columns: list[Column]) -> None:
    """Assign "cost", and exclude every other column about money from the text fields, which technicians can read."""
    _select_costs(columns)
    _add_priced_quantity(columns)
    _add_priced_labour(columns)
    for column in columns:
        header = normalise_header(column.header)
        if not column.field and column.cells.filled and (_COST_WORD.search(header) or _PRICE_WORD.search(header)):
            column.assign("ignore", "header")


def could_add_to_cost(column: Column, columns: list[Column]) -> bool:
    """Return whether the unused `column` may hold a cost of the job that the selected cost does not include."""
    header, costs = normalise_header(column.header), filter_columns(columns, "cost")
    if any(_TOTAL.search(normalise_header(cost.header)) for cost in costs) and len(costs) == 1:
        return False
    if column.cells.numbers < 0.5 or _OTHER_AMOUNT.search(header) or _is_asset_value(column, columns):
        return False
    if not any(amounts := _read_sample(column)) or any(
        not _has_different_amounts(amounts, _read_sample(cost)) for cost in costs
    ):
        return False
    if column.cells.currencies > 0.5 or get_doubt(column, "cost") is not None:
        return True
    if time_unit(column.header) or _NOT_MONEY.search(header) or is_constant_per_asset(column, columns):
        return False
    if _RESOURCE_NOUN.fullmatch(header):
        return max(filter(None, amounts)) >= _MIN_MEDIAN_AMOUNT or _has_two_decimals(column)
    is_cumulative = len(values := list(filter(None, amounts))) > 4 and values == sorted(values)
    return not meanings(column.header) and not is_cumulative and (_has_cents(column) or _has_money_range(column))


def _select_costs(columns: list[Column]) -> None:
    """Assign "cost" to the total, or else to every part. Beside a total, the parts are its fallback."""
    if filter_columns(columns, "cost"):
        return
    monetary = _find_columns_before_currency(columns) + _find_summed_columns(columns) + _find_bare_amounts(columns)
    usable = (column for column in columns if _is_usable(column) and (column in monetary or _is_cost_column(column)))
    usable = (column for column in usable if not _is_asset_value(column, columns))
    candidates = sorted(usable, key=_get_rank)[:_MAX_COMPARED_COLUMNS]
    parts = [column for column in candidates if _PART.search(normalise_header(column.header))]
    if parts:  # beside them, "Sublet $" and 检测费 are parts too
        parts += [column for column in candidates if column not in parts and not _is_whole_cost_column(column)]
        parts += [column for column in columns if _is_bare_parts_amount(column) and column not in candidates]
    if parts and not any(_MATERIAL.search(normalise_header(part.header)) for part in parts):
        parts += [column for column in candidates if column not in parts and _is_extended_price(column, columns)]
    totals = [column for column in candidates if column not in parts]
    if parts:  # a bare "Total" is a cost only beside other costs
        totals += [column for column in columns if _is_bare_total(column) and column not in totals]
    amounts = {column.index: _read_sample(column) for column in parts + totals}
    parts = [column for column in parts if not _is_sum_of_two(column, parts, amounts)]
    totals.sort(key=lambda column: not _TOTAL.search(normalise_header(column.header)))
    if totals and _includes_parts(totals[0], parts, amounts):
        total = totals[0]
        total.assign("cost", "header" if get_doubt(total, "cost") is not None else "cells")
        for column in parts:
            column.field, column.fallback_for = "ignore", "cost"
        if parts and _is_qualified(total) and not _is_sum(total, parts, amounts):
            total.ambiguity = (
                f'column "{total.header}" could be the total cost, a further cost or another amount. '
                f'Use it alone with --map "{total.header}=cost", or leave it out with --map "{total.header}=ignore". '
                "To add several columns, map each of them to cost."
            )
        if _could_exclude_parts(total, parts, amounts):
            addition = f"To add them: {format_map_options([total, *parts], 'cost')}."
            choice = f"If it is the total: {format_map_options([total], 'cost')} {format_map_options(parts, 'ignore')}."
            total.warning = f'Column "{total.header}" is assumed to include column "{parts[0].header}". {addition}'
            if _is_repair_fee(total, parts):
                question = f'column "{total.header}" could include column "{parts[0].header}" or be a further cost.'
                total.ambiguity = f"{question} {choice} {addition}"
        for rival in totals[1:]:
            is_peer = _get_rank(rival) == _get_rank(total) or _is_qualified(total)
            if is_peer and _has_different_amounts(amounts[rival.index], amounts[total.index]):
                total.ambiguity = (
                    f'columns "{total.header}" and "{rival.header}" could both be the cost, and they differ. '
                    f'Say which: --map "{total.header}=cost" or --map "{rival.header}=cost". Map both to add them.'
                )
    else:
        for column in parts + totals:
            column.assign("cost", "header" if get_doubt(column, "cost") is not None else "cells")
        for column in filter(_could_be_resource_cost, columns if parts else ()):
            column.ambiguity = (
                f'"{column.cells.example}" in column "{column.header}" could be a cost or a quantity. '
                f"To add it: {format_map_options([*filter_columns(columns, 'cost'), column], 'cost')}. "
                f"To leave it out: {format_map_options([column], 'ignore')}."
            )
    for column in filter_columns(columns, "cost"):
        if len(currencies := _find_currencies(column, columns)) > 1:
            column.ambiguity = (
                f'column "{column.header}" has amounts in several currencies ({", ".join(sorted(currencies))}). '
                f'Convert them, add them as they are with --map "{column.header}=cost", '
                f'or leave them out with --map "{column.header}=ignore".'
            )


def _find_bare_amounts(columns: list[Column]) -> list[Column]:
    """Return the columns of money whose headers have no word for cost, such as "Wages", "Labour" or "Net"."""
    headers = {
        column.index: normalise_header(column.header)
        for column in columns
        if _is_usable(column) and "%" not in column.header + column.cells.example
    }
    found = [columns[index] for index, header in headers.items() if _MONEY_NOUN.fullmatch(header)]
    found = [column for column in found if not _is_tax_rate(column)]
    if any(map(_TAX.fullmatch, headers.values())):
        found += [columns[index] for index, header in headers.items() if _TAX_BASE.fullmatch(header)]
    resources = list(filter(_could_be_resource_cost, columns))
    # Labour in minutes beside a count of parts would not both be in the range of money.
    found += resources if len(resources) > 1 else filter(_has_two_decimals, resources)
    is_tax_only = all(_TAX.fullmatch(headers[column.index]) or headers[column.index][0] == "税" for column in found)
    return [] if is_tax_only and not any(map(_is_named_part, columns)) else found


def _is_tax_rate(column: Column) -> bool:
    cells = list(filter(None, column.cells.sample))
    return bool(_TAX.fullmatch(normalise_header(column.header))) and len(cells) > 2 and len(set(cells)) == 1


def _is_named_part(column: Column) -> bool:
    return _is_usable(column) and _is_cost_column(column) and bool(_PART.search(normalise_header(column.header)))


def _could_be_resource_cost(column: Column) -> bool:
    is_resource = _RESOURCE_NOUN.fullmatch(normalise_header(column.header))
    return bool(is_resource) and _is_usable(column) and _has_money_range(column)


def _has_money_range(column: Column) -> bool:
    cells = set(filter(None, column.cells.sample))
    if len(set(map(len, cells))) == 1 and all(re.fullmatch(r"\d{4,}", cell) for cell in cells):
        return False  # part numbers or supplier numbers
    amounts = list(filter(None, _read_sample(column)))
    return column.cells.numbers > 0.8 and _MIN_MEDIAN_AMOUNT <= median(amounts or [0]) < _MAX_MEDIAN_AMOUNT


def _has_two_decimals(column: Column) -> bool:
    return any(re.search(r"[.,]\d\d$", cell) for cell in column.cells.sample)


def _could_exclude_parts(total: Column, parts: list[Column], amounts: dict[int, list[float | None]]) -> bool:
    """Return whether `total` may be the labour: no part is labour, and few rows show that it is their sum."""
    if _TOTAL.search(normalise_header(total.header)):
        return False
    if any(_LABOUR.search(part.header) or _BREAKDOWN.search(part.header.lower()) for part in parts):
        return False
    rows = zip(amounts[total.index], *(amounts[part.index] for part in parts), strict=True)
    is_equal = [isclose(whole, sum(filter(None, rest)), abs_tol=0.02) for whole, *rest in rows if whole and any(rest)]
    return 5 * sum(is_equal) < len(is_equal)


def _is_repair_fee(total: Column, parts: list[Column]) -> bool:
    """Return whether `total` is named as a fee, or like the parts beside it, as 维修费用 beside 配件费用 is."""
    header = normalise_header(total.header)
    is_parallel = "费用" not in header or all("费用" in part.header for part in parts)
    return bool(_REPAIR_FEE.fullmatch(header)) and is_parallel


def _add_priced_labour(columns: list[Column]) -> None:
    """Add an hourly rate times the hours of labour, if the selected costs are only those of the parts."""
    costs = filter_columns(columns, "cost")
    is_parts_only = all(_MATERIAL.search(normalise_header(cost.header)) or cost.quantity_header for cost in costs)
    if not is_parts_only or any(cost.basis == "you" or _LABOUR.search(cost.header) for cost in costs):
        return
    numeric = [column for column in columns if column.cells.numbers > 0.8 and is_actual(column)]
    rates = [column for column in numeric if _is_usable_rate(column)]
    hours = [
        column
        for column in numeric
        if column not in rates and _LABOUR.search(column.header) and time_unit(column.header) == "hours"
    ]
    if len(rates) == len(hours) == 1:
        rates[0].assign("cost", "header")
        rates[0].quantity_header = hours[0].header


def _is_usable_rate(column: Column) -> bool:
    return column.basis != "you" and bool(_HOURLY_RATE.search(column.header))


def _add_priced_quantity(columns: list[Column]) -> None:
    """Assign "cost" to a spare part's unit price beside a quantity, if every other cost is labour."""
    if any(column.basis == "you" or not _LABOUR.search(column.header) for column in filter_columns(columns, "cost")):
        return
    if all(get_named_field(column) != "spares" for column in columns):
        return  # the price could be the asset's
    for pair in pairwise(columns):
        for price, quantity in (pair, pair[::-1]):
            is_price = not price.field and price.cells.numbers > 0.5 and _UNIT_PRICE.search(price.header)
            is_quantity = quantity.cells.numbers > 0.5 and _QUANTITY.search(quantity.header)
            if is_price and is_quantity and is_actual(price):
                price.assign("cost", "header")
                price.quantity_header = quantity.header
                return


def _is_extended_price(column: Column, columns: list[Column]) -> bool:
    """Return whether `column` is a unit price times a quantity, and so the cost of the spare parts alone."""
    price = next((other for other in columns if _UNIT_PRICE.search(other.header)), None)
    quantity = next((other for other in columns if _QUANTITY.search(other.header)), None)
    if price is None or quantity is None:
        return False
    counts = _read_sample(quantity)
    products = [(each or 0) * (count or 0) for each, count in zip(_read_sample(price), counts, strict=True)]
    has_multiples = any(product and count != 1 for product, count in zip(products, counts, strict=True))
    return has_multiples and not _has_different_amounts(_read_sample(column), list(products))


def _find_currencies(column: Column, columns: list[Column]) -> set[str]:
    """Return the currencies that the cells of `column` name, or that a column of currency codes gives for them."""
    for codes in (other.cells.sample for other in columns if _CURRENCY_CODE.fullmatch(other.cells.example)):
        rows = zip(codes, _read_sample(column), strict=True)
        return {code.replace("RMB", "CNY") for code, amount in rows if amount and _CURRENCY_CODE.fullmatch(code)}
    cells = [cell for cell, amount in zip(column.cells.sample, _read_sample(column), strict=True) if amount]
    return find_currency_symbols(cells)


def _is_usable(column: Column) -> bool:
    is_other_amount = _OTHER_AMOUNT.search(normalise_header(column.header))
    return not column.field and column.cells.numbers >= 0.3 and is_actual(column) and not is_other_amount


def _is_asset_value(column: Column, columns: list[Column]) -> bool:
    """Return whether `column` holds the asset's price. A "Purchase Cost" that varies for one asset is the job's."""
    header = normalise_header(column.header)
    if _PART.search(header):
        return False
    if _ASSET_VALUE.search(header):
        return is_constant_per_asset(column, columns) is not False or bool(re.search("value|值", header))
    return _is_qualified(column) and len(set(column.cells.sample)) > 2 and bool(is_constant_per_asset(column, columns))


def _is_qualified(column: Column) -> bool:
    """Return whether the header is a cost of something other than the whole job, as "Quality Cost" is."""
    header = normalise_header(column.header)
    return not (names_exactly(column.header) or _TOTAL.search(header) or _WHOLE_JOB.search(header))


def _is_bare_parts_amount(column: Column) -> bool:
    """Return whether a column headed only "Parts" holds amounts with decimals, which no count or part number has."""
    return get_named_field(column) == "spares" and _is_usable(column) and _has_cents(column)


def _is_cost_column(column: Column) -> bool:
    if get_doubt(column, "cost") is not None or column.cells.currencies > 0.5:
        return True
    header = normalise_header(column.header)
    is_qualified = bool(_COST_WORD.search(header) and (_PART.search(header) or _TOTAL.search(header)))
    is_qualified = is_qualified or bool(_PRICE_WORD.search(header) and _TOTAL.search(header))  # 价税合计
    return is_qualified and not names_exactly(column.header)  # "Cost - Labour", or two header rows joined


def _find_columns_before_currency(columns: list[Column]) -> list[Column]:
    """Return the columns of amounts that a column of currency codes follows, as in SAP's lists.

    Whole numbers count only under unknown headers, in a table where no header names a cost.
    """
    has_named_cost = any(_is_usable(column) and _is_cost_column(column) for column in columns)

    def is_amount(column: Column) -> bool:
        is_unknown = not meanings(column.header) and not _NOT_MONEY.search(normalise_header(column.header))
        is_varied = len(set(column.cells.sample)) > 2
        return _has_cents(column) or (not has_named_cost and is_unknown and is_varied and _has_money_range(column))

    found: list[Column] = []
    for column in columns:
        if _CURRENCY_CODE.fullmatch(column.cells.example):
            found += takewhile(is_amount, reversed(columns[: column.index]))
    return found


def _has_cents(column: Column) -> bool:
    has_decimals = any(re.search(r"[.,]\d\d?-?$", cell) for cell in column.cells.sample)
    return column.cells.numbers > 0.8 and (has_decimals or bool(_TOTAL.search(normalise_header(column.header))))


def _find_summed_columns(columns: list[Column]) -> list[Column]:
    """Return columns such as "Parts" and "Labour" if they add up to a column headed only "Total"."""
    parts = [column for column in columns if _is_usable(column) and _PART.search(normalise_header(column.header))]
    parts = [column for column in parts if not re.search(r"(?i)qty|quantity|\bno\b|number|数量|号", column.header)]
    if len(parts) < 2:
        return []
    totals = list(filter(_is_bare_total, columns))
    amounts = {column.index: _read_sample(column) for column in parts + totals}
    return parts if any(_is_sum(total, parts, amounts) for total in totals) else []


def _is_sum(total: Column, parts: list[Column], amounts: dict[int, list[float | None]]) -> bool:
    rows = zip(amounts[total.index], *(amounts[part.index] for part in parts), strict=True)
    matches = [isclose(whole, sum(filter(None, rest)), abs_tol=0.02) for whole, *rest in rows if whole is not None]
    return sum(matches) > 0.8 * len(matches)


def _is_whole_cost_column(column: Column) -> bool:
    header = normalise_header(column.header)
    is_exact = names_exactly(column.header) and get_named_field(column) == "cost"
    return is_exact or bool(_COST_WORD.search(header) or _TOTAL.search(header))


def _is_bare_total(column: Column) -> bool:
    is_named = re.fullmatch(r"(?:grand )?total|合计|总计|小计", normalise_header(column.header))
    return bool(is_named) and not column.field and not get_named_field(column) and column.cells.numbers > 0.5


def _get_rank(column: Column) -> tuple[bool, int]:
    doubt = get_doubt(column, "cost")
    return not _TOTAL.search(normalise_header(column.header)), 3 * GUESSED if doubt is None else doubt


def _read_sample(column: Column) -> list[float | None]:
    multiple = money_multiple(column.header)
    return [read_money(cell, multiple, "point") for cell in column.cells.sample]


def _has_different_amounts(first: list[float | None], second: list[float | None]) -> bool:
    return any(not isclose(one or 0, other or 0, abs_tol=0.02) for one, other in zip(first, second, strict=True))


def _is_sum_of_two(column: Column, parts: list[Column], amounts: dict[int, list[float | None]]) -> bool:
    """Return whether `column` is a subtotal, such as labour beside internal and external labour."""
    others = [amounts[other.index] for other in parts if other is not column and any(amounts[other.index])]
    return sum(map(bool, amounts[column.index])) > 2 and any(
        not _has_different_amounts(
            amounts[column.index], [(one or 0) + (other or 0) for one, other in zip(*pair, strict=True)]
        )
        for pair in combinations(others, 2)
    )


def _includes_parts(total: Column, parts: list[Column], amounts: dict[int, list[float | None]]) -> bool:
    """Return False for a column such as 维修费 beside 配件费 that is often less than the parts: it is one of them."""
    if _TOTAL.search(normalise_header(total.header)):
        return True
    rows = zip(amounts[total.index], *(amounts[part.index] for part in parts), strict=True)
    is_smaller = [whole < 0.98 * sum(filter(None, rest)) for whole, *rest in rows if whole is not None and any(rest)]
    return 5 * sum(is_smaller) <= len(is_smaller)
