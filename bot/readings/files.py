"""One sensor file in, wide or long; its readings by asset and channel out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path

import numpy as np

from bot.readings.files_cells import find_bad_quality, is_value, read_numbers, read_times, read_values
from bot.readings.files_columns import Layout, find_layouts, role_of
from bot.readings.files_headers import find_preamble_asset, flatten_header
from bot.readings.files_zones import find_stated_zone, resolve_repeated_hour
from forecast.arrays import Floats
from graph.reading.options import ReadOptions
from graph.reading.tables.date_parts import with_whole_dates
from graph.reading.tables.dates import is_date
from graph.reading.tables.delimited import read_delimited
from graph.reading.tables.json_lines import is_json, read_json
from graph.reading.tables.numbers import settle_mark
from graph.reading.tables.sheet import KnowsHeader, Remark, Row, Sheet
from graph.reading.tables.source import decode, format_of, read_bytes
from graph.reading.tables.table import Table, find_table
from graph.reading.tables.workbook import read_workbook
from nlu_models.errors import UserError

Channels = dict[str, tuple[Floats, Floats]]  # the times and the values of each, in the file's order

_NO_OPTIONS = ReadOptions()


@dataclass
class SensorFile:
    rows: dict[str, Channels] = field(default_factory=dict)  # by asset, with NaN for each time or value not read
    dated: bool = True  # if not, times are the file's own count, or its rows from 0
    skips: list[Remark] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # headers of columns that hold no readings
    bad_values: int = 0
    default_assets: set[str] = field(default_factory=set)  # those of `rows` that no column names

    @cached_property
    def assets(self) -> dict[str, Channels]:
        """The valid readings alone."""
        assets: dict[str, Channels] = defaultdict(dict)
        for asset, channels in self.rows.items():
            for channel, (times, values) in channels.items():
                if (valid := np.isfinite(times + values)).any():
                    assets[asset][channel] = times[valid], values[valid]
        return dict(assets)


def read_sensor_file(path: Path, options: ReadOptions = _NO_OPTIONS, asset: str | None = None) -> SensorFile:
    """Rows that name no asset belong to `asset`, or else to the preamble's, the sheet's or the file's."""
    try:
        tables = read_tables(path, options.encoding, lambda header: bool(role_of(header, options.columns)))
        layouts = [find_layouts(table, options.columns) for _, table in tables]
        read = SensorFile(dated=any(own[0].dated for own in layouts))
        # Beside sheets with dates, one without is a cover or a list of sensors.
        kept = [(*pair, own) for pair, own in zip(tables, layouts, strict=True) if own[0].dated == read.dated]
        for sheet, table, own in kept:
            read.skips += table.skips
            default_asset = asset or find_preamble_asset(_get_titles(sheet, table))
            for layout in own:
                _add(read, sheet, table, layout, options, default_asset or (sheet.name if len(kept) > 1 else path.stem))
        if not read.assets:
            skips = "".join(f" Row {skip.row}: {skip.text}." for skip in read.skips[:3])
            raise UserError(
                f"it has no readings. It needs a column of times and one of numbers for each sensor.{skips}"
            )
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return read


def read_tables(path: Path, encoding: str | None, knows: KnowsHeader) -> list[tuple[Sheet, Table]]:
    sheets = _sheets(read_bytes(path), encoding, knows)
    return [
        (sheet, with_whole_dates(find_table(flatten_header(sheet, knows), knows))) for sheet in sheets if sheet.rows
    ]


def _sheets(data: bytes, encoding: str | None, knows: KnowsHeader) -> list[Sheet]:
    match format_of(data):
        case "workbook":
            return list(read_workbook(data))
        case "document":
            raise UserError("it is a Word document. Save the readings as CSV or XLSX.")
    text, _ = decode(data, encoding)
    if is_json(text):
        return [read_json(text)]
    sheet = read_delimited(text, knows)
    if sheet.rows and not sheet.delimiter and not is_date(sheet.rows[-1].cells[0]):  # loggers align with spaces
        split = [Row(number, cells[0].split()) for number, cells in sheet.rows]
        sheet.rows = split if len({len(row.cells) for row in split}) == 1 else sheet.rows
    return [sheet]


