"""Cases that an earlier version of the reader stored, and that this version reads differently."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from graph.case import Case, StoredCase
from graph.importing import keys
from graph.importing.merging import CONTENT, Layout, merged
from graph.importing.pairing import Pairs, Source, source
from graph.order_status import get_order_status
from graph.reading.log_file import LogFile
from graph.reading.mapping import TEXT_FIELDS


def pair_same_file(
    rows: Sequence[Case], skipped_rows: set[int], legacy_cases: Iterable[StoredCase]
) -> tuple[Pairs, list[StoredCase]]:
    """If `rows` are a stored file read again: return the pairs, and the cases of rows that are now skipped as totals.

    The file must have the same name, and each of its stored cases must be at the same row with the same text.
    """
    by_source: dict[Source, list[StoredCase]] = defaultdict(list)
    for stored in legacy_cases:
        if stored.case.file == rows[0].file:
            by_source[source(stored)].append(stored)
    indexes = {row.row: index for index, row in enumerate(rows)} if by_source else {}
    for cases in by_source.values():
        pairs = {indexes[stored.case.row]: stored for stored in cases if stored.case.row in indexes}
        skipped = [stored for stored in cases if stored.case.row in skipped_rows]
        is_complete = len(pairs) + len(skipped) == len(cases) and len(rows) - len(pairs) <= 1  # one may be a header
        if pairs and is_complete and all(_has_same_cells(old.case, rows[index]) for index, old in pairs.items()):
            is_dated = all(old.case.date for old in pairs.values())
            undated = (stored for stored in skipped if not stored.case.date)
            return pairs, [stored for stored in undated if is_dated or not _get_text_lines(stored.case)]
    return {}, []


def merge_reread_row(old: Case, row: Case, layout: Layout) -> Case:
    """Return `old` with the values of `row` in all fields that have a column, including blank ones."""
    return replace(merged(old, row, layout), **{name: getattr(row, name) for name in CONTENT if name in layout.fields})


def find_joined_lines(pairs: Pairs, rows: Sequence[Case], legacy_cases: Iterable[StoredCase]) -> list[StoredCase]:
    """Return the unpaired cases that were stored for further lines of a work order that is now read as one row."""
    paired_numbers = {old.number for old in pairs.values()}
    orders = {(old.case.id, old.case.reported, old.case.asset_id): rows[index] for index, old in pairs.items()}
    return [
        stored
        for stored in legacy_cases
        if stored.case.id
        and stored.number not in paired_numbers
        and (row := orders.get((stored.case.id, stored.case.reported, stored.case.asset_id)))
        and keys.get_lines(stored.case) <= keys.get_lines(row)
    ]


def find_code_rows(log: LogFile, legacy_cases: Iterable[StoredCase]) -> list[StoredCase]:
    """Return the undated cases that were stored for rows of `log` which are now read as codes.

    Within a table that is mostly those, that includes rows without text, such as Markdown's rule below the header.
    """
    code_lines = {line for code in log.codes for line in _split_lines((code.meaning, code.cause, code.repair))}
    path = PurePath(log.name)
    file_names = {path.name, *(f"{path.stem}[{sheet.name}]{path.suffix}" for sheet in log.sheets if sheet.codes)}
    tables: dict[Source, list[StoredCase]] = defaultdict(list)
    for stored in legacy_cases:
        if stored.case.file in file_names:
            tables[source(stored)].append(stored)
    found: list[StoredCase] = []
    for table in tables.values():
        rows = [
            (stored, _split_lines(getattr(stored.case, name) for name in TEXT_FIELDS))
            for stored in table
            if not stored.case.date
        ]
        if 2 * sum(bool(lines & code_lines) for _, lines in rows) > len(table):
            found += (stored for stored, lines in rows if not lines or lines & code_lines)
    return found


def _split_lines(texts: Iterable[str]) -> set[str]:
    """Return the letters and digits of each line that has any. An earlier reader kept HTML line breaks as text."""
    lines = (line for text in texts for line in re.split(r"\n|</?br ?/?>", text))
    return {re.sub(r"\W", "", line) for line in lines} - {""}


def _has_same_cells(old: Case, row: Case) -> bool:
    has_same_text = _get_text_lines(old) <= keys.get_lines(row) and _get_text_lines(row) <= keys.get_lines(old)
    has_same_day = not (old.reported and row.reported) or keys.day(old) == keys.day(row)
    is_same_version = (
        get_order_status(old) == get_order_status(row)
        and (row.finished or not old.finished)
        and (row.cost != 0 or not old.cost)
    )
    return bool(has_same_text and has_same_day and is_same_version)


def _get_text_lines(case: Case) -> set[str]:
    return {line for name in TEXT_FIELDS for line in getattr(case, name).split("\n") if line[:1].isalpha()}
