"""An export compared with the stored log that it overlaps: which of its rows are outdated, and which are missing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from graph.case import Case, Import, StoredCase
from graph.importing import keys
from graph.importing.likeness import compare
from graph.importing.merging import CONTENT, Layout, is_rougher, merged, without_moved
from graph.importing.pairing import Pairs, Source, source
from graph.importing.progress import count_lost_values, is_earlier_version
from graph.importing.scope import filter_by_scope


class ExportComparison:
    def __init__(
        self,
        rows: Sequence[Case],
        stored: Sequence[StoredCase],
        pairs: Pairs,
        layout: Layout,
        imports: Mapping[int, Import],
    ) -> None:
        self._rows, self._stored, self._pairs, self._layout, self._imports = rows, stored, pairs, layout, imports
        self._changed = {index: old for index, old in pairs.items() if old.case != rows[index]}
        self._tail_counts: dict[float, int] = {}
        self._is_dated = any(rows[index].reported and old.case.reported for index, old in pairs.items())

    def find_outdated_rows(self) -> set[int]:
        """Return the indexes of the rows that would replace values of their case with earlier ones."""
        # The stored cases may come from several exports, and this one may be older than only some of them.
        surpassed_imports = {self._pairs[index].written_by for index in self._later_rows}
        later_imports = {self._pairs[index].written_by for index in self._earlier_rows if not self._new_tail_count}
        outdated = set(self._earlier_rows)
        for index, old in self._changed.items():
            row = self._rows[index]
            if index in outdated or old.written_by in surpassed_imports:
                continue
            is_older = old.written_by in later_imports or self._predates(old) or self._is_missing_outcome(old.case, row)
            if is_older and self._overwrites(old.case, row):
                outdated.add(index)
        return outdated

    def find_missing_cases(self) -> list[StoredCase]:
        """Return the stored cases that lie within the period and scope of a full export, and are not in it."""
        if not self._absent or (self._earlier_rows and not self._later_rows and not self._new_tail_count):
            return []
        first, last = self._span
        # The first and last days of a period can be cut anywhere, unless the log has nothing beyond them.
        includes_first = all(self._get_order(stored) >= first for stored in self._absent)
        includes_last = bool(self._new_tail_count)
        missing = self._filter_by_scope(
            stored
            for stored in self._absent
            if first < (order := self._get_order(stored)) < last
            or (order == first and includes_first and (order < last or includes_last))
            or (order == last > first and includes_last)
        )
        if not self._is_dated:
            missing = self._filter_enclosed(missing)
        missing = [stored for stored in missing if not self._predates(stored)]  # it may have been entered late
        is_full = len(missing) < len(self._rows) and len(missing) <= self._consistent_pair_count
        return missing if is_full else []

    def _filter_enclosed(self, cases: Iterable[StoredCase]) -> list[StoredCase]:
        """Return the cases between two paired cases of their own file. Numbers do not order cases of two files."""
        bounds: dict[Source, tuple[int, int]] = {}
        for old in self._pairs.values():
            lowest, highest = bounds.get(source(old), (old.number, old.number))
            bounds[source(old)] = min(lowest, old.number), max(highest, old.number)
        return [each for each in cases if (bound := bounds.get(source(each))) and bound[0] < each.number < bound[1]]

    @cached_property
    def _earlier_rows(self) -> list[int]:
        return [
            index
            for index, old in self._changed.items()
            if is_earlier_version(self._rows[index], old.case, self._layout.fields)  # the cheaper test first
            and is_earlier_version(
                self._rows[index], without_moved(old.case, self._rows[index], self._layout), self._layout.fields
            )
        ]

    @cached_property
    def _later_rows(self) -> list[int]:
        fields = keys.filled_fields([old.case for old in self._pairs.values()]) if self._changed else frozenset()
        return [
            index for index, old in self._changed.items() if is_earlier_version(old.case, self._rows[index], fields)
        ]

    def _predates(self, stored: StoredCase) -> bool:
        """Return whether the export is a snapshot that ends before one that brought or updated `stored`."""
        # A file of one period starts after its log does.
        (first, last), order = self._span, self._get_order(stored)
        ends = [
            end
            for number in {stored.origin, stored.written_by}
            for start, end in self._periods.get(number, ())
            if first <= start and last < end and (start <= order or number != stored.origin)
        ]
        if not ends or self._is_list_of_corrections or (self._new_tail_count and not self._is_dated):
            return False
        # The later rows must still be stored: a mistyped year, since corrected, makes no export a later one.
        if (end := max(ends)) not in self._tail_counts:
            tail = [each for each in self._unpaired if last < self._get_order(each) <= end]
            self._tail_counts[end] = len(self._filter_by_scope(tail) if self._is_filtered else tail)
        return self._tail_counts[end] > self._new_tail_count

    @cached_property
    def _is_filtered(self) -> bool:
        """Whether a filter on a column left out stored cases of the export's own period."""
        return len(self._filter_by_scope(self._absent_in_period)) < len(self._absent_in_period)

    @cached_property
    def _absent_in_period(self) -> list[StoredCase]:
        first, last = self._span
        return [stored for stored in self._absent if first <= self._get_order(stored) <= last]

    @cached_property
    def _is_list_of_corrections(self) -> bool:
        """Whether every row changes a stored case, and they are not simply all the cases of a period."""
        if len(self._pairs) < len(self._rows) or self._consistent_pair_count:
            return False
        return len(self._rows) == 1 or bool(self._absent_in_period)

    @cached_property
    def _periods(self) -> dict[int, list[tuple[float, float]]]:
        """By import: the first and last sort key of each of its sheets, or else of the cases that each added."""
        periods = {
            number: [(_to_seconds(start), _to_seconds(end)) for start, end in record.periods]
            for number, record in self._imports.items()
            if record.periods and self._is_dated
        }
        inferred = defaultdict(list)
        for (number, _), cases in self._related.items():
            if number not in periods:
                orders = list(map(self._get_order, cases))
                inferred[number].append((min(orders), max(orders)))
        return periods | inferred

    @cached_property
    def _new_tail_count(self) -> int:
        """The number of new rows that come after every paired row. Without dates, any new row may."""
        if not self._is_dated:
            return len(self._rows) - len(self._pairs)
        last = max(filter(None, (self._rows[index].reported for index in self._pairs)))
        return sum(bool(row.reported and row.reported > last) for row in self._rows)

    @cached_property
    def _consistent_pair_count(self) -> int:
        """The number of paired rows that contradict their case in nothing but the workshop."""
        differing_count = sum(
            any(
                name != "workshop" and not name.startswith("other ")
                for name in compare(old.case, self._rows[index], self._layout).conflicts
            )
            for index, old in self._changed.items()
        )
        return len(self._pairs) - differing_count

    @cached_property
    def _related(self) -> dict[Source, list[StoredCase]]:
        """The cases of the stored files that the export overlaps, and of later exports of those files."""
        sources = set(map(source, self._pairs.values()))
        origins = {origin for origin, _ in sources}
        continuations = {
            number
            for number, record in self._imports.items()
            if len(record.files) == 1 and not origins.isdisjoint(record.builds_on)
        }
        related = defaultdict(list)
        for stored in self._stored if sources else ():
            is_ordered = bool(stored.case.reported) or not self._is_dated
            if is_ordered and (stored.origin in continuations or source(stored) in sources):
                related[source(stored)].append(stored)
        return related

    @cached_property
    def _unpaired(self) -> list[StoredCase]:
        paired = {old.number for old in self._pairs.values()}
        return [
            each for each in self._stored if each.number not in paired and (each.case.reported or not self._is_dated)
        ]

    @cached_property
    def _absent(self) -> list[StoredCase]:
        return [stored for stored in self._unpaired if source(stored) in self._related] if self._pairs else []

    @cached_property
    def _span(self) -> tuple[float, float]:
        if self._is_dated:
            orders = [_to_seconds(row.reported) for row in self._rows if row.reported]
        else:
            orders = [old.number for old in self._pairs.values()]
        return min(orders), max(orders)

    def _get_order(self, stored: StoredCase) -> float:
        """Return the sort key of `stored` in its log: its time, or its number if the log has no dates."""
        return _to_seconds(stored.case.reported) if self._is_dated and stored.case.reported else stored.number

    def _filter_by_scope(self, absent: Iterable[StoredCase]) -> list[StoredCase]:
        return filter_by_scope(list(absent), self._rows, [old.case for old in self._pairs.values()])

    def _is_missing_outcome(self, old: Case, row: Case) -> bool:
        """Return whether `row` lacks an outcome value of `old`, in an export with no sign of being newer."""
        if self._new_tail_count:
            return False
        return count_lost_values(row, without_moved(old, row, self._layout), self._layout.fields) > 0

    def _overwrites(self, old: Case, row: Case) -> bool:
        """Return whether merging `row` would change a value of `old`, and not only fill blanks."""
        new = merged(old, row, self._layout)
        if old.reported and new.reported and is_rougher(old.reported, new.reported):
            new = replace(new, reported=old.reported)
        changes_field = any(getattr(old, name) and getattr(old, name) != getattr(new, name) for name in CONTENT)
        return changes_field or not set(old.other) <= set(new.other)


def _to_seconds(time: datetime) -> float:
    return (time - datetime.min).total_seconds()
