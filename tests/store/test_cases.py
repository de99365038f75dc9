"""The contract: cases, codes, imports and undo."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import astuple, replace
from datetime import datetime

import pytest

from graph.case import Case, Code, StoredCase, StoredCode
from graph.model import Edge, Evidence, Graph, Link, Neighbour, Node, Subject
from graph.store.protocol import Store
from tests.store.samples import CASES, GRAPH, add, cases_of, everything, imported, undo

FULL = Case(
    id="WO-17",
    reported=datetime(2024, 2, 29, 23, 59, 59, 120),
    finished=datetime(1, 1, 1),
    workshop="一车间",
    asset="007",
    asset_name="加工中心",
    model="1e3",
    work_type="故障",
    code="E101",
    category="机械",
    symptom="主轴异响",
    check="测量游隙",
    cause="轴承磨损",
    repair="更换轴承",
    narrative="line one\r\nline two",
    spares="6205 ×2",
    downtime_hours=0.1 + 0.2,
    cost=0.0,
    other=(("班次", "夜"), ("班次", "")),
    file="logs/2024.csv",
    row=18,
)
HOSTILE = {
    "sql": "'); DROP TABLE cases; --",
    "cypher": "'}) MATCH (n) DETACH DELETE n // $batch `{x}` \\u0027",
    "nul": "before\0after",
    "astral": "𠮷野家 🔧",
    "json": '["\\", null]',
    "long": "长" * 20_000,
}


def test_a_new_store_is_empty(store: Store) -> None:
    assert not any(everything(store))


def test_every_field_comes_back(store: Store) -> None:
    imported(store, {7: FULL, 8: Case()})
    expected = [(7, 1, 1, astuple(FULL), None, ()), (8, 1, 1, astuple(Case()), None, ())]
    assert [astuple(stored) for stored in store.all_cases()] == expected


def test_data_outlives_the_connection(open_store: Callable[[], Store]) -> None:
    with closing(open_store()) as first:
        imported(first, CASES, [Code("E101", "过载")], GRAPH)
        written = everything(first)
    with closing(open_store()) as second:
        assert everything(second) == written
    assert all(written)


def test_cases_come_in_the_order_asked(store: Store) -> None:
    imported(store, CASES)
    assert [stored.number for stored in store.cases([3, 99, 1, 3, -1, 10**30])] == [3, 1, 3]
    assert store.cases([]) == []


def test_a_long_log_comes_back_by_number(store: Store) -> None:
    numbers = range(6000, 0, -1)
    with store.change() as change:
        add(change, {number: Case(row=number) for number in numbers})
        assert [stored.case.row for stored in change.cases()] == sorted(numbers)
    assert list(cases_of(store)) == sorted(numbers)
    undo(store, 1)
    assert cases_of(store) == {}


def test_labels_ignore_letter_case_and_nothing_else(store: Store) -> None:
    imported(
        store, {3: Case(id="Über-1"), 1: Case(id="üBER-1"), 2: Case(id="Über-10"), 4: Case(file="a/Log.csv", row=5)}
    )
    assert [stored.number for stored in store.cases_labelled("ÜBER-1")] == [1, 3]
    assert [stored.number for stored in store.cases_labelled("log:5")] == [4]
    assert store.cases_labelled("Über-%") == []


def test_codes_match_exactly_and_come_by_model(store: Store) -> None:
    # In UTF-16, which Neo4j compares, the astral model would come before the full-width one.
    codes = [Code("E101", "过载", model, "卡住", "清理") for model in ("", "B", "a", "Ｚ", "𠮷")]
    imported(store, {}, [*reversed(codes), Code("E1010", "other")])
    assert store.code_meanings("E101") == codes
    assert store.code_meanings("E10") == []


def test_a_change_reads_its_own_writes(store: Store) -> None:
    first = imported(store, {1: CASES[1]}, [Code("E1", "old")])
    with store.change() as change:
        second = add(change, {1: FULL}, [Code("E1", "new")])
        assert list(change.cases()) == [StoredCase(1, 1, 2, FULL)]
        assert list(change.codes()) == [StoredCode(2, Code("E1", "new"))]
        assert change.imports() == [first, second]
        change.undo_import(second.number)
        assert list(change.cases()) == [StoredCase(1, 1, 1, CASES[1])]
        assert list(change.codes()) == [StoredCode(1, Code("E1", "old"))]
        assert change.imports() == [first]
        assert change.next_import_number() == 3


def test_undo_brings_back_each_earlier_version(store: Store) -> None:
    states = []
    for version in "abc":
        states.append(everything(store))
        imported(store, {1: Case(id="WO-1", cause=version), ord(version): Case()}, [Code("E101", version)])
    for number in (3, 2, 1):
        undo(store, number)
        assert everything(store) == states[number - 1]


def test_undo_leaves_a_later_unrelated_import(store: Store) -> None:
    imported(store, {1: CASES[1]})
    later = imported(store, {2: CASES[2]})
    undo(store, 1)
    assert cases_of(store) == {2: CASES[2]}
    assert store.imports() == [later]


def test_undoing_twice_changes_nothing(store: Store) -> None:
    for cause in ("first", "second"):
        imported(store, {1: Case(cause=cause)})
    undo(store, 2)
    third = imported(store, {1: Case(cause="third")})
    undo(store, 2)
    assert third.number == 3
    assert list(store.all_cases()) == [StoredCase(1, 1, 3, Case(cause="third"))]


def test_the_last_repeat_within_an_import_wins_and_undo_skips_the_others(store: Store) -> None:
    first = imported(store, {1: CASES[1]}, [Code("E1", "old")])
    repeats = [StoredCase(1, 1, 2, Case(cause=str(repeat))) for repeat in range(5002)]
    with store.change() as change:
        change.add_import(replace(first, number=2), repeats, [Code("E1", "a"), Code("E1", "b")])
    assert (list(store.all_cases()), store.code_meanings("E1")) == (repeats[-1:], [Code("E1", "b")])
    undo(store, 2)
    assert (cases_of(store), store.code_meanings("E1")) == ({1: CASES[1]}, [Code("E1", "old")])


@pytest.mark.parametrize("text", HOSTILE.values(), ids=HOSTILE)
def test_text_stays_text(store: Store, text: str) -> None:
    case = Case(id=text, asset=text, model=text, workshop=text, category=text, cause=text, other=((text, text),))
    code = Code(text, text, text)
    cause = Node("cause", text, text, 1, (Subject("part", text, text),))
    repair = Node("repair", text + "!", text, 1)
    link = Link(1, "cause", text, text)
    imported(
        store, {1: case}, [code], Graph(text, [cause, repair], [link], [], [Edge(text, repair.key, 1)], [(1, text)])
    )
    assert store.stamp() == text
    assert store.cases_labelled(text) == [StoredCase(1, 1, 1, case)]
    assert store.cases_labelled(text[:-1]) == []
    assert store.code_meanings(text) == [code]
    assert store.links([1]) == [link]
    assert store.repairs([text], 1) == [Evidence(cause, (Neighbour(repair, 1, ()),))]
    assert store.causes_of_code(text, 1) == [(cause, 1, (1,))]


def test_what_a_database_cannot_hold_is_mended_alike(store: Store) -> None:
    imported(store, {1: Case(file="\udcce\udcac.csv", row=2, cost=float("nan"))})
    [stored] = store.cases_labelled("\udcce\udcac:2")
    assert (stored.case.file, stored.case.cost) == ("\ufffd\ufffd.csv", None)


def test_cases_near_a_time_are_those_of_its_dates_of_no_date_or_of_the_labels(store: Store) -> None:
    days = {1: 1, 2: 2, 3: 3, 4: 4, 5: 5}
    cases = {number: Case(id=f"WO-{number}", reported=datetime(2026, 1, day)) for number, day in days.items()}
    imported(store, cases | {6: Case(id="WO-6")})
    with store.change() as change:
        near = change.cases_near(datetime(2026, 1, 2), datetime(2026, 1, 3), ["wo-5", "WO-2"])
        assert ([stored.number for stored in near], change.last_case_number()) == ([2, 3, 5, 6], 6)
