"""Chooses the drafts that are most worth a person's time."""

import heapq
import re
from collections.abc import Sequence

from bot.labelling.drafts import Draft
from nlu_models.normalise import HAN, fold

# A word, or two neighbouring Chinese characters. Numbers make no text new.
_TERM = re.compile(rf"(?=([{HAN}]{{2}}))|([^\W\d_{HAN}]+)")


def choose(drafts: Sequence[Draft], count: int) -> list[Draft]:
    """One by one, by doubt times the share of the text's terms that no text chosen before it has."""
    terms = [{pair or word for pair, word in _TERM.findall(fold(draft.text))} or {draft.text} for draft in drafts]
    seen: set[str] = set()

    def rank(number: int) -> tuple[float, float, int]:
        novelty = len(terms[number] - seen) / len(terms[number])
        return -drafts[number].doubt * novelty, -novelty, number

    queue = sorted(map(rank, range(len(drafts))))
    chosen: list[Draft] = []
    while queue and len(chosen) < count:
        # A rank only ever gets worse, so one that is still right when it comes up is the best.
        queued = heapq.heappop(queue)
        number = queued[-1]
        if (current := rank(number)) == queued:
            chosen.append(drafts[number])
            seen |= terms[number]
        else:
            heapq.heappush(queue, current)
    return chosen
