"""Merges causes that are one, splits a wording off a cause, and lists and undoes both."""

import re
from collections.abc import Sequence

from actions.choices import offer
from actions.learning.base import ask_first
from actions.listing import cards_of
from actions.quoting import quote
from actions.references import bare_place, card_at
from actions.refusal import Refused
from actions.reply import Button, Card, Reply
from actions.turn import Turn
from graph.building.curating import Curation
from nlu_models.normalise import fold

MOST_LISTED = 20

SUBJECT = re.compile(r"merge|split|combine|合并|拆[分开出]")
# "Split pin missing" and "merge conveyor jams" are faults.
COMMAND = re.compile(
    r"(?:merge|split) (?:causes?\b|\d\d?(?:$|:|,| and | \d))|(?:合并|拆分) ?(?:原因|\d\d?(?:$|[:,、和 ]))"
    r"|(?:undo (?:merge|split)|unmerge|撤销(?:合并|拆分)) ?#?\d*$|(?:merges|splits|合并记录)$"
)
_FORGET = re.compile(r"\b(?:undo|unmerge|cancel|remove|forget)\b|撤[销回]|取消")
_LIST = re.compile(r"\b(?:merges|splits|list|show)\b|记录$|列表|查看|哪些")
_SPLIT = re.compile(r"\bsplit\b|拆[分开出]")
_COMMAND_WORDS = re.compile(
    r"^(?:(?:please|merge|combine|split|the|causes?)\b ?|请|把|将|合并|拆分|原因| )*+(.*?)(?:合并|拆[分开])?[.。]?$",
    re.DOTALL,
)
_AND = re.compile(r" (?:and|with|into) |[;,、和与跟+&]|(?<=\d) (?=\d)")


def reply(turn: Turn) -> Reply:
    said, journal = fold(turn.text).strip(), turn.desk.journal
    curations = journal.curations()
    head = said.partition(":")[0]
    if _FORGET.search(head):
        if number := re.search(r"\d{1,9}", said):
            return turn.say("curation_forgotten", what=_line(turn, journal.forget(int(number[0]))))
        return _listing(turn, curations)
    if _LIST.search(head):
        return _listing(turn, curations)
    named = _COMMAND_WORDS.sub(r"\1", said, count=1)
    return _split(turn, named) if _SPLIT.search(said[:12] + " " + said[-4:]) else _ask_to_merge(turn, named)


def merge(turn: Turn, keys: Sequence[str]) -> Reply:
    return _done(turn, turn.desk.journal.merge(keys))


def _ask_to_merge(turn: Turn, named: str) -> Reply:
    names = [name.strip() for name in _AND.split(named.lstrip(": ")) if name.strip()]
    if not 2 <= len(names) <= MOST_LISTED:
        return turn.say("curation_how")
    cards = {card["key"]: card for card in (_cause(turn, name) for name in names)}
    if len(cards) < 2:
        return turn.say("curation_one_already")
    lines = [
        turn.words.say("curation_confirm"),
        *(_counted(turn, card["cause"], card["count"]) for card in cards.values()),
    ]
    return ask_first(turn, "admin", "\n".join(lines), merge=list(cards))


def _split(turn: Turn, named: str) -> Reply:
    name, _, wording = (piece.strip() for piece in named.lstrip(": ").partition(":"))
    if not name:
        return turn.say("curation_how")
    card = _cause(turn, name)
    wordings = turn.desk.journal.wordings(card["key"])
    if len(wordings) < 2:
        return turn.say("curation_one_wording")
    for text, _ in wordings:
        if fold(text).strip(" .。") == wording.strip(" .。"):
            return _done(turn, turn.desk.journal.split(card["key"], text))
    choices = [
        Button(title=_counted(turn, text, count), payload=turn.words.say("curation_split", cause=name, wording=text))
        for text, count in wordings[:MOST_LISTED]
    ]
    return offer(turn, "admin", turn.words.say("curation_which_wording"), choices)


def _cause(turn: Turn, name: str) -> Card:
    """By its place in the last answer, or by one of its wordings."""
    shown: list[Card] = turn.slots.get("shown") or []
    if (place := bare_place(name)) is not None:
        if card := card_at(place, shown):
            return card
    else:
        knowledge = turn.knowledge
        for card in (*shown, *cards_of((*knowledge.repairs(name), *knowledge.diagnose(name).answers), turn.words)):
            wordings = [card["cause"] or "", *(text for text, _ in turn.desk.journal.wordings(card["key"]))]
            if name.strip("\"'") in map(fold, wordings):
                return card
    raise Refused("curation_no_cause", name=quote(name, 60))


def _done(turn: Turn, curation: Curation) -> Reply:
    # The causes that were shown are no longer the graph's.
    turn.remember.update(shown=[], unshown=[])
    return turn.say("curation_done", what=_line(turn, curation), number=curation.number)


def _listing(turn: Turn, curations: Sequence[Curation]) -> Reply:
    if not curations:
        return turn.say("curation_none")
    latest = curations[-MOST_LISTED:]
    lead = turn.words.say("curation_lead", shown=len(latest), count=len(curations))
    lines = [lead, *(_line(turn, one) for one in latest), turn.words.say("curation_undo", number=latest[-1].number)]
    return Reply("\n".join(lines), turn.words.language)


def _line(turn: Turn, curation: Curation) -> str:
    names = " / ".join(quote(name, 60) for name in ([curation.split_off] if curation.split_off else curation.causes))
    phrase = "curation_split_line" if curation.split_off else "curation_merge_line"
    return turn.words.say(phrase, number=curation.number, names=names, by=curation.by)


def _counted(turn: Turn, cause: str | None, count: int) -> str:
    return turn.words.say(
        "curation_cause", cause=quote(cause or turn.words.say("no_cause"), 80), cases=turn.words.cases(count)
    )
