"""Files that an earlier version stored with another reading, and that are imported again after an upgrade."""

from dataclasses import replace
from datetime import datetime

import pytest

from graph.case import Case, Import, StoredCase
from tests.importing.desk import Desk

LEAK = Case("WO-1", datetime(2024, 3, 1), asset="P-01", symptom="Pump leaking", repair="Replaced seal", cost=100)
NOISE = Case("WO-2", datetime(2024, 3, 2), asset="P-02", symptom="Motor noisy", repair="Replaced bearing", cost=200)
HEADER = "Work Order,Date,Asset,Problem,Action,Cost\n"
ROWS = "WO-1,2024-03-01,P-01,Pump leaking,Replaced seal,100\nWO-2,2024-03-02,P-02,Motor noisy,Replaced bearing,200\n"


def store_as_earlier_version(desk, cases):
    stored = [
        StoredCase(number, 1, 1, replace(case, file="log.csv", row=number + 1)) for number, case in enumerate(cases, 1)
    ]
    with desk.store.change() as change:
        change.add_import(Import(1, datetime(2024, 6, 1), ("log.csv",), len(stored), 0, ()), stored, [])


@pytest.mark.parametrize("name", ["log.csv", "later.csv"])
@pytest.mark.parametrize(
    "misread",
    [
        lambda case: replace(case, reported=case.reported.replace(hour=15)),
        lambda case: replace(case, asset="", workshop=case.asset),
        lambda case: replace(case, symptom="", repair="", narrative=f"{case.symptom}\n{case.repair}"),
    ],
    ids=["time", "asset", "text"],
)
def test_cases_are_not_doubled(desk: Desk, misread, name):
    store_as_earlier_version(desk, [misread(LEAK), misread(NOISE)])
    assert desk.add(HEADER + ROWS, name=name)[0] == 0
    assert [(case.asset, case.workshop, case.repair) for case in desk.cases] == [
        (case.asset, "", case.repair) for case in (LEAK, NOISE)
    ]


def test_total_that_was_stored_as_a_case_is_removed_until_undone(desk: Desk):
    store_as_earlier_version(desk, [LEAK, NOISE, Case("March Total", cost=300)])
    assert desk.import_texts(HEADER + ROWS + "March Total,,,,,300\n").misread_count == 1
    assert desk.cases == [LEAK, NOISE]
    desk.undo()
    assert len(desk.cases) == 3


def test_case_at_the_row_of_a_shorter_exports_total_stays(desk: Desk):
    store_as_earlier_version(desk, [LEAK, NOISE, replace(LEAK, id="WO-3")])
    desk.add(HEADER + ROWS + "Total,,,,,300\n")
    assert len(desk.cases) == 3


def test_lines_of_one_order_that_are_now_joined_count_once(desk: Desk):
    store_as_earlier_version(desk, [replace(LEAK, spares="Seal"), replace(LEAK, spares="Gasket", cost=20), NOISE])
    lines = ROWS.splitlines()
    text = f"{HEADER.strip()},Parts used\n{lines[0]},Seal\n{lines[0].replace('100', '20')},Gasket\n{lines[1]},\n"
    desk.add(text, name="later.csv")
    assert [(case.id, case.cost) for case in desk.cases] == [("WO-1", 120), ("WO-2", 200)]


@pytest.mark.parametrize("earlier_cost", ["200", ""])
def test_older_export_does_not_overwrite_a_case_that_a_later_one_updated(desk: Desk, earlier_cost):
    store_as_earlier_version(desk, [LEAK, replace(NOISE, cost=float(earlier_cost) if earlier_cost else None)])
    updated = StoredCase(2, 1, 2, replace(NOISE, cost=250, file="log.csv", row=3))
    added = StoredCase(3, 2, 2, replace(LEAK, id="WO-3", reported=datetime(2024, 3, 9), file="later.csv", row=3))
    with desk.store.change() as change:
        change.add_import(Import(2, datetime(2024, 7, 1), ("later.csv",), 1, 1, (1,)), [updated, added], [])
    desk.add(HEADER + ROWS.replace(",200", f",{earlier_cost}"), name="log.csv")
    assert [case.cost for case in desk.cases] == [100, 250, 100]


CODE_TABLE = "Code,Meaning\nE1,Guard is open\nE2,Air supply is low\n"
CODE_ROWS = [Case("E1", narrative="Guard is open"), Case("E2", narrative="Air supply is low")]


def test_code_table_that_was_stored_as_cases_is_removed_until_undone(desk: Desk):
    store_as_earlier_version(desk, [Case(":---:", symptom=":---:"), *CODE_ROWS])
    assert desk.add(CODE_TABLE, name="log.csv")[0] == 2
    assert desk.cases == []
    desk.undo()
    assert len(desk.cases) == 3


@pytest.mark.parametrize(
    ("cases", "name"),
    [
        (CODE_ROWS, "codes.csv"),
        ([replace(case, reported=LEAK.reported) for case in CODE_ROWS], "log.csv"),
        ([CODE_ROWS[0], replace(LEAK, reported=None), replace(NOISE, reported=None)], "log.csv"),
    ],
    ids=["other file", "dated", "other text"],
)
def test_code_table_removes_no_real_case(desk: Desk, cases, name):
    store_as_earlier_version(desk, cases)
    desk.add(CODE_TABLE, name=name)
    assert len(desk.cases) == len(cases)
