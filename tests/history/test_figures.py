"""The stores' figures against a reference that shares no code with them: loops, and bit sets of minutes."""

import random
from collections import defaultdict
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import cache

import pytest

from graph.case import Case
from graph.directory import Directory
from graph.history.query import Query
from graph.history.report import NotCovered
from graph.history.reporter import Reporter
from graph.model import Graph, Link, Node, Subject
from graph.store.figures import Bound, Selection, Topic
from graph.store.protocol import Store
from graph.store.sqlite import SqliteStore
from nlu_models.values.periods.calendar import Period
from tests.store.samples import imported, undo

GRID_START, START, NOW = datetime(2025, 9, 1), datetime(2025, 11, 20), datetime(2026, 4, 10, 9, 30)
GAP = Period(datetime(2026, 1, 5), datetime(2026, 2, 20))
MOVED_ASSET, MOVE_TIME = "P-4", datetime(2025, 12, 18, 10, 7)
MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
# The model and workshop of each asset. The third has a name and no id, and MOVED_ASSET moves to 西 at MOVE_TIME.
ASSETS = {"P-1": ("M1", "East"), "P'2": ("M1", "西"), "锅炉": ("M2", "西"), "P-4": ("M2", "East"), "": ("", "")}
VARIANTS = {"p-1": "P-1", "Ｐ－１": "P-1", "EAST": "East", "m 1": "M1", "鍋爐": "锅炉", "pm": "PM", "電氣": "电气"}
CANCELLED = (("Status", "Cancelled"),)
CAUSES = {
    "cause:worn:bearing:fan:": ("Fan bearing worn", "fan bearing"),
    "cause:leak+worn:seal::": ("Seal leaks", "seal"),
    "cause:loose:bearing::": ("轴承松动", "bearing"),
}
PART_NAMES = {"fan bearing": "Fan bearing", "seal": "Seal", "bearing": "轴承"}
MEASURES = ("count", "downtime", "cost", "mean_cost", "mttr", "mtbf", "availability", "rate")
GROUPS = ("asset", "model", "workshop", "category", "code", "cause", "part", "day", "week", "month", "quarter", "year")


CALENDAR_GROUPS = ("day", "week", "month", "quarter", "year")
MEASURES_OF_HOURS = ("mtbf", "availability", "rate")


def make_log(rng: random.Random, count: int, has_gap: bool) -> dict[int, Case]:
    """A case's cause cell is the key of its node. The cases before and after GAP are of two files, if `has_gap`."""

    def misspell(label: str) -> str:
        return rng.choice([label, *(variant for variant in VARIANTS if VARIANTS[variant] == label)])

    day_count = rng.choice([125, 150])  # the log ends before NOW, or after it
    cases = {1: Case(reported=MOVE_TIME, asset=MOVED_ASSET, model="M2", workshop="西", file="early.csv")}
    cases[2] = replace(cases[1], reported=MOVE_TIME - DAY, workshop="East")
    while len(cases) < count:
        asset = rng.choice(list(ASSETS))
        minutes = [rng.randrange(day_count * 1440), 1440 * rng.randrange(day_count), 59_000 + rng.randrange(3000)]
        moment = START + rng.choice(minutes) * MINUTE
        recorded_by = rng.choice(["", "", "", "slack:ann"])
        if has_gap and GAP.start <= moment < GAP.end and not recorded_by:
            continue
        cases[len(cases) + 1] = Case(
            **rng.choices([{"reported": moment}, {"finished": moment}, {}], [17, 2, 1])[0],
            **{"asset" if asset.isascii() else "asset_name": misspell(asset)},
            model=misspell(ASSETS[asset][0]),
            workshop=misspell("西" if asset == MOVED_ASSET and moment >= MOVE_TIME else ASSETS[asset][1]),
            work_type=misspell(rng.choice(["Corrective", "抢修", "保养", "PM", ""])),
            category=misspell(rng.choice(["电气", "Mechanical", ""])),
            code=rng.choice(["E1", "E2", ""]),
            cause=rng.choice([*CAUSES, ""]),
            downtime_hours=rng.choice([None, 0, rng.randrange(600) / 60, rng.randrange(3000) / 60, 250]),
            cost=rng.choice([None, 0, 19.99, 250, 4000.5]),
            other=rng.choices([CANCELLED, (("Status", "Closed"),), ()], [1, 5, 5])[0],
            file="late.csv" if moment >= GAP.end else "early.csv",
            recorded_by=recorded_by,
            in_vain=rng.random() < 0.05,
        )
    return cases


