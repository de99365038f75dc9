"""Site-wide statistics of a log that history figures depend on, accumulated while its directory is built."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from functools import lru_cache
from typing import NamedTuple

from graph.case import Case
from graph.history.work_types import describes_preventive_work
from graph.labels import normalise_label
from graph.order_status import get_order_status
from graph.store.records import storable

MAX_CAUSE_CLASSES = 60
_MAINTENANCE_PLAN_HEADER = re.compile(
    r"(?:m(?:aint(?:enance)?|nt)\.?plan|wartungsplan|pm(?:plan|schedule)|(?:维护|保养)计划)(?:no\.?|number|id|编号|号)?"
    r"|warpl|pmnum(?:ber)?"
)
_PLAN_ID = re.compile(r"[1-9]")


class CaseRange(NamedTuple):
    """The dates of the first and last of a set of cases."""

    first: datetime
    last: datetime
    case_count: int


@dataclass(slots=True)
class LogProfile:
    """Labels are normalised. Removing a case lowers the counts, but narrows no range and clears no flag."""

    file_ranges: dict[str, CaseRange] = field(default_factory=dict)
    files_with_downtime: set[str] = field(default_factory=set)
    files_with_times: set[str] = field(default_factory=set)  # times of day, and not only dates
    workshop_ranges: dict[str, dict[str, CaseRange]] = field(default_factory=dict)  # by asset, then by workshop
    max_downtime_hours: float = 0
    has_cancelled_orders: bool = False
    has_finish_dates: bool = False  # some case has a finish time and no reported time
    # For each work type, the cases that cite a maintenance plan or describe preventive work, less the others.
    maintenance_plan_balance: dict[str, int] = field(default_factory=dict)
    cause_count: int = 0
    multiline_cause_count: int = 0
    # A spelling of each first line of those, for at most MAX_CAUSE_CLASSES + 1.
    cause_classes: dict[str, str] = field(default_factory=dict)

    @property
    def date_only_files(self) -> tuple[str, ...]:
        return tuple(sorted(self.files_with_downtime - self.files_with_times))

    @property
    def has_cause_classes(self) -> bool:
        """Whether most causes are a class from a short list, followed by an analysis on further lines."""
        is_short_list = len(self.cause_classes) <= min(MAX_CAUSE_CLASSES, 2 * self.multiline_cause_count / 3)
        return is_short_list and 2 * self.multiline_cause_count > self.cause_count

    def copy(self) -> LogProfile:
        return replace(
            self,
            file_ranges=dict(self.file_ranges),
            files_with_downtime=set(self.files_with_downtime),
            files_with_times=set(self.files_with_times),
            workshop_ranges={asset: dict(ranges) for asset, ranges in self.workshop_ranges.items()},
            maintenance_plan_balance=dict(self.maintenance_plan_balance),
            cause_classes=dict(self.cause_classes),
        )

    def count_case(self, case: Case, step: int) -> None:
        """`step` is 1 for a case that is added, and -1 for one that is removed."""
        self.max_downtime_hours = max(self.max_downtime_hours, case.downtime_hours or 0)
        if case.recorded_by:
            return
        if date := case.date:
            file = storable(case.file)
            _update_range(self.file_ranges, file, date, step)
            if date.time() != time.min:
                self.files_with_times.add(file)
            if case.downtime_hours:
                self.files_with_downtime.add(file)
            if case.asset_id and case.workshop:
                ranges = self.workshop_ranges.setdefault(normalise_label(case.asset_id), {})
                _update_range(ranges, normalise_label(case.workshop), date, step)
            self.has_finish_dates |= not case.reported
        self.has_cancelled_orders = self.has_cancelled_orders or get_order_status(case) == "cancelled"
        if work_type := normalise_label(case.work_type):
            has_plan = any(is_plan_header(header) and _PLAN_ID.search(cell) for header, cell in case.other)
            is_planned = has_plan or describes_preventive_work(case.symptom or case.narrative)
            balance = self.maintenance_plan_balance
            balance[work_type] = balance.get(work_type, 0) + (step if is_planned else -step)
        self.cause_count += step * bool(case.cause)
        if "\n" in case.cause:
            self.multiline_cause_count += step
            if len(self.cause_classes) <= MAX_CAUSE_CLASSES:
                self.cause_classes.setdefault(normalise_label(case.cause_class), storable(case.cause_class.strip()))


def _update_range(ranges: dict[str, CaseRange], key: str, date: datetime, step: int) -> None:
    first, last, case_count = ranges.pop(key, CaseRange(date, date, 0))
    if case_count + step > 0:
        ranges[key] = CaseRange(min(first, date), max(last, date), case_count + step)


@lru_cache(maxsize=4096)
def is_plan_header(header: str) -> bool:
    return bool(_MAINTENANCE_PLAN_HEADER.fullmatch(normalise_label(header).replace("_", "")))
