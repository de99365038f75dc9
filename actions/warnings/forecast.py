"""Where an asset's readings are heading."""

from dataclasses import replace
from typing import Any

from actions.assets import asset_title
from actions.reply import Reply
from actions.turn import Turn
from actions.warnings.base import WatchAction
from actions.warnings.causes import with_causes
from actions.warnings.charting import chart_of
from actions.warnings.items import Outlook, Repeat
from actions.warnings.phrases import (
    channel_title,
    channel_titles,
    clock,
    duration,
    figure,
    finding_line,
    limit_title,
    method_title,
    notice_line,
)
from actions.warnings.places import places_in, sensor_asset
from actions.warnings.signals import channels_meant
from graph.directory import Asset

MOST_CHANNELS = 4


class Forecast(WatchAction):
    intent = "forecast"

    def act(self, turn: Turn) -> Reply:
        named, watch, say = places_in(turn), turn.desk.watch, turn.words.say
        asset = sensor_asset(turn, self.intent, named)
        if isinstance(asset, Reply):
            return asset
        outlooks = watch.outlooks(asset.id)
        if not outlooks:
            own = (notice for notice in watch.warnings() if notice.asset == asset and isinstance(notice.about, Repeat))
            lines = [say("outlook_no_readings", asset=asset_title(asset)), *(notice_line(turn, each) for each in own)]
            return Reply("\n".join(lines), turn.words.language)
        channels = [outlook.channel for outlook in outlooks]
        signals = {name: signal for name, signal in watch.signals(asset.id).items() if name in channels}
        meant = channels_meant(named.rest, signals, turn.knowledge.annotate)
        if meant == []:
            listed = channel_titles(turn, asset.id, channels, most=20)
            return turn.say("outlook_no_channel", asset=asset_title(asset), signals=listed)
        chosen = [outlook for outlook in outlooks if meant is None or outlook.channel in meant]
        return _outlook(turn, asset, sorted(chosen, key=_urgency, reverse=True))


def _outlook(turn: Turn, asset: Asset, outlooks: list[Outlook]) -> Reply:
    first, rest = outlooks[0], [outlook.channel for outlook in outlooks[MOST_CHANNELS:]]
    paragraphs = [turn.words.say("outlook_heading", asset=asset_title(asset))]
    paragraphs += [_paragraph(turn, asset, outlook) for outlook in outlooks[:MOST_CHANNELS]]
    paragraphs += [turn.words.say("outlook_others", signals=channel_titles(turn, asset.id, rest))] if rest else []
    text = "\n\n".join(paragraphs)
    is_urgent = first.finding and first.finding.strength >= 1 and not first.stale
    reply = with_causes(turn, text, asset, first.finding) if first.finding and is_urgent else None
    reply = reply or Reply(text, turn.words.language)
    facts = {**reply.facts, "forecast": _facts(asset, first)}
    return replace(reply, facts=facts, buttons=[], attachments=[chart_of(turn, asset, first)])


def _paragraph(turn: Turn, asset: Asset, outlook: Outlook) -> str:
    say, ahead, finding, last = turn.words.say, outlook.ahead, outlook.finding, outlook.times[-1]
    if finding and finding.strength >= 1:
        lines = [finding_line(turn, asset.id, finding)]
    else:
        signal, value = channel_title(turn, asset.id, outlook.channel), figure(outlook.values[-1] or 0)
        lines = [say("finding_reading", signal=signal, value=value, time=clock(turn, last))]
        limits = say("comma").join(limit_title(turn, side, limit) for side, limit in outlook.limits.items())
        if ahead:
            lines.append(say(_prospect(outlook, ahead.values.min(), ahead.values.max()), limits=limits))
    if outlook.stale:
        lines.append(say("outlook_stale", span=duration(turn, turn.desk.watch.now - last)))
    if not ahead and finding and finding.breached:
        return "\n".join(lines)
    if not ahead:
        return "\n".join([*lines, say("outlook_off" if outlook.off else "outlook_waiting")])
    value, low, high = (figure(values[-1]) for values in (ahead.values, ahead.low, ahead.high))
    end, span = clock(turn, ahead.times[-1]), duration(turn, ahead.times[-1] - last)
    lines.append(say("outlook_end", time=end, span=span, value=value, low=low, high=high))
    return "\n".join([*lines, say("method_line", method=method_title(turn, ahead.method))])


def _prospect(outlook: Outlook, lowest: float, highest: float) -> str:
    if not outlook.limits:
        return "outlook_no_limits"
    low, high = outlook.limits.get("low"), outlook.limits.get("high")
    return "outlook_unsure" if (low and lowest < low.value) or (high and highest > high.value) else "outlook_within"


def _urgency(outlook: Outlook) -> tuple[object, ...]:
    return not outlook.stale, outlook.finding.rank if outlook.finding else (), bool(outlook.ahead)


def _facts(asset: Asset, outlook: Outlook) -> dict[str, Any]:
    facts: dict[str, Any] = {"asset": asset.id, "channel": outlook.channel, "reading": outlook.values[-1]}
    if ahead := outlook.ahead:
        rows = {name: getattr(ahead, name).tolist() for name in ("times", "values", "low", "high")}
        facts |= {"method": ahead.method, **rows, "reaches_at": outlook.finding and outlook.finding.reaches_at}
    return facts