def graph_of(cases: dict[int, Case]) -> Graph:
    nodes = [
        Node("cause", key, name, 1, (Subject("part", part, PART_NAMES[part]),)) for key, (name, part) in CAUSES.items()
    ]
    links = [Link(number, "cause", case.cause, CAUSES[case.cause][0]) for number, case in cases.items() if case.cause]
    return Graph("stamp", nodes, links, [], [], [(number, case.code) for number, case in cases.items() if case.code])


def make_query(rng: random.Random, by: str | None, index: int) -> Query:
    """Measures and filters rotate with `index`, so that a few queries use them all."""
    measures = (MEASURES[index % len(MEASURES)], rng.choice(MEASURES_OF_HOURS))
    filters = [
        {"only": {"asset": tuple(rng.sample(["P-1", "P'2", "锅炉", "P-4"], 2))}},
        {"only": {"workshop": ("西",), "category": ("电气",)}},
        {"only": {"model": ("M2",)}},
        {"without": {"workshop": ("East",)}},
        {"codes": ("E1",)},
        {"topics": (Topic(("bearing",), ()),)},
        {"topics": (Topic(("bearing",), ("worn",)), Topic((), ("leak",)))},
        {"bounds": (Bound("downtime_hours", ">=", 1.5),)},
        {"repeats": True},
        {"work": "both"},
        {},
    ]
    conditions = rng.choice([*filters, *[{}] * 9]) | filters[index % len(filters)]
    start = START + rng.randrange(-30, 135) * DAY + rng.choice([0, rng.randrange(1440)]) * MINUTE
    periods = () if rng.random() < 0.2 else (Period(start, start + rng.randrange(1, 120) * DAY),)
    return Query(measures, periods=periods, by=by, **conditions)


def get_date(case: Case) -> datetime | None:
    return case.reported or case.finished


def get_label(case: Case, by: str | None) -> str:
    if by in ("cause", "part"):
        return case.cause and (CAUSES[case.cause][0] if by == "cause" else PART_NAMES[CAUSES[case.cause][1]])
    if by not in CALENDAR_GROUPS:
        label = "all" if by is None else (case.asset or case.asset_name) if by == "asset" else getattr(case, by)
        return VARIANTS.get(label, label)
    if not (when := get_date(case)):
        return ""
    monday = date.fromisocalendar(*when.isocalendar()[:2], 1)
    quarter = f"{when.year}-Q{(when.month - 1) // 3 + 1}"
    return str({"day": when.date(), "week": monday, "month": str(when)[:7], "quarter": quarter, "year": when.year}[by])


def is_counted(case: Case) -> bool:
    return not case.in_vain and case.other != CANCELLED


def is_fault(case: Case) -> bool:
    return is_counted(case) and get_label(case, "work_type") not in ("保养", "PM")


def make_mask(start: datetime, end: datetime) -> int:
    """Bit i is the minute that starts i minutes after GRID_START."""
    return (1 << round((end - GRID_START) / MINUTE)) - (1 << round((start - GRID_START) / MINUTE))


@cache
def make_calendar_mask(by: str, label: str) -> int:
    days = (GRID_START + index * DAY for index in range(365))
    return sum(make_mask(day, day + DAY) for day in days if get_label(Case(reported=day), by) == label)


def make_downtime_mask(case: Case) -> int:
    duration = timedelta(hours=case.downtime_hours or 0)
    start = get_date(case) or START
    if not case.reported and start.time() != time.min:
        start -= duration
    return make_mask(start, start + duration)


def count_downtime_hours(cases: list[Case], window: int = -1) -> float:
    masks = defaultdict(int)
    for index, case in enumerate(cases):
        masks[(get_date(case) and get_label(case, "asset")) or index] |= make_downtime_mask(case) & window
    return sum(mask.bit_count() for mask in masks.values()) / 60


