"""What a figure rests on: its period, filters and formula, and what could make it mislead."""

from collections.abc import Iterator

from actions.history.telling.terms import Terms, numeral
from graph.history.measures import ADDITIVE, OF_COST, OF_DOWNTIME, OF_HOURS, Measure
from graph.history.report import Report, Row
from nlu_models.values.periods.calendar import steps


def basis(terms: Terms, report: Report) -> list[str]:
    separator = terms.say("separator")
    periods = terms.describe_periods(report)
    formulas = [_formula(terms, report, measure) for measure in terms.query.measures]
    counted = dict.fromkeys(_counted(terms, measure) for measure in terms.query.measures)
    return [
        terms.say("period_line", text=periods),
        terms.say("filters_line", text=terms.filters()),
        terms.say("formula_line", text=separator.join([*formulas, *counted])),
        *dict.fromkeys(_cautions(terms, report)),
    ]


def _formula(terms: Terms, report: Report, measure: Measure) -> str:
    """With the figures filled in, where the reply has one figure."""
    total = report.sections[0].total
    tally = total.tallies[terms.query.measures.index(measure)]
    formula = terms.say(f"formula_{measure}")
    if report.sections[1:] or terms.query.by or measure in ADDITIVE:
        return formula
    return formula + terms.say(
        f"worked_{measure}",
        hours=numeral(total.hours),
        downtime=numeral(tally.downtime - tally.overlap),
        cases=numeral(tally.cases),
        cost=numeral(tally.cost),
    )


def _counted(terms: Terms, measure: Measure) -> str:
    work, planned = terms.query.work_for(measure), terms.directory.preventive_work_types
    if work == "faults" and not planned:
        return terms.say("counted_unclassified" if terms.directory.work_types else "counted_no_preventive")
    if work == "orders" and "work_type" in terms.query.only:
        return terms.say("counted_of_type")
    return terms.say(f"counted_{work}", types=terms.names(planned))


def _cautions(terms: Terms, report: Report) -> Iterator[str]:
    covered, query, directory = report.covered, terms.query, terms.directory
    if directory.unclassified_work_types and "faults" in map(query.work_for, query.measures):
        yield terms.say("unclassified", types=terms.names(directory.unclassified_work_types))
    if directory.profile.has_cancelled_orders:
        yield terms.say("cancelled")
    if directory.profile.has_finish_dates:
        yield terms.say("finish_dates")
    for section in report.sections:
        period = section.period
        if period and covered and OF_HOURS.intersection(query.measures) and period.intersect(covered) != period:
            yield terms.say("covered_hours", covered=terms.period(covered))
        # A log that is a few days behind is normal, and still worth a word.
        elif period and covered and (period.start < covered.start - steps("week") or period.end > covered.end):
            yield terms.say("partly_covered", covered=terms.period(covered))
        for gap in (gap for gap in report.gaps if not period or period.intersect(gap)):
            yield terms.say("missing_days", days=terms.period(gap))
        if query.measure == "downtime" and (section.share_base or 0) >= (section.total.figures[0] or 0) + 0.005:
            yield terms.say("shares_of_rows", total=terms.figure("downtime", section.share_base))
    totals = [section.total for section in report.sections]
    for place, measure in enumerate(query.measures):
        cases, timed, costed, overlap = (_sum(totals, place, name) for name in ("cases", "timed", "costed", "overlap"))
        if measure in OF_DOWNTIME and cases > timed:
            yield terms.say("untimed", count=numeral(cases - timed))
        if measure in OF_DOWNTIME and overlap >= 0.005:
            yield terms.say("overlap", hours=numeral(overlap))
        if measure in OF_COST and cases > costed:
            yield terms.say("uncosted", count=numeral(cases - costed))
    if told := _sum(totals, 0, "told"):
        yield terms.say("told", count=numeral(told))
    if unlabelled := sum(section.unlabelled for section in report.sections):
        yield terms.say("unlabelled", count=numeral(unlabelled), group=terms.say(f"of_{query.by}"))


def _sum(rows: list[Row], place: int, name: str) -> float:
    return float(sum(getattr(row.tallies[place], name) for row in rows))
