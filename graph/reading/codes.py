"""Fault-code tables, as columns or as lines such as "P0001 - meaning"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from graph.case import Code
from graph.reading.column import Column, filter_columns
from graph.reading.headers import meanings, normalise_header
from graph.reading.log_file import LogSheet
from graph.reading.profile import is_wordy
from graph.reading.tables import limits
from graph.reading.tables.sheet import MergedCopy, Remark, Sheet
from graph.reading.tables.table import Table
from nlu_models.codes import canonical_code

_CODE = r"[A-Za-zＡ-Ｚａ-ｚ]{1,5}[-. ]?\d[\dA-Za-z]{0,7}(?:[-.]\d{1,4})?|0x[\dA-Fa-f]{1,8}|\d{3,6}"
_CODE_LINE = re.compile(rf"\s*({_CODE})(?:\s*[:：=\t]|\s+[-–—]|\s*[–—]+|\s(?=\s*[^\W\d]))\s*(\S.*)")
_MEANING = ("meaning", "symptom", "narrative")
_TEXTS = (*_MEANING, "cause", "repair")
_CODE_WORD = re.compile(r"\bcodes?\b|代码|编码|代号|码$")
_BARE_ID = re.compile(r"id|no|nr|num|number|编号|号")
_CODE_TITLE = re.compile(r"\b(?:alarms?|codes?|errors?|dtcs?)\b|报警|告警|代码|故障码|错误码", re.IGNORECASE)
_LOG_TITLE = re.compile(
    r"\b(?:logs?|history|records?|events?|orders?|tickets?)\b|记录|历史|日志|台账|工单", re.IGNORECASE
)
_DEFINITION = re.compile(r"meaning|definition|possible|probable|likely|含义|释义|可能")


def is_code_table(table: Table, columns: list[Column], file_name: str) -> bool:
    """Return whether the table lists codes, and if so assign its code column.

    A log has assets, dates or work order numbers, and its codes recur.
    """
    if filter_columns(columns, "code") and any(column.basis == "you" for column in filter_columns(columns, "meaning")):
        return True
    titles = f"{table.title} {table.name} {normalise_header(file_name)}"
    is_named = bool(_CODE_TITLE.search(titles)) and not _LOG_TITLE.search(titles)
    is_described = any(_DEFINITION.search(normalise_header(each.header)) for each in filter_columns(columns, *_TEXTS))
    code = _find_code_column(columns, is_named or is_described)
    if not code or not filter_columns(columns, *_TEXTS):
        return False
    signs = ("id", "reported", "finished", "cost", *(() if is_named and is_described else ("asset", "downtime_hours")))
    for column in filter_columns(columns, *signs):
        if column is not code and column.cells.filled and not (column.field == "id" and column.cells.counts_rows):
            return False
    keys = list(
        zip(*(table.columns[column.index] for column in (code, *filter_columns(columns, "model"))), strict=True)
    )
    run_count = sum(1 for key, _ in groupby(key for key in keys if key[0]))
    distinct_count = len({key for key in keys if key[0]})
    is_unique = code.cells.filled > 0.9 and distinct_count > 0.9 * len(keys)
    # A manual gives each cause of a code a row, and merges or omits the code in the later ones.
    is_merged = any(isinstance(key[0], MergedCopy) for key in keys)
    is_grouped = run_count == distinct_count and (is_named or is_described or is_merged)
    if not (filter_columns(columns, "meaning") or is_unique or is_grouped):
        return False
    code.field = "code"
    return True


def _find_code_column(columns: list[Column], is_announced: bool) -> Column | None:
    """If `is_announced` by a title or a header such as "Meaning", an "ID" or an unknown column can hold the codes."""
    if codes := filter_columns(columns, "code"):
        return codes[0]
    free = [column for column in filter_columns(columns, "", "id", "row_number") if column.basis != "you"]
    candidates = [column for column in free if column.cells.labels > 0.7 or column.cells.words <= 1]
    for column in candidates:
        if _CODE_WORD.search(normalise_header(column.header)) and column.cells.distinct > 0.9:
            return column
    labels = [
        column
        for column in candidates
        if _BARE_ID.fullmatch(normalise_header(column.header))
        or (column.cells.labels > 0.7 and not meanings(column.header))
    ]
    return min(labels, key=lambda column: column.cells.counts_rows, default=None) if is_announced else None


def read_code_table(table: Table, columns: list[Column]) -> LogSheet:
    for column in columns:
        if column.field in _MEANING:
            column.field = "meaning"
        elif column.field == "check":
            column.field = "repair"
        elif column.field not in ("code", "model", "cause", "repair"):
            column.field = "ignore"
    sheet = LogSheet("", "codes", columns, skips=list(table.skips), notes=list(table.notes))
    return _collect(sheet, _read_code_rows(table, columns))


def _read_code_rows(table: Table, columns: list[Column]) -> Iterator[tuple[int, Code]]:
    """A row with only a cause or a repair continues the code above it."""
    groups = [filter_columns(columns, field) for field in ("code", "meaning", "model", "cause", "repair")]
    previous = Code("", "")
    for index, row in enumerate(table.rows):
        cells = ([table.columns[column.index][index] for column in group] for group in groups)
        code = Code(*("\n".join(filter(None, each)) for each in cells))
        code = replace(code, **{name: "" for name in ("meaning", "cause", "repair") if getattr(code, name) == "0"})
        if not code.code and not code.meaning:
            code = replace(code, code=previous.code, model=code.model or previous.model)
        yield row.number, code
        previous = code


def read_code_lines(text: str) -> LogSheet | None:
    """None unless nearly every line is a code with its meaning."""
    head = [line for line in text[:20_000].split("\n") if line.strip() and not line.startswith("#")]
    found = [match for line in head if (match := _CODE_LINE.fullmatch(line)) and "\t" not in match[2].strip()]
    if len(found) < max(1, len(head) - max(1, len(head) // 5)):
        return None
    if len({match[1] for match in found}) < 0.75 * len(found):  # the lines of a log may open with an asset
        return None
    sheet = LogSheet("", "codes")
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if match := _CODE_LINE.fullmatch(line):
            rows.append((number, Code(match[1], match[2].strip())))
        elif line.strip():
            sheet.skips.append(Remark(number, "not a code with its meaning"))
    return _collect(sheet, rows)


def read_code_pairs(sheet: Sheet) -> LogSheet | None:
    """None unless the sheet is two columns, of codes and meanings, with no header."""
    head = [row.cells for row in sheet.rows[:200]]
    if not head or not all(len(cells) == 2 and re.fullmatch(_CODE, cells[0]) and is_wordy(cells[1]) for cells in head):
        return None
    if len({cells[0] for cells in head}) < 0.75 * len(head):
        return None
    rows = ((row.number, Code(row.cells[0], " ".join(row.cells[1:]))) for row in sheet.rows)
    return _collect(LogSheet(sheet.name, "codes", notes=list(sheet.notes)), rows)


def _collect(sheet: LogSheet, rows: Iterable[tuple[int, Code]]) -> LogSheet:
    """A code listed twice keeps what both rows say."""
    codes: dict[tuple[str, str], tuple[int, Code]] = {}
    for number, code in rows:
        code = replace(code, code=canonical_code(code.code))
        if not code.code or not (code.meaning or code.cause or code.repair):
            sheet.skips.append(Remark(number, "no meaning, cause or repair" if code.code else "no code"))
            continue
        first_row, first = codes.setdefault((code.code, code.model), (number, code))
        if first is not code:
            sheet.skips.append(Remark(number, f"the same code as row {first_row}, and joined to it"))
            texts = {name: _both(getattr(first, name), getattr(code, name)) for name in ("meaning", "cause", "repair")}
            code = replace(first, **texts)
            codes[code.code, code.model] = first_row, code
        limits.check_cell_length(number, max(len(code.meaning), len(code.cause), len(code.repair)))
    sheet.codes = [code for _, code in codes.values()]
    return sheet


def _both(first: str, second: str) -> str:
    return first if not second or second in first.split("\n") else f"{first}\n{second}".strip()
