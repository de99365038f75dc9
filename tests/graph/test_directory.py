from dataclasses import replace
from datetime import datetime

from hypothesis import given
from hypothesis import strategies as st

from graph.case import Case
from graph.directory import Asset, Directory

NORTH, SOUTH = frozenset({"North"}), frozenset({"South"})
BEFORE_MOVE = Case(reported=datetime(2026, 1, 1), workshop="North", asset="P-1", asset_name="Feed pump", model="A")
AFTER_MOVE = Case(reported=datetime(2026, 5, 1), workshop="South", asset="P-1", asset_name="Acid pump", code="E7")


@given(st.permutations([BEFORE_MOVE, AFTER_MOVE]))
def test_a_moved_asset_is_in_both_workshops_as_each_describes_it(cases):
    directory = Directory().adding(cases)
    north, south = directory.within(NORTH), directory.within(SOUTH)
    assert directory.assets == (Asset("P-1", "Acid pump", "A", "South"),)
    assert (north.assets, north.codes, north.former_asset_ids) == (
        (Asset("P-1", "Feed pump", "A", "North"),),
        (),
        {"P-1"},
    )
    assert (south.assets, south.models, south.former_asset_ids) == (
        (Asset("P-1", "Acid pump", "", "South"),),
        (),
        set(),
    )


def test_a_repair_recorded_in_chat_does_not_move_an_asset():
    recorded = replace(BEFORE_MOVE, reported=datetime(2026, 6, 1), recorded_by="web:ann")
    assert Directory().adding([BEFORE_MOVE, AFTER_MOVE, recorded]).assets[0].workshop == "South"


LABELS = st.sampled_from(["", "a", "b"])
CASES = st.lists(
    st.builds(Case, workshop=st.sampled_from(["", "North", "South"]), asset=LABELS, category=LABELS, work_type=LABELS),
    max_size=8,
)


@given(CASES, CASES)
def test_a_workshop_lists_only_what_its_remaining_cases_mention(kept, removed):
    actual = Directory().adding([*kept, *removed]).adding([], removed=removed).within(NORTH)
    expected = Directory().adding(case for case in kept if case.workshop == "North")
    for field in ("assets", "workshops", "categories", "work_types"):
        assert getattr(actual, field) == getattr(expected, field)
