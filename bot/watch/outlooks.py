"""One asset's channels, as the actions show them."""

from collections.abc import Iterator

import numpy as np

from actions.warnings.items import Limit, Outlook, Side
from bot.readings.store import Readings
from bot.settings import Settings
from bot.watch.examining import Look, Subject, look
from bot.watch.stepping import stale_channels
from forecast.warnings.state import SIGNS

_SIDES: tuple[Side, ...] = ("low", "high")
_LEAST_SHOWN = 144  # rows


def outlooks(subject: Subject, settings: Settings, now: float) -> Iterator[Outlook]:
    found = look(Readings(settings.home), [subject], now)[subject.monitored.asset.id]
    stale = stale_channels(found.seen, now, settings.warnings)
    breaches = {each.finding.channel: each.finding for each in found.seen.breaches if each.is_ongoing}
    for channel in found.seen.pulses:
        column, ahead = found.series.column(channel), found.forecast.channels.get(channel)
        end = np.flatnonzero(np.isfinite(column))[-1] + 1
        shown = slice(max(end - max(_LEAST_SHOWN, 2 * len(ahead.times) if ahead else 0), 0), end)
        times = found.series.times[shown].tolist()
        values = [float(value) if np.isfinite(value) else None for value in column[shown]]
        if breach := breaches.get(channel):
            # The last row is the median of a whole step, so it and the forecast from it may lag behind the breach.
            if breach.limit is not None and SIGNS[breach.direction] * (column[end - 1] - breach.limit) <= 0:
                ahead = None
            values[-1] = breach.reading
        yield Outlook(
            channel=channel,
            times=times,
            values=values,
            limits=dict(_limits(subject, found, channel)),
            ahead=ahead,
            finding=breach or found.seen.findings.get(channel),
            off=found.seen.off,
            stale=channel in stale,
        )


def _limits(subject: Subject, found: Look, channel: str) -> Iterator[tuple[Side, Limit]]:
    learned = found.baseline.channels.get(channel) if found.baseline else None
    for side in _SIDES:
        if (own := getattr(subject.limits.get(channel), side, None)) is not None:
            yield side, Limit(own, True)
        elif learned and learned.normal:
            yield side, Limit(getattr(learned.normal, side), False)
