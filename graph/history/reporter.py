"""Answers a query from the store's tallies."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import fmean
from typing import cast, get_args

from graph.directory import Directory
from graph.history.asset_hours import AssetHours
from graph.history.coverage import (
    check_columns,
    clip_spans,
    covered_days,
    extend_covered_days,
    get_covered_spans,
    periods_asked,
)
from graph.history.elapsed_downtime import reassign_downtime
from graph.history.measures import ADDITIVE, IN_HOURS, OF_COST, OF_DOWNTIME, OF_HOURS, Measure, figure, ratio
from graph.history.period import label, pieces
from graph.history.query import CALENDAR, Query
from graph.history.report import MOST_ROWS, NotCovered, Report, Row, Section
from graph.history.selecting import PLACES, intersect_labels, selection, widened
from graph.history.spares import by_single_spare, split_spares
from graph.history.visible_names import VisibleNames
from graph.labels import deduplicate_labels
from graph.store.figure_columns import get_group_key
from graph.store.figures import Calendar, Field, Grouping, NodeGrouping, Selection, Tally
from graph.store.protocol import Store
from nlu_models.codes import canonical_code
from nlu_models.values.periods.calendar import BEGINNING, Period

_PER_HOUR = {"minute": 60, "hour": 1, "day": 1 / 24}
_NONE = Tally()
_GROUPABLE = (*PLACES, "category", "work_type", "cause_class", "code")


class Reporter:
    def __init__(self, store: Store, directory: Directory, now: datetime, workshops: frozenset[str] | None) -> None:
        """With `workshops`, to which the directory is limited already, no other workshop's case is ever read."""
        self._store, self._directory, self._now = store, directory, now
        self._workshops, self._visible_names = workshops, VisibleNames(store.figures)
        self._covered, self._spans = covered_days(directory), get_covered_spans(directory)

    def report(self, query: Query) -> Report:
        check_columns(query, self._directory)
        sections = tuple(self._section(query, period) for period in periods_asked(query, self._covered, self._now))
        if sections[0].period is None:
            sections = (replace(sections[0], counted_days=self._find_counted_days(query, sections[0].total)),)
        if not any(section.total.tallies[0].cases for section in sections):
            self._check_mentioned(query)
        gaps = tuple(Period(earlier.end, later.start) for earlier, later in pairwise(self._spans))
        report = Report(sections, self._covered, _value(query, sections), gaps=gaps)
        if query.by == "case":
            numbers = [number for section in sections for number in self._numbers(query, section.period)]
            return replace(report, cases=tuple(self._store.cases(numbers[:MOST_ROWS])))
        if len(sections) > 1 or query.by:
            return report
        period = sections[0].period
        if query.share and (wider := next(widened(query), None)):
            # Grouped by the lifted condition, so that shares of downtime that overlaps between groups add up to 100%.
            by = cast(Grouping, wider[0]) if query.measure == "downtime" and wider[0] in _GROUPABLE else None
            section = self._section(replace(wider[1], by=by), period)
            whole = section.total if by is None else replace(section.total, figures=(section.share_base,))
            share = ratio(100 * (report.value or 0), whole.figures[0] or 0)
            overlaps = (whole.figures[0] or 0) >= (section.total.figures[0] or 0) + 0.005
            return replace(report, value=share, share_of=(wider[0], whole), is_share_of_groups=overlaps)
        if query.measure == "count":
            kinds = self._store.figures.tally(self._selection(query, "count", period), "work_type")
            return replace(report, work_types=tuple(sorted(kinds, key=lambda tally: (-tally.cases, tally.key))))
        return report

    def _section(self, query: Query, period: Period | None) -> Section:
        # The part of the period that the log covers. An unfinished period has already been cut off at now.
        spans = clip_spans(self._spans, period or Period(datetime.min, self._now))
        needs_assets = OF_HOURS.intersection(query.measures) or query.by in PLACES
        asset_hours = AssetHours(query, self._directory if needs_assets else Directory(), self._workshops)
        [whole] = self._rows(query, period, spans, None, {"": ("", asset_hours.sum_hours(spans))}, 0)
        if period and not whole.tallies[0].cases and not spans and not self._is_just_starting(period):
            raise NotCovered("period", period)
        if query.by is None or query.by == "case":
            return Section(period, whole)
        by = self._get_grouping(query, query.by)
        if by in PLACES:
            groups = asset_hours.sum_hours_by(by, spans)
        elif by in CALENDAR:
            groups = {}
            for name, piece in _split_spans(cast(Calendar, by), spans):
                groups[name] = name, groups.get(name, ("", 0))[1] + asset_hours.sum_hours([piece])
        elif by == "code":
            groups = {code: (code, whole.hours) for code in query.codes}
        else:
            groups = {get_group_key(name): (name, whole.hours) for name in query.only.get(cast(Field, by), ())}
        rows = self._rows(query, period, spans, by, groups, 0 if by in (*PLACES, *CALENDAR) else whole.hours)
        labelled = [row for row in rows if row.label]
        if not labelled and whole.tallies[0].cases:
            raise NotCovered("by")
        unlabelled = sum(row.tallies[0].cases for row in rows if not row.label)
        share_base = whole.figures[0]
        if query.measure == "downtime":
            share_base = max(share_base or 0, sum(row.figures[0] or 0 for row in rows))
        return Section(period, whole, _ordered(query, labelled), unlabelled, share_base)

    def _find_counted_days(self, query: Query, total: Row) -> Period | None:
        """Return None unless `total` counts repairs recorded in chat, which may lie outside the log's days."""
        numbers = [
            number
            for measure, tally in zip(query.measures, total.tallies, strict=True)
            if tally.told and measure not in OF_HOURS
            for rising in (True, False)
            for number in self._store.figures.numbers(self._selection(query, measure, None), "reported", rising, 1)
        ]
        if not numbers:
            return None
        return extend_covered_days(self._directory, (stored.case.date for stored in self._store.cases(numbers)))

    def _is_just_starting(self, period: Period) -> bool:
        """Whether `period` has no length yet, as "today" at midnight, and is inside the log's days."""
        return not period.hours and any(span.start < period.start < span.end for span in self._spans)

    def _get_grouping(self, query: Query, by: Grouping) -> Grouping:
        """A site that classifies its causes is given its own classes, and within one class the graph's causes."""
        is_by_class = by == "cause" and self._directory.profile.has_cause_classes and "cause_class" not in query.only
        return "cause_class" if is_by_class else by

    def _rows(
        self,
        query: Query,
        period: Period | None,
        spans: Sequence[Period],
        by: Grouping | None,
        groups: dict[str, tuple[str, float]],
        default_hours: float,
    ) -> list[Row]:
        """Return a row for each of `groups`, which holds names and hours by key, and for any other that has cases."""
        overlaps = bool(OF_DOWNTIME.intersection(query.measures) - {"availability"})  # which finds its own
        tally_cache: list[tuple[Selection, dict[str, Tally]]] = []
        of_measures = []
        for measure in query.measures:
            chosen = self._selection(query, measure, period)
            if measure in OF_HOURS:  # a fault counts only if the hours around it do
                start, end = (spans[0].start, spans[-1].end) if spans else (self._now, self._now)
                gaps = tuple((earlier.end, later.start) for earlier, later in pairwise(spans))
                includes_now = spans and end == self._now and measure != "availability"
                chosen = replace(chosen, start=start, end=chosen.end if includes_now else end, gaps=gaps)
            tallies = next((cached for key, cached in tally_cache if key == chosen), None)
            if tallies is None:
                tallies = {tally.key: tally for tally in self._tallies(chosen, by, overlaps)}
                tally_cache.append((chosen, tallies))
            of_measures.append(
                self._apply_elapsed_downtime(tallies, chosen, by, spans) if measure == "availability" else tallies
            )
        names = {key: tally.name for tallies in of_measures for key, tally in tallies.items()}
        if self._workshops is not None and by in get_args(NodeGrouping):
            selections = [chosen for chosen, _ in tally_cache]
            names = self._visible_names.rename_groups(names, selections, cast(NodeGrouping, by))
        names = self._apply_log_spellings(by, names | {key: name for key, (name, _) in groups.items()})
        make_row = _row_maker(query)
        return [
            make_row(name, [each.get(key, _NONE) for each in of_measures], groups.get(key, ("", default_hours))[1])
            for key, name in names.items()
        ]

    def _apply_log_spellings(self, by: Grouping | None, names: dict[str, str]) -> dict[str, str]:
        """Give each group the spelling that it has in the whole log, so that it is the same in every period."""
        directory = self._directory
        if by == "code":
            return names | {code: cell for cell in directory.codes if (code := canonical_code(cell)) in names and code}
        if by == "cause_class":
            return {key: name.partition("\n")[0].strip() for key, name in names.items()}
        labels: dict[Grouping | None, tuple[str, ...]] = {
            "workshop": directory.workshops,
            "model": directory.models,
            "category": directory.categories,
            "work_type": directory.work_types,
        }
        spellings = {get_group_key(name): name for name in deduplicate_labels(labels.get(by, ()))}
        return {key: key and spellings.get(key, name) for key, name in names.items()}

    def _apply_elapsed_downtime(
        self, tallies: dict[str, Tally], chosen: Selection, by: Grouping | None, spans: Sequence[Period]
    ) -> dict[str, Tally]:
        """Replace the downtime of the cases dated in `spans` with the downtime that elapsed in `spans`."""
        if not spans:
            return tallies
        profile, is_calendar = self._directory.profile, by in CALENDAR
        # A case can reach into the spans from before them, or from after them if it is dated by its finish.
        margin = timedelta(hours=min(profile.max_downtime_hours, Period(BEGINNING, self._now).hours), seconds=1)
        start = max(spans[0].start, datetime.min + margin) - margin
        nearby = replace(chosen, gaps=(), start=start, end=min(spans[-1].end, self._now) + margin)
        boundaries = spans[0].start, spans[-1].end
        intervals = self._store.figures.get_downtime_intervals(nearby, None if is_calendar else by, boundaries)
        if by == "spares":
            intervals = [
                interval._replace(key=key, name=name)
                for interval in intervals
                for key, name in split_spares(interval.key).items()
            ]
        windows = _split_spans(cast(Calendar, by), spans) if is_calendar else [("", span) for span in spans]
        return reassign_downtime(tallies, intervals, windows)

    def _tallies(self, chosen: Selection, by: Grouping | None, overlaps: bool) -> list[Tally]:
        tallies = self._store.figures.tally(chosen, by, overlaps=overlaps)
        return by_single_spare(tallies) if by == "spares" else tallies

    def _numbers(self, query: Query, period: Period | None) -> list[int]:
        chosen, most = self._selection(query, query.measure, period), min(query.top or MOST_ROWS, MOST_ROWS)
        if not query.ranks_cases:
            return self._store.figures.numbers(chosen, "reported", query.rising, most)
        amount = query.measure in OF_COST
        return self._store.figures.numbers(chosen, "cost" if amount else "downtime_hours", query.rising, most)

    def _check_mentioned(self, query: Query) -> None:
        """A part or code that the log never names may be called something else there, so 0 would mislead."""
        if query.topics and not self._exists(Selection(topics=query.topics)):
            raise NotCovered("topic")
        if query.codes and not self._exists(Selection(codes=query.codes)):
            raise NotCovered("code")

    def _exists(self, chosen: Selection) -> bool:
        return bool(self._store.figures.numbers(self._limited(chosen), "reported", False, 1))

    def _selection(self, query: Query, measure: Measure, period: Period | None) -> Selection:
        return self._limited(selection(query, query.work_for(measure), period, self._directory, self._now))

    def _limited(self, chosen: Selection) -> Selection:
        if self._workshops is None:
            return chosen
        workshops = tuple(sorted(self._workshops))
        allowed = intersect_labels(chosen.only.get("workshop", workshops), workshops)
        recurrence = chosen.recurrence and replace(chosen.recurrence, workshops=workshops)
        return replace(chosen, only={**chosen.only, "workshop": allowed}, recurrence=recurrence)


