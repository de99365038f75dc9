"""An import's report, as lines of plain text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from rich.cells import cell_len, set_cell_size

from bot.cli.import_notes import list_figure_notes
from bot.cli.terminal import printable
from graph.case import Case
from graph.importing.report import Report, SheetReport, Tally
from graph.reading.column import Column
from graph.reading.tables.sheet import Remark

_KINDS = {"cases": "repair log", "codes": "fault codes", "reports": "written reports"}
_UNUSED = {"": "(kept, not used)", "ignore": "(kept, not used)", "row_number": "(row number, left out)"}
_BASES = {"you": "as you said", "cells": "guessed from its cells"}
_MOST_LISTED = 50


def report_lines(report: Report, dry_run: bool, all_rows: bool, work_types: Mapping[str, bool]) -> Iterator[str]:
    return (printable(line.replace("\n", " ")).rstrip() for line in _lines(report, dry_run, all_rows, work_types))


def _lines(report: Report, dry_run: bool, all_rows: bool, work_types: Mapping[str, bool]) -> Iterator[str]:
    for sheet in report.sheets:
        yield from _sheet_lines(sheet, None if all_rows else _MOST_LISTED)
        yield from (f"  {note}" for note in list_figure_notes(sheet.sheet.cases, work_types))
        yield ""
    if sum(each.sheet.kind != "other" for each in report.sheets) > 1:
        yield f"In all: {_sum(report.total)}"
    yield from _list_identity_lines(report, dry_run, None if all_rows else _MOST_LISTED)
    if any(each.sheet.columns for each in report.sheets):
        yield 'To correct a column, import again with --map "Header=field".'
    if dry_run:
        yield "This was a dry run: nothing was written."
    elif report.number is None:
        yield "Nothing is new, so nothing was written."
    else:
        yield f"Saved as import {report.number}. To take it back: faultbot undo {report.number}"


def _list_identity_lines(report: Report, dry_run: bool, limit: int | None) -> Iterator[str]:
    """Yield the lines on merged repairs, possible duplicates and missing cases."""
    for record, order in report.superseded[:limit]:
        yield f"{order} is the repair that was recorded in chat as {record}. They now count once."
    for record, order in report.possible_duplicates[:limit]:
        yield f"{order} may be the repair that was recorded in chat as {record}. Both were kept."
    if report.possible_duplicates:
        yield "To compare and resolve those pairs: faultbot duplicates"
    if report.misread_count:
        yield f"Cases removed because they were totals, further lines of an order, or codes: {report.misread_count}"
    if report.missing:
        yield f"Stored cases missing from this export ({len(report.missing)}): {_join_labels(report.missing, limit)}"
        if report.removed_count == report.misread_count:
            yield "  They were kept. If they were deleted from the log, import again with --remove-missing."
        else:
            yield "  They would be removed." if dry_run else "  They were removed."


def _join_labels(cases: Sequence[Case], limit: int | None) -> str:
    labels = ", ".join(case.label for case in cases[:limit])
    return f"{labels}, ...; --dry-run --all-rows lists them all" if limit and len(cases) > limit else labels


def _sheet_lines(report: SheetReport, most: int | None) -> Iterator[str]:
    log, sheet = report.log, report.sheet
    name = f'{log.name}, sheet "{sheet.name}"' if sheet.name else log.name
    if sheet.kind == "other":
        headers = ", ".join(column.header[:30] for column in sheet.columns[:12])
        yield f"{name}: left out, as no column seems to describe a fault or a repair ({headers})"
        return
    yield f"{name}: {_KINDS[sheet.kind]}" + (f", {log.encoding}" if log.encoding else "")
    width = min(40, max((cell_len(column.header) for column in sheet.columns), default=0))
    fields = max((len(_meaning(column)) for column in sheet.columns), default=0)
    for column in sheet.columns:
        padding = " " * (width - cell_len(column.header))
        yield f"  {column.header}{padding}  ->  {_meaning(column):<{fields}}  {_example(column)}"
    yield f"  {_sum(report.tally)}"
    if report.outdated:
        labels = _join_labels(report.outdated, most)
        yield f"  Rows older than the stored ones, and not applied ({len(report.outdated)}): {labels}"
        yield "  If they are corrections, import again with --overwrite."
    yield from _remark_lines("Skipped", sheet.skips, most)
    yield from _remark_lines("Check", sheet.notes, most)
    yield from (f"  {warning}" for warning in sheet.warnings)


def _meaning(column: Column) -> str:
    if column.status_header and column.field != "status":
        return "status"
    if column.fallback_for == "downtime_hours":
        return f"({column.unit})" if column.unit else "(kept, not used)"
    if column.fallback_for:
        return f"(used where {column.fallback_for} is blank)"
    remarks = ", ".join(filter(None, (column.unit, _BASES.get(column.basis))))
    return _UNUSED.get(column.field) or (f"{column.field} ({remarks})" if remarks else column.field)


def _example(column: Column) -> str:
    text = " ".join(column.cells.example[:100].split())
    return text if cell_len(text) <= 36 else set_cell_size(text, 33) + "..."


def _sum(tally: Tally) -> str:
    return (
        f"{tally.read} rows read = {tally.added} added + {tally.updated} updated"
        f" + {tally.unchanged} unchanged + {tally.skipped} skipped"
    )


def _remark_lines(verb: str, remarks: list[Remark], most: int | None) -> Iterator[str]:
    rows: dict[str, list[str]] = defaultdict(list)
    for remark in sorted(remarks, key=lambda remark: remark.row)[:most]:
        rows[remark.text].append(str(remark.row))
    for text, numbers in rows.items():
        yield f"  {verb} {'row' if len(numbers) == 1 else 'rows'} {', '.join(numbers)}: {text}"
    if most and len(remarks) > most:
        yield f"  ... and {len(remarks) - most} more; --dry-run --all-rows lists them."
