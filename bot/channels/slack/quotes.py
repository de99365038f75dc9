"""Separates a Slack message's own text from what it forwards or quotes."""

import re
from typing import Any

from bot.channels.slack.markup import typed
from bot.channels.slack.shortcodes import find_emoji_names

_BLOCK_QUOTE = re.compile(r"^&gt;(?:&gt;&gt;((?s:.*))| ?(.*))", re.MULTILINE)


def split_text_and_quote(event: dict[str, Any], bot_user: str) -> tuple[str, str]:
    """Return both as plain text. The quote is that of forwarded messages, links to messages and block quotes."""
    text, quotes = event.get("text") or "", []
    for attachment in get_shared_messages(event):
        blocks = [each.get("message", {}).get("blocks") for each in attachment.get("message_blocks") or []]
        quotes.append(typed(attachment.get("text") or "", bot_user, _get_emoji_names(blocks)))
        if link := attachment.get("original_url") or attachment.get("from_url"):
            text = re.sub(rf"<{re.escape(link.partition('?')[0])}[^<>]*>", "", text)
    emoji_names = _get_emoji_names(event.get("blocks"))
    quotes += [typed(rest or line, bot_user, emoji_names) for rest, line in _BLOCK_QUOTE.findall(text)]
    return typed(_BLOCK_QUOTE.sub("", text), bot_user, emoji_names), "\n".join(filter(None, quotes))


def get_shared_messages(event: dict[str, Any]) -> list[dict[str, Any]]:
    """Other attachments are previews of web pages."""
    return [each for each in event.get("attachments") or [] if each.get("is_share") or each.get("is_msg_unfurl")]


def _get_emoji_names(blocks: list[Any] | None) -> set[str] | None:
    return set(find_emoji_names(blocks)) if blocks and any(blocks) else None
