"""Equivalence of the labels in a log: assets, models, workshops, categories, work types and spare parts."""

import re
from collections.abc import Iterable
from functools import lru_cache

from nlu_models.normalise import fold

# Whitespace is significant only between digits: "Line 1 2" is not "Line 12".
_INSIGNIFICANT_SPACE = re.compile(r"(?<![0-9]) | (?![0-9])")
_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff"))


@lru_cache(maxsize=65_536)
def normalise_label(label: str) -> str:
    """Return a form that is equal for labels that differ only in letter case, width, script or spacing."""
    return _INSIGNIFICANT_SPACE.sub("", " ".join(fold(label).translate(_ZERO_WIDTH).casefold().split()))


def deduplicate_labels(labels: Iterable[str]) -> tuple[str, ...]:
    """Return one spelling of each label, in order of first occurrence.

    The spelling is the greatest by code point, as in the stores' tallies, so "Paint" is preferred to "PAINT".
    """
    spellings: dict[str, str] = {}
    for label in labels:
        key = normalise_label(label)
        spellings[key] = max(spellings.get(key, label), label)
    return tuple(spellings.values())
