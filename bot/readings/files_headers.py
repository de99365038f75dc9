"""The rows above a sensor file's readings: headers of several rows, and a preamble that names the asset."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, zip_longest

from bot.readings.files_cells import is_value
from bot.readings.files_columns import role_of
from graph.reading.tables.dates import is_date
from graph.reading.tables.sheet import KnowsHeader, Row, Sheet

_MAX_HEADER_ROWS = 60


def flatten_header(sheet: Sheet, knows: KnowsHeader) -> Sheet:
    """Return `sheet` with one header row if it has groups over repeated names, or tags over descriptors and units."""
    rows = sheet.rows
    start = next((index for index, row in enumerate(rows[:_MAX_HEADER_ROWS]) if _is_reading_row(row.cells)), 0)
    if sheet.keyed or start < 2:
        return sheet
    width = max(index for index, cell in enumerate(rows[start].cells, 1) if cell)
    first = start
    while first and any(rows[first - 1].cells[max(width - 2, 2) :]):
        first -= 1
    block = [row.cells for row in rows[first:start]]
    header = rows[1].cells if rows[0].cells[:1] == ["TOA5"] else _choose_header(block, knows)
    # A logger may list its settings in a table of their own, whose header find_table would take for the readings'.
    if not header and any(sum(map(bool, row.cells)) >= width for row in rows[:first]):
        header = next((cells for cells in block if any(map(knows, cells))), [])
    if header:
        return replace(sheet, rows=[Row(rows[start - 1].number, header), *rows[start:]], keyed=True)
    return sheet


def find_preamble_asset(titles: Iterable[str]) -> str | None:
    """Return the asset of a line such as "Machine: HP-07". A "device" there is usually the logger."""
    for title in titles:
        if title.startswith("TOA5\t"):
            # Campbell's second cell is the station. Unless one was set, it holds the logger's model or serial number.
            station, *logger_cells = title.split("\t")[1:]
            return None if station in logger_cells or re.fullmatch(r"CR\d+\w{0,2}(Series)?", station) else station
        match = re.fullmatch(r"#?\s*([^:：\t]{1,30}?)\s*[:：\t]\s*([^:：\t]{1,100}?)\s*", title)
        if (
            match
            and role_of(match[1], {}) == "asset"
            and "device" not in match[1].lower()
            and not role_of(match[2], {})
        ):
            return match[2]
    return None


def _is_reading_row(cells: list[str]) -> bool:
    dates = [cell for cell in cells[:4] if not cell.isdecimal() and is_date(cell)]
    return bool(dates) and any(is_value(cell) for cell in cells if cell not in dates)


def _choose_header(block: list[list[str]], knows: KnowsHeader) -> list[str]:
    """`block` holds the full-width rows just above the readings. An empty result leaves the choice to find_table."""
    for upper, lower in pairwise(block):
        if header := _join_groups(upper, lower, knows):
            return header
    if len(block) < 2:
        return []
    named_rows = [cells for cells in block if any(knows(cell) and role_of(cell, {}) != "unit" for cell in cells)]
    if not named_rows:
        return [] if block[0][0] else block[0]  # tags, with no header over the times
    is_below_metadata = all(block[0]) and named_rows[0] is not block[0] and named_rows[0] is not block[-1]
    return named_rows[0] if is_below_metadata else []


def _join_groups(upper: list[str], lower: list[str], knows: KnowsHeader) -> list[str]:
    """Return "group/name" headers if each name of `lower` is under a group of `upper`, and some names repeat."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    groups: list[str] = []
    for above, _ in pairs:
        groups.append(above or "".join(groups[-1:]))
    named = [(group, below) for group, (_, below) in zip(groups, pairs, strict=True) if below and not knows(below)]
    counts = [len(set(each)) for each in (named, (group for group, _ in named), (name for _, name in named))]
    if (
        not all(group for group, _ in named)
        or counts[0] < len(named)
        or not 1 < min(counts) <= max(counts[1:]) < len(named)
    ):
        return []
    return [
        f"{group}/{below}" if below and not knows(below) else below or above
        for group, (above, below) in zip(groups, pairs, strict=True)
    ]
