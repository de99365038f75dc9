"""A repair that is told in chat, and then imported as a work order, counts once."""

from dataclasses import replace
from datetime import datetime

import pytest

from graph.case import Case
from graph.importing import undo
from graph.recording import record
from graph.site import Site
from graph.store.figures import Selection
from graph.store.sqlite import SqliteStore
from tests.bot.plant import import_into, write_table
from tests.graph.test_amending import always_amend

HEADER = ("Work order", "Date", "Asset", "Symptom", "Cause", "Repair")
EARLIER = ("WO-1", "2026-01-05", "P-01", "Pump noisy", "Bearing worn", "Replaced bearing")
TOLD = Case(id="CHAT-1", asset="P-01", cause="bearing gone", repair="changed the bearing", recorded_by="web:ann")


def labels_after(site, rows, told=TOLD):
    import_into(site, [write_table(site.home / "log.csv", [HEADER, EARLIER])])
    record(site, told, datetime(2026, 6, 10, 22))
    import_into(site, [write_table(site.home / "later.csv", [HEADER, EARLIER, *rows])])
    return labels(site)


def labels(site):
    return [stored.case.label for stored in site.store.all_cases() if stored.case.id]


def test_the_work_order_takes_its_place_until_the_import_is_undone(store, tmp_path, monkeypatch):
    always_amend(monkeypatch)
    site, row = Site(store, tmp_path), ("WO-2", "2026-06-10", *EARLIER[2:])
    assert labels_after(site, [row]) == ["WO-1", "WO-2"]
    assert [answer.count for answer in site.advisor().diagnose("pump noisy").answers] == [2]
    import_into(site, [tmp_path / "later.csv"])
    assert labels(site) == ["WO-1", "WO-2"]
    with site.change() as change:
        undo(change, None)
    assert labels(site) == ["WO-1", "CHAT-1"]


@pytest.mark.parametrize(
    ("date", "asset", "cause", "repair", "is_same"),
    [
        ("2026-06-11", "p-01", "轴承磨损", "更换轴承", True),
        ("2026-06-10", "P-01", "Bearing worn", "Replaced", True),
        ("2026-06-10", "P-01", "", "Replaced drive end bearing and seal", True),
        ("2026-06-13", "P-01", "Bearing worn", "Replaced bearing", False),
        ("2026-06-10", "P-02", "Bearing worn", "Replaced bearing", False),
        ("2026-06-10", "P-01", "Seal worn", "Replaced seal", False),
        ("2026-06-10", "P-01", "Bearing dry", "Greased bearing", False),
        ("2026-06-10", "P-01", "", "", False),
        ("2026-06-10", "P-01", "", "Need to replace bearing, waiting for parts", False),
    ],
)
def test_it_must_be_the_same_work_on_that_asset_at_that_time(tmp_path, date, asset, cause, repair, is_same):
    site = Site(SqliteStore(tmp_path / "store.db"), tmp_path)
    assert ("CHAT-1" not in labels_after(site, [("WO-2", date, asset, "Pump noisy", cause, repair)])) == is_same


def test_a_repair_that_fits_two_work_orders_is_merged_with_neither(tmp_path):
    rows = [("WO-2", "2026-06-10", *EARLIER[2:]), ("WO-3", "2026-06-11", *EARLIER[2:])]
    site = Site(SqliteStore(tmp_path / "store.db"), tmp_path)
    assert labels_after(site, rows, replace(TOLD, cost=90)) == ["WO-1", "CHAT-1", "WO-2", "WO-3"]
    assert [stored.case.id for stored in site.store.all_cases() if stored.case.cost] == ["CHAT-1"]


def test_a_repair_that_was_tried_in_vain_stays(tmp_path):
    site, rows = Site(SqliteStore(tmp_path / "store.db"), tmp_path), [("WO-2", "2026-06-10", *EARLIER[2:])]
    assert labels_after(site, rows, replace(TOLD, in_vain=True)) == ["WO-1", "CHAT-1", "WO-2"]


@pytest.mark.parametrize(
    ("told", "row", "is_same"),
    [
        ("replaced the filter", "Replaced oil filter", True),
        ("replaced the oil filter", "Replaced air filter", False),
        ("replaced the relief valve", "Replaced solenoid valve", False),
        ("replaced the left bearing", "Replaced right bearing", False),
        ("replaced the impeller and the seal", "Replaced seal", False),
    ],
)
def test_the_work_order_must_hold_all_that_was_told(tmp_path, told, row, is_same):
    site, rows = Site(SqliteStore(tmp_path / "store.db"), tmp_path), [("WO-2", "2026-06-10", "P-01", "Noise", "", row)]
    assert ("CHAT-1" not in labels_after(site, rows, replace(TOLD, cause="", repair=told))) == is_same


def test_an_order_that_is_exported_open_and_then_closed_gains_what_was_told(store, tmp_path):
    site, told = Site(store, tmp_path), replace(TOLD, symptom="screeching", workshop="North", downtime_hours=5)
    assert labels_after(site, [("WO-2", "2026-06-10", "P-01", "Noise", "", "")], told) == ["WO-1", "CHAT-1", "WO-2"]
    closed = write_table(
        tmp_path / "closed.csv", [HEADER, ("WO-2", "2026-06-10", "P-01", "Noise", "", "Replaced bearing")]
    )
    for _ in range(2):
        import_into(site, [closed])
        assert (labels(site), site.advisor().case_count) == (["WO-1", "WO-2"], 2)
        [order] = (stored.case for stored in store.cases_labelled("WO-2"))
        assert (order.symptom, order.cause, order.workshop, order.downtime_hours) == (
            "Noise",
            "bearing gone",
            "North",
            5,
        )
    assert sum(tally.cases for tally in store.figures.tally(Selection())) == 2
    with site.change() as change:
        undo(change, None)
    assert labels(site) == ["WO-1", "WO-2", "CHAT-1"]


def test_without_ids_a_later_export_still_doubles_nothing(tmp_path):
    site = Site(SqliteStore(tmp_path / "store.db"), tmp_path)
    record(site, replace(TOLD, symptom="screeching", cost=90), datetime(2026, 6, 10, 22))
    log = write_table(
        tmp_path / "log.csv", [HEADER[1:], EARLIER[1:], ("2026-06-10", "P-01", "", "", "Replaced bearing")]
    )
    for _ in range(2):
        import_into(site, [log])
        assert site.advisor().case_count == 2
