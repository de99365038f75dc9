"""A case on its way to being saved. The `draft` slot holds it, with how far it has come."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, Literal

from actions.assets import asset_meant
from actions.choices import button
from actions.learning.describing import details
from actions.learning.items import Record, case_json, json_case
from actions.learning.legacy_costs import extract_cost
from actions.learning.telling.costs import without_sums
from actions.learning.telling.told import NOTICE_KEYS, Told
from actions.mentions import is_identifier
from actions.quoting import quote
from actions.refusal import Refused
from actions.reply import Card, Reply
from actions.turn import Turn
from actions.wording import Wording
from graph.case import Case
from graph.directory import Asset

Stage = Literal["unfinished", "read back", "saved"]

# Choosing the same suggestion again this soon after saving it is a second press of its button, and no second repair.
_REPEATED_PRESS_INTERVAL = timedelta(minutes=10)


def stage_of(slots: Mapping[str, Any]) -> Stage | None:
    return slots["draft"]["stage"] if slots.get("draft") else None


def draft_in(slots: Mapping[str, Any]) -> Case:
    case = json_case(slots["draft"]["case"])
    return case if "after_id" in slots["draft"] else extract_cost(case)  # version 0.1.0 stored no after_id


def keep(turn: Turn, case: Case, stage: Stage, after_id: str = "") -> None:
    """`after_id` is the asker's earlier record of the same repair, which the read-back named."""
    turn.remember["draft"] = {"stage": stage, "case": case_json(case), "after_id": after_id}


def get_after_id(slots: Mapping[str, Any]) -> str:
    return str((slots.get("draft") or {}).get("after_id", ""))


def blank(turn: Turn) -> Case:
    """An asset that was only mentioned, with no fault or suggestion, is no safe guess."""
    is_discussed = turn.slots.get("fault") or turn.slots.get("shown")
    return Case(reported=turn.now, asset=(is_discussed and turn.slots.get("asset")) or "")


def from_card(turn: Turn, card: Card, which_repair: int = 0) -> Case:
    repair = card["repairs"][which_repair] if which_repair < len(card["repairs"]) else None
    case = blank(turn)
    # A question about a part or a code may be about any machine.
    if case.asset and card["probability"] is None and not turn.knowledge.has_happened_on(card["key"], case.asset):
        case = replace(case, asset="")
    return replace(
        case,
        symptom=fault_discussed(turn),
        cause=card["cause"] or "",
        repair=repair["text"] if repair else "",
        like=repair["case"] if repair else next((case["number"] for case in card["cases"]), 0),
    )


def amend(turn: Turn, case: Case, told: Told) -> Reply:
    """Puts what was told into the case, and then asks for what is missing, or else reads it back."""
    if "asset" in told and case.asset:
        case = replace(case, symptom=_without_id(turn, case.symptom, case.asset))
    case = replace(case, **{name: value for name, value in told.items() if name not in NOTICE_KEYS})
    if named := told.get("asset"):
        keep(turn, replace(case, asset=""), "unfinished")
        mentions = turn.knowledge.assets_in(named)
        # An asset that the log lacks stays as it was typed: it may be a new one.
        if any(mention.assets for mention in mentions):
            # A choice then comes back as a correction.
            meant = asset_meant(replace(turn, text=f"asset: {named}"), "record")
            if isinstance(meant, Reply):
                return meant
            case = replace(case, asset=meant.id if isinstance(meant, Asset) else named)
    keep(turn, case, "unfinished")
    if not (case.repair or case.like):
        turn.expect("record", wants="repair")
        return turn.say("record_what_done")
    if not case.reported:
        turn.expect("record", wants="reported")
        return turn.say("record_which_day")
    try:
        return read_back(turn, case, [key for key in NOTICE_KEYS if key in told])
    except Refused:  # the asset is not one of the asker's
        turn.expect("record", wants="asset")
        return turn.say("record_foreign_asset" if case.asset else "record_which_asset", name=quote(case.asset, 40))


def read_back(turn: Turn, case: Case, notice_keys: Sequence[str] = ()) -> Reply:
    words, journal = turn.words, turn.desk.journal
    earlier = journal.repeated(case)
    if earlier and case.like and turn.now - earlier.time < _REPEATED_PRESS_INTERVAL:
        keep(turn, case, "saved")
        return saved(turn, earlier)
    keep(turn, case, "read back", earlier.case.id if earlier else "")
    turn.expect("record")
    lines = [words.say("record_read_back"), details(journal.completed(case), words)]
    lines += [words.say(f"record_{key}") for key in notice_keys]
    if case.asset and not _is_known(turn, case.asset):
        lines.append(words.say("record_new_asset", name=quote(case.asset, 40)))
    if earlier:
        lines.append(words.say("record_similar", id=earlier.case.id))
    elif other := journal.find_same_job(case):
        lines.append(words.say("record_same_job", id=other.id, by=other.recorded_by))
    lines.append(words.say("record_confirm" if turn.asker.writes else "journal_read_only"))
    buttons = [button(turn, "record_save"), button(turn, "record_discard")] if turn.asker.writes else []
    return Reply("\n".join(lines), words.language, buttons=buttons)


def saved(turn: Turn, record: Record) -> Reply:
    phrase = f"record_{record.status}" if record.is_news else f"record_{record.status}_already"
    reply = turn.say(phrase, id=record.case.id)
    if record.order_label:
        merge_note = turn.words.say("record_merged", id=record.case.id, order=record.order_label)
        reply = replace(reply, text=f"{reply.text}\n{merge_note}")
    return replace(reply, buttons=[button(turn, "record_undo", id=record.case.id)], facts={"case": record.case.id})


def _without_id(turn: Turn, symptom: str, asset: str) -> str:
    for mention in reversed(turn.knowledge.assets_in(symptom)):
        if [each.id for each in mention.assets] == [asset] and is_identifier(symptom[mention.start : mention.end]):
            symptom = f"{symptom[: mention.start]}{symptom[mention.end :].lstrip(' :：,，')}".strip()
    return symptom


def _is_known(turn: Turn, id: str) -> bool:
    return any(asset.id == id for asset in turn.knowledge.directory().assets)


def fault_discussed(turn: Turn) -> str:
    """Cards without a probability answered a question about a part or a code, and not about the last fault."""
    is_last = all(card["probability"] is not None for card in turn.slots.get("shown") or ())
    fault, _ = without_sums(", ".join((turn.slots.get("fault") or "").splitlines()))
    return fault.strip(" ,，") if is_last else ""


def card_title(card: Card, words: Wording) -> str:
    return quote(card["cause"] or next((repair["text"] for repair in card["repairs"]), words.say("no_cause")), 60)
