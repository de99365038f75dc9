"""A report as a table: a label, then the figure that was asked for, then the others."""

from dataclasses import dataclass
from typing import Any

from actions.history.telling.terms import Terms, moment
from actions.quoting import quote
from graph.case import as_written
from graph.history.measures import ADDITIVE, Measure
from graph.history.query import CALENDAR
from graph.history.report import MOST_ROWS, Report

MOST_CELL_WIDTH = 1000
_CASE_TEXTS = ("workshop", "model", "work_type", "code", "category", "symptom", "check", "cause", "repair", "narrative")


@dataclass(frozen=True, slots=True)
class Table:
    keys: list[str]  # the columns' names for programs
    headings: list[str]
    rows: list[list[Any]]
    measures: tuple[Measure, ...] = ()  # of the columns after the label
    left_out: int = 0  # rows past the limit


def figures_table(terms: Terms, report: Report) -> Table | None:
    query, sections = terms.query, report.sections
    keys: list[str] = [query.work_for(measure) if measure == "count" else measure for measure in query.measures]
    headings, measures = list(map(terms.column, query.measures)), query.measures
    rows: list[list[Any]]
    if query.by is None or query.by == "case":
        if len(sections) == 1:
            return None
        rows = [[terms.period_label(section.period), *section.total.figures] for section in sections]
        if query.order:
            rows.sort(key=lambda row: (row[1] is None, (1 if query.rising else -1) * (row[1] or 0)))
    elif len(sections) == 1 or query.by in CALENDAR:
        rows = [[row.label, *row.figures] for section in sections for row in section.rows]
        # A ranking from the top has no use for the many that had nothing.
        is_from_top = query.order or (query.by not in CALENDAR and query.by not in query.only)
        if is_from_top and query.measure in ADDITIVE and not query.rising and query.summary != "mean":
            rows = [row for row in rows if any(row[1:]) or row[0] in query.only.get("asset", ())]
        if sections[1:]:
            rows.sort(key=lambda row: (1 if query.rising else -1) * (row[1] or 0) if query.order else row[0])
    else:
        columns = [{row.label: row.figures[0] for row in section.rows} for section in sections]
        absent = 0 if query.measure in ADDITIVE else None
        labels = dict.fromkeys(label for column in columns for label in column)
        rows = [[label, *(column.get(label, absent) for column in columns)] for label in labels]
        keys = headings = [terms.period_label(section.period) for section in sections]
        measures = (query.measure,) * len(sections)
    rows = [[label, *map(rounded, figures)] for label, *figures in rows[: query.top]]
    by = "period" if query.by in (None, "case") else str(query.by)
    headings = [terms.say(f"of_{by}").capitalize(), *headings]
    return Table([by, *keys], headings, rows[:MOST_ROWS], measures, max(len(rows) - MOST_ROWS, 0))


def cases_table(terms: Terms, report: Report) -> Table:
    """Without the columns that are empty throughout."""
    records: list[dict[str, Any]] = []
    for stored in report.cases:
        case = as_written(stored.case)
        amounts = {"downtime": case.downtime_hours, "cost": case.cost}
        asked = "cost" if terms.query.asks_cost else "downtime"
        records.append(
            {"case": case.label}
            | ({asked: amounts[asked]} if terms.query.measure != "count" else {})
            | {"reported": case.reported and moment(case.reported), "asset": case.asset_id}
            | {name: quote(getattr(case, name), MOST_CELL_WIDTH) for name in (*_CASE_TEXTS, "spares")}
            | amounts
        )
    keys = [key for key in records[0] if any(record[key] not in (None, "") for record in records)]
    headings = [terms.say("of_case").capitalize(), *(terms.turn.words.say(f"field_{key}") for key in keys[1:])]
    left_out = 0 if terms.query.top else sum(s.total.tallies[0].cases for s in report.sections) - len(records)
    return Table(keys, headings, [[record[key] for key in keys] for record in records], left_out=left_out)


def rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
