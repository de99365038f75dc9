"""Which column holds which field: by the user's word, else by its header, else by its cells."""

import re
from collections.abc import Mapping
from itertools import pairwise

from graph.history.work_types import is_preventive
from graph.order_status import is_status_header, parse_order_status
from graph.reading.aggregate_columns import flag_asset_totals, ignore_running_totals
from graph.reading.column import Column, filter_columns, get_named_field
from graph.reading.cost_columns import map_cost_columns
from graph.reading.headers import GUESSED, header_key, is_machine_name, meanings, names_exactly, normalise_header
from graph.reading.profile import Profile, mentions_repair, profile
from graph.reading.tables.table import Table
from graph.reading.time_columns import TIME_FIELDS, map_time_columns
from graph.reading.work_type_columns import map_work_type_column, reports_failure

__all__ = ["AUTOMATIC", "FIELDS", "LABEL_FIELDS", "TEXT_FIELDS", "TIME_FIELDS", "is_log", "map_columns"]

TEXT_FIELDS = ("symptom", "check", "cause", "repair", "narrative")
LABEL_FIELDS = ("id", "workshop", "asset", "asset_name", "model", "work_type", "code", "category")
_DOWNTIME_UNITS = {"downtime_minutes": "minutes", "downtime_seconds": "seconds", "downtime_days": "days"}
FIELDS = (
    *LABEL_FIELDS,
    *TIME_FIELDS,
    *TEXT_FIELDS,
    "failed_part",
    "spares",
    "downtime_hours",
    *_DOWNTIME_UNITS,
    "downtime_start",
    "downtime_end",
    "cost",
    "status",
    "meaning",
    "ignore",
)
STATUS_CORRECTIONS = ("cancelled", "counted")  # in place of a field, for a status value in place of a header
AUTOMATIC = "auto"  # in place of a field: withdraws a correction

_JOINED = (*TEXT_FIELDS, "spares", "meaning", "description", "remark", "ignore")
_CAUSE = re.compile("(?i)cause|reason|(?<![a-z])reas|原因")
_QUANTITY_FIELDS = (*TIME_FIELDS, "downtime_hours", "cost")
_TRADE = re.compile(
    r"(?:mech|elec|hydr|pneu|instr)[a-z]*\.?|(?:机械|电气|电器|液压|气动|仪表)(?:类|故障)?", re.IGNORECASE
)
_MAX_ANALYSED_CELLS = 20
_HEADERLESS = re.compile(r"Column \d+")


def map_columns(table: Table, corrections: Mapping[str, str]) -> list[Column]:
    """Leaves out empty columns that mean nothing."""
    chosen = {header_key(header): field for header, field in corrections.items() if field in FIELDS}
    columns = [Column(index, header, profile(table.columns[index])) for index, header in enumerate(table.headers)]
    for column in columns:
        field = chosen.get(header_key(column.header))
        if field in ("downtime_start", "downtime_end"):
            column.stop_bound = "downtime_start" if field == "downtime_start" else "downtime_end"
        elif field:
            column.time_unit = _DOWNTIME_UNITS.get(field)
            column.assign("downtime_hours" if column.time_unit else field, "you")
    _map_trades(columns)
    map_work_type_column(columns)
    for column in columns:
        if not column.field and _is_unusable(column):
            column.assign("ignore", "cells")
    ignore_running_totals(table, columns)
    map_time_columns(table, columns)
    map_cost_columns(columns)
    flag_asset_totals(columns)
    _map_by_header(columns)
    _settle_look_alikes(columns)
    columns = [column for column in columns if column.field or column.cells.filled]
    _map_by_cells(columns, len(table.rows))
    _settle_vague_text(columns)
    return columns


def holds_statuses(column: Column) -> bool:
    """Return whether every sampled cell is a bare status, such as "Closed" or 已取消, and not all are alike."""
    cells = set(filter(None, column.cells.sample))
    if not 1 < len(cells) <= 8 or column.cells.words > 2.5:
        return False
    statuses = set(map(parse_order_status, cells))
    return None not in statuses and len(statuses) > 1


