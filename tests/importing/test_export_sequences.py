"""Weekly exports of an evolving log, imported in any order, end in its newest state."""

import random
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph.store.sqlite import SqliteStore
from tests.importing.desk import Desk

START = datetime(2024, 3, 4)
WEEK_COUNT = 5
FAULTS = [
    ("Belt jammed", "Debris", "Cleared jam"),
    ("Pump leaking", "Seal worn", "Replaced seal"),
    ("Motor noisy", "Bearing worn", "Replaced bearing"),
    ("Low pressure", "Filter blocked", "Cleaned filter"),
    ("主轴异响", "皮带松动", "张紧皮带"),
    ("No power", "Fuse blown", "Replaced fuse"),
]


@dataclass(frozen=True)
class Style:
    ids: str  # "order", "row" or ""
    has_clock: bool
    progress_column: str  # "Status", "Finished" or ""
    window_weeks: int


@dataclass(frozen=True)
class Order:
    number: int
    reported: datetime
    finished: datetime
    invoiced: datetime  # the cost is an estimate until then
    asset: int
    fault: tuple[str, str, str]
    cost: int


def generate_orders(seed, per_week=8):
    rng, orders = random.Random(seed), []
    for week in range(WEEK_COUNT):
        for minute in sorted(rng.sample(range(1, 7 * 24 * 60), per_week)):
            reported = START + timedelta(weeks=week, minutes=minute)
            finished = reported + timedelta(days=rng.choice([0, 0, 0, 2, 9]))
            invoiced = finished + timedelta(days=rng.choice([0, 0, 8]))
            details = rng.randrange(8), rng.choice(FAULTS), rng.randrange(100, 900)
            orders.append(Order(len(orders) + 1, reported, finished, invoiced, *details))
    return orders


def format_export(orders, week, style):
    """Workshop "Line 1" is renamed after week 2."""
    now, time_format = START + timedelta(weeks=week), "%Y-%m-%d %H:%M" if style.has_clock else "%Y-%m-%d"
    id_header = {"order": "Work Order", "row": "No", "": ""}[style.ids]
    headers = (id_header, "Date", "Workshop", "Asset", "Problem", "Cause", "Action", "Cost", style.progress_column)
    lines = [headers]
    for order in (each for each in orders if now - timedelta(weeks=style.window_weeks) <= each.reported < now):
        is_finished = order.finished < now
        outcome = (*order.fault[1:], order.cost - 50 * (order.invoiced >= now))
        status, finished = ("Closed", f"{order.finished:{time_format}}") if is_finished else ("Open", "")
        lines.append(
            (
                f"WO-{order.number}" if style.ids == "order" else len(lines),
                f"{order.reported:{time_format}}",
                "Utilities" if order.asset % 2 else "Packing" if week > 2 else "Line 1",
                f"M-{order.asset:02}",
                order.fault[0],
                *(outcome if is_finished else ("", "Waiting for parts", 0)),
                status if style.progress_column == "Status" else finished,
            )
        )
    return "".join(
        ",".join(str(cell) for header, cell in zip(headers, line, strict=True) if header) + "\n" for line in lines
    )


def import_weeks(orders, weeks, style):
    """Return the resulting cases without their ids, which shift if they are row numbers, and all missing cases."""
    with TemporaryDirectory() as directory, closing(SqliteStore(Path(directory) / "faultbot.db")) as store:
        desk = Desk(store, Path(directory))
        reports = [desk.import_texts(format_export(orders, week, style), name=f"week{week}.csv") for week in weeks]
        cases = Counter(
            (case.reported, case.workshop, case.asset, case.symptom, case.cause, case.repair, case.cost)
            for case in desk.cases
        )
    return cases, [case for report in reports for case in report.missing]


def get_expected_cases(orders, style):
    """Each order as the last export that holds it shows it."""
    expected = Counter()
    for week in range(1, WEEK_COUNT + 1):
        start = START + timedelta(weeks=week - 1)
        reported = [order for order in orders if start <= order.reported < start + timedelta(weeks=1)]
        expected += import_weeks(reported, [min(week + style.window_weeks - 1, WEEK_COUNT)], style)[0]
    return expected


@pytest.mark.parametrize("ids", ["order", "row", ""])
@settings(max_examples=8)
@given(
    seed=st.integers(0, 1000),
    weeks=st.permutations(range(1, WEEK_COUNT + 1)),
    has_clock=st.booleans(),
    progress_column=st.sampled_from(["Status", "Finished", ""]),
    window_weeks=st.sampled_from([WEEK_COUNT, 3]),
)
def test_any_order_of_exports_ends_in_the_newest_state(ids, seed, weeks, has_clock, progress_column, window_weeks):
    orders, style = generate_orders(seed), Style(ids, has_clock, progress_column, window_weeks)
    assert import_weeks(orders, weeks, style) == (get_expected_cases(orders, style), [])
