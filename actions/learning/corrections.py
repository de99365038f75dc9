"""What a person says to put a read-back right, or to fill a gap in it."""

import re
from collections.abc import Mapping
from typing import Any

from actions.learning.drafts import stage_of
from actions.learning.telling.amounts import find_duration, find_time
from actions.learning.telling.costs import find_sums
from actions.learning.telling.told import Told, opens_with_label, read_labelled, read_told
from actions.mentions import is_identifier
from actions.responses import consent_in, verdict_in
from actions.turn import Turn
from graph.case import Case
from nlu_models.normalise import fold
from nlu_models.values.moments import is_moment

_OBJECTING = re.compile(
    r"\W*(?:(?:no(?=[,.!]| (?:it|its|that|the|i)\b)|nope|wrong(?=[,.:])"
    r"|sorry|actually|correction|not quite|almost|i meant|make (?:it|that))\b"
    r"|不对|错了|写错了|说错了|不是(?=\W)|更正"
    r"|改一下|改[成为]|应该是|其实)[\s,:.!。]*"
)
_IT_WAS = re.compile(r"(?:(?:it|that) (?:was|is|took)|it's|its|on|took) |(?:应该|其实)?是")
_BRIEF_CORRECTION = re.compile(r"(?:it was |是|不是)(?!.*(?:still|还|不是|\?)).{1,30}$")
_NOT_THAT = re.compile(r"(?:[, ] ?not |[, ]?(?<!是)不是).*$")
_DENIED_FIRST = re.compile(r"(?:not |不是)[^,]{1,20}(?:,| but )\s*")
_ASKS_OR_ORDERS = re.compile(r"\?\s*$|^(?:what|how|why|help|more|undo)\b|怎么|什么|为啥|^(?:帮助|更多|撤销|撤回)")


def is_correction(text: str, slots: Mapping[str, Any]) -> bool:
    if stage_of(slots) in (None, "saved") or slots.get("subject") not in ("record", "tried", "undo"):
        return False
    asked = slots.get("awaiting") or {}
    if opens_with_label(_gist(text)):
        return True
    if asked.get("intent") != "record" or verdict_in(text) or consent_in(text):
        return False
    if asked.get("wants"):
        return is_an_answer(text)
    gist = fold(_gist(text))
    is_all = any(found and found[:2] == (0, len(gist)) for found in (find_duration(gist), *find_sums(gist)))
    # After "tried that", "no, it is still noisy" is about the fault.
    is_objection = slots["subject"] == "record" and bool(
        _OBJECTING.match(fold(text)) or _BRIEF_CORRECTION.match(fold(text))
    )
    return (
        is_all
        or is_moment(gist)
        or is_objection
        or (is_identifier(gist) and not gist.isdigit() and "choices" not in asked)
    )


def is_an_answer(text: str) -> bool:
    return not (_ASKS_OR_ORDERS.search(fold(text)) or verdict_in(text) or consent_in(text))


def read_correction(turn: Turn, case: Case) -> Told:
    wanted = (turn.slots.get("awaiting") or {}).get("wants")
    prose, labelled = read_labelled(_gist(turn.text), turn.knowledge, turn.now)
    if not prose.strip(" ,，"):
        return labelled
    if wanted == "reported" or is_moment(fold(prose)):
        time = find_time(fold(prose), turn.now)
        return {"reported": time and time.value} | labelled
    if wanted == "asset" or is_identifier(prose):
        return {"asset": prose.strip()} | labelled
    told = read_told(prose, turn.knowledge, turn.now)
    if wanted == "repair" and "repair" not in told:
        return {"repair": prose.strip()} | labelled
    if "symptom" in told and not told.keys() & {"cause", "repair"}:
        # Whether a fault is the cause shows only beside the work that was done.
        beside = read_told(f"{told.pop('symptom')}, {case.repair}", turn.knowledge, turn.now)
        faults = {name: beside[name] for name in ("symptom", "cause") if name in beside}
        told |= {name: text for name, text in faults.items() if turn.knowledge.annotate(text).faults}
    return told | labelled


def _gist(text: str) -> str:
    """Of "no, it was CK-03, not CK-02", only "CK-03"."""
    for opening in (_OBJECTING, _DENIED_FIRST, _IT_WAS):
        if found := re.match(f"(?:{opening.pattern})+", fold(text)):
            text = text[found.end() :]
    denial = None if opens_with_label(text) else _NOT_THAT.search(fold(text))
    return text[: denial.start() if denial else None].strip(" .。!！")