def is_log(columns: list[Column], one_of_several: bool) -> bool:
    """A workbook's other sheets (assets, spares, instructions) have text too, so there it takes more."""
    texts = filter_columns(columns, *TEXT_FIELDS)
    if any(column.basis == "you" or get_named_field(column) in TEXT_FIELDS for column in texts):
        return True
    if one_of_several and not texts and filter_columns(columns, "spares"):
        return False  # the parts that were issued for the jobs of another sheet
    dated = any(column.basis != "cells" for column in filter_columns(columns, *TIME_FIELDS))
    if (
        dated
        and filter_columns(columns, "id", "asset", "asset_name")
        and filter_columns(columns, "cost", "downtime_hours", "code")
    ):
        return True
    if not one_of_several:
        return bool(texts)
    told = [column for column in texts if get_named_field(column) != "remark"]
    return bool(told and (filter_columns(columns, *TIME_FIELDS) or filter_columns(columns, "work_type")))


def _map_trades(columns: list[Column]) -> None:
    """Assign "category" to cells such as Mechanical and Electrical under "Type" or an unknown header."""
    if any(column.field == "category" or get_named_field(column) == "category" for column in columns):
        return
    for column in columns:
        cells = list(filter(None, column.cells.sample))
        if column.field or get_named_field(column) not in ("", "work_type") or any(map(is_preventive, set(cells))):
            continue
        if 2 * sum(bool(_TRADE.fullmatch(cell)) for cell in cells) > len(cells):
            column.assign("category", "cells")
            return


def _is_unusable(column: Column) -> bool:
    """Return whether the column holds yes or no, or the order's status, whatever else its header could name."""
    if column.cells.is_flag:
        return get_named_field(column) not in ("asset", "workshop", "model") or not names_exactly(column.header)
    if not is_status_header(column.header) or max(column.cells.dates, column.cells.times_of_day) > 0.2:
        return False
    return column.cells.words < 4 or column.cells.example.isupper()  # SAP lists several codes


def _map_by_header(columns: list[Column]) -> None:
    claims = sorted(
        (not column.cells.filled, _is_partial_id(column, meaning.field), meaning.doubt, column.index, meaning.field)
        for column in columns
        for meaning in meanings(column.header)
    )
    for *_, doubt, index, field in claims:
        column = columns[index]
        has_room = field in _JOINED or not filter_columns(columns, field)
        if column.field or not has_room or not _suits(field, column.cells, doubt):
            continue
        if field != "id" or not _holds_symptoms(column):  # "Job" can head a number or a description
            column.assign(field, "header")


def _is_partial_id(column: Column, field: str) -> bool:
    """Return whether many rows lack this id, as notifications without an order lack an order number."""
    return field == "id" and column.cells.filled < 0.9 and column.cells.distinct > 0.95


def _suits(field: str, cells: Profile, doubt: int) -> bool:
    guessed = doubt >= GUESSED
    if not cells.filled or field == "ignore":
        return True
    if field in _QUANTITY_FIELDS:
        return False  # already assigned by their cells
    if field in ("id", "row_number"):
        return not cells.is_prose and (cells.is_unique if guessed else cells.distinct > 0.1)
    if field == "failed_part":
        return cells.wordy > 0.5 and cells.labels < 0.5
    if field in _JOINED:
        return field == "spares" or (cells.dates < 0.5 and (cells.wordy > 0.3 if guessed else cells.numbers < 0.7))
    if field == "asset" and cells.is_unit:
        return False  # "Unit" beside a duration or a quantity
    # A number under a header that merely ends like a workshop's or a category's is some quantity.
    return not guessed or (cells.words < 6 and (field in ("asset", "code", "model") or cells.numbers < 0.7))


def _settle_look_alikes(columns: list[Column]) -> None:
    """Headers that mean something else over these cells, or beside these columns."""
    by_key = {header_key(column.header): column for column in columns if column.basis != "you"}
    if (failure := by_key.get("failurecode")) and (problem := by_key.get("problemcode")) and failure.field == "code":
        # Maximo's FAILURECODE is the failure class.
        failure.field = "ignore" if filter_columns(columns, "category") else "category"
        if problem.cells.labels > 0.5:  # a word such as STOPPED would be taken for a code in every question
            problem.field, problem.basis = "code", "header"
    if (closing := by_key.get("resolutioncode")) and len(filter_columns(columns, "repair")) > 1:
        closing.field = "ignore"  # ServiceNow's "Solved (Permanently)"
    is_dated = any(column.cells.filled for column in filter_columns(columns, *TIME_FIELDS))
    first = columns[0] if columns else None
    if (
        first
        and first is by_key.get("code")
        and first.cells.is_unique
        and is_dated
        and not filter_columns(columns, "id")
    ):
        first.assign("id", "cells")  # fault codes would recur
    for column in filter_columns(columns, "symptom"):  # "Alarm" or "Error" over cells such as F07
        if column.basis != "you" and column.cells.labels > 0.8 and not filter_columns(columns, "code"):
            column.field = "code"


