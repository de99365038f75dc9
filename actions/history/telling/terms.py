"""The words for a query's measures, periods and filters."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta

from actions.quoting import quote
from actions.turn import Turn
from graph.history.coverage import covered_days, get_covered_spans
from graph.history.measures import IN_HOURS, Measure
from graph.history.period import label
from graph.history.query import Query
from graph.history.report import NotCovered, Report
from graph.history.selecting import REPEAT_DAYS
from graph.store.figures import Calendar
from nlu_models.values.periods.calendar import BEGINNING, Period, around

MOST_NAMES = 8
_NAMED_PERIODS: tuple[Calendar, ...] = ("year", "quarter", "month", "day")


def numeral(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def moment(when: datetime) -> str:
    return when.isoformat(" ", "minutes").removesuffix(" 00:00")


class Terms:
    def __init__(self, turn: Turn, query: Query) -> None:
        self.turn, self.query, self.directory = turn, query, turn.knowledge.directory()

    def say(self, phrase: str, **values: object) -> str:
        return self.turn.words.say(f"history_{phrase}", **values)

    def names(self, names: Sequence[str]) -> str:
        shown = self.turn.words.say("comma").join(quote(name, 40) for name in names[:MOST_NAMES])
        return self.say("and_others", names=shown, count=len(names)) if names[MOST_NAMES:] else shown

    def measure(self, measure: Measure) -> str:
        if measure != "count":
            return self.say(measure)
        return self.say("repeats" if self.query.repeats else self.query.work_for(measure))

    def column(self, measure: Measure) -> str:
        unit = self.unit(measure).strip()
        return self.say("with_unit", name=self.measure(measure), unit=unit) if unit else self.measure(measure)

    def unit(self, measure: Measure) -> str:
        if measure in IN_HOURS:
            return self.say(f"unit_{self.query.unit}")
        return self.say(f"unit_{measure}") if measure in ("availability", "rate") else ""

    def figure(self, measure: Measure, value: float | None) -> str:
        return self.say("undefined") if value is None else numeral(value) + self.unit(measure)

    def title(self) -> str:
        measure, by = self.measure(self.query.measure), self.query.by
        return measure if by in (None, "case") else self.say("by", measure=measure, group=self.say(f"of_{by}"))

    def describe_periods(self, report: Report) -> str:
        return self.say("separator").join(self.period(each.period, each.counted_days) for each in report.sections)

    def period(self, period: Period | None, counted_days: Period | None = None) -> str:
        if period is None:
            covered = counted_days or covered_days(self.directory)
            return (
                self.say("whole_log", days=self.period(covered.until(self.turn.now)))
                if covered
                else self.say("undated")
            )
        # A period that ends at midnight is told by its last day.
        last = period.end - timedelta(days=1) if period.end.time() == time.min and period.hours >= 24 else period.end
        if period.start == BEGINNING:
            return self.say("until", end=moment(last))
        return moment(last) if last == period.start else self.say("span", start=moment(period.start), end=moment(last))

    def period_label(self, period: Period | None) -> str:
        """As short as a table's label: 2026-03, even while March goes on."""
        for unit in _NAMED_PERIODS if period else ():
            if period and (whole := around(unit, period.start)).start == period.start:
                is_running = period.end == self.turn.now and whole in self.query.periods
                if whole == period or is_running:
                    return label(unit, period.start)
        return self.period(period)

    def filters(self) -> str:
        return self.say("separator").join(self._filters()) or self.say("none")

    def summary(self) -> str:
        periods = [self.period(period.until(self.turn.now)) for period in self.query.periods] or [self.period(None)]
        return self.say("separator").join([self.title(), *periods, *self._filters()])

    def topics(self) -> str:
        return self.say("or").join(self.say("quoted", text=quote(topic.text, 40)) for topic in self.query.topics)

    def gap(self, gap: NotCovered) -> str:
        covered_spans = get_covered_spans(self.directory)
        return self.say(
            f"gap_{gap.what}",
            period=self.period(gap.period),
            covered=self.say("separator").join(map(self.period, covered_spans)),
            topics=self.topics(),
            codes=self.names(self.query.codes),
            types=self.names(self.directory.work_types) or self.say("none"),
            group=self.say(f"of_{self.query.by or 'case'}"),
        )

    def _filters(self) -> Iterator[str]:
        query, limit = self.query, self.turn.asker.workshops
        for field, names in query.only.items():
            yield self.say("only", field=self.say(f"of_{field}"), names=self.names(self._titles(field, names)))
        for field, names in query.without.items():
            yield self.say("without", field=self.say(f"of_{field}"), names=self.names(names))
        if query.codes:
            yield self.say("only", field=self.say("of_code"), names=self.names(query.codes))
        if query.topics:
            yield self.say("about", topics=self.topics())
        for bound in query.bounds:
            yield self.say(f"bound_{bound.amount}", sign=bound.sign, limit=numeral(bound.limit))
        if query.repeats:
            yield self.say("repeat_filter", days=REPEAT_DAYS)
        if limit is not None:
            yield self.say("your_workshops", names=self.names(sorted(limit)))

    def _titles(self, field: str, names: Sequence[str]) -> Sequence[str]:
        return [self.asset(names[0])] if field == "asset" and len(names) == 1 else names

    def asset(self, id: str) -> str:
        name = next((asset.name for asset in self.directory.with_ids([id])), "")
        return id if name in ("", id) else f"{id} {name}"
