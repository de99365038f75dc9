"""Puts right English words that are one slip away from a word of the lexicon."""

import re
from collections import defaultdict
from functools import cache

from nlu_models.stemming import stem
from nlu_models.terms import lexicon

MOST_SLIPS = 5
_WORD = re.compile(r"(?<![\w'-])[A-Za-z]{5,20}(?![\w'-])", re.ASCII)
_TECHNICAL = ("part", "signal", "failure", "function", "machine")
# In a shorter word, one changed letter often makes another real word: "value", "valve".
_SHORTEST_WITH_WRONG_LETTER = 7


def respelt(text: str) -> tuple[str, dict[str, str]]:
    """The text, and what was changed to what."""
    words = list(dict.fromkeys(_WORD.findall(text.lower())))
    slips = {word: meant for word in words if (meant := _meant(word))}
    if len(slips) > MOST_SLIPS:
        return text, {}
    return _WORD.sub(lambda word: slips.get(word[0].lower(), word[0]), text), slips


def _meant(word: str) -> str | None:
    known, technical = _lexicon()
    if stem(word) in known:
        return None
    from rapidfuzz.distance import OSA

    root = stem(word) if word.startswith(stem(word)) else word
    for typed in dict.fromkeys((word, root)):
        near = [each for each in technical[word[0]] if OSA.distance(typed, each, score_cutoff=1) == 1]
        near = [each for each in near if _is_slip(typed, each)]
        if len(set(map(stem, near))) == 1:
            return min(near, key=len) + word[len(typed) :]
    return None


def _is_slip(typed: str, meant: str) -> bool:
    is_short = len(typed) < _SHORTEST_WITH_WRONG_LETTER
    return not is_short or (len(typed) > 4 and (len(meant) > len(typed) or sorted(typed) == sorted(meant)))


@cache
def _lexicon() -> tuple[frozenset[str], dict[str, list[str]]]:
    """The stems of all its words, and its technical words by their first letter."""
    terms = lexicon()
    english = {name: senses for name, senses in terms.senses.items() if name.isascii()}
    known = frozenset(stem(word) for name in (*english, *terms.abbreviations) for word in name.split())
    names = [name for name, senses in english.items() if any(kind in senses for kind in _TECHNICAL)]
    technical = defaultdict(list)
    for word in sorted({word for name in names for word in name.split()}):
        technical[word[0]].append(word)
    return known, technical
