"""A reply as WeCom's messages: its words, then its attachments, then a card with its buttons."""

import re
import uuid
from collections.abc import Sequence

from actions.quoting import quote
from actions.reply import Button, Reply
from actions.wording import wording
from bot.channels.splitting import split, utf8_size
from bot.channels.wecom import escaping
from bot.delivery.service import Part

MOST_BUTTONS = 6
MOST_KEY_BYTES = 1024
LABEL_COLUMNS = 20


def words(reply: Reply, can_hear: bool = True, shows_buttons: bool = True) -> str:
    """The text, and what to type for each choice that no button shows in full."""
    shown = [button for button in _fitting(reply.buttons) if can_hear and shows_buttons and _is_short(button["title"])]
    phrase = "wecom_typed" if can_hear else "wecom_typed_elsewhere"
    typed = [
        wording(reply.language).say(phrase, **button)
        for button in reply.buttons
        if button not in shown and not _is_offered_in(reply.text, button, can_hear)
    ]
    return "\n\n".join(filter(None, [reply.text, "\n".join(typed)]))


def as_text(text: str, limit: int, asker: str = "") -> list[str]:
    """`asker` is the person's own address. It is left as it is, for them to pass to an administrator."""
    return split(asker.join(map(escaping.plain, _around(asker, text))), limit)


def as_markdown(text: str, reply: Reply, limit: int, asker: str = "") -> list[str]:
    text = f"`{asker}`".join(map(escaping.inline, _around(asker, text)))
    for card in reply.cards:
        text = re.sub(rf"(?:\A|(?<=\n\n))({card['rank']}\. .{{0,200}}\S) *(?=\n|\Z)", r"**\1**", text, count=1)
    return [_lines(piece) for piece in split(text, limit, lambda piece: utf8_size(_lines(piece)) + 2)]


def attachments(reply: Reply) -> list[Part]:
    return [{"attachment": attachment} for attachment in reply.attachments]


def button_cards(reply: Reply) -> list[Part]:
    """One card or none. WeCom takes a task id once, so a card that is sent again is not shown again."""
    buttons = [{"text": _label(button), "style": 2, "key": button["payload"]} for button in _fitting(reply.buttons)]
    card = {
        "card_type": "button_interaction",
        "main_title": {"title": wording(reply.language).say("wecom_choose")},
        "button_list": buttons,
        "task_id": uuid.uuid4().hex,
    }
    return [{"msgtype": "template_card", "template_card": card}] if buttons else []


def _is_offered_in(text: str, button: Button, can_hear: bool) -> bool:
    """Whether `text` lists the choice by its number, or already says in quotation marks what to type."""
    payload = button["payload"]
    is_quoted = f'"{payload}"' in text or f"“{payload}”" in text
    return f"{payload}. {button['title']}" in text or (can_hear and is_quoted)


def _around(asker: str, text: str) -> list[str]:
    is_harmless = re.fullmatch(r"[\w:.@-]+", asker, re.ASCII)
    return re.split(rf"(?<![!-~]){re.escape(asker)}(?![\w@/:-]|\.\w)", text) if is_harmless else [text]


def _lines(markdown: str) -> str:
    """Without the two spaces, strict markdown runs lines together."""
    return re.sub(r"(?<=[^\n])\n(?=[^\n])", "  \n", escaping.blocks(markdown))


def _fitting(buttons: Sequence[Button]) -> list[Button]:
    by_key = {button["payload"]: button for button in buttons}  # WeCom refuses a key that repeats
    return [button for key, button in by_key.items() if 0 < utf8_size(key) <= MOST_KEY_BYTES][:MOST_BUTTONS]


def _is_short(title: str) -> bool:
    return quote(title, LABEL_COLUMNS) == title


def _label(button: Button) -> str:
    number = f"{button['payload']}. " if button["payload"].isdecimal() else ""
    return number + escaping.plain(quote(button["title"], LABEL_COLUMNS))
