"""What the conversation keeps of the last history question."""

from collections.abc import Mapping
from typing import Any


def last_query(slots: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """The "query" as JSON, and how many rows were "shown" if there are more. None once the talk has moved on."""
    return slots.get("history_last") if slots.get("subject") == "history" else None
