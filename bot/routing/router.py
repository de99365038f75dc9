"""Picks a message's intent. When in doubt it diagnoses, since a diagnosis refuses by itself if nothing is similar."""

from collections.abc import Mapping
from typing import Any

from actions.elsewhere import asks_of_another_asset
from actions.knowledge import Knowledge
from actions.mentions import lettered_code
from actions.responses import leading_verdict_in
from actions.spelling import respelt
from actions.telling import is_on_a_fault, symptom_of_it
from bot.routing.hearing import Heard
from bot.routing.lessons import Lessons
from bot.routing.lookups import bare_name, code_or_case, only_asks_about_code
from bot.routing.reading import IDENTIFIER, Reader
from bot.routing.signs import (
    SIGNALLED,
    STORY,
    asks_for_figure,
    asks_history,
    goes_on,
    is_thin_history,
    shows,
    with_sure_signs,
)

DEFAULT = "diagnose"
FOLLOWED_UP = ("history", "forecast", "warnings")

_MAY_BE_HISTORY = (DEFAULT, "other", "repair", "case", "code", "record", "tried", "forecast")
_LONGEST_REQUEST = 200  # characters; anything longer tells the story of a fault
# Of the classifier's scores, and of the lead of one over another.
_LEAD, _POSSIBLE, _LIKELY, _PROBABLE, _CERTAIN = 0.1, 0.2, 0.3, 0.4, 0.7
_CONDITIONS = {"@period", "@future", "@grouped", "@signal", "@measure", "@rank", IDENTIFIER, "for", "on", "in", "的"}
_IDLE = {"@list", "@how", "what", "is", "about", "doing", "样", "呢"}

Scores = Mapping[str, float]


