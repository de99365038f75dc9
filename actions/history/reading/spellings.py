"""Finds any of many names in one pass. Spaces and hyphens may be left out or added."""

import re
from collections.abc import Iterable, Iterator

from ahocorasick_rs import AhoCorasick

from actions.history.reading.tokens import Token
from nlu_models.normalise import fold
from nlu_models.values.spans import find_overlapping_matches

_PIECE = re.compile(r"[a-z]+|[0-9]+|[^\s_-]")
_SEPARATOR = re.compile("[ _-]")


def pieces_of(name: str) -> list[str]:
    return _PIECE.findall(fold(name))


def loosely(pieces: Iterable[str]) -> str:
    """A regular expression for them, with or without spaces and hyphens between."""
    return "[ _-]?".join(map(re.escape, pieces))


class Spellings:
    def __init__(self, kind: str, names: Iterable[tuple[str, tuple[str, ...], int]]) -> None:
        """Each name comes with the value and the rank of its token."""
        self._kind = kind
        self._names = [(pieces, value, rank) for name, value, rank in names if (pieces := pieces_of(name))]
        self._automaton = AhoCorasick(["".join(pieces) for pieces, _, _ in self._names])

    def find(self, folded: str) -> Iterator[Token]:
        matches = self._automaton.find_matches_as_indexes(_SEPARATOR.sub("", folded), overlapping=True)
        for index in sorted({index for index, _, _ in matches}):
            pieces, value, rank = self._names[index]
            for found in find_overlapping_matches(re.compile(f"{loosely(pieces)}s?"), folded):
                yield Token(*found.span(), self._kind, value, rank)
