"""Finds what tells preventive work from faults. Without it, every service would count as a fault."""

import re
from functools import lru_cache

from graph.history.log_profile import is_plan_header
from graph.history.work_types import describes_preventive_work, is_preventive, is_reactive
from graph.reading.column import Column, filter_columns, get_named_field
from graph.reading.headers import normalise_header
from graph.reading.profile import parse_flag
from nlu_models.analyser import get_default_analyser
from nlu_models.annotation import NO_FAULT

PREVENTIVE, CORRECTIVE = "Preventive", "Corrective"

_PREVENTIVE_LABEL = re.compile(
    r"(?:is ?)?(?:prevent(?:at)?ive|planned|scheduled|routine|p?pm)(?: (?:maint\w*|work|job|order|service|flag|y n))*"
    r"|(?:是否)?为?(?:预防性?|计划[内性]?|定期|日常|例行)?(?:(?<=[防性划内期常行])(?:维[修护保]|检修|工单)?|保养)"
)
_CORRECTIVE_LABEL = re.compile(
    r"(?:is ?)?(?:corrective|unplanned|unscheduled|reactive)(?: (?:maint\w*|work|job|order|flag|y n))*"
    r"|(?:是否)?(?:非计划|计划外)(?:维[修护]|检修|工单)?"
)
_PROVIDER = re.compile(
    r"(?i)in.?house|internal|external|contract|vendor|\boem\b"
    r"|自[修行]|内[修部]|外[修协包委]|委外|[送返]修|厂家|公司|第三方"
)
_RECURRENCE_HEADER = re.compile(r"recurr(?:ence|ing schedule)|repeats\b|pm (?:frequency|interval)")
_PLAN_ID = re.compile(r"(?=.*[1-9])[\w#/-]{3,36}")
_INTERVAL = re.compile(r"(?i)\b(?:every|daily|weekly|monthly|quarterly|yearly|annually)\b")
_INSPECTION_RESULT = re.compile(r"(?i).{0,40}?(?:checks?|inspection|[点巡]检|检查)[,:;，：；]\s*(.{1,200})")


def map_work_type_column(columns: list[Column]) -> None:
    """Assign "work_type" by the cells where they say more than a column that a header names.

    Cells such as PM and CM come first, then a yes-or-no column such as "Preventive".
    """
    if filter_columns(columns, "work_type"):
        return
    unassigned = [column for column in columns if not column.field and column.cells.filled]
    for column in unassigned:
        if get_named_field(column) == "work_type" and _names_providers(column):
            column.assign("ignore", "cells")
    unassigned = [column for column in unassigned if not column.field]
    named = [column for column in unassigned if get_named_field(column) == "work_type"]
    vague = [column for column in unassigned if get_named_field(column) in ("", "category", "ignore")]
    explicit = [column for column in named + vague if column.cells.names_work_types]
    explicit += [column for column in named if any(map(is_preventive, set(column.cells.sample)))]
    flags = [column for column in unassigned if _get_flag_polarity(column) is not None]
    if not named:
        flags += filter(_holds_recurrences, unassigned)
    if best := next(iter(explicit + flags), None):
        best.assign("work_type", "header" if best in named + flags else "cells")
    elif all(map(_is_uninformative_type, named)) and (plan := next(filter(_holds_plan_ids, unassigned), None)):
        for column in (*named, plan):
            column.assign("ignore", "cells")
        plan.fallback_for = "work_type"


def is_plan_id(cell: str) -> bool:
    """Return whether `cell` can identify a maintenance plan, unlike a blank, "N/A" or SAP's zeros."""
    return bool(_PLAN_ID.fullmatch(cell))


def read_work_types(column: Column, cells: list[str]) -> list[str]:
    """Return `cells`, with the values of a yes-or-no column replaced by the work types that they stand for."""
    if _holds_recurrences(column):
        return [PREVENTIVE if _INTERVAL.search(cell) else "" for cell in cells]
    if (is_preventive_flag := _get_flag_polarity(column)) is None:
        return cells
    # Where only the marked rows are filled, a blank means no.
    blank = False if all(parse_flag(cell) is not False for cell in set(cells)) else None
    flags = {cell: parse_flag(cell) if cell else blank for cell in set(cells)}
    names = {is_preventive_flag: PREVENTIVE, not is_preventive_flag: CORRECTIVE, None: ""}
    return [names[flags[cell]] for cell in cells]


def is_preventive_category(category: str) -> bool:
    """Return whether `category` is no kind of fault but plain preventive work, as 保养 is beside 机械 and 电气."""
    return bool(_PREVENTIVE_LABEL.fullmatch(normalise_header(category))) and is_preventive(category)


def is_preventive_text(text: str) -> bool:
    """Return whether `text` opens with preventive work and reports no failure, unlike "Daily check: oil low"."""
    if not describes_preventive_work(text):
        return False
    inspection = _INSPECTION_RESULT.match(text)
    return not (inspection and reports_failure(inspection[1]))


@lru_cache(maxsize=4096)
def reports_failure(result: str) -> bool:
    """Return False for a failure that is the object of a job, as in "replaced worn belts" or "check for leaks"."""
    annotation = get_default_analyser().annotate(result)
    return not annotation.jobs and any(
        NO_FAULT not in fault.failure.concepts and not fault.negated for fault in annotation.faults
    )


def _names_providers(column: Column) -> bool:
    """Return whether the cells say who did the work, as 自修 and 厂家维保 do under 维修方式."""
    return all(map(_PROVIDER.search, filter(None, column.cells.sample)))


def _is_uninformative_type(column: Column) -> bool:
    """Return whether every row has the same word, and that word does not say that the work is a repair."""
    example = column.cells.example
    return set(column.cells.sample) <= {"", example} and example.isalpha() and not is_reactive(example)


def _holds_plan_ids(column: Column) -> bool:
    """Return whether some rows, but not all, cite the maintenance plan that generated them, as under PMNUM."""
    if not (is_plan_header(column.header) or normalise_header(column.header) in ("pm", "ppm")):
        return False
    plan_count = sum(map(is_plan_id, column.cells.sample))
    is_date = column.cells.dates > 0.5 and column.cells.numbers < 0.5
    return 0 < plan_count < len(column.cells.sample) and not is_date


def _holds_recurrences(column: Column) -> bool:
    """Return whether `column` has the schedule of recurring orders, such as "Every 2 weeks"."""
    return bool(_RECURRENCE_HEADER.match(normalise_header(column.header))) and any(
        map(_INTERVAL.search, column.cells.sample)
    )


def _get_flag_polarity(column: Column) -> bool | None:
    """Return True if yes in `column` means preventive work, False if it means a fault, and None for other columns."""
    if any(parse_flag(cell) is None for cell in column.cells.sample if cell) and not column.cells.is_flag:
        return None
    header = normalise_header(column.header)
    if _CORRECTIVE_LABEL.fullmatch(header):
        return False
    return True if _PREVENTIVE_LABEL.fullmatch(header) or (column.basis == "you" and column.cells.is_flag) else None
