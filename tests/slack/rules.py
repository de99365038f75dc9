"""What Slack accepts in a message, and what it would make of it. Written from its documents, not from our code."""

import json
import re
from collections.abc import Iterator
from typing import Any

_CONTROL = re.compile(r"<[^<>]*>")
_ADDRESS = re.compile(r"[a-z]+://\S+|[\w-]+\.[a-z]{2,}|@(?:here|channel|everyone)", re.IGNORECASE | re.ASCII)


def error_in(message: dict[str, Any]) -> str | None:
    blocks = message.get("blocks") or []
    if not message.get("text") and not blocks:
        return "no_text"
    if len(message.get("text", "")) > 40_000:
        return "msg_too_long"
    if len(blocks) > 50 or not all(map(_is_valid, blocks)):
        return "invalid_blocks"
    return "msg_blocks_too_long" if len(json.dumps(blocks, ensure_ascii=False)) > 13_000 else None


def live_markup(message: dict[str, Any]) -> list[str]:
    """All that would ping somebody, become a link or change the style."""
    text = message.get("text", "")
    found = _CONTROL.findall(text) + _ADDRESS.findall(text)
    if message.get("mrkdwn", True):
        found += re.findall(r"([*_~`]).+\1", text)
    for node in nodes(message.get("blocks")):
        if node["type"] in ("mrkdwn", "markdown", "link", "user", "usergroup", "broadcast", "channel"):
            found.append(json.dumps(node))
        elif node["type"] in ("text", "plain_text"):
            found += _ADDRESS.findall(node["text"])
    return found


def nodes(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        if "type" in value:
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from nodes(child)


def _is_valid(block: dict[str, Any]) -> bool:
    elements = block.get("elements", [])
    if block["type"] == "actions":
        ids = {button["action_id"] for button in elements}
        return 0 < len(elements) == len(ids) <= 25 and all(map(_is_valid_button, elements))
    if block["type"] == "rich_text":
        sections = [section["elements"] for section in elements if section["type"] == "rich_text_section"]
        return bool(sections) and all(section and all(run.get("text") for run in section) for section in sections)
    return False


def _is_valid_button(button: dict[str, Any]) -> bool:
    return (
        button["text"]["type"] == "plain_text"
        and 0 < len(button["text"]["text"]) <= 75
        and 0 < len(button["value"]) <= 2000
        and 0 < len(button["action_id"]) <= 255
    )
