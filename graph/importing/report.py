"""What an import did."""

from dataclasses import dataclass

from graph.case import Case
from graph.reading.log_file import LogFile, LogSheet


@dataclass(frozen=True, slots=True)
class Tally:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: int = 0

    @property
    def read(self) -> int:
        return self.added + self.updated + self.unchanged + self.skipped

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.added + other.added,
            self.updated + other.updated,
            self.unchanged + other.unchanged,
            self.skipped + other.skipped,
        )


@dataclass(frozen=True, slots=True)
class SheetReport:
    log: LogFile
    sheet: LogSheet
    tally: Tally
    outdated: tuple[Case, ...] = ()  # rows that are older than their stored cases; they count as unchanged


@dataclass(frozen=True, slots=True)
class Report:
    number: int | None  # None when nothing was added, updated or removed, and so nothing was recorded
    sheets: tuple[SheetReport, ...]
    superseded: tuple[tuple[str, str], ...] = ()  # each case told in chat, with the row that took its place
    possible_duplicates: tuple[tuple[str, str], ...] = ()  # labels of a recorded repair and a row that both count
    missing: tuple[Case, ...] = ()  # stored cases that a full export no longer has
    removed_count: int = 0
    misread_count: int = 0  # of the removed cases: totals, an order's further lines and codes, from an earlier version

    @property
    def total(self) -> Tally:
        return sum((sheet.tally for sheet in self.sheets), Tally())
