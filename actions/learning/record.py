"""A repair worked, or is told in plain words: read it back, take corrections, and save it on a yes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from actions.case import ShowCase
from actions.choices import button, offer
from actions.code import ExplainCode
from actions.learning import drafts
from actions.learning.base import JournalAction
from actions.learning.corrections import is_an_answer, is_correction, read_correction
from actions.learning.matching import card_with_repair, is_own_account
from actions.learning.telling.told import NOTICE_KEYS, Told, asks_to_record, read_told
from actions.mentions import is_identifier, named_cases
from actions.quoting import quote
from actions.references import card_at, card_meant, place_in
from actions.reply import Button, Card, Reply
from actions.turn import Turn
from nlu_models.codes import canonical_code
from nlu_models.normalise import fold

FIXED_COMMAND = re.compile(r"(?:fixed|修好了) ?(\d{1,2})([ab]?)")
_SAVE = ("save record", "保存记录")
_DISCARD = ("discard record", "放弃记录")
_SOMETHING_ELSE = ("something else", "none of those", "none of them", "别的办法", "别的", "都不是")
_FIGURES = ("reported", "downtime_hours", "cost", *NOTICE_KEYS)


class RecordRepair(JournalAction):
    intent = "record"

    def claims(self, text: str, slots: Mapping[str, Any]) -> bool:
        said, asked = fold(text).strip(), slots.get("awaiting") or {}
        if FIXED_COMMAND.fullmatch(said) or said in _SAVE or said in _DISCARD or asks_to_record(said):
            return True
        if said in ("save", "保存"):
            return asked.get("intent") in (None, "diagnose", "record")
        if asked.get("picks_a_cause") and (said in _SOMETHING_ELSE or place_in(text) is not None):
            return is_an_answer(text)
        return is_an_answer(text) if asked.get("wants") == "story" else is_correction(text, slots)

    def act(self, turn: Turn) -> Reply:
        said, shown = fold(turn.text).strip(), turn.slots.get("shown") or []
        if said in (*_SAVE, "save", "保存"):
            return self.confirmed(turn, {})
        if said in _DISCARD:
            return self.declined(turn, {})
        if said in _SOMETHING_ELSE:
            return _ask_for_story(turn)
        if fixed := FIXED_COMMAND.fullmatch(said):
            card = card_at(int(fixed[1]), shown)
            return _worked(turn, card, {}, int(fixed[2] == "b")) if card else _ask_which(turn, shown)
        if is_correction(turn.text, turn.slots) and not asks_to_record(said):
            return self._corrected(turn)
        return _told(turn, read_told(turn.text, turn.knowledge, turn.now), shown)

    def confirmed(self, turn: Turn, asked: Mapping[str, Any]) -> Reply:
        stage = drafts.stage_of(turn.slots)
        if stage is None or asked.get("wants") == "story":
            return _ask_for_story(turn)
        case = drafts.draft_in(turn.slots)
        if stage == "unfinished":
            return drafts.amend(turn, case, {})
        after_id = drafts.get_after_id(turn.slots)
        record = turn.desk.journal.save(case, turn.words.language, after_id)
        drafts.keep(turn, case, "saved", after_id)
        return drafts.saved(turn, record)

    def declined(self, turn: Turn, asked: Mapping[str, Any]) -> Reply:
        stage = drafts.stage_of(turn.slots)
        if stage == "saved" and not asked and (earlier := turn.desk.journal.repeated(drafts.draft_in(turn.slots))):
            return drafts.saved(turn, earlier)
        # After a "no" the draft stays, since what was wrong with it often comes next.
        if stage == "read back" and asked and not asked.get("wants"):
            return turn.say("record_declined")
        turn.remember["draft"] = None
        return turn.say("record_discarded")

    def _corrected(self, turn: Turn) -> Reply:
        case = drafts.draft_in(turn.slots)
        if is_identifier(turn.text) and not turn.knowledge.assets_in(turn.text):
            if named_cases(turn.text, turn.knowledge):
                turn.remember["awaiting"] = turn.slots["awaiting"]
                return ShowCase(self._open_desk).reply(turn)
            report = turn.knowledge.code(canonical_code(turn.text.strip()))
            if report.count or report.meanings:
                turn.remember["subject"] = ExplainCode.intent
                return ExplainCode(self._open_desk).reply(turn)
        told = read_correction(turn, case)
        if not told:
            turn.remember["awaiting"] = turn.slots.get("awaiting")
            return turn.say("record_correction_unclear")
        if {"asset", "symptom", "repair"} <= told.keys():
            case = drafts.blank(turn)
        elif told.keys() & {"cause", "repair"}:
            case = replace(case, like=0)
        return drafts.amend(turn, case, told)


def _told(turn: Turn, told: Told, shown: list[Card]) -> Reply:
    # A story with a symptom, a day or an asset of its own is not about the fault that was just discussed.
    named = [asset.id for mention in turn.knowledge.assets_in(told.get("asset", "")) for asset in mention.assets]
    is_elsewhere = "asset" in told and turn.slots.get("asset") not in (None, *named)
    is_earlier = "reported" in told and (told["reported"] or datetime.min).date() != turn.now.date()
    is_same_fault = not (is_elsewhere or is_earlier or asks_to_record(fold(turn.text)))
    picked = card_meant(turn) if shown and is_same_fault else None
    if is_own_account(told, turn.knowledge):
        case = replace(drafts.blank(turn), other=((turn.words.say("record_as_told"), turn.text),))
        if picked and place_in(turn.text) is not None:
            told.pop("symptom", None)
            case = replace(case, cause=picked["cause"] or "")
        if is_same_fault and "symptom" not in told:
            case = replace(case, symptom=drafts.fault_discussed(turn))
            if "cause" not in told and (same := card_with_repair(told["repair"], shown, turn.knowledge)):
                case = replace(drafts.from_card(turn, *same), other=case.other)
        return drafts.amend(turn, case, told)
    figures = {name: told[name] for name in (*_FIGURES, "asset") if name in told}
    if shown and is_same_fault and (turn.slots.get("awaiting") or {}).get("wants") != "story":
        card = picked or (shown[0] if len(shown) == 1 and place_in(turn.text) is None else None)
        return _worked(turn, card, figures) if card else _ask_which(turn, shown)
    faults = {name: told[name] for name in ("symptom", "cause") if turn.knowledge.annotate(told.get(name, "")).spans}
    if not (faults or figures or (is_same_fault and drafts.fault_discussed(turn))):
        return _ask_for_story(turn)
    case = replace(drafts.blank(turn), symptom=drafts.fault_discussed(turn) if is_same_fault else "")
    return drafts.amend(turn, case, faults | figures)


def _worked(turn: Turn, card: Card, told: Told, which_repair: int = 0) -> Reply:
    if which_repair >= max(len(card["repairs"]), 1):
        which_repair = 0
    reply = drafts.amend(turn, drafts.from_card(turn, card, which_repair), told)
    if len(card["repairs"]) < 2 or drafts.stage_of(turn.remember) != "read back":
        return reply
    repair = quote(card["repairs"][1 - which_repair]["text"], 60)
    other = button(turn, "record_other", rank=card["rank"], letter="ba"[which_repair], repair=repair)
    hint = turn.words.say("record_other_hint", repair=repair, command=other["payload"])
    return replace(reply, text=f"{reply.text}\n{hint}", buttons=[*reply.buttons, other])


def _ask_which(turn: Turn, shown: list[Card]) -> Reply:
    if not shown:
        return _ask_for_story(turn)
    choices = [
        Button(title=drafts.card_title(card, turn.words), payload=turn.words.say("record_fixed", rank=card["rank"]))
        for card in shown
    ]
    reply = offer(turn, "record", turn.words.say("record_which"), choices)
    turn.remember["awaiting"]["picks_a_cause"] = True
    return reply


def _ask_for_story(turn: Turn) -> Reply:
    turn.remember["draft"] = None
    turn.expect("record", wants="story")
    return turn.say("record_tell_me")
