"""Which columns of a sensor file say when, where and what was read."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.readings.files_cells import EPOCH_PATTERN
from bot.readings.files_keys import find_key_columns, is_identifier_header, is_interleaved
from graph.reading.headers import header_key
from graph.reading.tables.dates import is_date, read_clock
from graph.reading.tables.table import Table
from nlu_models.errors import UserError
from nlu_models.values.dates import split_timestamp

_NAMES = {
    "time": r"(event|sample|reading|record|local|utc|unix)?(datetime|timestamp|date|time|ts|epoch)(utc|local|m?s)?|t"
    r"|(created|recorded|measured)at|(采集|采样|记录|上报|数据|测量|採集|記錄)?(日期)?(时间|時間|日期|时刻)戳?",
    "count": r"cycles?|steps?|周期|循环",
    "asset": r"(asset|machine|equipment|device|engine)(id|no|name|number|code)?|unit(id|no|nr|number)"
    r"|(设备|設備|机器|机台|资产|机组)(编号|編號|编码|名称|名稱|号|id)?",
    "channel": r"(channel|sensor|tag|signal|metric|parameter|measurement|var(iable)?|point|field)(id|name|path)?|name"
    r"|(attribute|property|item)name|属性名称?"
    r"|(测点|測點|通道|传感器|信号|参数|指标|变量|点位|监测项)(名称|名稱|名|编号)?",
    "value": r"(sensor|measured|tag|var(iable)?|point|metric|attribute|property|item)?(value|reading)|val"
    r"|(属性|变量|参数|测点|测量|采集|监测|当前|数|數)?值|读数|讀數",
    "quality": r"(data|opc)?quality(code|flag)?|(is)?valid(ity)?|(数据)?(质量|品质)(码|戳)?",
    "ignore": r"id|no|index|row|unnamed0|序号|序號|timezone|tz|utcoffset|dst|时区|ms|millis(econds?)?|millitm|毫秒",
    "unit": r"units?|单位|單位",
}
ROLES = ("time", "asset", "channel", "value", "reading", "ignore")
_SAMPLE = 200
_COUNTER_PATTERN = re.compile(
    r"[#№n]|(line|row|rec(ord)?|scan|sample|seq(uence)?|entry|log|serial|item)?(id|no|nr|num(ber)?|index)?|column1|(记录|行|编)号"
)
_NUMBER = re.compile(rf"(?!{EPOCH_PATTERN.pattern}$)[-+]?\d*[.,]?\d*")  # but not seconds since 1970


@dataclass(frozen=True, slots=True)
class Layout:
    """Column indexes. A long file names the channel in each row; a wide one has a column for each."""

    time: int | None
    dated: bool  # rather than counted
    clock: int | None  # the time of day, where it has a column of its own
    assets: list[int]  # their cells, joined, name the asset
    channels: list[int]  # likewise
    quality: int | None
    values: list[int]
    is_long: bool  # the header of its one value column is not part of the channel's name


def role_of(header: str, given: Mapping[str, str]) -> str:
    if len(header) > 200:
        return ""
    if told := {header_key(name): role for name, role in given.items()}.get(header_key(header)):
        return told
    key = header_key(re.sub(r"[(（\[].*", "", header))
    return next((role for role, names in _NAMES.items() if re.fullmatch(names, key)), "")


def find_layouts(table: Table, given: Mapping[str, str]) -> list[Layout]:
    """Return one layout, or one for each time column where every sensor has its own."""
    if wrong := set(given.values()) - set(ROLES):
        raise UserError(f'a column cannot be "{min(wrong)}". Choose from: {", ".join(ROLES)}.')
    roles = [role_of(header, given) for header in table.headers]
    samples = [[cell for cell in column[:: 1 + len(column) // _SAMPLE] if cell] for column in table.columns]

    def mostly(at: int, test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(cell)) for cell in samples[at]) > len(samples[at])

    def having(role: str) -> list[int]:
        return [at for at, found in enumerate(roles) if found == role and samples[at]]

    for at in having("quality"):  # 质量 is also "mass"
        if mostly(at, re.compile(r"\d+[.,]\d*[1-9]\d*").fullmatch):
            roles[at] = ""
    dates = [at for at in having("time") if mostly(at, lambda cell: is_date(cell) or EPOCH_PATTERN.fullmatch(cell))]
    dates += [at for at in having("") if mostly(at, lambda cell: not _NUMBER.fullmatch(cell) and is_date(cell))]
    clocks = [at for at in having("time") + having("") if mostly(at, lambda cell: read_clock(cell) is not None)]
    counts = [
        at for at in having("time") + having("count") if table.headers[at] in given or _counts_up(table.columns[at])
    ]
    time = _first(dates + counts)
    has_time_of_day = dates and mostly(dates[0], lambda cell: split_timestamp(cell).time_of_day)
    clock = _first(clocks) if dates and not has_time_of_day else None
    # A wide file may call its only channel "sensor".
    channel = _first([at for at in having("channel") if having("value") or not mostly(at, _NUMBER.fullmatch)])
    # "Unit" heads either machines' numbers or units of measure.
    asset = _first(
        having("asset") + [at for at in having("unit") if mostly(at, re.compile(r"(.*[ #_-])?\d+#?").fullmatch)]
    )
    free = [at for at, role in enumerate(roles) if role in ("", "reading", "value", "channel", "time", "count")]
    is_given = [bool(role) and role_of(header, {}) != role for header, role in zip(table.headers, roles, strict=True)]
    counters = [at for at in free if not is_given[at] and _is_row_counter(table.headers[at], table.columns[at])]
    free = [at for at in free if at not in (*dates, *clocks, time, channel, *counters)]
    # A "status" column is a quality if its cells are.
    quality = _first(
        having("quality") + [at for at in free if mostly(at, lambda cell: cell.lower().startswith("good"))]
    )
    free = [at for at in free if at != quality]
    is_long = channel is not None and bool(having("value") or len(free) == 1)
    keys = [at for at in (asset, channel) if at is not None]
    assets = keys[:-1] if is_long else keys[:1]
    values = (having("value") or free)[:1] if is_long else free
    layout = Layout(time, bool(dates), clock, assets, keys[len(assets) :], quality, values, is_long)
    if not dates:
        return [layout]
    if not keys and (blocks := _split_blocks(sorted(dates), free)):
        return [replace(layout, time=block_time, clock=None, values=block) for block_time, block in blocks.items()]
    unused = [at for at in having("ignore") + having("unit") if role_of(table.headers[at], {}) == roles[at]]
    candidates = [*free, *(at for at in unused if is_identifier_header(table.headers[at]) or roles[at] == "unit")]
    return [_add_key_columns(layout, table, roles, candidates)]


def _add_key_columns(layout: Layout, table: Table, roles: list[str], candidates: list[int]) -> Layout:
    """Rows that share a time must not overwrite each other, whatever the column that separates them is called."""
    headers, columns = table.headers, table.columns
    known = [columns[at] for at in (layout.time, layout.clock, *layout.assets, *layout.channels) if at is not None]
    found = find_key_columns(known, {at: columns[at] for at in candidates}, headers)
    if not found and not layout.assets:
        found = [at for at in candidates if is_identifier_header(headers[at]) and is_interleaved(columns[at])][:1]
    if not found or any(roles[at] in ("value", "reading") for at in found):
        return layout
    values = [at for at in layout.values if at not in found]
    if layout.assets:
        is_long = layout.is_long or (len(values) == 1 and roles[values[0]] == "value")
        return replace(layout, channels=layout.channels + found, values=values, is_long=is_long)
    if not layout.is_long and (value_columns := [at for at in values if roles[at] == "value"]):
        # The names of channels have fewer digits than those of assets.
        channel = min(found, key=lambda at: sum(map(str.isdigit, "".join(columns[at][:_SAMPLE]))))
        if len(found) > 1 or not is_identifier_header(headers[channel]):
            assets = [at for at in found if at != channel]
            return replace(layout, assets=assets, channels=[channel], values=value_columns[:1], is_long=True)
    return replace(layout, assets=found, values=values)


def _split_blocks(dates: list[int], values: list[int]) -> dict[int, list[int]]:
    """Return the value columns after each of `dates`, if there are several and all have equally many."""
    blocks = {start: [at for at in values if start < at < end] for start, end in pairwise([*dates, math.inf])}
    sizes = {len(block) for block in blocks.values()}
    is_regular = len(blocks) > 1 and len(sizes) == 1 and len(blocks) * min(sizes) == len(values) > 0
    return {int(start): block for start, block in blocks.items()} if is_regular else {}


def _counts_up(cells: list[str]) -> bool:
    """So that a temperature headed "T" is not taken for the time."""
    numbers = [float(cell) for cell in cells[:1000] if re.fullmatch(r"\d{1,15}(\.\d+)?", cell)]
    return len(set(numbers)) > 1 and sum(later < earlier for earlier, later in pairwise(numbers)) < 0.1 * len(numbers)


def _is_row_counter(header: str, cells: list[str]) -> bool:
    """It needs the header too, since a temperature may also rise by one in each row."""
    if not _COUNTER_PATTERN.fullmatch(header_key(header)) or not all(cell.isdecimal() for cell in cells[:_SAMPLE]):
        return False
    steps = [int(later[:18]) - int(earlier[:18]) for earlier, later in pairwise(cells[:_SAMPLE])]
    return 2 * sum(abs(step) == 1 for step in steps) > len(steps) or cells in (["0"], ["1"])


def _first(places: list[int]) -> int | None:
    return places[0] if places else None
