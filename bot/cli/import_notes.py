"""The lines of an import's report that say how history figures will treat a sheet's cases."""

from collections.abc import Iterator, Mapping, Sequence

from bot.settings import FILE_NAME
from graph.case import Case
from graph.directory import Directory
from graph.history.work_types import is_preventive, is_reactive
from graph.order_status import get_order_status

_MAX_LISTED_WORK_TYPES = 12


def list_figure_notes(cases: Sequence[Case], configured_work_types: Mapping[str, bool]) -> Iterator[str]:
    """`configured_work_types` says whether each normalised work type of the site's settings is preventive."""
    if cancelled_count := sum(get_order_status(case) == "cancelled" for case in cases):
        yield f"Cancelled orders, which are stored but left out of all figures: {cancelled_count}."
    if finish_date_count := sum(not case.reported and bool(case.finished) for case in cases):
        yield f"Rows with no reported time, which figures date by their finish date: {finish_date_count}."
    work_types = {case.work_type for case in cases}
    opaque_types = {name for name in work_types if name and not (is_preventive(name) or is_reactive(name))}
    opaque_cases = (case for case in cases if case.work_type in opaque_types)
    directory = Directory(configured_work_types=dict(configured_work_types)).adding(opaque_cases)
    if names := directory.preventive_work_types:
        yield f"Work types counted as preventive, by the settings or their maintenance plans: {_join_names(names)}."
    if names := directory.unclassified_work_types:
        yield f"Work types of unknown meaning, which count as faults: {_join_names(names)}."
        yield f"  List them in {FILE_NAME} under [work_types], as preventive = [...] or faults = [...]."


def _join_names(names: Sequence[str]) -> str:
    listed = ", ".join(name[:40] for name in names[:_MAX_LISTED_WORK_TYPES])
    return f"{listed}, ... ({len(names)} in all)" if len(names) > _MAX_LISTED_WORK_TYPES else listed
