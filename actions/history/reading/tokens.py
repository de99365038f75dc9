"""The pieces of a question, and the best way to cut it into them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

_MEANINGFUL = re.compile(r"[^\W_]|[<>≤≥≠%]")


@dataclass(frozen=True, slots=True)
class Token:
    start: int
    end: int
    kind: str  # a heading of words.toml, a field such as "workshop", or "period", "number", "part" or "unknown"
    value: Any = None
    rank: int = 0  # settles a tie between two readings of the same words


class Unclear(Exception):
    """The question cannot be answered as it stands."""

    def __init__(self, why: Literal["words", "missing", "which_asset", "two_groupings"], *tokens: Token):
        self.why, self.tokens = why, tokens


def best_cut(folded: str, candidates: Iterable[Token]) -> list[Token]:
    """The tokens that explain most of the text, longer ones first. What they leave is "unknown"."""
    starting = defaultdict(list)
    for token in candidates:
        starting[token.start].append(token)
    # From each place to the end: (what is left unexplained, negated; the tokens' weight; the tokens).
    best: list[tuple[int, int, tuple[Token, ...]]] = [(0, 0, ())] * (len(folded) + 1)
    for at in reversed(range(len(folded))):
        missed, weight, rest = best[at + 1]
        if _MEANINGFUL.match(folded, at):
            is_run = rest and rest[0].kind == "unknown" and not folded[at + 1 : rest[0].start].strip(" -'./:")
            joined = (Token(at, rest[0].end, "unknown"), *rest[1:]) if is_run else (Token(at, at + 1, "unknown"), *rest)
            missed, rest = missed - 1, joined
        best[at] = missed, weight, rest
        for token in starting[at]:
            missed, weight, rest = best[token.end]
            weight += 100 * (token.end - at) ** 2 + token.rank
            if (missed, weight) > best[at][:2]:
                best[at] = missed, weight, (token, *rest)
    return list(best[0][2])


def blanked(text: str, tokens: Iterable[Token]) -> str:
    """With commas in their place, so that offsets hold."""
    characters = list(text)
    for token in tokens:
        characters[token.start : token.end] = ",".ljust(token.end - token.start)
    return "".join(characters)
