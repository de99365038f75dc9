"""One step of an asset's record: the lifecycle's changes, and which of them are worth a push."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.settings.sensors import WarningSettings
from bot.state.protocol import DAY_SECONDS
from bot.watch.records import Push, Record
from forecast.warnings.findings import Assessment
from forecast.warnings.lifecycle import step
from forecast.warnings.silence import with_pulses
from forecast.warnings.state import AssetState, Change


def stepped(
    record: Record, assessments: Sequence[Assessment], now: float, settings: WarningSettings, patient: bool
) -> Record:
    """While `patient`, no live channel is called silent."""
    *earlier, seen = (_allowing_delay(each, settings) for each in assessments)
    if seen.time < record.seen_until:  # another worker has seen later readings
        return record
    replayed = AssetState(asset=record.state.asset)
    for each in earlier:
        replayed, _ = step(replayed, each, each.time)
    state = record.state.model_copy(update={"pending": replayed.pending | record.state.pending})
    stale = stale_channels(assessments[-1], now, settings)
    # A false warning that lingered on a weak finding would hide the next real one.
    doubted = {name for warning in state.open if warning.verdict == "false" for name in warning.channels}
    findings = {
        name: None if found and found.strength < 1 and name in doubted else found
        for name, found in seen.findings.items()
        if name not in stale
    }
    state, changes = step(state, replace(seen, findings=findings), now, settings.escalate_minutes * 60)
    if patient:
        live = record.state.pulses.keys() - record.state.silent
        state = state.model_copy(update={"silent": tuple(name for name in state.silent if name not in live)})
        changes = [change for change in changes if change.kind != "silent"]
    new = record.but(state=state, seen_until=seen.time)
    for change in changes:
        new = _with_push(new, change, record.state, settings)
    return new


def stale_channels(seen: Assessment, now: float, settings: WarningSettings) -> tuple[str, ...]:
    return with_pulses(AssetState(asset=""), replace(_allowing_delay(seen, settings), off=False), now).silent


def last_heard(state: AssetState, channels: Collection[str], settings: WarningSettings) -> float:
    return max(state.pulses[name].time for name in channels) - settings.late_minutes * 60


def _allowing_delay(seen: Assessment, settings: WarningSettings) -> Assessment:
    """A reading counts as heard when it is last expected to arrive."""
    delay = settings.late_minutes * 60
    pulses = {name: p.model_copy(update={"time": p.time + delay}) for name, p in seen.pulses.items()}
    breaches = tuple(replace(breach, expires_at=breach.expires_at + delay) for breach in seen.breaches)
    return replace(seen, pulses=pulses, breaches=breaches)


def _with_push(record: Record, change: Change, before: AssetState, settings: WarningSettings) -> Record:
    channels, since = change.channels, 0.0
    if change.kind == "silent":
        # A channel of an old file was never live. One that comes and goes is told of once a day.
        channels = tuple(name for name in channels if name in before.pulses)
        if not channels or change.muted or change.time - record.told_silent_at < DAY_SECONDS:
            return record
        record = record.but(told_silent=channels, told_silent_at=change.time)
        since = last_heard(record.state, channels, settings)
    elif change.kind == "heard":
        channels = tuple(name for name in channels if name in record.told_silent)
        record = record.but(told_silent=tuple(name for name in record.told_silent if name not in channels))
    if (
        change.muted
        or not channels
        or (change.warning and change.warning.verdict == "false" and change.kind == "cleared")
    ):
        return record
    push = Push(key=change.id, kind=change.kind, time=change.time, about=change.warning, channels=channels, since=since)
    return record.but(pushes=(*record.pushes, push))
