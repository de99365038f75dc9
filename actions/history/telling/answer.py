"""A report as a reply: the figures, then what they rest on."""

from collections.abc import Iterator
from typing import Any

from actions.history.telling.basis import basis
from actions.history.telling.files import chart, spreadsheet
from actions.history.telling.tables import Table, cases_table, figures_table, rounded
from actions.history.telling.terms import Terms, numeral
from actions.quoting import quote
from actions.reply import Button, Reply
from actions.turn import Turn
from graph.history.measures import ADDITIVE
from graph.history.query import CALENDAR, Query
from graph.history.report import MOST_ROWS, Report

PAGE_OF_CASES, PAGE_OF_RANKS, PAGE_OF_TREND = 5, 10, 24


def answer(turn: Turn, query: Query, report: Report, skip: int) -> tuple[Reply, int]:
    """The reply from row `skip` on, and the row at which "more" goes on: 0 if there are none left."""
    terms = Terms(turn, query)
    table = cases_table(terms, report) if report.cases else figures_table(terms, report)
    lines, notes = list(_headline(terms, report)), basis(terms, report)
    value = report.value
    if table and report.cases and (query.top or query.ranks_cases):  # then the total is not what was asked
        value = table.rows[0][1] if query.ranks_cases and table.keys[1] in ("cost", "downtime") else None
    facts: dict[str, Any] = {} if value is None else {"value": rounded(value)}
    attachments, buttons, upto = [], [], 0
    if table and table.rows:
        is_trend = query.by in CALENDAR and not query.order
        page = PAGE_OF_CASES if report.cases else PAGE_OF_TREND if is_trend else PAGE_OF_RANKS
        upto = skip + (min(query.top, PAGE_OF_TREND) if query.top else page)
        lines += (
            _case_lines(terms, table, skip, upto) if report.cases else _figure_lines(terms, report, table, skip, upto)
        )
        facts["table"] = {"columns": table.keys, "rows": table.rows}
        if table.left_out:
            notes.append(terms.say("row_limit", limit=MOST_ROWS, count=table.left_out))
        if not report.cases and not skip and (picture := chart(terms, report, table)):
            attachments.append(picture)
        if not skip and (query.export or table.rows[upto:]):
            attachments.append(spreadsheet(table, [lines[0], *notes]))
        if table.rows[upto:]:
            lines.append(terms.say("more_rows", count=len(table.rows) - upto))
            buttons.append(Button(title=turn.words.say("more_title"), payload=turn.words.say("more_payload")))
    elif query.export:
        total = report.sections[0].total
        single = Table([], list(map(terms.column, query.measures)), [list(map(rounded, total.figures))])
        attachments.append(spreadsheet(single, notes))
    text, private = "\n".join([*lines, "", *notes]), turn.desk.history.is_private(query)
    reply = Reply(text, turn.words.language, buttons=buttons, facts=facts, attachments=attachments, private=private)
    return reply, upto if buttons else 0


def _headline(terms: Terms, report: Report) -> Iterator[str]:
    query, total, value = terms.query, report.sections[0].total, report.value
    figures = [terms.figure(measure, figure) for measure, figure in zip(query.measures, total.figures, strict=True)]
    if report.share_of:
        condition, whole = report.share_of
        share = terms.say("undefined") if value is None else f"{numeral(value)}%"
        of = terms.figure(query.measure, whole.figures[0])
        lifted = terms.say(f"of_{condition}")
        key = "share_of_groups" if report.is_share_of_groups else "share"
        yield terms.say(key, name=terms.title(), share=share, part=figures[0], whole=of, condition=lifted)
    elif report.sections[1:]:
        yield terms.say("heading", title=terms.title())
        for section in report.sections if report.cases else ():
            figure = terms.figure(query.measure, section.total.figures[0])
            yield terms.say("figure", name=terms.period_label(section.period), figure=figure)
    elif query.by not in (None, "case") or query.ranks_cases:
        yield terms.say("heading_with_total", title=terms.title(), total=figures[0])
    else:
        for measure, figure in zip(query.measures, figures, strict=True):
            yield terms.say("figure", name=terms.measure(measure), figure=figure)
    if len(report.work_types) > 1:
        counts = [f"{tally.name or terms.say('none')} {tally.cases:,}" for tally in report.work_types]
        yield terms.say("work_types", counts=terms.names(counts))
    if value is not None and query.summary and (report.sections[1:] or query.by not in (None, "case")):
        figure = numeral(value) if query.summary == "number" else terms.figure(query.measure, value)
        if query.summary != "whole" or report.sections[1:]:
            group, rows = terms.say(f"of_{query.by or 'period'}"), len(report.sections[0].rows)
            yield terms.say(f"summary_{query.summary}", figure=figure, group=group, rows=rows)


