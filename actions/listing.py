"""Ranked causes as a reply: three now, and the rest kept for "more"."""

from collections.abc import Sequence
from typing import Any

from actions.cards import card_of, paragraph
from actions.quoting import quote
from actions.reply import Button, Card, Reply
from actions.turn import Turn
from actions.wording import Wording
from graph.answer import Answer

PAGE = 3
_LONGEST_NOTE = 1000


def cards_of(answers: Sequence[Answer], words: Wording) -> list[Card]:
    return [card_of(rank, answer, words) for rank, answer in enumerate(answers, 1)]


def listing(turn: Turn, lead: str, cards: list[Card], facts: dict[str, Any], question: str = "") -> Reply:
    """`question` takes yes, no or don't know for an answer."""
    words, unshown = turn.words, cards[PAGE:]
    general = _safety_notes(turn, [])
    shown = [_with_notes(turn, card, general) for card in cards[:PAGE]]
    earlier = turn.slots["shown"] if shown and shown[0]["rank"] > 1 else []
    turn.remember.update(shown=[*earlier, *shown], unshown=unshown)
    lead = "\n".join([*general, lead]) if shown else lead
    more = words.say("offer_more", count=len(unshown)) if unshown else ""
    closing = "\n".join(filter(None, (more, question)))
    buttons = [_button(words, name) for name in ("yes", "no", "unknown") if question]
    buttons += _feedback(words, shown[: 1 if question else PAGE]) if turn.asker.writes else []
    buttons += [_button(words, "more")] if unshown else []
    text = "\n\n".join(filter(None, [lead, *(paragraph(card, words) for card in shown), closing]))
    return Reply(text, words.language, lead, shown, buttons, facts, closing=closing)


def _with_notes(turn: Turn, card: Card, general: list[str]) -> Card:
    texts = [card["cause"] or "", *(repair["text"] for repair in card["repairs"]), *card["parts"]]
    return {**card, "notes": [note for note in _safety_notes(turn, texts) if note not in general]}


def _safety_notes(turn: Turn, texts: list[str]) -> list[str]:
    asset = turn.remember.get("asset", turn.slots.get("asset"))
    notes = turn.desk.journal.safety_notes(asset, texts)
    return [turn.words.say("safety_line", text=quote(note, _LONGEST_NOTE)) for note in notes]


def _feedback(words: Wording, cards: list[Card]) -> list[Button]:
    fixed = [_button(words, "fixed", rank=card["rank"]) for card in cards]
    return [*fixed, *(_button(words, "tried", rank=card["rank"]) for card in cards[:1] if not card["flag"])]


def _button(words: Wording, name: str, **values: object) -> Button:
    return Button(title=words.say(f"{name}_title", **values), payload=words.say(f"{name}_payload", **values))
