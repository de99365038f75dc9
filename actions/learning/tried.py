"""A suggestion did not help: give the next ones at once, and offer to record the attempt."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from actions.choices import button
from actions.diagnose import after_trying, is_cleared
from actions.findings import parts_named
from actions.learning import drafts
from actions.learning.base import JournalAction
from actions.learning.describing import details
from actions.learning.matching import card_with_repair, is_own_account
from actions.learning.telling.told import read_told
from actions.references import card_at, card_meant, place_in
from actions.refusal import Refused
from actions.reply import Reply
from actions.turn import Turn
from graph.case import Case
from nlu_models.normalise import fold

_TRIED = re.compile(r"(?:tried|试过了) ?(\d{1,2})")
# With a number in it, it may be about another asset.
_DONE_BUT_STILL = re.compile(
    r"(?!.*\d)(?:(?:i |we |already )*[a-z]+ed .{1,40}\bstill\b|.{1,12}[了过].{0,12}还是).{1,20}$"
)
_ALL = re.compile(r"\b(?:none|neither|all (?:of|three|these|those)|them all|both|everything)\b|都(?!已?[经正])|全部")
# Looking at something and finding it sound is no repair.
_ONLY_LOOKED = re.compile(
    r"\b(?:check|look|inspect|measur|rul(?:e|ed) out)|\bnot (?:that|it|the)\b|查|看过|量过|排除|不是"
)


class Tried(JournalAction):
    intent = "tried"

    def claims(self, text: str, slots: Mapping[str, Any]) -> bool:
        said = fold(text).strip()
        if _DONE_BUT_STILL.match(said) and slots.get("subject") in ("diagnose", "repair", "tried"):
            return any(fold(part) in said for card in slots.get("shown") or () for part in card["parts"])
        return bool(_TRIED.fullmatch(said))

    def act(self, turn: Turn) -> Reply:
        said, shown = fold(turn.text).strip(), turn.slots.get("shown") or []
        command = _TRIED.fullmatch(said)
        place = int(command[1]) if command else place_in(turn.text)
        told = {} if command else read_told(turn.text, turn.knowledge, turn.now)
        is_own = place is None and is_own_account(told, turn.knowledge)
        same = card_with_repair(told["repair"], shown, turn.knowledge) if is_own else None
        if is_own and not same:
            case = replace(drafts.blank(turn), symptom=drafts.fault_discussed(turn))
            parts = parts_named(turn.knowledge.annotate(told["repair"]))
            if told.keys() & {"asset", "reported"} or not any(is_cleared(turn, card, parts) for card in shown):
                return drafts.amend(turn, case, told | {"in_vain": True})
            attempt = replace(case, repair=told["repair"], in_vain=True)
            return _with_offer(turn, after_trying(turn, [], parts), attempt)
        if not shown:
            return turn.say("tried_nothing_shown")
        if place is None and not same and _ALL.search(said):
            return after_trying(turn, shown)
        meant = card_meant(turn)
        parts = parts_named(turn.knowledge.annotate(turn.text))
        if parts and place is None and (_ONLY_LOOKED.search(said) or not (same or meant)):
            return after_trying(turn, [meant] if meant else [], parts)  # the part may be in several causes, or in none
        card, which_repair = same or ((meant or shown[0]) if place is None else card_at(place, shown), 0)
        if not card:
            return turn.say("tried_no_such", count=len(shown))
        attempt = replace(drafts.from_card(turn, card, which_repair), in_vain=True)
        reply = after_trying(turn, [card])
        return _with_offer(turn, reply, attempt) if attempt.repair and not _ONLY_LOOKED.search(said) else reply


def _with_offer(turn: Turn, reply: Reply, attempt: Case) -> Reply:
    """A question that the suggestions end with keeps the plain yes and no, so saving has a word of its own."""
    journal = turn.desk.journal
    try:
        if not turn.asker.writes or journal.repeated(attempt):
            return reply
    except Refused:  # it would need an asset, and the suggestions must not wait for that
        return reply
    drafts.keep(turn, attempt, "read back")
    if not turn.remember.get("awaiting"):
        turn.expect("record")
    offer = f"{turn.words.say('tried_offer')}\n{details(journal.completed(attempt), turn.words)}"
    return replace(
        reply,
        text=f"{reply.text}\n\n{offer}",
        closing=f"{reply.closing}\n\n{offer}".strip() if reply.cards else reply.closing,
        buttons=[*reply.buttons, button(turn, "record_save")],
    )
