"""Cuts a text into words, the words into an encoder's pieces, and the pieces into windows that fit it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from tokenizers import Tokenizer

from nlu_models.normalise import HAN, fold

WINDOW_PIECES = 126
# Neighbouring windows share this many words, so that a word at the edge of one is well inside the other.
SHARED_WORDS = 24
# A serial number or a pasted blob must not fill a window by itself.
WORD_PIECES = 8

# A run of digits, a run of letters other than Chinese ones, or any other single character.
_WORD = re.compile(rf"\d+|[^\W\d_{HAN}]+|\S")


@dataclass(frozen=True, slots=True)
class Window:
    pieces: list[int]  # with the encoder's opening and closing marks
    first_word: int
    word_starts: list[int]  # where in `pieces` each word begins


@dataclass(frozen=True, slots=True)
class CutText:
    words: list[tuple[int, int]]  # offsets into the text
    windows: list[Window]


class Cutter:
    """Finds the words itself, so that offsets do not depend on what a tokenizer does to the text."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        marks = tokenizer.encode("").ids
        self._opening, self._closing = marks[:-1], marks[-1:]

    def cut(self, text: str) -> CutText:
        # Case says nothing in a repair log, and cased encoders shred words that are typed in capitals.
        matches = list(_WORD.finditer(fold(text)))
        encoding = self.tokenizer.encode(
            [match[0] for match in matches], is_pretokenized=True, add_special_tokens=False
        )
        # A word that the tokenizer drops, such as a control character, is no word.
        pieces_of: dict[int, list[int]] = {}
        for word, piece in zip(encoding.word_ids, encoding.ids, strict=True):
            assert word is not None  # only the opening and closing marks belong to no word
            pieces_of.setdefault(word, []).append(piece)
        words = [pieces[:WORD_PIECES] for pieces in pieces_of.values()]
        return CutText([matches[word].span() for word in pieces_of], self._windows(words))

    def _windows(self, words: list[list[int]]) -> list[Window]:
        starts = [0, *accumulate(map(len, words))]
        windows = []
        first = end = 0
        while end < len(words):
            end = bisect_right(starts, starts[first] + WINDOW_PIECES) - 1
            pieces = [*self._opening, *(piece for word in words[first:end] for piece in word), *self._closing]
            shift = len(self._opening) - starts[first]
            windows.append(Window(pieces, first, [start + shift for start in starts[first:end]]))
            first = end - SHARED_WORDS
        return windows
