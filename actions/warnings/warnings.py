"""The open warnings: listing them, showing one, and handling them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from actions.assets import asset_title
from actions.choices import button
from actions.reply import Reply
from actions.turn import Turn
from actions.warnings.base import WatchAction
from actions.warnings.handling import INTENT, handle, numbered, set_limit
from actions.warnings.items import Notice
from actions.warnings.orders import is_command, limit_in, numbers_in, verb_in
from actions.warnings.phrases import notice_line, silence_line, status_line
from actions.warnings.places import Named, place_titles, places_in
from actions.warnings.pushes import in_full
from nlu_models.normalise import fold

MOST_LISTED = 10
_MOST_BUTTONS = 4
_LONGEST_COMMAND = 150
_UNANSWERED = re.compile(r"unack|not (?:yet )?ack|[未没]有?(?:确认|处理)|待(?:确认|处理)")


class Warnings(WatchAction):
    intent = INTENT

    def claims(self, text: str, slots: Mapping[str, Any]) -> bool:
        return len(text) < _LONGEST_COMMAND and is_command(fold(text))

    def act(self, turn: Turn) -> Reply:
        named = places_in(turn)
        if order := limit_in(fold(turn.text)):
            return set_limit(turn, order, named)
        if verb := verb_in(named.rest):
            return handle(turn, verb, named)
        numbers = numbers_in(named.rest)
        reply = _one(turn, numbered(turn, numbers)[0]) if len(numbers) == 1 else _list(turn, named)
        return replace(reply, private=turn.desk.watch.is_private)


def _one(turn: Turn, notice: Notice) -> Reply:
    turn.remember["asset"] = notice.asset.id
    return in_full(turn, _heading(turn, notice), notice)


def _list(turn: Turn, named: Named) -> Reply:
    watch, say = turn.desk.watch, turn.words.say
    notices = [notice for notice in watch.warnings() if named.holds(notice.asset)]
    kind = "unanswered" if _UNANSWERED.search(named.rest) else "open"
    if kind == "unanswered":
        notices = [notice for notice in notices if not (notice.about.acknowledged_by or notice.about.verdict)]
    silences = [silence for silence in watch.silences() if named.holds(silence.asset)]
    lead = say(f"warnings_{kind}", count=len(notices)) if notices else say(f"warnings_none_{kind}")
    paragraphs = [lead + (say("warnings_where", places=place_titles(turn, named.places)) if named.places else "")]
    paragraphs += [f"{_heading(turn, notice)}\n{notice_line(turn, notice)}" for notice in notices[:MOST_LISTED]]
    paragraphs.append("\n".join(silence_line(turn, silence) for silence in silences[:MOST_LISTED]))
    if unlisted := len(notices[MOST_LISTED:]) + len(silences[MOST_LISTED:]):
        paragraphs.append(say("warnings_more", count=unlisted))
    # "No warnings" must not be taken for "all is well" where nothing is looking.
    if not any(map(named.holds, watch.assets())):
        paragraphs.append(say("warnings_no_sensors"))
    elif not watch.is_running():
        paragraphs.append(say("warnings_not_running"))
    buttons = [button(turn, "warning_show", number=each.number) for each in notices[:_MOST_BUTTONS] if each.number]
    facts = [
        {"number": n.number or None, "asset": n.asset.id, "text": notice_line(turn, n)} for n in notices[:MOST_LISTED]
    ]
    text = "\n\n".join(filter(None, paragraphs))
    return Reply(text, turn.words.language, buttons=buttons, facts={"value": len(notices), "warnings": facts})


def _heading(turn: Turn, notice: Notice) -> str:
    if not notice.number:
        return asset_title(notice.asset)
    status = status_line(turn, notice)
    return turn.words.say("warning_heading", number=notice.number, asset=asset_title(notice.asset), status=status)
