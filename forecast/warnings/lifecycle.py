"""How findings open, feed, escalate and clear an asset's warnings."""

import hashlib
from collections.abc import Iterable, Iterator

from forecast.warnings.breaches import Breach
from forecast.warnings.findings import Assessment
from forecast.warnings.silence import with_pulses
from forecast.warnings.state import AssetState, Change, ChangeKind, Finding, SensorWarning

ESCALATE_AFTER = 30 * 60.0  # seconds
# These three count steps of the readings, so it does not matter how often `step` is called.
PERSIST = 3
CALM = 12
TOGETHER = 60  # a channel that goes wrong this soon after another shares its problem

_MOST_CLOSED = 20


def step(
    state: AssetState, seen: Assessment, now: float, escalate_after: float = ESCALATE_AFTER
) -> tuple[AssetState, list[Change]]:
    """The state after this assessment, and what changed. Repeating a step changes nothing more."""
    after = with_pulses(state, seen, now)
    findings = {channel: found for channel, found in seen.findings.items() if channel not in after.silent}
    muted = now < state.muted_until
    firm = {name: found for name, found in findings.items() if found and found.strength >= 1}
    pending = {name: state.pending.get(name, after.pulses[name].time) for name in firm}
    ripe = [firm[name] for name, since in pending.items() if _has_lasted(after, name, since)]

    breaches = [breach for breach in seen.breaches if now <= breach.expires_at]
    findings |= {breach.finding.channel: breach.finding for breach in breaches if breach.is_ongoing}

    warnings = [_followed(warning, findings, after, seen, now) for warning in state.open]
    breach_times = dict(state.breach_times)
    for breach in breaches:
        warnings = _apply_breach(warnings, breach, breach_times.get(breach.key, 0.0), state.asset, seen, now)
        breach_times[breach.key] = max(breach.finding.time, breach_times.get(breach.key, 0.0))
    covered = {channel for warning in warnings for channel in warning.channels}
    if new := [found for found in ripe if found.channel not in covered]:
        warnings = _with_new(warnings, new, min(pending[found.channel] for found in new), state.asset, seen, now)
    changes = list(_silences(state, after, now))
    # A mute silences the breaches that people know of. The first breach on any other channel is pushed regardless.
    known_breaches = {*state.muted_breaches, *_list_pushed_breaches(state.open)}
    for index, warning in enumerate(warnings):
        pending_breach = warning.unannounced_breach
        is_muted = muted and (pending_breach is None or pending_breach.channel in known_breaches)
        own_limit = any(
            found.own_limit and found.kind == "limit" and found.channel in warning.channels for found in ripe
        )
        warnings[index], kind = _told(warning, own_limit, is_muted, now, escalate_after)
        if kind:
            changes.append(_change(kind, warnings[index], now, is_muted or not warnings[index].announced))
    update = {
        "open": tuple(warning for warning in warnings if warning.cleared_at is None),
        "closed": (*state.closed, *(each for each in warnings if each.cleared_at is not None))[-_MOST_CLOSED:],
        "pending": pending,
        "breach_times": breach_times,
        "muted_breaches": tuple(sorted({*known_breaches, *_list_pushed_breaches(warnings)})) if muted else (),
    }
    return after.model_copy(update=update), changes


def _list_pushed_breaches(warnings: Iterable[SensorWarning]) -> list[str]:
    """Return the channel of each warning whose finding is a breach that has been announced."""
    return [each.finding.channel for each in warnings if each.finding.breached and not each.unannounced_breach]


def _has_lasted(state: AssetState, channel: str, since: float) -> bool:
    pulse = state.pulses[channel]
    return pulse.time - since > (PERSIST - 0.5) * pulse.spacing


def _followed(
    warning: SensorWarning, findings: dict[str, Finding | None], state: AssetState, seen: Assessment, now: float
) -> SensorWarning:
    """Only readings clear a warning: a stop or a silence leaves it as it is."""
    if found := [finding for channel in warning.channels if (finding := findings.get(channel))]:
        return warning.model_copy(update={"finding": max(found, key=lambda each: each.rank), "calm_since": None})
    if any(channel not in findings for channel in warning.channels):
        return warning.model_copy(update={"calm_since": None})
    since = seen.time if warning.calm_since is None else warning.calm_since
    # Raw readings may come far more often than the steps of the grid.
    has_recovered = warning.finding.breached and any(
        breach.finding.channel == warning.finding.channel and breach.recovered_at > breach.finding.time
        for breach in seen.breaches
    )
    is_cleared = has_recovered or seen.time - since >= CALM * seen.step
    return warning.model_copy(update={"calm_since": since, "cleared_at": now if is_cleared else None})


