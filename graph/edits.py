"""A change to a site's cases, noting what it touches so that the graph can follow."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from graph.case import Code, Import, StoredCase, StoredCode
from graph.store.protocol import CaseChange

MOST_NOTED = 5000


class Edits:
    """Fulfils CaseChange. Going through it gives all the cases."""

    def __init__(self, change: CaseChange) -> None:
        self._change = change
        self.written: list[StoredCase] = []
        self.removed: list[int] = []
        self.are_all_noted = True
        self.are_imports = False

    def __iter__(self) -> Iterator[StoredCase]:
        return self.cases()

    def cases(self) -> Iterator[StoredCase]:
        return self._change.cases()

    def cases_near(self, first: datetime, last: datetime, labels: Sequence[str]) -> list[StoredCase]:
        return self._change.cases_near(first, last, labels)

    def codes(self) -> Iterator[StoredCode]:
        return self._change.codes()

    def imports(self) -> list[Import]:
        return self._change.imports()

    def next_import_number(self) -> int:
        return self._change.next_import_number()

    def last_case_number(self) -> int:
        return self._change.last_case_number()

    def next_case_number(self) -> int:
        return self._change.next_case_number()

    def add_import(self, record: Import, cases: Iterable[StoredCase], codes: Iterable[Code]) -> None:
        cases, codes = list(cases), list(codes)
        self._change.add_import(record, cases, codes)
        self.are_all_noted &= not codes and not self.are_imports and len(cases) <= MOST_NOTED
        self.are_imports = True
        self.written += cases if self.are_all_noted else []

    def remove_imported_cases(self, import_number: int, numbers: Sequence[int]) -> None:
        self._change.remove_imported_cases(import_number, numbers)
        self.are_all_noted &= not numbers

    def undo_import(self, number: int) -> None:
        self._change.undo_import(number)
        self.are_all_noted = False

    def add_case(self, stored: StoredCase) -> None:
        self._change.add_case(stored)
        self.written.append(stored)

    def remove_case(self, number: int) -> None:
        self._change.remove_case(number)
        self.removed.append(number)
