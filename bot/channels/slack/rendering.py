"""A Reply as Slack messages. Text goes in rich text blocks, where nothing is markup."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from actions.reply import Button, Reply
from actions.wording import wording
from bot.channels.slack.markup import escaped, inert
from bot.channels.splitting import split
from bot.delivery.service import Part

MOST_CHARACTERS = 3900  # in a message; Slack advises under 4,000
MOST_BUTTONS = 25  # in a block
MOST_LABEL = 75
MOST_VALUE = 2000
MOST_CARDS = 10  # in a message: each takes three of its 50 blocks
# Slack is reported to refuse blocks of over about 13,000 characters of JSON, so buttons get a share of that.
ROOM_FOR_CHOICES = 4000
ROOM_FOR_CASE = 250

Block = dict[str, Any]


def render(reply: Reply, thread: Mapping[str, str]) -> list[Part]:
    pieces = split(reply.text, MOST_CHARACTERS, lambda text: len(escaped(text)))
    parts: list[Part] = [{"text": escaped(piece), "blocks": _blocks(piece, reply)} for piece in pieces]
    parts += [{"attachment": attachment} for attachment in reply.attachments]
    if pieces:
        parts[len(pieces) - 1]["blocks"] += _buttons(reply.buttons, "choice", ROOM_FOR_CHOICES)
    return [{**part, "thread": dict(thread)} for part in parts]


def _blocks(piece: str, reply: Reply) -> list[Block]:
    """The text already words each card as a paragraph under its rank, so those paragraphs are only set apart."""
    cards = {f"{card['rank']}.": card for card in reply.cards[:MOST_CARDS]}
    blocks: list[Block] = []
    plain: list[str] = []
    for paragraph in piece.split("\n\n"):
        card = cards.pop(paragraph[: paragraph.find(".") + 1], None)
        if not card:
            plain.append(paragraph)
            continue
        heading, newline, rest = paragraph.partition("\n")
        blocks += [*_text("", "\n\n".join(plain)), *_text(heading, newline + rest)]
        plain = []
        titles = [wording(reply.language).say("case_heading", label=case["label"]) for case in card["cases"][:1]]
        blocks += _buttons(
            [Button(title=title, payload=title) for title in titles], f"case-{card['rank']}", ROOM_FOR_CASE
        )
    return blocks + _text("", "\n\n".join(plain))


def _text(bold: str, plain: str) -> list[Block]:
    elements: list[Block] = [{"type": "text", "text": inert(bold), "style": {"bold": True}}] if bold else []
    if plain.strip():
        elements.append({"type": "text", "text": inert(plain)})
    return (
        [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}] if elements else []
    )


def _buttons(buttons: Sequence[Button], name: str, room: int) -> list[Block]:
    # One that Slack would refuse is left out, and not the whole message: whatever a button does can be typed.
    elements = [
        {"type": "button", "action_id": f"{name}-{number}", "text": _label(button["title"]), "value": button["payload"]}
        for number, button in enumerate(buttons)
        if button["title"].strip() and 0 < len(button["payload"]) <= MOST_VALUE
    ]
    while len(elements) > MOST_BUTTONS or len(json.dumps(elements, ensure_ascii=False)) > room:
        elements.pop()
    return [{"type": "actions", "elements": elements}] if elements else []


def _label(title: str) -> Block:
    first, *rest = split(title, MOST_LABEL - 1, lambda text: len(escaped(text)))
    return {"type": "plain_text", "text": escaped(first) + "…" * bool(rest), "emoji": False}