def _map_by_cells(columns: list[Column], rows: int) -> None:
    for column in columns:
        if not column.field and (field := _field_by_cells(column, columns, rows)):
            column.assign(field, "cells")
    if (counters := filter_columns(columns, "row_number")) and not filter_columns(columns, "id"):
        counters[0].field = "id"
    unassigned = [column for column in columns if not column.field]
    names = filter_columns(columns, "asset_name")
    assets = [column for column in unassigned if names and _identifies(column, names[0])]
    assets = assets or list(filter(_could_be_asset_id, unassigned))
    if not assets and not names:
        assets = list(filter(_holds_machine_names, unassigned))
    if len(assets) == 1 and not filter_columns(columns, "asset"):
        assets[0].assign("asset", "cells")
    if not filter_columns(columns, "description", "meaning"):
        _map_unnamed_text(columns)
    told = filter_columns(columns, *TEXT_FIELDS, "description", "meaning")
    complete = filter_columns(columns, "symptom", "description") and filter_columns(columns, "repair", "narrative")
    unknown = [column for column in columns if not column.field and column.cells.is_prose]
    longest = max(unknown, key=lambda column: column.cells.words, default=None)
    for column in unknown:
        free_text = column.cells.words >= 2.8 and column.cells.distinct > 0.2
        if (free_text and not complete) or (column is longest and not told):
            column.assign("narrative", "cells")
    if filter_columns(columns, "repair") and not filter_columns(columns, "symptom", "description", "narrative"):
        for column in list(filter(_holds_symptoms, filter_columns(columns, "")))[:1]:
            column.assign("symptom", "cells")


def _holds_symptoms(column: Column) -> bool:
    """Return whether most of the first distinct cells are short reports of a failure, such as "Bearing noise"."""
    if column.cells.wordy < 0.8 or column.cells.words < 1.8 or column.cells.labels > 0.5:
        return False
    texts = list(dict.fromkeys(filter(None, column.cells.sample)))[:_MAX_ANALYSED_CELLS]
    return len(texts) > 1 and 2 * sum(map(reports_failure, texts)) > len(texts)


def _identifies(column: Column, names: Column) -> bool:
    """Return whether `column` has recurring ids that each go with one of the asset names in `names`."""
    if get_named_field(column) != "id" or column.cells.labels < 0.8 or column.cells.distinct > 0.9:
        return False
    pairs = {pair for pair in zip(column.cells.sample, names.cells.sample, strict=True) if all(pair)}
    return len(pairs) <= 1.1 * len(dict(pairs)) and len(set(dict(pairs).values())) > 1


def _could_be_asset_id(column: Column) -> bool:
    """Return whether the column has recurring ids of something that the vocabulary does not know: "Extruder ID"."""
    cells = column.cells
    if _HEADERLESS.fullmatch(column.header):
        return cells.labels > 0.9 and max(cells.numbers, cells.dates, cells.spans) < 0.1
    subject = normalise_header(column.header).rpartition(" ")[0]
    is_unknown = subject.isascii() and not meanings(subject)
    return bool(subject) and is_unknown and get_named_field(column) == "id" and cells.distinct < 0.8


def _holds_machine_names(column: Column) -> bool:
    """Return whether a column with an unknown header has short, recurring names, many of them of known machines."""
    names = set(filter(None, column.cells.sample))
    if meanings(column.header) or column.cells.words > 4 or column.cells.distinct > 0.8:
        return False
    return sum(map(is_machine_name, names)) >= max(2, len(names) / 3) and not any(map(mentions_repair, names))


def _map_unnamed_text(columns: list[Column]) -> None:
    """The first column of phrases is the symptom, if a later one mostly names repairs."""
    texts = [
        column
        for column in columns
        if not column.field and column.cells.wordy > 0.8 and column.cells.words >= 1.8 and column.cells.dates < 0.5
    ]
    shares = [
        sum(map(mentions_repair, each.cells.sample)) / max(1, sum(map(bool, each.cells.sample))) for each in texts
    ]
    repairs = [column for column, share in zip(texts, shares, strict=True) if share > 0.5]
    faults = [
        column for column in texts if repairs and column.index < repairs[0].index and column.cells.distinct > 0.05
    ]
    if faults and not filter_columns(columns, *TEXT_FIELDS):
        symptom = max(faults, key=lambda column: column.cells.words)
        symptom.assign("symptom", "cells")
        for column in (*(column for column in faults if column.index > symptom.index), repairs[0]):
            column.assign("narrative", "cells")


