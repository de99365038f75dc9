"""Finds the fault code or the case that a message names."""

import re
import unicodedata
from itertools import islice

from actions.knowledge import Knowledge
from graph.case import StoredCase
from nlu_models.annotation import Annotation
from nlu_models.normalise import fold
from nlu_models.values.numbers import CHINESE_NUMERALS

_WORD = re.compile(r"[A-Za-z0-9]+(?:[-_./:][A-Za-z0-9]+)*")
_AFTER_CASE = re.compile(
    r"(?:\b(?:case|order|ticket|report)\b|工[单單]|案例)(?:[编編]?[号號])?[\s:]*(.+)", re.IGNORECASE
)
_CAPITALS = re.compile(r"(?<![A-Za-z0-9])[A-Z]{2,5}(?![A-Za-z0-9])")
_MOST_GUESSES = 6
_MAX_ASSET_NUMBERS = 3  # tried for each pattern; each costs a search of the whole mention
_ASSET_NUMBERS = (
    re.compile(rf"(?<![a-z0-9-])(?:#|no\.? ?)?[0-9{CHINESE_NUMERALS}]+[号#]?"),
    re.compile(r"[a-z]+[-_ ]?[0-9][a-z0-9-]*"),
)


def identifiers(text: str) -> list[str]:
    """The words that hold a digit, as codes and case ids do."""
    return [word for word in _WORD.findall(unicodedata.normalize("NFKC", text)) if any(map(str.isdigit, word))]


def is_identifier(text: str) -> bool:
    return bool(_WORD.fullmatch(text.strip()) and identifiers(text))


def code_in(said: Annotation) -> str | None:
    return next((span.concepts[0] for span in said.spans if span.label == "code" and not span.negated), None)


def lettered_code(text: str, knowledge: Knowledge) -> str | None:
    """A code with no digit, such as a drive's OC: the message's only word in capitals, if a code table lists it."""
    words: list[str] = _CAPITALS.findall(text)
    return words[0] if len(words) == 1 and knowledge.code_meanings(words[0]) else None


def named_cases(text: str, knowledge: Knowledge) -> list[StoredCase]:
    """Two logs may use one id. Where a log has none, the id holds its file's name, spaces and all."""
    after_word = _AFTER_CASE.findall(text)
    guesses = [guess.strip(" \t\n?？。") for guess in (text, *after_word, *identifiers(text), *text.split())]
    for guess in list(dict.fromkeys(filter(None, guesses)))[:_MOST_GUESSES]:
        if found := knowledge.cases_labelled(guess):
            return found
    return []


def kind_in(named: str, knowledge: Knowledge) -> str:
    """The "pump" of "P-02 pump" and of "pump 2". Empty for an id alone."""
    for pattern in _ASSET_NUMBERS:
        for found in islice(pattern.finditer(fold(named)), _MAX_ASSET_NUMBERS):
            rest = (named[: found.start()] + named[found.end() :]).strip(" ()（）")
            is_kind = any((each.start, each.end) == (0, len(rest)) for each in knowledge.assets_in(rest))
            if is_kind and not identifiers(rest):
                return rest
    return ""
