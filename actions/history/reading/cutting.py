"""Cuts a question into tokens."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from actions.history.reading.names import names_in
from actions.history.reading.periods import with_periods
from actions.history.reading.small_talk import is_everyday, without_small_talk
from actions.history.reading.times import times_in
from actions.history.reading.tokens import Token, best_cut, blanked
from actions.history.reading.words import respelt, words_in
from actions.knowledge import Knowledge
from nlu_models.annotation import FAULTY
from nlu_models.cues import cue_set
from nlu_models.normalise import fold

_KINDS = {"part": "part", "signal": "part", "failure": "failure", "repair": "verb", "code": "code"}
_YIELDING = ("unknown", "filler", "category")  # these may turn out to be a piece of a part's name
_EVERYDAY = ("fault", "repair", "orders", "preventive", "maintenance", "everywhere", "by")
_BEFORE_NAME = re.compile(r"\b(?:in|workshop|area|category) $")


def tidied(text: str) -> str:
    return " ".join(text.split())


def mended(text: str, knowledge: Knowledge, now: datetime) -> tuple[str, list[Token]]:
    """The text with its slips of spelling put right, and its tokens. Their offsets point into that text."""
    tokens, better = _cut(text, knowledge, now), text
    for token in reversed(tokens):
        if token.kind == "unknown" and not is_everyday(fold(text[token.start : token.end])):
            words = re.sub("[a-z]+", lambda word: respelt(word[0]) or word[0], fold(text[token.start : token.end]))
            if words != fold(text[token.start : token.end]):
                better = better[: token.start] + words + better[token.end :]
    if better != text:
        tokens = _cut(better, knowledge, now)
    return better, with_periods(without_small_talk(tokens, fold(better)), fold(better), now)


def _cut(text: str, knowledge: Knowledge, now: datetime) -> list[Token]:
    folded = fold(text)
    names, equipment = list(names_in(text, folded, knowledge)), list(_equipment(text, knowledge))
    # In 12月3号泵 the 3 is the pump's.
    machines = [token for token in (*names, *equipment) if token.kind in ("asset", "workshop", "part") and token.value]
    times = [
        time
        for time in times_in(folded, now)
        if not (folded[time.end - 1] == "号" and any(m.start < time.end < m.end for m in machines))
    ]
    words = list(words_in(folded))
    known = [*(name for name in names if not _is_plain_word(name, words, text)), *times, *words]
    first = best_cut(folded, known)
    firm = [token for token in first if token.kind not in _YIELDING]
    equipment = [part for part in equipment if not _swallows(part, first, folded)]
    between = [part for part in _equipment(blanked(text, firm), knowledge) if not _swallows(part, first, folded)]
    return best_cut(folded, [*known, *equipment, *between])


def _is_plain_word(name: Token, words: list[Token], text: str) -> bool:
    """At a site with a workshop called Maintenance, "maintenance cost" is still all cost. "In maintenance" is not."""
    is_marked = _BEFORE_NAME.search(text[: name.start].lower()) or (name.start and text[name.start].isupper())
    if name.kind not in ("workshop", "category") or is_marked:
        return False
    is_labelled = any(word.value == name.kind and 0 <= word.start - name.end <= 1 for word in words)
    same = (word for word in words if (word.start, word.end) == (name.start, name.end))
    return not is_labelled and any(word.kind in _EVERYDAY for word in same)


def _swallows(part: Token, tokens: list[Token], folded: str) -> bool:
    """The tagger takes the words next to a part for a piece of its name, and those may be a condition of their own."""
    inside = [token for token in tokens if part.start < token.end and token.start < part.end]
    inside = [token for token in inside if folded[token.start : token.end] != "main"]  # the main motor is no ranking
    if part.kind != "part" or (len(part.value) == 1 and part.value[0].isascii()):
        return False
    return all(token.kind != "unknown" for token in inside) or any(
        token.kind in ("time", "asset", "workshop", "model")
        or (token.kind not in _YIELDING and folded[token.start : token.end].isascii())
        for token in inside
    )


def _equipment(text: str, knowledge: Knowledge) -> Iterator[Token]:
    for span in knowledge.annotate(text).spans:
        if span.label not in _KINDS or span.negated:
            continue
        token = Token(span.start, span.end, _KINDS[span.label], span.concepts)
        if span.concepts == (FAULTY,):
            yield replace(token, kind="fault", value=None)
        elif span.label == "part" and len(span.concepts) == 1 and span.concepts[0] in cue_set("machine"):
            yield replace(token, kind="machine")
        else:
            yield token
