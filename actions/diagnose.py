"""A fault is described: give its likely causes, and ask what would tell them apart."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from actions.assets import asset_meant
from actions.code import fitting_meanings, meaning_line
from actions.elsewhere import asks_of_another_asset, without_assets
from actions.facts import answer_facts, fault_facts
from actions.findings import parts_named
from actions.first_diagnosis import first_diagnosis, is_sure
from actions.listing import cards_of, listing
from actions.mentions import code_in
from actions.quoting import quote
from actions.recalling import fault_gone_back_to, goes_back, keep_fault
from actions.reply import Card, Reply
from actions.telling import afterthought, is_diagnosing, remember_told, told_from, told_so_far
from actions.turn import QuickAction, Response, Turn
from graph.answer import Diagnosis
from graph.building.signs import Sign, clears
from graph.narrowing import Told

# With causes ruled out and none left above this, the log has run out.
FAR_FETCHED_BELOW = 0.1


class Diagnose(QuickAction):
    intent = "diagnose"

    def claims(self, text: str, slots: Mapping[str, Any]) -> bool:
        return goes_back(text, slots)

    def reply(self, turn: Turn) -> Reply:
        if goes_back(turn.text, turn.slots):
            if earlier := fault_gone_back_to(turn):
                turn.remember["asset"] = earlier["told"]["asset"] or None
                note = turn.words.say("back_to", fault=quote(earlier["fault"].partition("\n")[0], 80))
                return _again(turn, told_from(earlier["told"]), earlier["fault"], [note])
            if not turn.knowledge.annotate(turn.text).faults:
                return turn.say("back_to_nothing")
        if asks_of_another_asset(turn.text, turn.slots, turn.knowledge):
            asset = asset_meant(turn, self.intent)
            if isinstance(asset, Reply):
                return asset
            fault = without_assets(turn.slots["fault"], turn.knowledge)
            return _again(turn, Told(asset=asset.id if asset else ""), fault)
        if added := afterthought(turn):
            return _again(turn, added[1], added[0])
        first = first_diagnosis(turn)
        return diagnosis_reply(turn, first.diagnosis, "nothing_similar", first.told, first.notes)

    def answered(self, turn: Turn, response: Response, asked: Mapping[str, Any]) -> Reply:
        return _again(turn, told_so_far(turn).answering(Sign(*asked["sign"]), str(response)))


def after_trying(turn: Turn, tried: Sequence[Card], sound: Sequence[str] = ()) -> Reply:
    """The same fault, with those causes and parts moved down."""
    told = told_so_far(turn).clearing(sound)
    told = replace(told, tried=tuple(dict.fromkeys((*told.tried, *(card["key"] for card in tried)))))
    if is_diagnosing(turn):
        return _again(turn, told)
    # The causes of a code, or the repairs of a part, have no probabilities to weigh again.
    remember_told(turn, told)
    cards = _flagged(turn, [*turn.slots["shown"], *turn.slots["unshown"]], told)
    cards.sort(key=lambda each: bool(each["flag"]))
    ranked: list[Card] = [{**each, "rank": rank} for rank, each in enumerate(cards, 1)]
    return listing(turn, turn.words.say("further"), ranked, {})


def diagnosis_reply(turn: Turn, diagnosis: Diagnosis, refusal: str, told: Told, notes: Sequence[str] = ()) -> Reply:
    answers, words = diagnosis.answers, turn.words
    cards = _flagged(turn, cards_of(answers, words), told)
    turn.remember["fault"] = diagnosis.question.text
    remember_told(turn, told)
    if answers:
        keep_fault(turn)
        has_searched = any(card["flag"] for card in cards) or told.tried or told.sound
        is_spent = cards[0]["flag"] or (has_searched and (answers[0].probability or 0) < FAR_FETCHED_BELOW)
        verdict = "far_fetched" if is_spent else "likely" if is_sure(diagnosis) else "unsure"
    else:
        verdict = refusal if turn.knowledge.case_count() or turn.asker.workshops else "empty_site"
        turn.desk.journal.note_unanswered(turn.text)
    lines = [*notes, *_code_meaning(turn, diagnosis)]
    if answers and told.asset and told.asset.casefold() not in turn.text.casefold():
        lines.insert(0, words.say("asset_line", asset=quote(told.asset, 60)))
    if diagnosis.category and verdict == "likely":
        lines.append(words.say("category_line", category=quote(diagnosis.category, 40)))
    category = {"category": diagnosis.category} if diagnosis.category else {}
    facts: dict[str, Any] = {**category, "faults": fault_facts(diagnosis.question), "answers": answer_facts(answers)}
    question = ""
    if (sign := diagnosis.ask) and len(answers) > 1 and verdict != "far_fetched":
        # A cause is asked about in the words of its card.
        named = (each.cause for each in answers if (sign.kind, sign.concept) == ("cause", each.key) and each.cause)
        sign = sign._replace(words=next(named, sign.words))
        turn.expect(Diagnose.intent, sign=list(sign))
        facts["question"] = {"kind": sign.kind, "about": sign.words}
        question = words.say("narrow", question=words.say(f"narrow_{sign.kind}", words=quote(sign.words, 60)))
    return listing(turn, "\n".join([*lines, words.say(verdict)]), cards, facts, question)


def _again(turn: Turn, told: Told, fault: str = "", notes: Sequence[str] = ()) -> Reply:
    diagnosis = turn.knowledge.diagnose(fault or turn.slots["fault"], told)
    return diagnosis_reply(turn, diagnosis, "nothing_similar", told, notes)


def _flagged(turn: Turn, cards: list[Card], told: Told) -> list[Card]:
    return [{**card, "flag": _flag(turn, card, told)} for card in cards]


def _flag(turn: Turn, card: Card, told: Told) -> str:
    if card["key"] in told.tried:
        return turn.words.say("flag_tried")
    sound = [*told.sound, *(sign.concept for sign in told.no if sign.kind == "culprit")]
    is_denied = any(sign[:2] == ("cause", card["key"]) for sign in told.no)
    return turn.words.say("flag_ruled_out") if is_denied or is_cleared(turn, card, sound) else ""


def is_cleared(turn: Turn, card: Card, sound: Sequence[str]) -> bool:
    parts = parts_named(turn.knowledge.annotate(card["cause"] or ""))[:1] if sound else []
    return any(clears(other, part) for part in parts for other in sound)


def _code_meaning(turn: Turn, diagnosis: Diagnosis) -> list[str]:
    """What a code in the question means. It helps even when no case is similar."""
    code = code_in(diagnosis.question)
    rows = fitting_meanings(turn.knowledge.code_meanings(code), turn) if code else []
    # With several rows, the meaning depends on a model that was not named.
    return [meaning_line(rows[0], turn.words)] if len(rows) == 1 else []