def _figure_lines(terms: Terms, report: Report, table: Table, skip: int, upto: int) -> Iterator[str]:
    query, comma = terms.query, terms.turn.words.say("comma")
    is_ranked = not report.sections[1:] and (query.by not in CALENDAR or bool(query.order))
    whole = report.sections[0].share_base if query.measure in ADDITIVE and (is_ranked or query.share) else None
    for place, (label, *values) in enumerate(table.rows[skip:upto], skip + 1):
        figures = [terms.figure(measure, value) for measure, value in zip(table.measures, values, strict=True)]
        if len(set(table.measures)) > 1:
            figures = [f"{terms.measure(m)} {figure}" for m, figure in zip(table.measures, figures, strict=True)]
        elif figures[1:]:  # one for each period
            periods = zip(figures, table.headings[1:], strict=True)
            figures = [terms.say("with_unit", name=figure, unit=period) for figure, period in periods]
        elif whole and not report.sections[1:]:
            figures[0] = terms.say("with_unit", name=figures[0], unit=f"{values[0] / whole:.1%}")
        name = quote(terms.asset(label) if query.by == "asset" else label, 60)
        yield (f"{place}. " if is_ranked else "") + terms.say("figure", name=name, figure=comma.join(figures))
    if len(report.sections) == 2 and not query.by:
        yield from _change(terms, report)
    rest = report.sections[0].rows[query.top :] if query.top and is_ranked else ()
    if tied := [row.label for row in rest if rounded(row.figures[0]) == table.rows[-1][1]]:
        yield terms.say("tied", names=terms.names(tied))


def _change(terms: Terms, report: Report) -> Iterator[str]:
    old, new = sorted(report.sections, key=lambda section: section.period.start if section.period else terms.turn.now)
    before, after = old.total.figures[0], new.total.figures[0]
    if before is not None and after is not None:
        change = ("+" if after >= before else "−") + terms.figure(terms.query.measure, abs(after - before))
        if before:
            change = terms.say(
                "with_unit", name=change, unit=f"{(after - before) / abs(before):+.1%}".replace("-", "−")
            )
        yield terms.say("change", old=terms.period_label(old.period), new=terms.period_label(new.period), change=change)


def _case_lines(terms: Terms, table: Table, skip: int, upto: int) -> Iterator[str]:
    query = terms.query
    by_amount, by_date = ("least", "earliest") if query.rising else ("most", "latest")
    yield terms.say(f"cases_{by_amount if query.ranks_cases else by_date}")
    for row in table.rows[skip:upto]:
        cell = {key: value for key, value in zip(table.keys, row, strict=True) if value not in (None, "")}
        head = [quote(cell[key], 60) for key in ("reported", "asset", "case") if key in cell]
        if "downtime" in cell:
            head.append(numeral(cell["downtime"]) + terms.say("unit_hour"))
        if "cost" in cell and query.asks_cost:
            head.append(f"{terms.say('cost')} {numeral(cell['cost'])}")
        story = [quote(cell[key], 60) for key in ("symptom", "cause", "repair", "narrative") if key in cell]
        yield "• " + " · ".join(head) + ("\n  " + " → ".join(story) if story else "")
