"""Keeps stored warnings and limits attached when names are merged or channels are removed."""

from collections.abc import Iterable, Mapping
from functools import partial

from bot.watch.records import Record, Records
from bot.watch.sensors import Sensors


def merge_asset_spellings(records: Records, sensors: Sensors) -> dict[str, Record]:
    """Move each record that is stored under another spelling of its asset, and return all records by asset id."""
    by_asset = records.all()
    for name in [name for name in by_asset if sensors.asset(name).id != name]:
        asset_id = sensors.asset(name).id
        by_asset[asset_id] = records.update(asset_id, partial(_merge_record, source=by_asset.pop(name)))
        records.delete(name)
    return by_asset


def rename_channels(record: Record, aliases: Mapping[str, str]) -> Record:
    """Apply `aliases`, and drop the channels that it lacks: they were removed, so their warnings could never clear."""
    state = record.state
    names = {*state.pulses, *(name for warning in state.open for name in warning.channels)}
    if all(aliases.get(name) == name for name in names):
        return record

    def rename(channels: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(aliases[name] for name in channels if name in aliases))

    warnings = []
    for warning in state.open:
        finding = warning.finding
        finding = finding.model_copy(update={"channel": aliases.get(finding.channel, finding.channel)})
        if channels := rename(warning.channels):
            warnings.append(warning.model_copy(update={"channels": channels, "finding": finding}))
    pulses = sorted(state.pulses.items(), key=lambda item: item[1].time)
    update = {
        "open": tuple(warnings),
        "pulses": {aliases[name]: pulse for name, pulse in pulses if name in aliases},
        "silent": rename(state.silent),
    }
    return record.but(state=state.model_copy(update=update), seen_until=0)


def _merge_record(target: Record, source: Record) -> Record:
    """Idempotent, since a crash may come before `source` is deleted. Where both set a limit, `target` wins."""
    known_ids, known_keys = {warning.id for warning in target.warnings}, {push.key for push in target.pushes}
    update: dict[str, object] = {"muted_until": max(target.state.muted_until, source.state.muted_until)}
    for name in ("open", "closed"):
        added = (each for each in getattr(source.state, name) if each.id not in known_ids)
        update[name] = (
            *getattr(target.state, name),
            *(w.model_copy(update={"asset": target.state.asset}) for w in added),
        )
    limits = source.limits | target.limits
    for channel in source.limits.keys() & target.limits.keys():
        limits[channel] = source.limits[channel].model_copy(update=limits[channel].model_dump(exclude_none=True))
    return target.but(
        state=target.state.model_copy(update=update),
        repeats=(*target.repeats, *(each for each in source.repeats if each.id not in known_ids)),
        numbers=source.numbers | target.numbers,
        pushes=(*target.pushes, *(push for push in source.pushes if push.key not in known_keys)),
        limits=limits,
    )
