"""Whether a repair recorded in chat is the same job as a work order, or as another recorded repair."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from graph.case import Case, StoredCase, has_clock
from graph.labels import normalise_label
from graph.order_status import get_order_status
from nlu_models.analyser import get_default_analyser
from nlu_models.annotation import Certainty
from nlu_models.normalise import fold

# A work order is compared with a recorded repair if it was reported between these offsets from it.
SEARCH_BEFORE, SEARCH_AFTER = timedelta(days=31), timedelta(days=7)
# The largest gaps between the two times: for a merge if both state the hour, for a merge otherwise, for listing the
# pair, and for listing it if all else agrees and the order has no finish time.
_STATED_GAP, _SHIFT_GAP, _POSSIBLE_GAP = timedelta(hours=2), timedelta(hours=8), timedelta(hours=36)
_UNKNOWN_FINISH_GAP = timedelta(days=7)
# Recorded amounts are estimates. Two amounts conflict if they differ by more than this share of the larger.
_AMOUNT_TOLERANCE = 0.25
_RECURRENCE = re.compile(r"\bagain\b|\b(?:second|2nd|third|3rd) time\b|又|再次|第[二三]次")
_RECORDING_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d$")
_MAX_READ_BACK_DELAY = timedelta(minutes=15)

Verdict = Literal["same", "possible", "different"]


@dataclass(frozen=True, slots=True)
class DuplicatePair:
    record: StoredCase  # the repair recorded in chat
    order: StoredCase  # the work order, or another recorded repair
    is_certain: bool = False  # they agree, and neither agrees as well with another case


class _Job(NamedTuple):
    verb: str
    part: frozenset[str]  # its concepts and their broader kinds; empty if no part is named
    positions: frozenset[str]

    def matches_part(self, other: _Job) -> bool:
        """Either may say less: "the filter" may be the oil filter, but the air filter is not."""
        pairs = (self.part, other.part), (self.positions, other.positions)
        return all(mine <= theirs or theirs <= mine for mine, theirs in pairs)

    def equals(self, other: _Job) -> bool:
        return self.verb == other.verb and bool(self.part) == bool(other.part) and self.matches_part(other)

    def overlaps(self, other: _Job) -> bool:
        return self.matches_part(other) if self.part and other.part else self.verb == other.verb


def find_duplicate_pairs(cases: Iterable[StoredCase]) -> list[DuplicatePair]:
    """Return each recorded repair in `cases` with each work order in `cases` that may be the same job."""
    records: list[StoredCase] = []
    orders: list[StoredCase] = []
    for stored in cases:
        if stored.case.date and not stored.case.in_vain:
            (records if stored.case.recorded_by else orders).append(stored)
    verdicts = [
        (record, order, verdict)
        for record, order in _find_candidates(records, orders)
        if order.case.label not in record.distinct_from
        and (verdict := compare_jobs(record.case, order.case)) != "different"
    ]
    same_counts = Counter(stored.number for *pair, verdict in verdicts if verdict == "same" for stored in pair)
    return [
        DuplicatePair(
            record,
            order,
            verdict == "same" and not order.merge and same_counts[record.number] == same_counts[order.number] == 1,
        )
        for record, order, verdict in verdicts
    ]


def find_record_pairs(records: Iterable[StoredCase]) -> Iterator[DuplicatePair]:
    """Yield the `records` of different people that may be one job."""
    dated = sorted((each for each in records if each.case.reported), key=lambda each: each.case.date or datetime.min)
    earlier_by_asset: dict[str, list[StoredCase]] = defaultdict(list)
    for record in dated:
        earlier_records = earlier_by_asset[normalise_label(record.case.asset_id)]
        for earlier in reversed(earlier_records):
            if _get_gap(record.case, replace(earlier.case, downtime_hours=None)) > _POSSIBLE_GAP:
                break
            is_resolved = earlier.case.label in record.distinct_from or record.case.label in earlier.distinct_from
            is_own_repeat = _get_recorder(record.case) == _get_recorder(earlier.case)
            if not (is_resolved or is_own_repeat) and is_repeated_record(record.case, earlier.case):
                yield DuplicatePair(record, earlier)
        earlier_records.append(record)


def is_repeated_record(record: Case, other: Case) -> bool:
    """Return whether two recorded repairs tell the same work on one asset at about the same time."""
    if not (record.asset_id and record.reported and other.reported) or record.in_vain or other.in_vain:
        return False
    # A record with no stated hour may have been made hours after the work, so the wider limit applies.
    directions = (record, other), (other, record)
    return (
        normalise_label(record.asset_id) == normalise_label(other.asset_id)
        and any(_is_same_time(*pair) for pair in directions)
        and any(_compare_work(*pair) == "same" for pair in directions)
    )


def _get_recorder(record: Case) -> str:
    return _RECORDING_TIME.sub("", record.recorded_by)


def compare_jobs(record: Case, order: Case) -> Verdict:
    if not is_compatible(record, order) or not (record.reported and order.date):
        return "different"
    gap = _get_gap(record, order)
    if gap > (_POSSIBLE_GAP if order.finished else _UNKNOWN_FINISH_GAP):
        return "different"
    work = _compare_work(record, order)
    agrees = work == "same" and not _has_conflict(record, order)
    if not record.asset_id:
        return "possible" if work == "same" and gap <= _POSSIBLE_GAP else "different"
    if agrees:
        return "same" if _is_same_time(record, order) else "possible"
    return "possible" if work != "different" and gap <= _POSSIBLE_GAP else "different"


def is_compatible(record: Case, order: Case) -> bool:
    """Return False if `order` is cancelled, or is on another asset than `record`."""
    is_same_asset = not record.asset_id or normalise_label(record.asset_id) == normalise_label(order.asset_id)
    return is_same_asset and get_order_status(order) != "cancelled"


def _find_candidates(
    records: Sequence[StoredCase], orders: list[StoredCase]
) -> Iterator[tuple[StoredCase, StoredCase]]:
    def get_time(stored: StoredCase) -> datetime:
        return stored.case.date or datetime.min

    if not records:
        return
    orders.sort(key=get_time)
    orders_by_asset = defaultdict(list)
    for order in orders:
        orders_by_asset[normalise_label(order.case.asset_id)].append(order)
    for record in records:
        candidates = orders_by_asset[normalise_label(record.case.asset_id)] if record.case.asset_id else orders
        start, end = get_search_period(record.case)
        first, last = bisect_left(candidates, start, key=get_time), bisect_right(candidates, end, key=get_time)
        yield from ((record, order) for order in candidates[first:last])


def get_search_period(record: Case) -> tuple[datetime, datetime]:
    """Return the period in which a work order for the dated `record` can have been reported."""
    assert record.reported
    before, after = (SEARCH_BEFORE, SEARCH_AFTER) if record.asset_id else (2 * _POSSIBLE_GAP, 2 * _POSSIBLE_GAP)
    return record.reported - before, record.reported + after


def _get_interval(time: datetime, hours: float | None = None) -> tuple[datetime, datetime]:
    """A time with no hour stands for its whole day."""
    length = timedelta(hours=min(max(hours or 0, 0), 24)) if has_clock(time) else timedelta(days=1, seconds=-1)
    return time, time + min(length, datetime.max - time)


def _get_gap(record: Case, order: Case, at_ends: bool = False) -> timedelta:
    """Return the time from `record` to the order's duration or, with `at_ends`, to the nearer of its two ends."""
    assert record.reported and order.date
    start, end = _get_interval(record.reported)
    intervals = [_get_interval(order.date, order.downtime_hours)]
    if order.finished:
        finish_start, finish_end = _get_interval(order.finished)
        intervals.append((finish_start if at_ends else order.date, finish_end))
    return min(max(first - end, start - last, timedelta()) for first, last in intervals)


