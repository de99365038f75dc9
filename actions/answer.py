"""A yes, a no, a don't know or a number: hand it to the action that asked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from actions.choices import choice_named
from actions.desk import OpenDesk
from actions.references import LAST, bare_place, card_at
from actions.repair import repairs_of
from actions.reply import Reply
from actions.responses import consent_in, verdict_in
from actions.turn import ReplyAction, Response, Turn, refusal

_NARROWING = "diagnose"
_LISTING_CAUSES = ("diagnose", "repair", "code", "tried", "record")


class Answer(ReplyAction):
    intent = "answer"
    is_aside = True

    def __init__(self, open_desk: OpenDesk, others: Sequence[ReplyAction]) -> None:
        super().__init__(open_desk)
        self._action_for = {action.intent: action for action in others}

    def claims(self, text: str, slots: Mapping[str, Any]) -> bool:
        response = _response(text, slots)
        if isinstance(response, int) and not _takes_numbers(slots.get("awaiting") or {}):
            # Any other number may be a code or a case.
            return slots.get("subject") in _LISTING_CAUSES and card_at(response, slots.get("shown") or []) is not None
        return response is not None

    def is_quick(self, slots: Mapping[str, Any]) -> bool:
        action = self._action_for.get((slots.get("awaiting") or {}).get("intent", ""))
        return action is None or action.is_quick(slots)

    def reply(self, turn: Turn) -> Reply:
        response, asked = _response(turn.text, turn.slots), turn.slots.get("awaiting") or {}
        action = self._action_for.get(asked.get("intent", ""))
        if isinstance(response, int) and not _takes_numbers(asked):
            shown = turn.slots.get("shown") or []
            if card := card_at(response, shown):
                return repairs_of(turn, card)
            return turn.say("answer_pick", count=len(shown)) if shown else turn.say("answer_unasked")
        if not action:
            return turn.say("answer_unasked")
        if turn.asker.role < action.needs:
            return refusal(turn, action.needs)
        if response is None:
            return turn.say("answer_unclear")
        if choices := asked.get("choices"):
            return _choose(turn, action, response, choices)
        _hand_over(turn, action)
        return action.answered(turn, response, asked)


def _response(text: str, slots: Mapping[str, Any]) -> Response | None:
    asked = slots.get("awaiting") or {}
    consent = consent_in(text) if asked and asked["intent"] != _NARROWING else None
    return verdict_in(text) or consent or bare_place(text) or choice_named(text, asked)


def _takes_numbers(asked: Mapping[str, Any]) -> bool:
    """Beside a list of causes and a question about them, a number picks a cause, and the question stays open."""
    return bool(asked) and (asked["intent"] != _NARROWING or "choices" in asked)


def _choose(turn: Turn, action: ReplyAction, response: Response, choices: list[str]) -> Reply:
    if response in ("no", "unknown"):
        turn.remember["awaiting"] = None
        return turn.say("answer_dropped")
    if response == LAST or (response == "yes" and len(choices) == 1):
        response = len(choices)
    if not isinstance(response, int) or response > len(choices):
        return turn.say("answer_pick", count=len(choices))
    _hand_over(turn, action)
    return action.reply(replace(turn, text=choices[response - 1]))


def _hand_over(turn: Turn, action: ReplyAction) -> None:
    turn.remember.update(action.moving_on() | {"awaiting": None})
