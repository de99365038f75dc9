"""Matching and merging as pure functions, on logs full of look-alike rows."""

from dataclasses import replace
from datetime import datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from graph.case import Case, StoredCase
from graph.importing.matching import match
from graph.importing.merging import Layout, merged

seeded = settings(derandomize=True, deadline=None, max_examples=200)

rows = st.builds(
    Case,
    reported=st.sampled_from([datetime(2024, 1, 5), datetime(2024, 1, 6), datetime(2024, 1, 6, 8, 30), None]),
    asset=st.sampled_from(["P-1", "P-2", ""]),
    symptom=st.sampled_from(["leak", "leak at shaft", "noise"]),
    cause=st.sampled_from(["wear", "dirt", ""]),
    repair=st.sampled_from(["seal", "grease", ""]),
)
logs = st.lists(rows, min_size=1, max_size=8)
numberings = st.sampled_from(["", "{}", "WO-{}"])


def numbered(log: list[Case], pattern: str) -> list[Case]:
    return [replace(case, id=pattern.format(row), row=row) for row, case in enumerate(log, 1)]


def imported(stored: list[StoredCase], log: list[Case]) -> list[StoredCase]:
    origin = max((each.written_by for each in stored), default=0) + 1
    pairs = match(log, stored, Layout())
    assert len({each.number for each in pairs.values()}) == len(pairs)
    result = list(stored)
    for position, case in enumerate(log):
        if old := pairs.get(position):
            result[old.number] = replace(old, case=merged(old.case, case, Layout()))
        else:
            result.append(StoredCase(len(result), origin, origin, case))
    return result


@seeded
@given(st.lists(st.builds(numbered, logs, numberings), min_size=1, max_size=3))
def test_importing_the_last_file_again_adds_nothing(files: list[list[Case]]) -> None:
    stored: list[StoredCase] = []
    for log in files:
        stored = imported(stored, log)
    assert len(imported(stored, files[-1])) == len(stored)


@seeded
@given(logs, numberings, st.data())
def test_export_in_another_order_with_fewer_columns_adds_and_erases_nothing(
    log: list[Case], pattern: str, data: st.DataObject
) -> None:
    stored = imported([], numbered(log, pattern))
    lacking = data.draw(st.sets(st.sampled_from(["reported", "asset", "cause", "repair"])))
    blanks = {name: getattr(Case(), name) for name in lacking}
    export = [replace(each.case, **blanks) for each in data.draw(st.permutations(stored))]
    assert imported(stored, export) == stored


@seeded
@given(logs, st.data())
def test_renumbered_export_adds_nothing(log: list[Case], data: st.DataObject) -> None:
    stored = imported([], numbered(log, "{}"))
    after = imported(stored, numbered(data.draw(st.permutations(log)), "{}"))
    assert [replace(each.case, id="") for each in after] == log


@seeded
@given(logs, logs, numberings)
def test_log_of_another_period_overwrites_nothing(first: list[Case], second: list[Case], pattern: str) -> None:
    january = numbered([replace(case, reported=datetime(2024, 1, 5)) for case in first], pattern)
    march = numbered([replace(case, reported=datetime(2024, 3, 5)) for case in second], pattern)
    assert [each.case for each in imported(imported([], january), march)] == january + march


@seeded
@given(logs, logs, logs)
def test_overlapping_exports_without_ids_give_the_whole_log(
    early: list[Case], both: list[Case], late: list[Case]
) -> None:
    early, both, late = (
        [replace(case, reported=datetime(2024, month, 5)) for case in part]
        for month, part in enumerate((early, both, late), 1)
    )
    assert [each.case for each in imported(imported([], early + both), both + late)] == early + both + late
