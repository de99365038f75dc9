"""The stored channels, for an administrator."""

from collections.abc import Iterator

from bot.readings.importing import period
from bot.readings.store import Readings
from bot.settings import Settings
from bot.watch.records import Records
from bot.watch.sensors import Sensors
from graph.site import Site


def channel_lines(site: Site, settings: Settings) -> Iterator[str]:
    sensors, readings, records = Sensors(site, settings), Readings(settings.home), Records(site.store.ledger)
    if not sensors.monitored:
        yield "There are no readings yet. Add some with: faultbot readings import FILE"
    for id, monitored in sorted(sensors.monitored.items()):
        yield id + ("" if sensors.is_logged(monitored.asset) else " (not in the log)")
        signals, limits = sensors.signals(id), sensors.limits(id, records.get(id).limits)
        for name in signals:
            extents = (readings.extent(source.id) for source in monitored.sources if source.name == name)
            counts, firsts, lasts = zip(*extents, strict=True)
            signal = " ".join(sensors.concepts(signals[name])) or "unknown"
            own = limits[name].model_dump(exclude_none=True) if name in limits else {}
            details = "".join(f"; {side} limit {value:.10g}" for side, value in own.items())
            if aliases := [alias for alias, channel in monitored.aliases.items() if channel == name != alias]:
                details += f"; also sent as: {', '.join(aliases)}"
            span = period(min(firsts), max(lasts), settings)
            yield f"  {name}: {sum(counts):,} readings, {span}; signal: {signal}{details}"
    used = {place for id in sensors.monitored for place, _, _ in sensors.settings_for(id)}
    for owner, limits_given in settings.warnings.limits.items():
        for name in (name for name in limits_given if (owner, name) not in used):
            yield f'The setting warnings.limits."{owner}"."{name}" fits no channel.'
