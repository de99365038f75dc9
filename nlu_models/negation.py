"""Which failures a text rules out, and which jobs were not done."""

from collections.abc import Sequence

from nlu_models.annotation import NO_FAULT, Span
from nlu_models.gaps import Gap

_LONGEST_LIST = 8


def find_negated(spans: Sequence[Span], gaps: Sequence[Gap]) -> list[bool]:
    """A denial reaches over parts to the next failure (不是保险丝熔断), and on along a list ("no cracks or leaks")."""
    negated = []
    denying = checking = False
    for index, span in enumerate(spans):
        gap = gaps[index]
        if denying and not _denial_goes_on(spans, gaps, index):
            denying = False
        checking = checking and not gap.stops
        # What is only looked for has not been found: "checked for leaks".
        denying = denying or gap.denies or (checking and gap.seeks)
        if span.concepts == (NO_FAULT,):
            negated.append(False)
            # Its direct object is what was not found: "could not duplicate the fuel smell".
            denying = gaps[index + 1].empty
        elif span.label == "failure":
            negated.append(denying or gaps[index + 1].denies_back)
        elif span.label in ("repair", "check"):
            negated.append(gap.denies and span.label == "repair")
            denying, checking = False, span.label == "check"
        else:
            negated.append(False)
    return negated


def _denial_goes_on(spans: Sequence[Span], gaps: Sequence[Gap], index: int) -> bool:
    gap = gaps[index]
    if gap.comma:
        return _list_ends_in_or(gaps, index)
    if gap.breaks:
        return False
    if spans[index - 1].label != "failure" or spans[index - 1].concepts == (NO_FAULT,):
        return gap.words <= 2
    if spans[index].label == "failure":
        return gap.lists or gap.empty
    return gap.either


def _list_ends_in_or(gaps: Sequence[Gap], index: int) -> bool:
    for gap in gaps[index : index + _LONGEST_LIST]:
        if not gap.comma:
            return gap.lists and gap.either
    return False
