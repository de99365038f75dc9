"""Rows that equal a stored case by chance, as when the day and night shifts each log the same jam."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from datetime import date

from graph.case import Case, StoredCase, has_clock
from graph.importing import keys
from graph.importing.pairing import Pairing, Source, Test, source
from graph.importing.progress import is_unfinished
from graph.importing.scope import filter_by_scope

# This many shared rows, each with a wording that occurs once in the file, show that two files are one log.
_MIN_DISTINCTIVE_ROWS = 3


def find_coincidences(pairing: Pairing, has_same_id: Test) -> list[int]:
    """Return the indexes of paired rows whose file and stored file are parallel logs of the same days.

    Two exports of one log agree on the days that both cover. Parallel logs share few rows, and each has its own.
    """
    indexes_by_source: dict[Source, list[int]] = defaultdict(list)
    for index, stored in pairing.pairs.items():
        indexes_by_source[source(stored)].append(index)
    coincidences: list[int] = []
    wording_counts: Counter[Hashable] = Counter()
    for key, indexes in indexes_by_source.items():
        pairs = [(pairing.pairs[index].case, pairing.rows[index]) for index in indexes]
        absent = [stored for stored in pairing.stored[key] if stored.number in pairing.free]
        if not all(old.reported and new.reported for old, new in pairs):
            continue
        if any(has_same_id(old, new) or (has_clock(old.reported) and has_clock(new.reported)) for old, new in pairs):
            continue
        # A file that matches other stored files too needs stronger evidence against this one.
        threshold = len(pairs) * (1 if len(pairs) == len(pairing.pairs) else _MIN_DISTINCTIVE_ROWS)
        shared = [new for old, new in pairs if keys.opening(old) == keys.opening(new)]
        # A few rows of one log may be rewritten. If half are, only their neighbours paired them.
        is_rewritten = len(pairs) - len(shared) >= max(len(shared), _MIN_DISTINCTIVE_ROWS) and bool(shared)
        absent = filter_by_scope(absent, pairing.rows, [old for old, _ in pairs]) if pairing.waiting else []
        if not is_rewritten and (not absent or _count_contradictions(pairing, key, absent) < threshold):
            continue
        wording_counts = wording_counts or Counter(map(keys.wording, pairing.rows))
        if sum(wording_counts[keys.wording(new)] == 1 for new in shared) < _MIN_DISTINCTIVE_ROWS:
            fields = keys.filled_fields(pairing.rows) & keys.filled_fields([each.case for each in pairing.stored[key]])
            # An open order is carried over from one period's file to the next.
            coincidences += (
                index
                for index, pair in zip(indexes, pairs, strict=True)
                if not any(is_unfinished(case, fields) for case in pair)
            )
    return coincidences


def _count_contradictions(pairing: Pairing, key: Source, absent: Sequence[StoredCase]) -> int:
    """Count the unshared rows that rule out that either file is a later export of the other."""
    stored_days, row_days = _get_days([each.case for each in pairing.stored[key]]), _get_days(pairing.rows)
    stored_only, rows_only = _get_days([each.case for each in absent]), _get_days(list(pairing.waiting.values()))
    if not stored_only or not rows_only:
        return 0

    def count(earlier_only: list[date], earlier_end: date, later_only: list[date], later_start: date) -> int:
        return sum(day >= later_start for day in earlier_only) + sum(day < earlier_end for day in later_only)

    return min(
        count(stored_only, max(stored_days), rows_only, min(row_days)),
        count(rows_only, max(row_days), stored_only, min(stored_days)),
    )


def _get_days(cases: Sequence[Case]) -> list[date]:
    return [case.reported.date() for case in cases if case.reported]
