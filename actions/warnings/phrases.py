"""Readings, times and findings in words."""

import math
from datetime import datetime
from typing import TYPE_CHECKING

from actions.quoting import quote
from actions.turn import Turn
from actions.warnings.items import Limit, Notice, Repeat, Side, Silence
from actions.warnings.signals import in_words, signal_title

if TYPE_CHECKING:
    from forecast.warnings.state import Finding


def figure(value: float) -> str:
    """To three digits, or all those before the point."""
    places = max(2 - math.floor(math.log10(abs(value))), 0) if value else 0
    return f"{value:,.{min(places, 8)}f}"


def clock(turn: Turn, time: float) -> str:
    local = datetime.fromtimestamp(time, turn.desk.watch.zone)
    day = "" if local.date() == turn.now.date() else "%m-%d " if local.year == turn.now.year else "%Y-%m-%d "
    return local.strftime(f"{day}%H:%M")


def duration(turn: Turn, seconds: float) -> str:
    if seconds < 100:
        return turn.words.say("span_seconds", count=max(round(seconds), 1))
    unit, size = ("minutes", 60) if seconds < 6000 else ("hours", 3600) if seconds < 48 * 3600 else ("days", 86400)
    return turn.words.say(f"span_{unit}", count=round(seconds / size))


def channel_title(turn: Turn, asset: str, channel: str) -> str:
    signals = turn.desk.watch.signals(asset)
    signal = signals.get(channel, in_words(channel))
    is_shared = sum(other == signal for other in signals.values()) > 1
    title = signal_title(signal, turn.words.language, turn.knowledge.annotate)
    return f"{title} ({quote(channel, 40)})" if is_shared else title


def channel_titles(turn: Turn, asset: str, channels: tuple[str, ...] | list[str], most: int = 8) -> str:
    titles = [channel_title(turn, asset, channel) for channel in channels[:most]]
    return turn.words.say("comma").join(titles) + "…" * (len(channels) > most)


def limit_title(turn: Turn, side: Side, limit: Limit) -> str:
    value = f"{limit.value:,.10g}" if limit.own else figure(limit.value)
    return turn.words.say(f"limit_{side}_{'own' if limit.own else 'learned'}", value=value)


def method_title(turn: Turn, method: str) -> str:
    return turn.words.say(f"method_{method.replace(' ', '_')}")


def finding_line(turn: Turn, asset: str, finding: Finding) -> str:
    """The reading, the limit, and when it will be reached."""
    say, side = turn.words.say, side_of(finding)
    signal = channel_title(turn, asset, finding.channel)
    parts = [say("finding_reading", signal=signal, value=figure(finding.reading), time=clock(turn, finding.time))]
    if finding.expected is not None:
        parts.append(say(f"finding_departed_{side}", expected=figure(finding.expected)))
    limit = "" if finding.limit is None else limit_title(turn, side, Limit(finding.limit, finding.own_limit))
    if finding.reaches_at is None:
        parts.append(say("finding_not_in_sight", limit=limit))
    elif finding.reaches_at <= finding.time:
        parts.append(say("finding_passed", limit=limit))
    else:
        left, time = finding.reaches_at - turn.desk.watch.now, clock(turn, finding.reaches_at)
        when = say("finding_in", span=duration(turn, left), time=time) if left > 0 else say("finding_at", time=time)
        parts.append(say("finding_wear" if finding.kind == "wear" else "finding_reaches", limit=limit, when=when))
    return say("sentence_gap").join(parts)


def side_of(finding: Finding) -> Side:
    return "high" if finding.direction == "up" else "low"


def notice_line(turn: Turn, notice: Notice) -> str:
    about = notice.about
    if isinstance(about, Repeat):
        return turn.words.say("repeat_line", cause=quote(about.cause, 80), count=len(about.cases))
    return finding_line(turn, notice.asset.id, about.finding)


def status_line(turn: Turn, notice: Notice) -> str:
    say, about = turn.words.say, notice.about
    states = [
        about.cleared_at and say("status_cleared", time=clock(turn, about.cleared_at)),
        about.acknowledged_by and say("status_acknowledged", person=quote(about.acknowledged_by, 60)),
        about.verdict and say(f"status_{about.verdict}"),
        notice.muted_until > turn.desk.watch.now and say("status_muted", time=clock(turn, notice.muted_until)),
    ]
    return say("comma").join(state for state in states if state) or say("status_unanswered")


def silence_line(turn: Turn, silence: Silence) -> str:
    signals = channel_titles(turn, silence.asset.id, silence.channels)
    since = clock(turn, silence.since)
    return turn.words.say("silence_line", asset=quote(silence.asset.id, 60), signals=signals, time=since)