def _is_same_time(record: Case, order: Case) -> bool:
    assert record.reported and order.date
    gap = _get_gap(record, order, at_ends=True)
    recorded_text = fold(" ".join([record.symptom, *(cell for _, cell in record.other)]))
    is_recurrence = order.date < record.reported and _RECURRENCE.search(recorded_text)
    if is_recurrence or _has_stated_hour(record):
        return gap <= _STATED_GAP
    if not has_clock(record.reported):
        return not gap
    return gap <= _SHIFT_GAP or record.reported.date() == order.date.date()


def _has_stated_hour(record: Case) -> bool:
    """A repair that is recorded with no time gets the current time, which may be hours after the work."""
    recording_time = _RECORDING_TIME.search(record.recorded_by)
    if not (recording_time and record.reported and has_clock(record.reported)):
        return False
    return abs(datetime.fromisoformat(recording_time[0]) - record.reported) > _MAX_READ_BACK_DELAY


def _compare_work(record: Case, order: Case) -> Verdict:
    recorded_jobs, order_jobs = list(_find_jobs(record)), list(_find_jobs(order))
    if get_order_status(order) != "open":
        if record.repair and fold(record.repair).split() == fold(order.repair).split() and not recorded_jobs:
            return "same"
        if recorded_jobs and all(any(map(job.equals, order_jobs)) for job in recorded_jobs):
            return "same"
    if recorded_jobs and order_jobs:
        return "possible" if any(any(map(job.overlaps, order_jobs)) for job in recorded_jobs) else "different"
    return "different" if _is_disjoint(record.symptom, order.symptom, "failure") else "possible"


def _has_conflict(record: Case, order: Case) -> bool:
    amounts = ((getattr(record, name), getattr(order, name)) for name in ("downtime_hours", "cost"))
    return (
        any(one and other and abs(one - other) > _AMOUNT_TOLERANCE * max(one, other) for one, other in amounts)
        or bool(record.workshop and order.workshop and fold(record.workshop) != fold(order.workshop))
        or _is_disjoint(record.cause, order.cause, "part")
        or _is_disjoint(record.cause, order.cause, "part", "failure")
        or _is_disjoint(record.symptom, order.symptom, "failure")
    )


def _is_disjoint(first: str, second: str, *labels: str) -> bool:
    """Return whether both texts have concepts with one of `labels`, and share none."""
    first_concepts, second_concepts = (
        {
            concept
            for span in get_default_analyser().annotate(text).spans
            if span.label in labels
            for concept in span.concepts
        }
        for text in (first, second)
    )
    return bool(first_concepts and second_concepts) and first_concepts.isdisjoint(second_concepts)


def _find_jobs(case: Case) -> Iterator[_Job]:
    """Yield the repairs that were done, and not only advised. A bare "replaced" refers to the cause's part."""
    analyser = get_default_analyser()
    cause = analyser.annotate(case.cause)
    failed_part = next((span for span in cause.spans if span.label == "part"), None)
    for clause in analyser.clauses(case.repair, "repair") if case.repair else analyser.clauses(case.narrative):
        for job in clause.annotation.jobs if clause.certainty > Certainty.DOUBTED else ():
            if job.verb.label == "repair":
                annotation, part = (clause.annotation, job.part) if job.part else (cause, failed_part)
                positions = (each for span in annotation.spans if span.label == "position" for each in span.concepts)
                concepts = (*part.concepts, *analyser.kinds(part.concepts[-1])) if part else ()
                yield _Job(job.verb.concepts[0], frozenset(concepts), frozenset(positions))
