"""What the conversation adds to the description of a fault."""

import re
from collections.abc import Mapping
from typing import Any

from actions.findings import findings_in, worked_on_in_vain
from actions.knowledge import Knowledge
from actions.recalling import recent_faults
from actions.responses import leading_verdict_in
from actions.spelling import respelt
from actions.turn import Turn
from graph.assets import Mention
from graph.building.signs import Sign, symptom_signs
from graph.narrowing import Told
from nlu_models.annotation import Annotation
from nlu_models.normalise import fold

_ANSWERS = ("yes", "no", "unknown")
# A fault that has grown beyond this is described afresh.
_LONGEST_FAULT = 1000
_AND = re.compile(r" (?:and|but) |而且|但是|不过")
_OF_IT = re.compile(r"\W*(?:(?:it['’]?s?|they(?:['’]re)?)\b|它|很|有点|特别|摸着|摸起来)")
_IT_IS = re.compile(r"(?i)^it(?:['’]?s| is)(?: (?:very|really|quite|so))?\b")
_ADDING = re.compile(
    r"\W*(?:(?:and|also|plus|it(?:'?s| is)? also)\b|(?:yes|yeah|no|nope|[是对有]的?|没有|不是) ?(?:[,，]|and |but )"
    r"|而且|并且|同时|还[伴会报有])"
)


def told_so_far(turn: Turn) -> Told:
    return told_from(turn.slots.get("told") or {})


def told_from(told: Mapping[str, Any]) -> Told:
    yes, no, unknown = (tuple(Sign(*sign) for sign in told.get(answer, ())) for answer in _ANSWERS)
    return Told(yes, no, unknown, tuple(told.get("tried", ())), told.get("asset", ""), tuple(told.get("sound", ())))


def remember_told(turn: Turn, told: Told) -> None:
    signs = {answer: list(map(list, getattr(told, answer))) for answer in _ANSWERS}
    turn.remember["told"] = signs | {
        "tried": list(told.tried),
        "asset": told.asset,
        "sound": list(told.sound),
        "recent": recent_faults(turn.slots),
    }


def asset_in_question(turn: Turn) -> str:
    """The one that the text names, or else the one being talked about, unless the text is about other machines."""
    remembered = turn.slots.get("asset") or ""
    mentions = turn.knowledge.assets_in(turn.text)
    if not mentions:
        return remembered
    ids = [asset.id for asset in min(mentions, key=lambda mention: len(mention.assets)).assets]
    asset = ids[0] if len(ids) == 1 else remembered if remembered in ids else ""
    turn.remember["asset"] = asset or None
    return asset


def is_diagnosing(turn: Turn) -> bool:
    """Cards without a probability answered a question about a part or a code, and not about the last fault."""
    shown = turn.slots.get("shown")
    return bool(turn.slots.get("fault") and shown and shown[0]["probability"] is not None)


def is_on_a_fault(slots: Mapping[str, Any]) -> bool:
    return bool(slots.get("fault")) and slots.get("subject") in ("diagnose", "repair", "tried")


def symptom_of_it(text: str, knowledge: Knowledge) -> str | None:
    """The text, with its spelling put right, if it says only what else "it" does: "it's hot", 很烫."""
    if not _OF_IT.match(fold(text)):
        return None
    text = _IT_IS.sub("it is", text)  # the tagger takes "hot" for a failure only after "is"
    said = knowledge.annotate(text)
    if not said.faults:
        said = knowledge.annotate(respelt(text)[0])
    return said.text if said.faults and not any(each.part for each in said.faults) else None


def afterthought(turn: Turn) -> tuple[str, Told] | None:
    """The fault and what is told of it, if the text rules something out, adds a symptom, or answers in words."""
    fault, told = turn.slots.get("fault") or "", told_so_far(turn)
    if not is_diagnosing(turn) or len(fault) + len(turn.text) > _LONGEST_FAULT:
        return None
    if not is_on_a_fault(turn.slots):
        return None
    if not all(_may_be_about(turn, mention) for mention in turn.knowledge.assets_in(turn.text)):
        return None
    if worked_on := worked_on_in_vain(turn.text, fault, turn.knowledge):
        return fault, told.clearing(worked_on)
    asked = (turn.slots.get("awaiting") or {}).get("sign")
    if asked and (verdict := leading_verdict_in(_AND.sub(",", fold(turn.text), count=1))):
        told = told.answering(Sign(*asked), verdict)
    symptom = symptom_of_it(turn.text, turn.knowledge)
    found = findings_in(symptom or turn.text, turn.knowledge)
    said = turn.knowledge.annotate(found.rest)
    rules_out = (said.faults or found.sound) and all(each.negated for each in said.faults)
    # "Battery is ok but it clicks" names no new part.
    goes_on = found.sound and not any(each.part for each in said.faults)
    if not (symptom or rules_out or goes_on or _ADDING.match(fold(turn.text)) or _answers(turn, said)):
        return None
    return f"{fault}\n{found.rest}" if said.faults or not found.sound else fault, told.clearing(found.sound)


def _may_be_about(turn: Turn, mention: Mention) -> bool:
    """ "The pump is fine" is said of this machine's pump, even where pumps are assets too."""
    named = turn.text[mention.start : mention.end]
    is_part = not any(map(str.isdigit, named)) and findings_in(turn.text, turn.knowledge).sound
    return bool(is_part) or turn.slots.get("asset") in [asset.id for asset in mention.assets]


def _answers(turn: Turn, said: Annotation) -> bool:
    """With just the sign that was asked about."""
    asked = (turn.slots.get("awaiting") or {}).get("sign", ())
    return bool(asked) and len(said.faults) == 1 and any(sign.concept == asked[1] for sign in symptom_signs([said]))
