"""The last few faults of a conversation, so that "back to the compressor" finds one as it was left."""

import re
from collections.abc import Mapping
from typing import Any

from actions.findings import parts_named
from actions.turn import Turn
from graph.building.signs import is_same_part
from nlu_models.normalise import fold

MOST_FAULTS = 4
_GOING_BACK = re.compile(
    r"(?:(?:ok|okay|so|now|anyway|right|let'?s|go|going|get|getting),? )*back to (?!normal|work|service).{2,40}"
    r"|(?:好的?,?|再|还是|我们|先|现在)*(?:回到|说回)(?!.*[时后不]).{1,20}"
    r"|(?:刚才|刚刚|上一个).{0,12}(?:问题|故障)呢?\W*"
)
_ANY_FAULT = re.compile(r"\b(?:fault|problem|issue|one|before|earlier|previous)\b|问题|故障|刚才|之前|上一个")


def recent_faults(slots: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The latest last. Each is a `fault`, with what was `told` of it."""
    return list((slots.get("told") or {}).get("recent", ()))


def keep_fault(turn: Turn) -> None:
    """The one that this turn remembers."""
    fault, told = turn.remember["fault"], turn.remember["told"]
    opening = fault.partition("\n")[0]
    others = [
        each
        for each in told.pop("recent")
        if (each["fault"].partition("\n")[0], each["told"]["asset"]) != (opening, told["asset"])
    ]
    turn.remember["told"] = {**told, "recent": [*others, {"fault": fault, "told": told}][-MOST_FAULTS:]}


def goes_back(text: str, slots: Mapping[str, Any]) -> bool:
    return bool(recent_faults(slots) and _GOING_BACK.fullmatch(fold(text).strip()))


def fault_gone_back_to(turn: Turn) -> dict[str, Any] | None:
    assets = _assets(turn, turn.text)
    parts = parts_named(turn.knowledge.annotate(turn.text))
    recent = recent_faults(turn.slots)[::-1]
    if not (assets or parts):
        earlier = [each for each in recent if each["fault"] != turn.slots.get("fault")]
        return (earlier or recent)[0] if _ANY_FAULT.search(fold(turn.text)) else None
    for each in recent:
        own = parts_named(turn.knowledge.annotate(each["fault"]))
        is_named = any(is_same_part(one, other) or one in other.split() for one in parts for other in own)
        if is_named or assets & ({each["told"]["asset"]} - {""} or _assets(turn, each["fault"])):
            return each
    return None


def _assets(turn: Turn, text: str) -> set[str]:
    return {asset.id for mention in turn.knowledge.assets_in(text) for asset in mention.assets}