def _split_spans(unit: Calendar, spans: Sequence[Period]) -> list[tuple[str, Period]]:
    """Return the part of `spans` in each calendar period, with that period's label."""
    return [(label(unit, piece.start), piece) for span in spans for piece in pieces(unit, span)]


def _row_maker(query: Query) -> Callable[[str, list[Tally], float], Row]:
    scales = [_PER_HOUR[query.unit] if measure in IN_HOURS else 1 for measure in query.measures]
    measures, asks_cost = list(zip(query.measures, scales, strict=True)), query.asks_cost

    def row(name: str, tallies: list[Tally], hours: float) -> Row:
        figures = [
            (found := figure(measure, tally, hours)) and found * scale
            for (measure, scale), tally in zip(measures, tallies, strict=True)
        ]
        if not asks_cost:
            tallies = [tally._replace(cost=0, costed=0) if tally.costed else tally for tally in tallies]
        return Row(name, tuple(figures), tuple(tallies), hours)

    return row


def _ordered(query: Query, rows: list[Row]) -> tuple[Row, ...]:
    rows.sort(key=lambda row: row.label)
    if query.by in CALENDAR and not query.order:
        return tuple(rows)
    sign = 1 if query.rising else -1
    # Rounded, so that equal sums tie in whatever order the store added them.
    return tuple(sorted(rows, key=lambda row: (row.figures[0] is None, sign * round(row.figures[0] or 0, 6))))


def _value(query: Query, sections: Sequence[Section]) -> float | None:
    """The one figure that was asked for. A ranking, a trend and a comparison have none."""
    first, is_grouped = sections[0], query.by not in (None, "case")
    rows = first.rows if len(sections) == 1 else [section.total for section in sections]
    figures = [row.figures[0] for row in rows if row.figures[0] is not None]
    if query.summary == "difference" and len(figures) == 2:
        return abs(figures[0] - figures[1])
    if len(sections) > 1:
        periods = sorted((section.period for section in sections if section.period), key=lambda period: period.start)
        is_apart = all(early.end <= late.start for early, late in pairwise(periods))
        return sum(figures) if query.summary == "whole" and query.measure in ADDITIVE and is_apart else None
    if query.summary == "mean" and is_grouped:
        return fmean(figures) if figures else None
    if query.summary == "number" and is_grouped:
        return sum(bool(row.tallies[0].cases) for row in rows)
    return None if is_grouped and query.summary != "whole" else first.total.figures[0]
