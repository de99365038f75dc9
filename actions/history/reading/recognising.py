"""Whether a message is a history question, as far as the grammar can tell."""

from datetime import datetime
from typing import Literal

from actions.history.reading.conditions import CASE_NOUNS
from actions.history.reading.cutting import mended, tidied
from actions.history.reading.groupings import ORDERS
from actions.history.reading.sentence import Sentence
from actions.history.reading.tokens import Unclear
from actions.knowledge import Knowledge

_OF_FIGURES = ("measure", "share", "average", "trend", "against", "difference", "export", "every", "mean_by")
_COUNTED = (*CASE_NOUNS, "down", "work_type", "verb", "by", "alarm", "code", "failure", "times", "duration", "unit")
_SOME = ("any", "有没有", "有无", "是否")


def recognised(text: str, knowledge: Knowledge) -> Literal["question", "known words", "strange words"]:
    """A report such as "the pump failed yesterday" has only known words, and yet asks nothing."""
    try:
        sentence = Sentence(*mended(tidied(text), knowledge, datetime.now()))
    except Unclear:
        return "known words"
    if sentence.all("unknown"):
        return "strange words"
    return "question" if _asks(sentence) else "known words"


def _asks(sentence: Sentence) -> bool:
    has, text = sentence.all, sentence.text.lower()
    if has("this_fault", "present") and not has("how_many", "period"):
        return False
    counting = [word for word in has("how_many") if sentence.words(word).lower() not in _SOME]
    if counting and has(*_COUNTED):
        return bool(has(*CASE_NOUNS, "down", "work_type", "period") or not has("part", "failure"))
    if has("code") and has("times") and has("period") and not has("number"):
        return True
    if has("average") and has("duration", "measure") and has(*CASE_NOUNS):
        return True
    if has("part", "failure", "code"):  # these may be the story of a fault
        return bool(has("measure", "share") and has("period", "asset", "workshop", "how_much", "total"))
    if has(*_OF_FIGURES) and has(*CASE_NOUNS, "measure", "down"):
        return True
    if has("how_much") and has("maintenance", "repair", "preventive"):
        return True
    if has(*ORDERS, "limit") and has(*CASE_NOUNS, "down", "by"):
        return True
    is_plural = any(sentence.words(noun).lower().endswith("s") for noun in has(*CASE_NOUNS))
    is_about_records = has("orders", "preventive", "work_type", "duration", "unit", "times", "list")
    is_asked = text.rstrip("?？ ").endswith(("吗", "没", "没有")) or text.startswith(("did ", "has ", "have ", "were "))
    return bool(has("period") and has(*CASE_NOUNS, "down", "duration") and (is_plural or is_about_records or is_asked))
