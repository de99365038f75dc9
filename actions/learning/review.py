"""A supervisor lists, approves and rejects what colleagues with no role have recorded."""

import re
from collections.abc import Mapping
from typing import Any

from actions.learning import duplicates
from actions.learning.base import JournalAction
from actions.learning.describing import RECORD_ID, for_review, ids_in, review_buttons, summary
from actions.references import LAST, place_in
from actions.refusal import Refused
from actions.reply import Reply
from actions.turn import Turn
from nlu_models.normalise import fold

PAGE = 5

_VERB = (
    r"(?:please |请)?(?P<every>全部|全都|都)?"
    r"(?:(?P<approve>approve|accept|批准|(?:审核|审批)?通过|同意)|reject|decline|驳回|拒绝|不通过)"
)
_IDS = rf"{RECORD_ID}(?:(?:[ ,、和]| and )+{RECORD_ID})*"
# The whole message must be an order: "anything to approve?" and 通过率 are none.
_ORDER = re.compile(
    rf"{_VERB} ?(?:(?P<ids>{_IDS})(?:[ ,:]+(?P<reason>.+))?|(?P<all>all|them all|全部|所有)(?: records| of them|记录)?"
    r"|(?P<place>(?:the )?(?:first|second|third|fourth|fifth|last)|第.[条个]|最后一[条个])(?: one| record| entry|记录)?"
    r"|(?:it|(?:that|this)(?: one| record| entry)?|[这那][条个](?:记录)?)?)[.。!]?",
    re.DOTALL,
)
_LIST = ("review", "审核", "待审核")


class Review(JournalAction):
    intent = "review"

    def claims(self, text: str, slots: Mapping[str, Any]) -> bool:
        said = fold(text).strip()
        order = _ORDER.fullmatch(said)
        # "Reject 2 stuck" may be a fault on a packing line.
        is_sure = order and (slots.get("subject") == "review" or "chat" in (order["ids"] or ""))
        return bool(is_sure) or said in _LIST or bool(duplicates.COMMAND.fullmatch(said))

    def act(self, turn: Turn) -> Reply:
        text = turn.text.strip()
        if command := duplicates.COMMAND.fullmatch(fold(text)):
            return duplicates.run_command(turn, command)
        order = _ORDER.fullmatch(fold(text))
        if not order or not (ids := _meant(order, turn.slots.get("reviewing") or [])):
            return _listing(turn)
        reason = text[order.start("reason") :] if order["reason"] else ""
        lines = [_decide(turn, id, bool(order["approve"]), reason) for id in ids[: 2 * PAGE]]
        if left := len(turn.desk.journal.waiting()):
            lines.append(turn.words.say("review_left", count=left))
        return Reply("\n".join(lines), turn.words.language)


def _meant(order: re.Match[str], listed: list[str]) -> list[str]:
    """Unless it is named, only a record that the asker has been shown."""
    if order["ids"]:
        return ids_in(order["ids"])
    if place := order["place"] and place_in(order["place"]):
        return listed[-1:] if place == LAST else listed[place - 1 : place]
    return listed if order["all"] or order["every"] or len(listed) == 1 else []


def _decide(turn: Turn, id: str, approve: bool, reason: str) -> str:
    try:
        record = turn.desk.journal.review(id, approve, reason)
    except Refused as refusal:
        if refusal.phrase != "review_unknown":
            raise
        return turn.words.say(refusal.phrase, **refusal.values)
    if not record.is_news:
        return turn.words.say(f"review_{record.status}_already", id=id)
    return turn.words.say(
        "review_approved" if record.status == "saved" else "review_rejected", record=summary(record, turn.words)
    )


def _listing(turn: Turn) -> Reply:
    words, waiting = turn.words, turn.desk.journal.waiting()
    page = waiting[:PAGE]
    turn.remember["reviewing"] = [record.case.id for record in page]
    pair_count = len(turn.desk.journal.list_duplicates())
    reminders = [words.say("duplicates_waiting", count=pair_count)] if pair_count else []
    if not page:
        return Reply("\n".join([words.say("review_none"), *reminders]), words.language)
    lead = words.say("review_lead" if page == waiting else "review_lead_some", count=len(waiting), shown=len(page))
    paragraphs = [lead, *(for_review(record, words) for record in page), words.say("review_how", id=page[0].case.id)]
    buttons = [button for record in page for button in review_buttons(record, words)]
    return Reply("\n\n".join([*paragraphs, *reminders]), words.language, buttons=buttons)
