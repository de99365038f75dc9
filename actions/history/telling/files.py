"""The chart and the spreadsheet that go with a table."""

from actions.history.telling.tables import Table
from actions.history.telling.terms import Terms
from actions.quoting import quote
from actions.reply import Attachment
from graph.history.measures import ADDITIVE
from graph.history.query import CALENDAR
from graph.history.report import Report

MOST_BARS = 15


def chart(terms: Terms, report: Report, table: Table) -> Attachment | None:
    query = terms.query
    rows = [row for row in table.rows if row[1] is not None]
    if len(rows) < 2 or not any(row[1] for row in rows):
        return None
    periods = terms.describe_periods(report)
    filters = "" if terms.filters() == terms.say("none") else terms.say("separator") + terms.filters()
    data = {"title": terms.title(), "subtitle": quote(periods + filters, 100), "axis": terms.column(query.measure)}
    if query.by in CALENDAR and not query.order:
        labels, values = ([row[place] for row in table.rows] for place in (0, 1))
        return Attachment(kind="line", name="trend.png", data=data | {"labels": labels, "values": values})
    rows = rows[:MOST_BARS]
    shown = data | {"labels": [quote(row[0], 34) for row in rows]}
    whole = sum(row.figures[0] or 0 for row in report.sections[0].rows)
    if query.measure in ADDITIVE and not query.rising and not report.sections[1:] and min(row[1] for row in rows) >= 0:
        extra = {"values": [row[1] for row in rows], "whole": whole, "share": terms.say("cumulative")}
        return Attachment(kind="pareto", name="ranking.png", data=shown | extra)
    columns = range(1, len(table.keys)) if query.by and report.sections[1:] and query.by not in CALENDAR else [1]
    series = [[table.headings[place], [row[place] or 0 for row in rows]] for place in columns]
    return Attachment(kind="bars", name="comparison.png", data=shown | {"series": series})


def spreadsheet(table: Table, notes: list[str]) -> Attachment:
    return Attachment(
        kind="spreadsheet", name="history.xlsx", data={"headings": table.headings, "rows": table.rows, "notes": notes}
    )
