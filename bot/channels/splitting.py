"""Cuts a long text into messages that fit a service's limit."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable

_BREAKS = (("\n\n",), ("\n",), ("。", "！", "？", "；", ". ", "! ", "? "), ("，", "、", " "))  # best first
_JOINER = "\u200d"


def utf8_size(text: str) -> int:
    return len(text.encode(errors="replace"))


def split(text: str, limit: int, size: Callable[[str], int] = utf8_size) -> list[str]:
    """Pieces of at most `limit` by `size`, none of them blank. Only white space at a cut is lost.

    `size` counts at least 1 for each character. If it measures a text as escaped, each piece
    can be escaped afterwards, and no escape is cut in two.
    """
    pieces = []
    while text := text.strip():
        end = _cut(text, _longest_fit(text, limit, size))
        pieces.append(text[:end].rstrip())
        text = text[end:]
    return pieces


def _longest_fit(text: str, limit: int, size: Callable[[str], int]) -> int:
    ends = range(1, min(len(text), limit) + 1)
    longest = bisect_right(ends, limit, key=lambda end: size(text[:end]))
    if not longest:
        raise ValueError(f"A limit of {limit} is too small for a single character.")
    return longest


def _cut(text: str, longest: int) -> int:
    if longest == len(text):
        return longest
    for marks in _BREAKS:
        if end := max(_end_of_last(mark, text, longest) for mark in marks):
            return end
    return next((end for end in range(longest, 0, -1) if not _is_joined(text, end)), longest)


def _end_of_last(mark: str, text: str, longest: int) -> int:
    kept = len(mark.rstrip())  # white space may hang over the limit, as it is dropped
    start = text.rfind(mark, 0, longest + len(mark) - kept)
    return start + kept if start > 0 else 0


def _is_joined(text: str, at: int) -> bool:
    """Whether the code points either side are drawn as one character, as an accent or an emoji is."""
    before, after = text[at - 1], text[at]
    is_skin_tone = "\U0001f3fb" <= after <= "\U0001f3ff"
    return _JOINER in (before, after) or is_skin_tone or unicodedata.category(after).startswith("M")
