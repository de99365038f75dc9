"""The columns that both stores derive from a case when they write it, for history figures.

Changing how one is derived needs a migration step that recomputes it.
"""

from datetime import datetime, time

from graph.case import Case, StoredCase
from graph.labels import normalise_label
from graph.order_status import get_order_status
from graph.store.records import CASE_COLUMNS, Row, case_row, lookup_key

FIGURE_COLUMNS = (
    "cancelled",
    "date",
    "downtime_start",
    "asset_key",
    "model_key",
    "workshop_key",
    "category_key",
    "work_type_key",
    "cause_class_key",
)
WRITTEN_CASE_COLUMNS = ("lookup", *CASE_COLUMNS, *FIGURE_COLUMNS)
_EPOCH = datetime(1970, 1, 1)


def make_written_row(stored: StoredCase, written_by: int) -> Row:
    """Return the values of WRITTEN_CASE_COLUMNS."""
    return (*case_row(stored, written_by), *derive_figure_columns(stored.case))


def derive_figure_columns(case: Case) -> Row:
    """Return the values of FIGURE_COLUMNS."""
    labels = case.asset_id, case.model, case.workshop, case.category, case.work_type, case.cause_class
    return (
        get_order_status(case) == "cancelled",
        case.date and case.date.isoformat(),
        _get_downtime_start(case),
        *map(get_group_key, labels),
    )


def get_group_key(label: str) -> str:
    """Return the key under which the stores filter and group `label` and its other spellings."""
    return label and lookup_key(normalise_label(label))


def to_epoch_seconds(moment: datetime) -> float:
    return (moment.replace(tzinfo=None) - _EPOCH).total_seconds()


def _get_downtime_start(case: Case) -> float | None:
    """Downtime starts at the reported time. Without one, it ends at the finish time, if that has a time of day."""
    if not (case.date and case.downtime_hours and case.downtime_hours > 0):
        return None
    ends_at_date = not case.reported and case.date.time() != time.min
    return to_epoch_seconds(case.date) - (3600 * case.downtime_hours if ends_at_date else 0)