class Router:
    def __init__(self, lessons: Lessons) -> None:
        self._reader = Reader(lessons.classes)
        self._classifier = lessons.classifier

    def intent(self, text: str, slots: Mapping[str, Any], knowledge: Knowledge) -> str:
        if len(text) > _LONGEST_REQUEST:
            return DEFAULT
        code = lettered_code(text, knowledge)
        heard = Heard(text, self._reader.read(text.replace(code, IDENTIFIER) if code else text), knowledge)
        if not heard.reading.tokens:
            return "help" if text.strip() in ("?", "？") else "other"
        if asks_of_another_asset(text, slots, knowledge):
            return DEFAULT
        intent = bare_name(heard) or self._by_wording(heard)
        if intent == "other" and self._is_fault_after_all(heard, slots):
            return DEFAULT
        is_vague = intent == "history" and not asks_for_figure(heard)
        if (is_vague or intent in (DEFAULT, "other", "repair", "case")) and only_asks_about_code(heard):
            intent = "code"
        if intent in _MAY_BE_HISTORY and asks_history(heard, intent):
            return "history"
        is_asked = (slots.get("awaiting") or {}).get("intent") == DEFAULT
        if is_asked and intent in ("other", "answer") and leading_verdict_in(text):
            return DEFAULT
        subject: str = slots.get("subject") or DEFAULT
        if subject in FOLLOWED_UP and self._follows_up(heard, intent):
            return subject
        return "history" if intent in (DEFAULT, "other") and self._only_names_asset(heard) else intent

    def _by_wording(self, heard: Heard) -> str:
        scores = with_sure_signs(self._classifier.scores(heard.reading), heard)
        is_near_best = scores["other"] >= max(_POSSIBLE, max(scores.values()) - _LIKELY)
        if heard.has("chat") and is_near_best and not heard.is_technical:
            return "other"
        for intent in sorted(scores, key=scores.__getitem__, reverse=True):
            if intent == DEFAULT or scores[intent] < _POSSIBLE or (intent == "other" and not heard.is_technical):
                break
            if intent != "other" and (confirmed := self._confirmed(intent, heard, scores)):
                return confirmed
        return "other" if _is_small_talk(heard, scores) else DEFAULT

    def _confirmed(self, intent: str, heard: Heard, scores: Scores) -> str | None:
        """Wording alone can mislead, so the text is now read closely. The usual diagnosis never waits for this."""
        if intent in SIGNALLED:
            return intent if _is_request(intent, heard, scores) else None
        if scores[intent] < _LIKELY:
            return None
        is_usual = self._classifier.has_words(intent, heard.reading)
        if intent in ("code", "case"):
            return code_or_case(heard, intent, is_usual)
        is_sure = is_usual and scores[intent] >= _CERTAIN
        is_sure |= intent == "help" and scores[intent] >= _CERTAIN and not heard.has("part", "failure")
        return intent if is_sure or ((is_usual or intent != "answer") and not heard.names_equipment) else None

    def _is_fault_after_all(self, heard: Heard, slots: Mapping[str, Any]) -> bool:
        """What passed for small talk may be one more symptom, or be misspelt."""
        if heard.has("chat"):
            return False
        if is_on_a_fault(slots) and not heard.has("period", "future") and symptom_of_it(heard.text, heard.knowledge):
            return True
        text, slips = respelt(heard.text)
        meant = Heard(text, self._reader.read(text), heard.knowledge) if slips else None
        return meant is not None and bool(meant.annotation.faults) and self._by_wording(meant) == DEFAULT

    def _follows_up(self, heard: Heard, intent: str) -> bool:
        """Whether the text only changes a condition of the last question."""
        if intent not in (DEFAULT, "other", "code", *FOLLOWED_UP) or heard.has("chat", "you", "meaning", "thanks"):
            return False
        if goes_on(heard):
            return not (intent in FOLLOWED_UP and heard.has("predict", "figure", "count", "warning"))
        return intent != "code" and self._beside_assets(heard) <= _CONDITIONS

    def _only_names_asset(self, heard: Heard) -> bool:
        """By its id or number: "pump" alone may be the start of a fault."""
        if heard.has("failure", "signal") or not (IDENTIFIER in heard.reading.tokens or "号" in heard.reading.tokens):
            return False
        return len(heard.mentions) == 1 and bool(heard.mentions[0].assets) and self._beside_assets(heard) <= _IDLE

    def _beside_assets(self, heard: Heard) -> set[str]:
        text = heard.text
        for mention in reversed(heard.mentions):
            text = f"{text[: mention.start]} {text[mention.end :]}"
        return set(self._reader.read(text).outline)


def _is_request(intent: str, heard: Heard, scores: Scores) -> bool:
    score, lead = scores[intent], scores[intent] - scores[DEFAULT]
    if intent == "history" and score < _CERTAIN and is_thin_history(heard):
        return False
    if not shows(intent, heard):
        is_plain = not heard.has("failure") and score >= _PROBABLE and lead >= _POSSIBLE
        return intent != "repair" and (is_plain or score >= _CERTAIN)
    # A fault's story may well say "last week", "tried" or "fixed" on its way.
    if len(heard.reading.outline) > STORY:
        return lead >= (_POSSIBLE if heard.has("log", "how") else _PROBABLE)
    is_doubtful = intent != "repair" and (heard.describes_fault or (intent == "tried" and heard.has("part")))
    return not is_doubtful or (score >= _LIKELY and lead >= _LEAD)


def _is_small_talk(heard: Heard, scores: Scores) -> bool:
    """The more a text sounds like a fault, the more it takes to turn it away."""
    is_chat = heard.has("chat")
    lean = scores["other"] - scores[DEFAULT] + (_POSSIBLE if is_chat else 0)
    if lean < -_LEAD or lean >= _CERTAIN:
        return lean > 0
    if heard.describes_fault:
        return lean >= (_LIKELY if is_chat else _PROBABLE) and not heard.is_like_a_case
    if heard.names_equipment:
        return (is_chat and lean >= _PROBABLE) or (lean > _POSSIBLE and not heard.is_like_a_case)
    return lean >= (_PROBABLE if heard.is_technical else _LIKELY) or not heard.is_like_a_case
