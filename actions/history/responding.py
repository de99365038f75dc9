"""Reads a history question, has its figures computed and tells them, or else asks back."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from actions.assets import ask_which
from actions.history.memory import last_query
from actions.history.reading.cutting import mended, tidied
from actions.history.reading.question import read_query
from actions.history.reading.sentence import Sentence
from actions.history.reading.tokens import Token, Unclear
from actions.history.telling.answer import answer
from actions.history.telling.terms import Terms
from actions.quoting import quote
from actions.refusal import Refused
from actions.reply import Button, Reply
from actions.turn import Turn
from graph.history.query import Query
from graph.history.report import NotCovered
from graph.labels import deduplicate_labels

MOST_CHARACTERS = 300
_CODEC = TypeAdapter(Query)
_ONE_MACHINE = re.compile(r"[0-9#号]")
_LISTED = re.compile(r"[、和与跟及&]|\band\b")


def respond(turn: Turn) -> Reply:
    if len(text := tidied(turn.text)) > MOST_CHARACTERS:
        return turn.say("history_too_long", limit=MOST_CHARACTERS)
    if which := _which_asset(turn):
        return which
    tokens: list[Token] = []
    try:
        text, tokens = mended(text, turn.knowledge, turn.now)
        if (spelt_out := _with_fault(turn, text, tokens)) != text:
            text, tokens = mended(spelt_out, turn.knowledge, turn.now)
        query = _query(turn, text, tokens)
    except Unclear as unclear:
        return _ask(turn, text, tokens, unclear)
    return _answer(turn, query)


def resume(turn: Turn, kept: Mapping[str, Any]) -> Reply:
    """Answers a query that was kept in a slot."""
    return _answer(turn, _CODEC.validate_python(kept["query"]), kept.get("shown", 0))


def _query(turn: Turn, text: str, tokens: list[Token]) -> Query:
    last = _CODEC.validate_python(kept["query"]) if (kept := last_query(turn.slots)) else None
    sentence = Sentence(text, tokens)
    if not sentence.tokens:
        raise Unclear("words")
    query = read_query(sentence, turn.knowledge.directory(), turn.now, last, turn.slots.get("asset"))
    only, without = (
        {f: deduplicate_labels(names) for f, names in each.items()} for each in (query.only, query.without)
    )
    return replace(query, only=only, without=without)


def _with_fault(turn: Turn, text: str, tokens: list[Token]) -> str:
    """Puts the fault that was last described in the place of "this fault"."""
    pronoun = next((token for token in tokens if token.kind == "this_fault"), None)
    if any(token.kind == "code" for token in tokens):
        return text
    faults = turn.knowledge.annotate(turn.slots.get("fault") or "").faults if pronoun else ()
    fault = next((fault for fault in faults if not fault.negated), None)
    if not (pronoun and fault):
        return text
    words = " ".join(span.text for span in (fault.part, fault.failure) if span)
    return tidied(f"{text[: pronoun.start]} {words} {text[pronoun.end :]}")


def _which_asset(turn: Turn) -> Reply | None:
    """All the lathes are meant by "the lathes", but only one machine by "machine 3"."""
    for mention in turn.knowledge.assets_in(turn.text):
        words = turn.text[mention.start : mention.end]
        is_ambiguous = len(deduplicate_labels(asset.id for asset in mention.assets)) > 1
        if is_ambiguous and _ONE_MACHINE.search(words) and not _LISTED.search(words):
            return ask_which(turn, "history", mention)
    return None


def _answer(turn: Turn, query: Query, skip: int = 0) -> Reply:
    kept = turn.remember["history_last"] = {"query": _CODEC.dump_python(query, mode="json"), "shown": 0}
    if len(assets := query.only.get("asset", ())) == 1:
        turn.remember["asset"] = assets[0]
    try:
        report = turn.desk.history.report(query)
    except Refused as refused:
        return turn.say(refused.phrase)
    except NotCovered as gap:
        return Reply(Terms(turn, query).gap(gap), turn.words.language)
    reply, kept["shown"] = answer(turn, query, report, skip)
    return reply


def _ask(turn: Turn, text: str, tokens: list[Token], unclear: Unclear) -> Reply:
    say = turn.words.say
    quoted = [say("history_quoted", text=quote(text[token.start : token.end], 40)) for token in unclear.tokens[:5]]
    words = say("comma").join(quoted)
    if unclear.why == "missing" and unclear.tokens[0].kind == "asset":
        return turn.say("asset_unknown", name=words)
    if unclear.why == "missing":
        known = say("comma").join(turn.knowledge.directory().workshops) or say("history_none")
        return turn.say("history_no_workshop", words=words, known=quote(known, 300))
    if unclear.why != "words" or not words:
        return turn.say(f"history_unclear_{unclear.why}" if words else "history_again", words=words)
    try:
        rest = _query(turn, text, [token for token in tokens if token not in unclear.tokens])
    except Unclear:
        return turn.say("history_unclear_words", words=words)
    turn.expect("history", query=_CODEC.dump_python(rest, mode="json"))
    lines = [say("history_unclear_words", words=words), say("history_without_it", query=Terms(turn, rest).summary())]
    buttons = [Button(title=say("history_yes_title"), payload=say("history_yes"))]
    return Reply("\n".join(lines), turn.words.language, buttons=buttons)
