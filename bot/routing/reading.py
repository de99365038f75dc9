"""A message as the classifier sees it: its words, and the classes that they belong to."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from nlu_models.cues import data_lines, split_names
from nlu_models.normalise import fold
from nlu_models.terms import lexicon

IDENTIFIER = "0"  # stands for any word with a digit in it
TECHNICAL = {"part", "failure", "signal", "event", "order", "figure", "warning", "alarm", "code"}
_LEXICON = {"part": "part", "machine": "part", "signal": "signal", "failure": "failure", "repair": "work"}

_WITH_DIGIT = re.compile(r"(?<![a-z0-9])(?:[a-z]++[-_./:]?){0,3}[0-9][a-z0-9]*(?:[-_./:][a-z0-9]+)*")
_QUARTER = re.compile(r"(?<![a-z0-9-])(?:q[1-4]|h[12]|20[0-3][0-9](?:[-/][0-9]{1,2}){0,2})(?![a-z0-9-])")
_JOINED = re.compile(r"(?<![a-z])(top|last|past|next)(?=[0-9])")
_PLURAL = re.compile(r"(?<=[a-z]{2}[a-hj-rtv-z])s(?![a-z])")
_TOKEN = re.compile(r"[a-z]+|[^\W_]|\n")
_VERB = re.compile("[a-z]{3,}")
_SHORTEST_MENDED = 6


class Reading(NamedTuple):
    tokens: list[str]  # English words and Chinese characters
    outline: list[str]  # the same, with each known word or phrase replaced by its classes, as "@period"
    classes: set[str]


def word_classes() -> dict[str, list[str]]:
    """Of each known word or phrase."""
    senses = lexicon().senses
    named = {name: [f"@{_LEXICON[kind]}"] for name, kinds in senses.items() for kind in _LEXICON if kind in kinds}
    # The lexicon has "leak", and leaves "leaking" to the tagger's stemmer.
    failures = [name for name, classes in named.items() if classes == ["@failure"] and _VERB.fullmatch(name)]
    named = {form: ["@failure"] for name in failures for form in _inflections(name)} | named
    listed = _listed()
    # One pass over all the names is many times quicker than one for each.
    phrases = " ".join(_split("\n".join([*named, *listed]))).split(" \n ")
    return dict(zip(phrases, [*named.values(), *listed.values()], strict=True))


def _listed() -> dict[str, list[str]]:
    listed: dict[str, list[str]] = defaultdict(list)
    for line in data_lines(Path(__file__).with_name("words.txt")):
        name, _, words = line.partition(":")
        for word in split_names(words):
            listed[word].append(f"@{name}")
    return listed


class Reader:
    def __init__(self, classes: dict[str, list[str]]) -> None:
        self._class_of = classes
        self._phrases = list(self._class_of)
        self._automaton = AhoCorasick(
            [f" {p} ".replace(" ", "  ")[1:-1] for p in self._phrases], MatchKind.LeftmostLongest
        )
        self._mendable: dict[str, set[str]] = defaultdict(set)
        for word in (word for word in _listed() if word.isascii() and word.isalpha() and len(word) > _SHORTEST_MENDED):
            for slip in _slips(word):
                self._mendable[slip].add(word)

    def read(self, text: str) -> Reading:
        plain = _QUARTER.sub(" year ", _JOINED.sub(r"\1 ", fold(text).replace("'", "").replace("\n", " ")))
        typed = _split(_WITH_DIGIT.sub(f" {IDENTIFIER} ", plain))
        tokens = [self._mended(token) if token in self._mendable else token for token in typed]
        # Each token has a space of its own on both sides, so that a phrase matches only whole tokens.
        spaced, outline, reached = f" {'  '.join(tokens)} ", [], 0
        for index, start, end in self._automaton.find_matches_as_indexes(spaced):
            outline += [*spaced[reached:start].split(), *self._class_of[self._phrases[index]]]
            reached = end
        outline += spaced[reached:].split()
        return Reading(tokens, outline, {item[1:] for item in outline if item[0] == "@"})

    def _mended(self, token: str) -> str:
        """Takes "forcast" for "forecast". A letter changed for another would too often make a different word."""
        return token if token in self._class_of else min(self._mendable[token])


def _split(text: str) -> list[str]:
    return _TOKEN.findall(_PLURAL.sub("", text))


def _inflections(verb: str) -> list[str]:
    return [stem + ending for stem in (verb.removesuffix("e"), verb + verb[-1]) for ending in ("ing", "ed")]


def _slips(word: str) -> set[str]:
    """With one inner letter left out, doubled, or swapped with the next."""
    cuts = [(word[:at], word[at], word[at + 1 :]) for at in range(1, len(word) - 1)]
    return {slip for a, b, c in cuts for slip in (a + c, a + b + b + c, a + c[0] + b + c[1:])}
