"""In a diagnosis, "what about AC-05?" asks the same fault of another asset."""

import re
from collections.abc import Mapping
from typing import Any

from actions.knowledge import Knowledge
from actions.mentions import kind_in
from actions.telling import is_on_a_fault
from graph.assets import Mention
from nlu_models.normalise import fold

_ASKING = re.compile(
    r"\W*(?:(?:and |ok\W+)?(?:what|how) about|and|same (?:for|on|with))(?: on| for)?(?: the)? +(?P<en>.+?)\W*"
    r"|(?:那么?|换成)? *(?P<zh>.+?)上? *呢\W*"
)
_MAX_QUESTION_LENGTH = 120  # _ASKING backtracks polynomially, and such a question is only an asset's name
_NUMBERED = re.compile("[0-9号]")


def asks_of_another_asset(text: str, slots: Mapping[str, Any], knowledge: Knowledge) -> bool:
    """By its id or number: "what about the pump?" may ask about a part of this one."""
    if len(text) > _MAX_QUESTION_LENGTH or not is_on_a_fault(slots) or not (found := _ASKING.fullmatch(fold(text))):
        return False
    return [(each.start, each.end) for each in _numbered(text, knowledge)] == [found.span(str(found.lastgroup))]


def without_assets(fault: str, knowledge: Knowledge) -> str:
    for each in reversed(_numbered(fault, knowledge)):
        fault = fault[: each.start] + kind_in(fault[each.start : each.end], knowledge) + fault[each.end :]
    return fault.strip()


def _numbered(text: str, knowledge: Knowledge) -> list[Mention]:
    return [each for each in knowledge.assets_in(text) if _NUMBERED.search(fold(text[each.start : each.end]))]
