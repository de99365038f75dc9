"""Finds the phrases of words.toml, and the numbers and limits."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ahocorasick_rs import AhoCorasick
from rapidfuzz import process
from rapidfuzz.distance import OSA

from actions.history.reading.tokens import Token
from nlu_models.values.dates import MONTHS, WEEKDAYS
from nlu_models.values.durations import find_durations
from nlu_models.values.money import find_money
from nlu_models.values.numbers import INTEGER, parse_integer
from nlu_models.values.spans import find_overlapping_matches, is_whole

_CHOICE = re.compile(r"\(([^()]*)\)")
_SIGNS = {
    ">": "over|above|(?:more|longer|greater|higher) than|exceed(?:s|ed|ing)?|>|超过|大于|多于|高于",
    ">=": "at least|>=|≥|至少|不少于|不低于",
    "<": "under|below|(?:less|shorter|lower) than|<|不到|不足|小于|少于|低于",
    "<=": "at most|no more than|<=|≤|不超过",
}
_SIGNS_BEHIND = {">=": "or (?:more|longer)|及?以上", "<=": "or less|及?以下|以内"}
_ANY_SIGN = re.compile("|".join([*_SIGNS.values(), *_SIGNS_BEHIND.values()]))
_MAX_SIGN_LENGTH = 16
_CONTINUES_NUMBER = re.compile(r"[a-z0-9.,]?[0-9]|[a-z]| ?[次起条张个台年]| times")
_SHORTEST_TYPO = 3


def words_in(folded: str) -> Iterator[Token]:
    meanings, automaton = _phrases()
    for index, start, end in automaton.find_matches_as_indexes(re.sub("[-_]", " ", folded), overlapping=True):
        _, kind, value = meanings[index]
        if is_whole(folded, start, end):
            yield Token(
                start, end, kind, (value,) if kind == "verb" else value, 2 if kind in ("filler", "unsupported") else 4
            )
    for found in find_overlapping_matches(re.compile(INTEGER), folded):
        if (number := parse_integer(found[0])) is not None:
            yield Token(*found.span(), "number", number, 1)
    for found in re.finditer(r"(?<![a-z])(top|bottom)([0-9]{1,4})(?![0-9a-z])", folded):
        yield Token(*found.span(1), "order", "most" if found[1] == "top" else "least")
        yield Token(*found.span(2), "number", int(found[2]))
    yield from _limits(folded)


def respelt(word: str) -> str | None:
    """The one word of the grammar that is a single slip away."""
    if len(word) < _SHORTEST_TYPO or not word.isalpha():
        return None
    near = [found for found, _, _ in process.extract(word, _spellings(), scorer=OSA.distance, score_cutoff=1)]
    # One changed letter makes many real words of short ones: "lost", "most", "host".
    near = [found for found in near if len(word) > 6 or sorted(found) == sorted(word) or len(found) > len(word) > 3]
    return min(near, key=len) if len({found.removesuffix("s") for found in near}) == 1 else None


def _limits(folded: str) -> Iterator[Token]:
    """(sign, amount, what it is of, if its unit tells)"""
    if not _ANY_SIGN.search(folded):
        return
    amounts: list[tuple[int, int, float, str | None]] = [
        (start, end, hours.value, "downtime_hours")
        for start, end, hours in find_durations(folded)
        # "Over two weeks" is a period.
        if not (hours.is_approximate or (folded.endswith("over ", 0, start) and "week" in folded[start:end]))
    ]
    amounts += [
        (start, end, money.amount, "cost" if money.currency else None)
        for start, end, money in find_money(folded)
        if not money.is_approximate
    ]
    for start, end, amount, field in amounts:
        for sign, words in _SIGNS.items():
            prefix = re.compile(rf"(?<![a-z0-9.])(?:{words}) ?$").search(folded, start - _MAX_SIGN_LENGTH, start)
            if prefix and not _CONTINUES_NUMBER.match(folded, end):
                yield Token(prefix.start(), end, "limit", (sign, amount, field))
        for sign, words in _SIGNS_BEHIND.items():
            if suffix := re.compile(f" ?(?:{words})(?![a-z])").match(folded, end):
                yield Token(start, suffix.end(), "limit", (sign, amount, field))


@cache
def _phrases() -> tuple[list[tuple[str, str, str | None]], AhoCorasick]:
    meanings = [
        (phrase, kind, value)
        for kind, entry in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
        for value, phrases in (entry.items() if isinstance(entry, dict) else [(None, entry)])
        for form in phrases.split(",")
        for phrase in _spelt_out(form.strip())
    ]
    return meanings, AhoCorasick([phrase for phrase, _, _ in meanings])


def _spelt_out(form: str) -> list[str]:
    if not (choice := _CHOICE.search(form)):
        return [form]
    return [
        phrase
        for option in choice[1].split("|")
        for phrase in _spelt_out(form[: choice.start()] + option + form[choice.end() :])
    ]


@cache
def _spellings() -> list[str]:
    words = {word for phrase, _, _ in _phrases()[0] if phrase.isascii() for word in phrase.split()}
    return sorted({*words, *MONTHS, *WEEKDAYS, "yesterday", "today"})