def _apply_breach(
    warnings: list[SensorWarning], breach: Breach, previous_time: float, asset: str, seen: Assessment, now: float
) -> list[SensorWarning]:
    """Queue a push for a new breach, whatever was said of earlier warnings. `previous_time` is from breach_times."""
    finding = breach.finding
    target = next((each for each in warnings if each.cleared_at is None and finding.channel in each.channels), None)
    if finding.time <= previous_time or (target and not breach.is_new_since(previous_time)):
        return warnings
    if not target and warnings and _can_join(warnings[-1], finding.time, seen):
        target = warnings[-1]
    if not target:
        warning_id = _id(asset, breach.key, finding.time)
        target = SensorWarning(
            id=warning_id, asset=asset, opened_at=now, finding=finding, channels=(), grew_at=seen.time
        )
        warnings = [*warnings, target]
    update: dict[str, object] = {"finding": finding, "unannounced_breach": finding, "calm_since": None}
    if finding.channel not in target.channels:
        update |= {"channels": (*target.channels, finding.channel), "grew_at": seen.time}
    if target.verdict == "false":  # the verdict was given before this breach
        update |= {"verdict": None, "acknowledged_by": None, "escalated": False, "opened_at": now}
    return [target.model_copy(update=update) if each is target else each for each in warnings]


def _can_join(warning: SensorWarning, time: float, seen: Assessment) -> bool:
    """A breach joins no warning that has been answered or escalated, as it would then never be escalated."""
    is_handled = warning.cleared_at or warning.acknowledged_by or warning.verdict or warning.escalated
    return not is_handled and time - warning.grew_at <= TOGETHER * seen.step


def _with_new(
    warnings: list[SensorWarning], new: list[Finding], since: float, asset: str, seen: Assessment, now: float
) -> list[SensorWarning]:
    channels = tuple(found.channel for found in new)
    lead = max(new, key=lambda found: found.rank)
    latest = warnings[-1] if warnings and warnings[-1].cleared_at is None else None
    if latest and (since - latest.grew_at <= TOGETHER * seen.step or "wear" in (lead.kind, latest.finding.kind)):
        finding = max(lead, latest.finding, key=lambda found: found.rank)
        grown = {"channels": latest.channels + channels, "grew_at": seen.time, "finding": finding, "calm_since": None}
        return [*warnings[:-1], latest.model_copy(update=grown)]
    opened = SensorWarning(
        id=_id(asset, since),
        asset=asset,
        opened_at=now,
        finding=lead,
        channels=channels,
        grew_at=seen.time,
    )
    return [*warnings, opened]


def _told(
    warning: SensorWarning, own_limit: bool, muted: bool, now: float, escalate_after: float
) -> tuple[SensorWarning, ChangeKind | None]:
    """What is due to be said of it. A mute holds that back until the mute ends."""
    if warning.cleared_at is not None:
        return warning, "cleared"
    if muted:
        return warning, None
    if breach := warning.unannounced_breach:
        update = {"finding": breach, "unannounced_breach": None, "announced": True, "own_limit_told": True}
        if warning.announced:
            return warning.model_copy(update=update), "breached" if warning.own_limit_told else "worsened"
        return warning.model_copy(update=update | {"opened_at": now}), "opened"
    if not warning.announced:
        return warning.model_copy(update={"announced": True, "opened_at": now, "own_limit_told": own_limit}), "opened"
    if own_limit and not warning.own_limit_told:
        return warning.model_copy(update={"own_limit_told": True}), "worsened"
    answered = warning.acknowledged_by is not None or warning.verdict is not None
    if not answered and not warning.escalated and now - warning.opened_at >= escalate_after:
        return warning.model_copy(update={"escalated": True}), "escalated"
    return warning, None


def _change(kind: ChangeKind, warning: SensorWarning, now: float, muted: bool) -> Change:
    # One warning can be breached again, and escalated again after a breach has overruled a verdict.
    finding = warning.finding
    suffixes = {"breached": _id(finding.channel, finding.time, str(finding.limit)), "escalated": _id(warning.opened_at)}
    return Change(
        id="-".join(filter(None, (warning.id, kind, suffixes.get(kind)))),
        kind=kind,
        asset=warning.asset,
        time=now,
        channels=warning.channels,
        warning=warning,
        muted=muted,
    )


def _silences(before: AssetState, after: AssetState, now: float) -> Iterator[Change]:
    moved: dict[ChangeKind, set[str]] = {
        "silent": set(after.silent) - set(before.silent),
        "heard": set(before.silent) - set(after.silent),
    }
    for kind, channels in moved.items():
        if channels:
            first = min(channels)
            last_heard = (after if kind == "silent" else before).pulses[first].time
            yield Change(
                id=f"{_id(after.asset, first, last_heard)}-{kind}",
                kind=kind,
                asset=after.asset,
                time=now,
                channels=tuple(sorted(channels)),
                muted=now < before.muted_until,
            )


def _id(*parts: str | float) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()[:12]
