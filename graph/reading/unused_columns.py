"""Warnings on unused columns that could change a figure, each with the options that would use the column."""

from collections.abc import Iterator

from graph.reading.column import Column, filter_columns, format_map_options, get_named_field, is_actual
from graph.reading.cost_columns import could_add_to_cost
from graph.reading.time_columns import could_be_downtime, get_stop_interval_end


def list_column_warnings(columns: list[Column]) -> Iterator[str]:
    yield from (column.warning for column in columns if column.warning)
    if (parts := filter_columns(columns, "failed_part")) and not filter_columns(columns, "asset", "asset_name"):
        options = format_map_options(parts[:1], "asset")
        yield f'No column is read as the asset. If column "{parts[0].header}" names it: {options}.'
    unused = [
        column
        for column in filter_columns(columns, "", "ignore", "spares")  # "Parts" can be their cost
        if column.basis != "you" and column.cells.filled and not (column.fallback_for or column.status_header)
    ]
    unused = list(filter(is_actual, unused))
    durations = [column for column in unused if column.field != "spares" and could_be_downtime(column, columns)]
    for column in unused:
        if column in durations:
            yield _format_warning(column, "a duration", "the downtime", format_map_options([column], "downtime_hours"))
        elif could_add_to_cost(column, columns):
            options = format_map_options([*filter_columns(columns, "cost"), column], "cost")
            yield _format_warning(column, "money", "a further cost", options)
    if any(column.cells.filled for column in filter_columns(columns, "downtime_hours")) or get_stop_interval_end(
        columns
    ):
        return
    timed = [column for column in columns if column.cells.times_of_day > 0.5]
    unknown = [column for column in filter_columns(timed, "") if column in unused and not get_named_field(column)]
    times = (
        unknown
        if len(unknown) > 1
        else [*filter_columns(timed, "reported")[:1], *unknown, *filter_columns(timed, "finished")]
    )
    if len(times) > 1:
        start, end = sorted(times[:2], key=lambda column: column.index)
        yield (
            f'No downtime was read. If it runs from column "{start.header}" to column "{end.header}": '
            f"{format_map_options([start], 'downtime_start')} {format_map_options([end], 'downtime_end')}."
        )


def _format_warning(column: Column, content: str, meaning: str, options: str) -> str:
    return (
        f'Column "{column.header}" may hold {content}, and is in no figure. '
        f"If it is {meaning}: {options}. If not: {format_map_options([column], 'ignore')}."
    )
