"""Converts the slots of conversations stored by earlier versions, which identified a cause by its node key."""

from typing import Any

from bot.desks import SiteDesk
from bot.state.protocol import Slots
from graph.advisor import CAUSE_KEY_PREFIX


def migrate_cause_keys(slots: Slots, desk: SiteDesk) -> Slots:
    """Return `slots` with each node key replaced by the cause's public id. No slot may be missing."""
    shown = slots["shown"]
    # All slots are converted together, so the first card tells for all of them.
    if not (shown[0]["key"].startswith(CAUSE_KEY_PREFIX) if shown else slots["told"] or slots["awaiting"]):
        return slots

    def convert(value: Any) -> Any:
        match value:
            case {"key": str(key), "cases": [{"number": int(number)}, *_]} if key.startswith(CAUSE_KEY_PREFIX):
                return value | {"key": desk.knowledge.get_cause_id(key, number)}
            case dict():
                return {name: convert(item) for name, item in value.items()}
            case list():
                return list(map(convert, value))
            case str() if value.startswith(CAUSE_KEY_PREFIX):
                return desk.knowledge.get_cause_id(value) or value
        return value

    return slots | {name: convert(slots[name]) for name in ("shown", "unshown", "told", "awaiting")}
