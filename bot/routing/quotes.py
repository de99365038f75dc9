"""Decides whether a message asks about the text that it quotes or forwards."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

from actions.elsewhere import without_assets
from actions.knowledge import Knowledge
from actions.responses import consent_in, is_thanks
from actions.wording import Language, wording
from bot.limits import MOST_CHARACTERS
from bot.routing.router import DEFAULT, Router
from nlu_models.normalise import fold

# Quoted text is somebody else's, so it is only ever routed to these intents, which change nothing.
READ_ONLY_INTENTS = (DEFAULT, "repair", "code", "case", "history")
NEW_SUBJECT = {"subject": None, "awaiting": None}  # a quote neither continues the last subject nor answers a question

# What a request such as "any idea?" or "how do I fix this?" is routed to.
_VAGUE_INTENTS = (DEFAULT, "repair", "code", "other", "help", "greet")
_SUBJECT_LABELS = {"part", "code", "asset", "model"}
_MIN_LINE_BYTES, _MIN_FRAGMENT_BYTES = 12, 20
_PLACEHOLDER_OR_EXAMPLE = re.compile(r'\{.*?\}|".*?"|“.*?”|\n')  # people may type the examples themselves
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def route_quote(
    text: str, quote: str, slots: Mapping[str, Any], router: Router, knowledge: Knowledge
) -> tuple[str, str] | None:
    """Return the intent and the text to answer, or None to answer `text` alone. `text` is not a fixed command."""
    slots = {**slots, **NEW_SUBJECT}
    quote = quote[: MOST_CHARACTERS + 1]  # enough to be refused as too long
    if text:
        if is_thanks(text) or consent_in(text) or _is_bot_reply(quote):
            return None
        text_intent = router.intent(text, slots, knowledge)
        labels = {span.label for span in knowledge.annotate(text).spans}
        has_subject = bool(knowledge.assets_in(text) or labels & _SUBJECT_LABELS)
        has_only_assets = has_subject and not _NOT_ALPHANUMERIC.sub("", without_assets(text, knowledge))
        if has_only_assets or (text_intent == DEFAULT and (has_subject or "failure" in labels)):
            return DEFAULT, f"{quote}\n{text}"
        if has_subject or not _is_vague(text, text_intent, knowledge):
            return None
    quote_intent = router.intent(quote, slots, knowledge)
    if text and quote_intent in ("other", "greet"):
        return None
    return quote_intent if quote_intent in READ_ONLY_INTENTS else DEFAULT, quote


def _is_vague(text: str, intent: str, knowledge: Knowledge) -> bool:
    if intent != "history":
        return intent in _VAGUE_INTENTS
    from actions.history.reading.recognising import recognised  # slow to import

    return recognised(text, knowledge) != "question"


def _is_bot_reply(quote: str) -> bool:
    """WeCom does not say who wrote a quote, so the bot's replies are recognised by their wording."""
    lines, fragments = _index_wording()
    normalized = _normalize_line(quote)
    has_line = not lines.isdisjoint(map(_normalize_line, quote.splitlines()))
    return has_line or any(fragment in normalized for fragment in fragments)


@cache
def _index_wording() -> tuple[frozenset[str], frozenset[str]]:
    """Return the fixed lines of the wording, and the text between placeholders, where long enough to be distinctive."""
    phrases = "\n".join(phrase for language in get_args(Language) for phrase in wording(language).phrases.values())
    lines = (_normalize_line(line) for line in phrases.splitlines() if "{" not in line)
    fragments = map(_normalize_line, _PLACEHOLDER_OR_EXAMPLE.split(phrases))
    return (
        frozenset(line for line in lines if len(line.encode()) >= _MIN_LINE_BYTES),
        frozenset(fragment for fragment in fragments if len(fragment.encode()) >= _MIN_FRAGMENT_BYTES),
    )


def _normalize_line(line: str) -> str:
    """Channels add markup and replace punctuation, so only letters and digits are compared."""
    return _NOT_ALPHANUMERIC.sub("", fold(line))
