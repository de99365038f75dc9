"""Pairs failures and verbs with their parts. It needs only the text and the spans, whichever tagger found them."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from nlu_models.annotation import NO_FAULT, Fault, Job, Span
from nlu_models.gaps import gaps_around
from nlu_models.groups import KINDS, Group, group_spans
from nlu_models.jobs import find_jobs
from nlu_models.negation import find_negated

# How many other words may stand between a part and its failure.
_REACH = 4


class Recombined(NamedTuple):
    spans: tuple[Span, ...]  # as given, in order, with `negated` set
    faults: tuple[Fault, ...]
    jobs: tuple[Job, ...]


def recombine(text: str, spans: Iterable[Span], selective: bool = False, affirmed: Container[Span] = ()) -> Recombined:
    """Of spans that overlap, the first and longest is paired; the rest are only passed on.

    A `selective` tagger marks only what matters, so its part reaches over any number of words within a clause.
    The `affirmed` spans are known not to be ruled out.
    """
    main: list[Span] = []
    others: list[Span] = []
    for span in sorted(spans, key=_place):
        is_main = span.label in KINDS and (not main or main[-1].end <= span.start)
        (main if is_main else others).append(span)
    gaps = gaps_around(text, main, others)
    for index, negated in enumerate(find_negated(main, gaps)):
        if negated and main[index] not in affirmed:
            main[index] = replace(main[index], negated=True)
    groups = group_spans(main, gaps)
    return Recombined(
        tuple(sorted(main + others, key=_place)), tuple(_faults(groups, selective)), tuple(find_jobs(groups))
    )


def _place(span: Span) -> tuple[int, int]:
    return span.start, -span.end


def _faults(groups: list[Group], selective: bool) -> Iterator[Fault]:
    """A failure goes with the things after it where it describes them, and otherwise with those last spoken of."""
    subject: list[Span] = []
    previous_kind = None
    for index, group in enumerate(groups):
        gap = group.before
        is_far = gap.words > _REACH and (gap.breaks or not selective)
        if gap.causal or is_far or (gap.stops and not gap.refers_back):
            subject = []
        if group.kind == "thing":
            # In "the hose on the boom is cracked", the boom is only the place.
            if not (gap.place and subject and previous_kind != "verb"):
                subject = group.spans
        elif group.kind == "failure":
            is_bound = bool(subject) and previous_kind == "thing" and not gap.breaks and not gap.lists
            if _points_ahead(groups, index, is_bound, bool(subject)):
                subject = groups[index + 1].spans
            yield from _pairs(subject, group.spans)
        previous_kind = group.kind


def _points_ahead(groups: list[Group], index: int, is_bound: bool, has_subject: bool) -> bool:
    if index + 1 == len(groups) or groups[index + 1].kind != "thing":
        return False
    failures, things = groups[index], groups[index + 1]
    gap = failures.after
    if gap.place:  # "a crack in the boom", but "pump leaking at the seal"
        return not is_bound
    if gap.points_ahead:  # 断裂的螺栓, but 主轴异响的地方
        return not (is_bound and (gap.breaks or failures.before.empty))
    if not gap.empty:
        return False
    is_followed = index + 2 < len(groups) and groups[index + 2].kind == "failure"
    has_own_failure = is_followed and not (things.after.breaks or things.after.lists)
    if failures.chinese:
        return not has_subject and not has_own_failure
    is_lacked = failures.spans[-1].concepts == ("missing",) and failures.before.copula  # "guard is missing a bolt"
    if not is_bound or failures.before.has or is_lacked:
        return True
    # Between two things: "cylinder low compression", "worn belt loose pulley"
    is_described = index > 1 and groups[index - 2].kind == "failure" and groups[index - 1].before.empty
    return not has_own_failure and (is_described or failures.spans[-1].concepts in (("high",), ("low",)))


def _pairs(things: list[Span], failures: list[Span]) -> Iterator[Fault]:
    for failure in failures:
        # "No fault found" is not something wrong with a part.
        if not things or failure.concepts == (NO_FAULT,):
            yield Fault(None, failure, failure.negated)
    for thing in things:
        for failure in failures:
            if failure.concepts != (NO_FAULT,):
                yield Fault(thing, failure, failure.negated)