def _field_by_cells(column: Column, columns: list[Column], rows: int) -> str:
    cells = column.cells
    if cells.counts_rows and column is columns[0]:
        return "row_number"
    if cells.dates > 0.8 and cells.numbers < 0.5:
        return "" if filter_columns(columns, "reported") else "reported"
    if cells.clocks > 0.8:
        days = [other.field for other in filter_columns(columns, *TIME_FIELDS) if other.index == column.index - 1]
        return days[0] if days and all(other.cells.clocks <= 0.5 for other in filter_columns(columns, days[0])) else ""
    if (
        names_exactly(column.header)
        and get_named_field(column) in TIME_FIELDS
        and cells.numbers < 0.5
        and not cells.is_prose
    ):
        # Such as days without a year. Mapping the column gets its cells reported.
        return "" if filter_columns(columns, get_named_field(column)) else get_named_field(column)
    if get_named_field(column) == "asset":  # "Equipment" beside "Equipment ID"
        return (
            "asset_name"
            if cells.labels < 0.5 and not cells.is_unit and not filter_columns(columns, "asset_name")
            else ""
        )
    # Past the first column, unique numbers are as likely to be meter readings.
    stands_out = rows > 1 if column is columns[0] else rows >= 20 and cells.numbers < 0.5
    return "id" if stands_out and cells.is_unique and cells.labels > 0.95 and not filter_columns(columns, "id") else ""


def _is_rating(column: Column, columns: list[Column]) -> bool:
    """Return whether a column such as "Safety Issue" holds a few single words beside the field's real column."""
    if names_exactly(column.header) or column.cells.words > 1.3 or len(set(column.cells.sample)) > 5:
        return False
    return column.field == "symptom" and len(filter_columns(columns, "symptom", "description")) > 1


def _is_boilerplate(column: Column, symptom: Column) -> bool:
    """Return whether `column` is a generated title, such as "Request submitted by Ann", beside the real symptom."""
    return column.cells.filled > 0.9 and 4 * column.cells.distinct < symptom.cells.distinct


def _settle_vague_text(columns: list[Column]) -> None:
    """What "Description" and "Remarks" hold depends on the columns beside them."""
    filled = [column for column in columns if column.cells.filled]
    for column in filled:  # "Cause category" is as near as some logs get to a cause
        kind_of_cause = column.field in ("", "category") and column.basis != "you" and _CAUSE.search(column.header)
        if kind_of_cause and column.cells.wordy > 0.5 and not filter_columns(columns, "cause"):
            column.field, column.basis = "cause", "header"
    for column in filter_columns(filled, *TEXT_FIELDS):
        if column.basis != "you" and (holds_statuses(column) or _is_rating(column, filled)):
            column.assign("ignore", "cells")
    for column in filter_columns(filled, "check"):  # 故障原因排查 lists causes
        if column.basis != "you" and _CAUSE.search(column.header) and not filter_columns(columns, "cause"):
            column.field = "cause"
    for before, column in pairwise(columns):  # SAP heads both the order's text and the equipment's "Description"
        describes_asset = (
            before.field == "asset" and column.field == "description" and not filter_columns(columns, "asset_name")
        )
        if describes_asset and filter_columns(columns, "description")[0] is not column:
            column.field = "asset_name"
    has_symptom = any(column.field == "symptom" for column in filled)
    for column in filter_columns(columns, "description") if has_symptom else ():
        if _is_boilerplate(column, filter_columns(filled, "symptom")[0]):
            column.assign("ignore", "cells")
    has_outcome = bool(filter_columns(columns, "cause", "repair"))
    for column in filter_columns(columns, "description"):
        if has_symptom and not has_outcome:
            column.field = "narrative"
        else:
            column.field = (
                "symptom"
                if has_outcome or (filter_columns(columns, "narrative") and column.cells.words < 12)
                else "narrative"
            )
    for column in filter_columns(columns, "remark"):
        tells = not filter_columns(filled, *TEXT_FIELDS) or (
            column.cells.is_prose and not filter_columns(filled, "repair")
        )
        column.field = "narrative" if tells else "ignore"
    texts = filter_columns(columns, *TEXT_FIELDS)
    if (
        len(texts) == 1
        and texts[0].field == "symptom"
        and texts[0].basis != "you"
        and not _CAUSE.search(texts[0].header)
    ):
        # A lone text column usually tells the repair too, unless it is only the reason for the request.
        texts[0].field = "narrative"