def _add(read: SensorFile, sheet: Sheet, table: Table, layout: Layout, options: ReadOptions, unnamed: str) -> None:
    columns = table.columns
    numeric = [at for at in layout.values if layout.is_long or _holds_values(columns[at])]
    read.ignored += [table.headers[at] for at in layout.values if at not in numeric]
    if not numeric:
        return
    mark = options.decimal or settle_mark(
        {table.headers[at]: filter(is_value, columns[at]) for at in numeric}, sheet.delimiter
    )
    shifts = np.zeros(len(table.rows))
    if layout.time is None:
        times = np.arange(len(table.rows), dtype=np.float64)
    elif layout.dated:
        headers = (table.headers[at] for at in (layout.time, layout.clock) if at is not None)
        zone = find_stated_zone(headers, _get_titles(sheet, table), options.zone)
        clocks = None if layout.clock is None else columns[layout.clock]
        times, shifts = read_times(
            table.headers[layout.time], columns[layout.time], clocks, replace(options, zone=zone)
        )
    else:
        times = read_numbers(columns[layout.time], mark)
    read.skips += [
        Remark(table.rows[row].number, "no readable time")
        for row in np.where(np.isnan(times))[0]
        if any(columns[at][row] for at in numeric)
    ]
    values = {at: read_values(columns[at], mark) for at in numeric}
    is_bad = [] if layout.quality is None else find_bad_quality(table.headers[layout.quality], columns[layout.quality])
    for at, column in values.items():
        column[is_bad] = np.nan
        read.bad_values += sum(bool(table.rows[row].cells[at]) for row in np.where(np.isnan(column))[0])
    if not layout.assets:
        read.default_assets.add(" ".join(unnamed.split()))
    for asset, prefix, rows in _groups(table, layout, unnamed, read.skips):
        channels, own_times = read.rows.setdefault(asset, {}), resolve_repeated_hour(times[rows], shifts[rows])
        for at, column in values.items():
            channel = prefix if layout.is_long else f"{prefix} {table.headers[at]}".lstrip()
            earlier = channels.get(channel, (np.empty(0), np.empty(0)))
            channels[channel] = np.concatenate([earlier[0], own_times]), np.concatenate([earlier[1], column[rows]])


def _get_titles(sheet: Sheet, table: Table) -> list[str]:
    """Return the rows above the header, with tabs between their cells."""
    body_start = table.rows[0].number if table.rows else 0
    rows = takewhile(lambda row: row.number < body_start and set(row.cells).isdisjoint(table.headers), sheet.rows)
    return ["\t".join(filter(None, row.cells)) for row in rows]


def _holds_values(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    sample = filled[:: 1 + len(filled) // 200]
    return 3 * sum(map(is_value, sample)) > len(sample)


def _groups(table: Table, layout: Layout, unnamed: str, skips: list[Remark]) -> Iterator[tuple[str, str, list[int]]]:
    """Each asset's rows, and in a long file each channel's."""
    count = len(table.rows)
    assets, channels = (
        map(" ".join, zip(*(table.columns[at] for at in indexes), strict=True)) if indexes else [default] * count
        for indexes, default in ((layout.assets, unnamed), (layout.channels, ""))
    )
    groups = defaultdict(list)
    for at, (asset, channel) in enumerate(zip(assets, channels, strict=True)):
        if asset.strip() and (channel.strip() or not layout.is_long):
            groups[" ".join(asset.split()), " ".join(channel.split())].append(at)
        else:
            skips.append(Remark(table.rows[at].number, "no channel" if asset.strip() else "no asset"))
    return ((asset, channel, rows) for (asset, channel), rows in groups.items())
