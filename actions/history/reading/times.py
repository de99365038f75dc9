"""Finds single expressions of time. periods.py joins them."""

import re
from collections.abc import Iterator
from datetime import datetime

from actions.history.reading.tokens import Token
from nlu_models.values.periods.parsing import find_period_expressions

_EDGE_IN_FRONT = re.compile(
    r"\b(?:(?:since|from|between) (?P<start>(?:the )?(?:start|beginning))"
    r"|(?:to|until|till?|through|and) (?P<end>(?:the )?end)) of $"
)
_START_BEHIND, _END_BEHIND = re.compile("[年月]?初(?=[到至以起]|开始)"), re.compile("[年月]?[底末]")
_UP_TO = re.compile("(?:到|至|截止)[0-9今去本年]*$")


def times_in(folded: str, now: datetime) -> Iterator[Token]:
    """Every possible reading. One that is no real date is left out, and so its words are asked about."""
    for start, end, expression in find_period_expressions(folded, now):
        yield Token(start, end, "time", expression, 30)
        yield Token(*_with_edge(folded, start, end), "time", expression, 30)


def _with_edge(folded: str, start: int, end: int) -> tuple[int, int]:
    """From the start of a time, or to its end, is from or to that time."""
    if edge := _EDGE_IN_FRONT.search(folded, max(0, start - 30), start):
        return edge.start("start" if edge["start"] else "end"), end
    edge = (_END_BEHIND if _UP_TO.search(folded, max(0, start - 30), start) else _START_BEHIND).match(folded, end)
    return start, edge.end() if edge else end