class Reference:
    def __init__(self, cases: dict[int, Case], has_gap: bool, workshops: frozenset[str] | None) -> None:
        self.workshops = workshops
        self.cases = {n: case for n, case in cases.items() if not workshops or get_label(case, "workshop") in workshops}
        files = defaultdict(list)
        for case in cases.values():
            if get_date(case) and not case.recorded_by:
                files[case.file if has_gap else ""].append(datetime.combine(get_date(case), time.min))
        self.covered = sum(make_mask(min(days), max(days) + DAY) for days in files.values())

    def select_cases(self, query: Query, measure: str) -> list[Case]:
        """Return the cases of any date that meet the conditions of `query`."""
        selected = []
        for number, case in self.cases.items():
            part = CAUSES[case.cause][1] if case.cause else ""
            conditions = [
                is_counted(case) if "cost" in measure or query.work == "both" else is_fault(case),
                self.has_labels(case, query, GROUPS),
                not query.codes or case.code in query.codes,
                not query.topics
                or any(all(p in part for p in t.part) and all(w in case.cause for w in t.terms) for t in query.topics),
                all((case.downtime_hours or 0) >= bound.limit for bound in query.bounds),
            ]
            if all(conditions) and (not query.repeats or self.is_repeat(number)):
                selected.append(case)
        return selected

    def is_repeat(self, number: int) -> bool:
        case = self.cases[number]
        return bool(get_date(case) and case.cause and get_label(case, "asset")) and any(
            get_date(case) - 30 * DAY <= get_date(past) and (get_date(past), past_number) < (get_date(case), number)
            for past_number, past in self.cases.items()
            if past.cause == case.cause and get_date(past) and is_fault(past)
            if get_label(past, "asset") == get_label(case, "asset")
        )

    def has_labels(self, case: Case, query: Query, fields: tuple[str, ...]) -> bool:
        has_all = all(get_label(case, field) in names for field, names in query.only.items() if field in fields)
        return has_all and not any(get_label(case, field) in names for field, names in query.without.items())

    def get_window(self, query: Query) -> int:
        """Return the minutes of the query's period that are past and that the log covers."""
        period = query.periods[0] if query.periods else Period(GRID_START, NOW)
        return make_mask(period.start, min(period.end, NOW)) & self.covered

    def filter_dates(self, cases: list[Case], query: Query, measure: str) -> list[Case]:
        if measure in MEASURES_OF_HOURS:
            window = self.get_window(query)
            return [case for case in cases if get_date(case) and window >> (get_date(case) - GRID_START) // MINUTE & 1]
        cases = [case for case in cases if not get_date(case) or get_date(case) <= NOW]
        return [c for c in cases if all(get_date(c) and p.start <= get_date(c) < p.end for p in query.periods)]

    def count_asset_hours(self, query: Query, by: str | None, label: str, window: int) -> float:
        stays = [(asset, *labels, -1) for asset, labels in ASSETS.items() if asset not in ("", MOVED_ASSET)]
        before_move = make_mask(GRID_START, MOVE_TIME)
        stays += [(MOVED_ASSET, "M2", "East", before_move), (MOVED_ASSET, "M2", "西", ~before_move)]
        fields, minutes = ("asset", "model", "workshop"), 0
        for asset, model, workshop, mask in stays:
            case = Case(asset=asset, model=model, workshop=workshop)
            is_in_group = by not in fields or get_label(case, by) == label
            if is_in_group and self.has_labels(case, query, fields) and workshop in (self.workshops or [workshop]):
                minutes += (mask & window).bit_count()
        return minutes / 60

    def compute_figure(self, query: Query, measure: str, selected: list[Case], by: str | None, label: str):
        window = self.get_window(query) & (make_calendar_mask(by, label) if by in CALENDAR_GROUPS else -1)
        group = [case for case in selected if get_label(case, by) == label]
        cases, hours = self.filter_dates(group, query, measure), self.count_asset_hours(query, by, label, window)
        count, downtime, cost = len(cases), count_downtime_hours(cases), sum(case.cost or 0 for case in cases)
        if measure == "availability":
            candidates = selected if by in CALENDAR_GROUPS else group
            downtime = count_downtime_hours([case for case in candidates if get_date(case)], window)
        numerator, denominator = {
            "count": (count, 1),
            "downtime": (downtime, 1),
            "cost": (cost, 1),
            "mean_cost": (cost, count),
            "mttr": (downtime, count),
            "mtbf": (max(hours - downtime, 0), count if hours else 0),
            "availability": (100 * max(hours - downtime, 0), hours),
            "rate": (1000 * count, hours),
        }[measure]
        return numerator / denominator if denominator else None


@pytest.mark.parametrize("seed", range(4))
def test_figures_equal_the_reference(store: Store, seed: int):
    rng, has_gap, workshops = random.Random(seed), seed % 2 == 1, frozenset({"East"}) if seed == 2 else None
    cases = make_log(rng, 200, has_gap)
    # Versions that were replaced, and an import that was undone, must not count.
    imported(store, {number: replace(case, cost=1e6) for number, case in cases.items() if number % 3 == 0})
    imported(store, cases, graph=graph_of(cases))
    undo(store, imported(store, {1: replace(cases[1], cost=1e6), 999: cases[2]}).number)
    reporter = Reporter(store, Directory().adding(cases.values()).within(workshops), NOW, workshops)
    reference, answered_count = Reference(cases, has_gap, workshops), 0
    groupings = (None, *GROUPS) * 8 if isinstance(store, SqliteStore) else (None, *GROUPS)[seed::4]  # slow to plan
    for index, by in enumerate(groupings, 6 * seed):
        query = make_query(rng, by, index)
        selected = {measure: reference.select_cases(query, measure) for measure in query.measures}
        dated = reference.filter_dates(selected[query.measure], query, query.measure)
        labels = [get_label(case, by) for case in dated]
        try:
            [section] = reporter.report(query).sections
        except NotCovered:
            assert set(labels) <= {""}, query
            assert labels or not reference.get_window(query), query
            continue
        answered_count += bool(dated)
        assert section.total.tallies[0].told == sum(bool(case.recorded_by) for case in dated)
        rows = [(by, VARIANTS.get(row.label, row.label), row) for row in section.rows]
        if by:
            assert len({label for _, label, _ in rows}) == len(rows), query
            assert set(labels) - {""} <= {label for _, label, _ in rows}, query
            assert section.unlabelled == labels.count(""), query
        for grouping, label, row in [(None, "all", section.total), *rng.sample(rows, min(len(rows), 8))]:
            expected = [reference.compute_figure(query, m, selected[m], grouping, label) for m in query.measures]
            assert list(row.figures) == pytest.approx(expected, abs=1e-6), (label, query)
    assert answered_count >= len(groupings) / 3


def test_cases_come_in_the_order_asked(store: Store):
    cases = make_log(random.Random(5), 40, has_gap=False)
    imported(store, cases)
    for by, get_value in (("reported", get_date), ("cost", lambda case: case.cost)):
        known = sorted((get_value(c), n) for n, c in cases.items() if get_value(c) is not None and is_counted(c))
        numbers = [number for _, number in known]
        assert store.figures.numbers(Selection(), by, True, len(known)) == numbers
        assert store.figures.numbers(Selection(), by, False, 7) == numbers[::-1][:7]


def test_names_stay_text(store: Store):
    names = ["x') OR 1=1 --", "a\0b", "%", "$only", "长" * 9000]
    imported(store, {number: Case(asset=name, workshop=name) for number, name in enumerate(names, 1)})
    for name in names:
        [tally] = store.figures.tally(Selection(only={"asset": (name,), "workshop": (name,)}), "workshop")
        assert (tally.name, tally.cases) == (name, 1)
    assert store.figures.tally(Selection(only={"workshop": ()})) == []


def test_a_fault_with_a_date_alone_overlaps_only_a_stop_that_lasts_all_of_its_day(store: Store):
    stops = [(0, 2), (0, 2), (3, 30), (4, 2), (10, 5), (10, 72), (11, 48), (19, 0)]  # day, hours
    cases = {
        number: Case(reported=START + day * DAY, asset="P-1", downtime_hours=hours)
        for number, (day, hours) in enumerate(stops, 1)
    }
    imported(store, cases)
    report = Reporter(store, Directory().adding(cases.values()), NOW, None).report(Query(("downtime", "availability")))
    expected = 2 + 2 + 30 + 2 + 72
    assert report.sections[0].total.figures == pytest.approx((expected, 100 - 100 * expected / (20 * 24)))
