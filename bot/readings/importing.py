"""A sensor file as a batch, and the report of it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from bot.readings.batch import Batch
from bot.readings.files import read_sensor_file
from bot.readings.names import split_tag
from bot.settings import Settings
from bot.watch.sensors import Sensors
from graph.reading.options import ReadOptions
from graph.site import Site
from nlu_models.errors import UserError

_MOST_LISTED = 5


def batch_from(
    path: Path, options: ReadOptions, asset: str | None, site: Site, settings: Settings, now: float
) -> tuple[Batch, list[str]]:
    """With remarks on what was left out."""
    asset = asset or _asset_in_name(path, site)
    read = read_sensor_file(path, options, asset)
    if not read.dated:
        raise UserError(f'{path}: it has no dates. Name its column of times with --map "HEADER=time".')
    batch = Batch(settings, now)
    sensors = Sensors(site, settings)
    for name, channels in read.assets.items():
        tags = {}
        if name in read.default_assets and not asset:
            tags = {
                tag: split_tag(tag, lambda part: _is_logged_id(part, sensors)) for tag in channels if len(tag) < 300
            }
        for channel, (times, values) in channels.items():
            batch.add(*(tags.get(channel) or (name, channel)), times, values)
    remarks = [f"Readings refused, {reason}: {count:,}" for reason, count in batch.refused.items()]
    if not batch.accepted:
        raise UserError(f"{path}: no reading could be used. {'. '.join(remarks)}.")
    if conflict_count := sum(len(set(points)) - len(dict(points)) for points in batch.points.values()):
        remarks.append(
            f"Readings replaced by a later row with the same time and another value: {conflict_count:,}. "
            'If a column tells those rows apart, name it with --map "HEADER=asset" or --map "HEADER=channel"'
        )
    if read.bad_values:
        remarks.append(f"Cells that hold no valid reading: {read.bad_values:,}")
    if read.skips:
        first = "; ".join(f"row {skip.row}, {skip.text}" for skip in read.skips[:_MOST_LISTED])
        remarks.append(f"Rows skipped: {len(read.skips):,} ({first})")
    if read.ignored:
        remarks.append(f"Columns without readings: {', '.join(read.ignored)}")
    if any(len(points) > settings.warnings.keep_readings for points in batch.points.values()):
        remarks.append(f"A channel keeps only its latest {settings.warnings.keep_readings:,} readings")
    return batch, remarks


def report_lines(path: Path, batch: Batch, remarks: list[str], new: int | None, sensors: Sensors) -> Iterator[str]:
    yield f"{path}: {batch.accepted:,} readings" + ("" if new is None else f", {new:,} of them new or corrected")
    channels, ends = defaultdict(list), defaultdict[str, list[int]](list)
    for (name, channel), points in batch.points.items():
        channels[name].append(channel)
        ends[name] += [min(points)[0], max(points)[0]]
    for name, own in channels.items():
        asset = sensors.asset(name)
        known = "" if sensors.is_logged(asset) else " (not in the log; --asset names another)"
        yield f"  {asset.id}{known}, {period(min(ends[name]), max(ends[name]), batch.settings)}: {', '.join(own)}"
    yield from (f"  {remark}." for remark in remarks)


def period(first: float, last: float, settings: Settings) -> str:
    return " to ".join(f"{datetime.fromtimestamp(time, settings.zone):%Y-%m-%d %H:%M}" for time in (first, last))


def _is_logged_id(name: str, sensors: Sensors) -> bool:
    return any(map(str.isdigit, name)) and sensors.is_logged(sensors.asset(name))


def _asset_in_name(path: Path, site: Site) -> str | None:
    """As in VM-03_2026-05.csv. A kind of machine is too loose a hint."""
    name = path.stem.replace("_", " ")
    mentions = (one for one in site.advisor().assets_in(name) if any(map(str.isdigit, name[one.start : one.end])))
    ids = {asset.id for mention in mentions for asset in mention.assets}
    return ids.pop() if len(ids) == 1 else None
