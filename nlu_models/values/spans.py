"""Matching of patterns at word boundaries, for grammars that choose among overlapping candidates."""

import re
from collections.abc import Iterator


def find_overlapping_matches(pattern: re.Pattern[str], folded: str) -> Iterator[re.Match[str]]:
    """Yield the non-empty match at each start offset, unless it starts or ends inside a word or a number."""
    match = pattern.search(folded)
    while match:
        if match[0] and is_whole(folded, *match.span()):
            yield match
        match = pattern.search(folded, match.start() + 1) if match.start() < len(folded) else None


def is_whole(folded: str, start: int, end: int) -> bool:
    """Return whether neither `start` nor `end` splits a run of ASCII letters and digits."""
    pairs = (folded[index - 1 : index + 1] for index in (start, end) if 0 < index < len(folded))
    return not any(pair.isascii() and pair.isalnum() for pair in pairs)
