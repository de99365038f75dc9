"""One spelling for each character, and which language a text is in."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Literal

import opencc

HAN = "\u3400-\u9fff"

_HAN_CHARACTER = re.compile(f"[{HAN}]")
_WRAP = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")
_ENGLISH_WORD = re.compile(r"(?<![a-z0-9])(?<![0-9]-)[a-z]{2,}(?![- ]?[0-9]|[a-z])|\b[a-z]{4,}\b")
# OpenCC takes 么 for Taiwan's way of writing 幺, which would spoil every 什么.
_FIXED = dict(zip("’‘`´“”–—‐‑−么", "''''\"\"-----么", strict=True))


@cache
def _converter() -> opencc.OpenCC:
    return opencc.OpenCC("tw2s")


class _Folding(dict[int, str]):
    """A table for str.translate that fills itself in as characters are met."""

    def __missing__(self, point: int) -> str:
        character = chr(point)
        for change in (_narrow, str.lower, _simplify):
            if len(changed := change(character)) == 1:
                character = changed
        self[point] = character
        return character


def _narrow(character: str) -> str:
    if unicodedata.category(character) == "Cs":  # half a surrogate pair, which native libraries refuse
        return "\ufffd"
    return _FIXED.get(character) or unicodedata.normalize("NFKC", character)


def _simplify(character: str) -> str:
    if character in _FIXED or not is_han(character):
        return character
    return str(_converter().convert(character))


_FOLDING = _Folding()


@lru_cache(32)  # many steps read one message in turn
def fold(text: str) -> str:
    """Half width, lower case, simplified script. Each character gives exactly one, so offsets hold."""
    return text.translate(_FOLDING)


def unwrap(text: str) -> str:
    """Without the spaces that scanning leaves inside Chinese words, where lines were wrapped."""
    return _WRAP.sub("", text)


def is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"


@lru_cache(32)
def language(text: str) -> Literal["zh", "en"] | None:
    """The language to answer in; None for a bare code, id or number."""
    folded = fold(text)
    characters = len(_HAN_CHARACTER.findall(folded))
    words = len(_ENGLISH_WORD.findall(folded))
    # Chinese speakers borrow a few English terms ("servo driver报警"); English speakers only quote a name.
    if characters and (words < 3 or characters > 2 * words):
        return "zh"
    return "en" if words else None
