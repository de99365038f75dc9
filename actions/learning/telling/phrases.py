"""Cuts a chat message where its writer paused, which in Chinese may be at a space."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nlu_models.normalise import HAN, fold

_BREAK = re.compile(
    rf"(?<![0-9]),|,(?![0-9])|[;。!?\n]|\.(?: |$)|\s-+\s|->|(?<=[{HAN}]) +(?=[{HAN}0-9])|(?<=[a-z]): |(?<=[{HAN}]):"
    r"|\b(?:so|but|by(?= \w+ing\b))\b|但是?|不过|所以|(?=还是|结果)"
    r"|\band(?= (?:it|it's|its|that|now|found|tested|all|everything)\b)|(?=\b(?:turn(?:ed|s) out|cos|coz|cuz)\b)"
)
_IN_VAIN_AFTER = re.compile(r"(?<=[了过])(?=也?没|也不|不管用)| (?:and )?(?=still |didn'?t |no luck|no change)")
_LEADING = re.compile(
    r"(?:(?:and|then|so|just|i've|we've|i|we|have|had to|had|finished|that (?:cured|fixed|stopped|solved)(?= the))\b ?"
    r"|我们?|刚刚?|然后|最后|那个|这个|之前|[的给] ?)*"
)
_TRAILING_WORDS = frozenset(("on", "at", "for", "of", "in", "to", "from", "and", "the", "i", "we"))


def phrases(text: str) -> Iterator[tuple[int, str]]:
    """Each with the place of the pause before it."""
    folded = fold(text)
    cuts = sorted(found.span() for pattern in (_BREAK, _IN_VAIN_AFTER) for found in pattern.finditer(folded))
    for (pause, start), (end, _) in pairwise([(0, 0), *cuts, (len(text), 0)]):
        if phrase := trimmed(text[start:end]):
            yield pause, phrase


def trimmed(phrase: str) -> str:
    phrase = " ".join(phrase.split()).strip(" :：、")
    opening, words = _LEADING.match(fold(phrase)), fold(phrase).split(" ")
    while len(words) > 1 and words[-1] in _TRAILING_WORDS:
        words.pop()
    return phrase[opening.end() if opening else 0 : len(" ".join(words))].strip()
