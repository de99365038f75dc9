"""Which of the things just listed a message points at."""

import re

from actions.knowledge import Knowledge
from actions.reply import Card
from actions.turn import Turn
from nlu_models.normalise import fold
from nlu_models.values.numbers import CHINESE_INTEGER, ENGLISH_INTEGER, ENGLISH_ORDINAL, parse_integer, parse_ordinal

LAST = -1

_NAMED_POSITIONS = {"top": 1, "头": 1, "last": LAST, "最后": LAST}

_DIGITS = r"(?<![a-z0-9.#/:-])\d{1,2}(?![a-z0-9/:-]|\.\d)"
_NUMBER = rf"{_DIGITS}|{ENGLISH_INTEGER}|(?!两){CHINESE_INTEGER}"  # 两 counts, and 二 numbers
_ORDINAL = rf"{ENGLISH_ORDINAL}|\b(?:top|last)"
# What may follow a place. Any other word makes it a count or a name: "2 hours", "the second pump", "第二天".
_THEN = (
    r"(?=\s*(?:$|[^\w\s]|(?:one|cause|option|item|fix\w*|repair|suggestion|answer|was|is|work\w*|did\w*|does\w*"
    r"|solved|helped|already|and|but|too|please|no|not)\b|[修试没不是管有就解搞好已都也的了吧呢啊怎咋如换查排]))"
)
_POINTING = re.compile(
    rf"第\s*({_NUMBER})\s*(?:[个条项种点]|{_THEN})|(最后|头)一?[个条项种]|(最后)那"
    rf"|({_ORDINAL})\b{_THEN}"
    rf"|(?:^|\b(?:number|no\.|cause|option|tried|try|fix|repair|was|not|out|about|and|with)|原因|方案|[选是按过了除])"
    rf"\s*(?:#(\d{{1,2}})|({_NUMBER})){_THEN}"
)
_ONLY_POINTING = re.compile(
    rf"\W*(?:the |number |no\.? ?|cause |option |[就是选看]*第?|原因)\s*"
    rf"({_ORDINAL}|\d{{1,2}}|{ENGLISH_INTEGER}|(?!两){CHINESE_INTEGER}|头|最后)"
    r"\s*(?: one| cause|一?[个条项种](?:原因)?)?(?: please|吧)?\W*"
)


def bare_place(text: str) -> int | None:
    """For a text that is only "2", "第二个" or "the last one"."""
    found = _ONLY_POINTING.fullmatch(fold(text)) if len(text) < 30 else None
    return _parse_position(found[1]) if found else None


def place_in(text: str) -> int | None:
    """Counted from 1, or LAST."""
    found = _POINTING.search(fold(text).strip())
    return _parse_position(next(filter(None, found.groups()))) if found else bare_place(text)


def card_at(place: int, shown: list[Card]) -> Card | None:
    return shown[-1] if shown and place == LAST else next((card for card in shown if card["rank"] == place), None)


def card_meant(turn: Turn) -> Card | None:
    """The shown cause that the text picks, by its place or by its words. "That" is the one just opened, if any."""
    shown: list[Card] = turn.slots.get("shown") or []
    if (place := place_in(turn.text)) is not None:
        return card_at(place, shown)
    said, parts = fold(turn.text), _parts(turn.text, turn.knowledge) if shown else set()
    fits = [_fit(card, said, parts, turn.knowledge) for card in shown]
    best = max(fits, default=(0, 0, 0))
    if any(best):
        return shown[fits.index(best)] if fits.count(best) == 1 else None
    return None if parts else card_at(turn.slots.get("picked") or 0, shown)


def _fit(card: Card, said: str, parts: set[str], knowledge: Knowledge) -> tuple[int, int, int]:
    cause, repairs = card["cause"] or "", [repair["text"] for repair in card["repairs"]]
    quoted = max((len(text) for text in (cause, *repairs) if fold(text) in said), default=0)
    return quoted, len(parts & _parts(cause, knowledge)), len(parts & _parts("; ".join(repairs), knowledge))


def _parts(text: str, knowledge: Knowledge) -> set[str]:
    return {span.concepts[0] for span in knowledge.annotate(text).spans if span.label == "part" and span.concepts}


def _parse_position(word: str) -> int | None:
    """Return None for a range such as 两三."""
    return _NAMED_POSITIONS.get(word) or parse_ordinal(word) or parse_integer(word)
