"""Drops the words of a question that the grammar lacks, where they can set no condition."""

import re
from functools import cache
from pathlib import Path

from actions.history.reading.tokens import Token
from graph.history.query import CALENDAR
from graph.history.work_types import is_preventive
from nlu_models.cues import data_lines, split_names
from nlu_models.stemming import stem

_COUNTED = ("fault", "repair", "orders", "preventive", "work_type", "measure", "down", "code", "failure", "verb")
_IN_ASIDES = ("unknown", "filler", "and", "again", "maybe_it", "total", "overview", "present", "maintenance", "by")
_ASIDE = re.compile(
    r"(?:^|(?<=[,.?!;:。-]) ?|(?<=[一-鿿] ))"
    r"(?:(?:i'?m|i am|we'?re|we are) (?!looking|asking|talking|thinking|counting)[a-z]+ing"
    r"|(?:(?:my|the) )?(?:boss|manager) (?:is|wants|needs|asked)|sorry|need (?:it|this) for|it'?s for"
    r"|我(?:在|要)[写做弄准整]|(?:老板|领导|经理)[要在催问让等])"
    r"(?:(?!only|just|interested|[只仅])[^,.?!;:。0-9-])*?(?=[,.?!;:。-]|(?<=[一-鿿]) |$)"
)


def without_small_talk(tokens: list[Token], folded: str) -> list[Token]:
    # In "how many times did it turn", the verb is what would be counted.
    unknown = [token for token in tokens if token.kind == "unknown" and any(t.kind in _COUNTED for t in tokens)]
    idle = [token for token in unknown if is_everyday(folded[token.start : token.end])]
    for aside in _ASIDE.finditer(folded):  # it only says why the question is asked: "I'm drafting the budget, ..."
        inside = [token for token in tokens if aside.start() <= token.start < aside.end()]
        if all(token.kind in _IN_ASIDES and token.value in (None, *CALENDAR) for token in inside):
            idle += inside
    return [token for token in tokens if token not in idle]


def is_everyday(words: str) -> bool:
    if is_preventive(words):  # each character of 计划 is an everyday word, but together they name a kind of work
        return False
    stems, chinese = _everyday()
    return all(stem(word) in stems for word in re.findall(r"\w+", chinese.sub(" ", words)))


@cache
def _everyday() -> tuple[set[str], re.Pattern[str]]:
    words = [word for line in data_lines(Path(__file__).with_name("everyday.txt")) for word in split_names(line)]
    chinese = sorted((word for word in words if not word.isascii()), key=len, reverse=True)
    return {stem(word) for word in words if word.isascii()}, re.compile("|".join(chinese))
