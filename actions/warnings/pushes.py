"""A warning in full, and the other things that are pushed."""

import logging
from dataclasses import replace

from actions.assets import asset_title
from actions.choices import button
from actions.quoting import quote
from actions.reply import Reply
from actions.turn import Turn
from actions.warnings.causes import with_causes
from actions.warnings.charting import chart_of
from actions.warnings.items import Notice, Repeat, Silence
from actions.warnings.phrases import channel_titles, method_title, notice_line, silence_line

log = logging.getLogger(__name__)

_BUTTONS = ("warning_ack", "warning_mute", "warning_real", "warning_false")
_MOST_CASES = 6


def notice_push(turn: Turn, kind: str, notice: Notice) -> Reply:
    heading = turn.words.say(f"push_{kind}", number=notice.number, asset=asset_title(notice.asset))
    if kind == "cleared" and not isinstance(notice.about, Repeat):
        signals = channel_titles(turn, notice.asset.id, notice.about.channels)
        reply = Reply(f"{heading}\n{turn.words.say('push_recovered', signals=signals)}", turn.words.language)
        names = () if notice.about.verdict else _BUTTONS[2:]
        return replace(reply, buttons=[button(turn, name, number=notice.number) for name in names])
    return in_full(turn, heading, notice)


def silence_push(turn: Turn, kind: str, silence: Silence) -> Reply:
    if kind == "silent":
        return turn.say("push_silent", line=silence_line(turn, silence))
    signals = channel_titles(turn, silence.asset.id, silence.channels)
    return turn.say("push_heard", asset=quote(silence.asset.id, 60), signals=signals)


def in_full(turn: Turn, heading: str, notice: Notice) -> Reply:
    say, about, asset = turn.words.say, notice.about, notice.asset
    lines = [heading, notice_line(turn, notice)]
    buttons = [button(turn, name, number=notice.number) for name in _BUTTONS if notice.number and turn.asker.writes]
    if isinstance(about, Repeat):
        lines += [*_case_lines(turn, about), say("repeat_advice")]
        return Reply("\n".join(lines), turn.words.language, buttons=buttons)
    finding = about.finding
    if others := [channel for channel in about.channels if channel != finding.channel]:
        lines.append(say("finding_others", signals=channel_titles(turn, asset.id, others)))
    if not finding.breached:
        method = "wear" if finding.kind == "wear" else finding.method
        lines.append(say("method_line", method=method_title(turn, method)))
    try:
        outlooks = (each for each in turn.desk.watch.outlooks(asset.id) if each.channel == finding.channel)
        charts = [chart_of(turn, asset, replace(outlook, finding=finding)) for outlook in outlooks]
    except Exception:  # a failed forecast must not hold back the warning
        log.exception("Could not chart %s of %s", finding.channel, asset.id)
        charts = []
    return replace(with_causes(turn, "\n".join(lines), asset, finding), buttons=buttons, attachments=charts)


def _case_lines(turn: Turn, repeat: Repeat) -> list[str]:
    cases = (stored.case for stored in turn.knowledge.cases(repeat.cases[:_MOST_CASES]))
    return [
        f"• {case.reported:%m-%d} {quote(case.label, 120)} {quote(case.repair or case.narrative, 90)}".rstrip()
        for case in cases
        if case.reported
    ]
