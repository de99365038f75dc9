"""Overlapping downtime stays right through every kind of write."""

import random
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from graph.case import Case, StoredCase
from graph.store.figures import Selection
from graph.store.sqlite import SqliteStore
from tests.store.samples import cases_of, imported, undo

START = datetime(2026, 1, 1)


def any_case(dice):
    return Case(
        **dice.choice([{"asset": "P-1"}, {"asset": "P\0-2"}, {"asset_name": "锅炉"}, {}]),
        reported=START + timedelta(hours=dice.randrange(60)),
        downtime_hours=dice.choice([None, 0, 1, 2, 5, 20]),
        category=dice.choice("ab"),
    )


def check(store):
    for categories in (("a",), ("a", "b")):
        hours = [
            (case.asset_id, case.reported + timedelta(hours=hour))
            for case in cases_of(store).values()
            if case.asset_id and case.category in categories
            for hour in range(int(case.downtime_hours or 0))
        ]
        tallies = store.figures.tally(Selection(only={"category": categories}), overlaps=True)
        assert sum(tally.overlap for tally in tallies) == pytest.approx(len(hours) - len(set(hours)))


@pytest.mark.parametrize("seed", range(12))
def test_each_hour_of_an_asset_counts_once(tmp_path, seed):
    dice = random.Random(seed)
    with closing(SqliteStore(tmp_path / "store.db")) as store:
        for step in range(6):
            record = imported(store, {dice.randrange(1, 15): any_case(dice) for _ in range(5)})
            check(store)
            with store.change() as change:
                change.add_case(StoredCase(100 + step, 0, 0, any_case(dice)))
            check(store)
            if dice.random() < 0.5:
                undo(store, record.number)
                check(store)
        with closing(SqliteStore(tmp_path / "copy.db")) as copy:
            with store.change() as source, copy.change() as target:
                target.replace_contents(source.contents())
            check(copy)
