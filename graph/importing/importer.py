"""One import: every file is matched against what is stored and against the files before it, then all is written."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from graph.bulk import without_collection
from graph.case import Case, Code, Import, StoredCase, StoredCode, as_written
from graph.duplicates import SEARCH_AFTER, SEARCH_BEFORE, find_duplicate_pairs, is_compatible
from graph.importing.comparison import ExportComparison
from graph.importing.ids import id_key
from graph.importing.matching import match
from graph.importing.merging import Layout, merged
from graph.importing.report import Report, SheetReport, Tally
from graph.importing.rereading import find_code_rows, find_joined_lines, merge_reread_row, pair_same_file
from graph.importing.workshop_renames import rename_record_workshops
from graph.reading.failed_parts import Completer
from graph.reading.log_file import LogFile, LogSheet
from graph.record_merges import get_merged_records, replace_merged_records, store_records
from graph.store.protocol import CaseChange

# A site with more cases than this compares a few dated rows only with the cases around their dates, or of their ids.
MANY_CASES = 20_000
FEW_ROWS = 5000
AROUND = SEARCH_BEFORE + SEARCH_AFTER


@dataclass(frozen=True, slots=True)
class ImportOptions:
    overwrite: bool = False  # apply rows even if they are older than their stored cases
    remove_missing: bool = False  # remove the stored cases that a full export no longer has


_DEFAULT_OPTIONS = ImportOptions()
_LabelPairs = tuple[tuple[str, str], ...]


@without_collection()
def import_files(
    change: CaseChange, logs: Sequence[LogFile], now: datetime, options: ImportOptions = _DEFAULT_OPTIONS
) -> Report:
    draft = _Draft(change, logs, options)
    report = draft.add()
    if report.number is not None:
        total = report.total
        builds_on = tuple(sorted(draft.builds_on - {draft.number}))
        files = tuple(log.name for log in logs)
        counts = total.added, total.updated
        record = Import(draft.number, now, files, *counts, builds_on, report.removed_count, tuple(draft.periods))
        change.add_import(record, draft.new_cases.values(), draft.new_codes.values())
        if draft.removed_numbers:
            change.remove_imported_cases(draft.number, draft.removed_numbers)
        for number in draft.merged_record_numbers:
            change.remove_case(number)
        store_records(change, draft.unmerged_records)
        rename_record_workshops(change, draft.former_workshops)
    return report


def preview(change: CaseChange, logs: Sequence[LogFile], options: ImportOptions = _DEFAULT_OPTIONS) -> Report:
    """What import_files would report. Writes nothing."""
    return replace(_Draft(change, logs, options).add(), number=None)


def _without_copies(log: LogFile) -> Iterator[list[Case]]:
    """The cases of each sheet, less the work orders that an earlier sheet holds too, as "All" and "March" do."""
    earlier: set[Case] = set()
    for sheet in log.sheets:
        yield [case for case in sheet.cases if case not in earlier] if earlier else sheet.cases
        if sheet is not log.sheets[-1]:
            earlier.update(case for case in sheet.cases if case.id and (case.reported or not case.id.isdecimal()))


def _is_open(stored: StoredCase, taken: set[int]) -> bool:
    """What a person told in chat is no earlier export of a row."""
    return stored.number not in taken and not stored.case.recorded_by


def _as_written(stored: StoredCase) -> StoredCase:
    case = as_written(stored.merge.order if stored.merge else stored.case)
    return stored if case is stored.case else replace(stored, case=case)


class _Draft:
    """The store as it will be."""

    def __init__(self, change: CaseChange, logs: Sequence[LogFile], options: ImportOptions) -> None:
        self._change, self._logs, self._options = change, logs, options
        self._last = change.next_case_number() - 1
        self._imports = {record.number: record for record in change.imports()}
        self._legacy_imports = {number for number, record in self._imports.items() if record.periods is None}
        self._missing_numbers: set[int] = set()
        self._present_numbers: set[int] = set()
        self.periods: list[tuple[datetime, datetime]] = []
        self.removed_numbers: list[int] = []
        self.merged_record_numbers: list[int] = []
        self.unmerged_records: list[StoredCase] = []
        self.former_workshops: dict[int, str] = {}  # by case number, where this import changes the workshop
        self.number = change.next_import_number()
        self.new_cases: dict[int, StoredCase] = {}
        self.new_codes: dict[tuple[str, str], Code] = {}
        self.builds_on: set[int] = set()

    def add(self) -> Report:
        sheets = []
        for log in self._logs:
            taken: set[int] = set()  # no two rows of one file are the same case
            for sheet, cases in zip(log.sheets, _without_copies(log), strict=True):
                counts, outdated = self._add_cases(cases, sheet, taken) if cases else (self._add_codes(sheet.codes), ())
                counts["unchanged"] += len(sheet.cases) - len(cases)
                sheets.append(SheetReport(log, sheet, Tally(**counts, skipped=len(sheet.skips)), outdated))
            self._present_numbers |= taken
            if self._has_legacy_codes(log):
                legacy = (each for each in self._cases.values() if each.written_by in self._legacy_imports)
                for stored in find_code_rows(log, [each for each in legacy if _is_open(each, taken)]):
                    self._remove_case(stored.number)
        misread_count = len(self.removed_numbers)
        missing_numbers = self._missing_numbers.difference(self._present_numbers, self.removed_numbers)
        missing = [self._cases[number] for number in sorted(missing_numbers)]
        for stored in missing if self._options.remove_missing else ():
            self._remove_case(stored.number)
        merges, possible_duplicates = self._merge_records() if self.new_cases else ((), ())
        return Report(
            self.number if self.new_cases or self.new_codes or self.removed_numbers else None,
            tuple(sheets),
            merges,
            possible_duplicates,
            tuple(stored.case for stored in missing),
            len(self.removed_numbers),
            misread_count,
        )

    def _has_legacy_codes(self, log: LogFile) -> bool:
        """Return whether `log` has a code table, and an earlier version imported a file of its name."""
        return bool(log.codes) and any(log.name in self._imports[number].files for number in self._legacy_imports)

    def _remove_case(self, number: int) -> None:
        stored = self._cases.pop(number)
        self.builds_on.update((stored.origin, stored.written_by))
        self.removed_numbers.append(number)
        self.unmerged_records += get_merged_records(stored)

    def _merge_records(self) -> tuple[_LabelPairs, _LabelPairs]:
        """Merge recorded repairs into the added and updated rows. Return the merged pairs and the uncertain ones."""
        pairs = [pair for pair in find_duplicate_pairs(self._cases.values()) if pair.order.number in self.new_cases]
        certain = [pair for pair in pairs if pair.is_certain]
        for pair in certain:
            self.new_cases[pair.order.number] = replace_merged_records(pair.order, [pair.record])
            self.merged_record_numbers.append(pair.record.number)
        merged_numbers = set(self.merged_record_numbers)
        uncertain = [pair for pair in pairs if pair.record.number not in merged_numbers]
        return (
            tuple((pair.record.case.label, pair.order.case.label) for pair in certain),
            tuple((pair.record.case.label, pair.order.case.label) for pair in uncertain),
        )

    @cached_property
    def _cases(self) -> dict[int, StoredCase]:
        return {stored.number: stored for stored in self._rivals()}

    def _rivals(self) -> Iterable[StoredCase]:
        """The stored cases that a row could be."""
        sheets = [sheet for log in self._logs for sheet in log.sheets]
        rows = [case for sheet in sheets for case in sheet.cases]
        times = [case.reported for case in rows if case.reported]
        is_few = len(times) == len(rows) <= FEW_ROWS and self._last > MANY_CASES
        may_have_moved = any(sheet.corrected for sheet in sheets) and not all(case.id for case in rows)
        if not is_few or may_have_moved or any(map(self._has_legacy_codes, self._logs)):
            return self._change.cases()
        # The first ids show whether a log numbers its rows.
        labels = [label for case in rows if case.id for label in (case.id, id_key(case.id))] + ["0", "1", "2"]
        return self._change.cases_near(min(times) - AROUND, max(times) + AROUND, labels)

    @cached_property
    def _codes(self) -> dict[tuple[str, str], StoredCode]:
        return {(stored.code.code, stored.code.model): stored for stored in self._change.codes()}

    def _add_cases(self, cases: list[Case], sheet: LogSheet, taken: set[int]) -> tuple[Counter[str], tuple[Case, ...]]:
        """Return the count of each outcome, and the rows that were not applied because they are outdated."""
        layout = Layout(
            frozenset(sheet.mapped_headers), sheet.corrected, frozenset(column.field for column in sheet.columns)
        )
        free = [_as_written(stored) for stored in self._cases.values() if _is_open(stored, taken)]
        legacy = [stored for stored in free if stored.written_by in self._legacy_imports]
        if legacy:  # an earlier reader may have put a cell into another field
            layout = replace(layout, corrected=True)
        reread_pairs, totals = pair_same_file(cases, {skip.row for skip in sheet.skips}, legacy)
        pairs, completer = reread_pairs or match(cases, free, layout), Completer(sheet.columns)
        # A case that a later import updated no longer holds only this file's values.
        reread_indexes = {index for index, old in reread_pairs.items() if old.written_by == old.origin}
        for stored in (*totals, *find_joined_lines(pairs, cases, legacy if sheet.skips else ())):
            self._remove_case(stored.number)
        comparison = ExportComparison(cases, free, pairs, layout, self._imports)
        outdated = set() if self._options.overwrite else comparison.find_outdated_rows() - reread_indexes
        self._missing_numbers.update(stored.number for stored in comparison.find_missing_cases())
        if times := [case.reported for case in cases if case.reported]:
            self.periods.append((min(times), max(times)))
            self._imports[self.number] = Import(self.number, datetime.min, (), 0, 0, (), 0, tuple(self.periods))
        counts: Counter[str] = Counter()
        for position, case in enumerate(cases):
            old = pairs.get(position)
            if old is None:
                self._last += 1
                outcome, new = "added", StoredCase(self._last, self.number, self.number, completer.completed(case))
            else:
                self.builds_on.update((old.origin, old.written_by))
                written = old.case
                old = new = self._cases[old.number]
                merge_row = merge_reread_row if position in reread_indexes else merged
                case = written if position in outdated else merge_row(written, case, layout)
                if case != written or (layout.corrected and position not in outdated):
                    new = self._update_case(old, completer.completed(case))
                outcome = "unchanged" if new is old else "updated"
            if new is not old:
                self._cases[new.number] = self.new_cases[new.number] = new
            taken.add(new.number)
            counts[outcome] += 1
        return counts, tuple(cases[position] for position in sorted(outdated))

    def _update_case(self, old: StoredCase, case: Case) -> StoredCase:
        """Return the new version of `old`, or `old` itself if `case` equals it. Merged repairs stay if they fit."""
        if case == (old.merge.order if old.merge else old.case):
            return old
        if old.case.workshop and case.workshop != old.case.workshop:
            self.former_workshops.setdefault(old.number, old.case.workshop)
        records = get_merged_records(old)
        kept = [record for record in records if is_compatible(record.case, case)]
        self.unmerged_records += (record for record in records if record not in kept)
        return replace_merged_records(StoredCase(old.number, old.origin, self.number, case), kept)

    def _add_codes(self, codes: list[Code]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for code in codes:
            key = code.code, code.model
            if old := self._codes.get(key):
                self.builds_on.add(old.written_by)
                kept = {
                    name: getattr(old.code, name) for name in ("meaning", "cause", "repair") if not getattr(code, name)
                }
                code = replace(code, **kept)
            if old and code == old.code:
                counts["unchanged"] += 1
                continue
            counts["updated" if old else "added"] += 1
            self._codes[key], self.new_codes[key] = StoredCode(self.number, code), code
        return counts
