"""Counts, times and logs each message. A label is always one of our own words, never a user's."""

import logging
from functools import cache
from typing import get_args

from prometheus_client import Counter, Histogram

from actions.reply import Reply
from actions.wording import Language, wording
from bot.delivery.letter import service_of
from bot.limits import MOST_CHARACTERS
from bot.message import Message

log = logging.getLogger(__name__)

_MESSAGES = Counter("faultbot_messages", "Messages answered.", ["channel", "intent", "outcome"])
_SECONDS = Histogram(
    "faultbot_reply_seconds",
    "From a message being handed in to its reply being ready.",
    ["intent"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30),
)
# By how a phrase's name begins.
_OUTCOMES = {
    "failed": "failed",
    "needs_": "refused",
    "history_refused_": "refused",
    "too_long": "unreadable",
    "unreadable": "unreadable",
}


def observe(message: Message, intent: str, reply: Reply, seconds: float) -> None:
    channel = service_of(message.chat)
    outcome = _fixed_replies().get(reply.text) or ("no_answer" if reply.facts.get("answers") == [] else "answered")
    count, times = _series(channel, intent, outcome)
    count.inc()
    times.observe(seconds)
    if log.isEnabledFor(logging.INFO):
        fields = {"channel": channel, "intent": intent, "outcome": outcome, "ms": round(seconds * 1000, 1)}
        log.info("Replied", extra={"fields": fields, "user_text": message.text[:MOST_CHARACTERS]})


@cache
def _series(channel: str, intent: str, outcome: str) -> tuple[Counter, Histogram]:
    """Finding a series costs more than adding to it."""
    return _MESSAGES.labels(channel, intent, outcome), _SECONDS.labels(intent)


@cache
def _fixed_replies() -> dict[str, str]:
    """Told by their text, which is all that comes back the same with and without Rasa."""
    return {
        words.say(phrase, limit=MOST_CHARACTERS) if phrase == "too_long" else text: outcome
        for words in map(wording, get_args(Language))
        for phrase, text in words.phrases.items()
        for start, outcome in _OUTCOMES.items()
        if phrase.startswith(start)
    }
