"""What a site imports: cases, and the meanings of fault codes. Everything else is derived from these."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePath
from typing import Any

# Headers in Case.other, for cells that were completed from a column of failed parts.
ORIGINALS = {f"{name} as written": name for name in ("symptom", "cause", "repair")}


@dataclass(frozen=True, slots=True)
class Case:
    """One work order, in the log's own words. Times are naive, on the site's clock."""

    id: str = ""
    reported: datetime | None = None
    finished: datetime | None = None
    workshop: str = ""
    asset: str = ""
    asset_name: str = ""
    model: str = ""
    work_type: str = ""
    code: str = ""
    category: str = ""
    symptom: str = ""
    check: str = ""
    cause: str = ""
    repair: str = ""
    narrative: str = ""
    spares: str = ""
    downtime_hours: float | None = None
    cost: float | None = None
    other: tuple[tuple[str, str], ...] = ()  # (header, cell) of the columns that have no field here
    file: str = field(default="", compare=False)
    row: int = field(default=0, compare=False)
    # Only a case that was told in chat has these.
    recorded_by: str = ""
    in_vain: bool = False  # the repair was tried, and did not help
    like: int = 0  # the number of the cited case whose cause and repair this one had too

    @property
    def label(self) -> str:
        """How answers cite the case: the log's own id, or else where it was read."""
        return self.id or f"{PurePath(self.file).stem}:{self.row}"

    @property
    def asset_id(self) -> str:
        """In a log that has no ids, an asset's name is its id."""
        return self.asset or self.asset_name

    @property
    def date(self) -> datetime | None:
        """The time that assigns the case to a period: the reported time, or else the finish time."""
        return self.reported or self.finished

    @property
    def cause_class(self) -> str:
        """The first line of the cause. It is the class in a log that has a class column and an analysis column."""
        return self.cause.partition("\n")[0]


def has_clock(time: object) -> bool:
    """Return whether `time` is a datetime with a time of day. A date alone is stored as midnight."""
    return isinstance(time, datetime) and bool(time.hour or time.minute)


def as_written(case: Case) -> Case:
    """The case before it was completed: what a later export repeats, and what a reader is shown."""
    cells: dict[str, Any] = {ORIGINALS[header]: cell for header, cell in case.other if header in ORIGINALS}
    if not cells:
        return case
    return replace(case, **cells, other=tuple(pair for pair in case.other if pair[0] not in ORIGINALS))


@dataclass(frozen=True, slots=True)
class StoredCase:
    number: int  # the store's key; it stays when a later import updates the case
    origin: int  # the import that first brought the case
    written_by: int  # the import that brought this version of it
    case: Case
    merge: Merge | None = None  # set on a case into which recorded repairs were merged
    distinct_from: tuple[str, ...] = ()  # on a recorded repair: labels of cases confirmed to be other jobs


@dataclass(frozen=True, slots=True)
class Merge:
    """The inputs of a merged case, stored so that the merge can be reversed."""

    order: Case  # the work order as imported, or the repair as recorded
    records: tuple[StoredCase, ...]  # the repairs recorded in chat, which are not stored separately meanwhile


@dataclass(frozen=True, slots=True)
class Code:
    """One row of a fault-code table. A code and a model together identify it."""

    code: str  # as nlu_models.codes.canonical_code gives it
    meaning: str
    model: str = ""
    cause: str = ""
    repair: str = ""


@dataclass(frozen=True, slots=True)
class StoredCode:
    written_by: int
    code: Code


@dataclass(frozen=True, slots=True)
class Import:
    number: int
    time: datetime
    files: tuple[str, ...]
    added: int
    updated: int
    builds_on: tuple[int, ...]  # imports whose rows this one repeated or updated; they cannot be undone before it
    removed: int = 0
    # The first and last reported time of each dated sheet. None for an import into a store of an earlier format.
    periods: tuple[tuple[datetime, datetime], ...] | None = None
