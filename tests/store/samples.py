"""A small log and its graph, and short ways to write them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime

from graph.case import Case, Code, Import, StoredCase
from graph.model import Edge, Graph, Link, Node, Subject
from graph.store.protocol import Change, Contents, Store

TIME = datetime(2024, 3, 1, 8, 30)

NOISE = Node("symptom", "s:noise", "主轴异响", 2, (Subject("part", "spindle", "主轴"),))
HEAT = Node("symptom", "s:heat", "温度高", 1, (Subject("signal", "heat", "温度"), Subject("part", "spindle", "主轴")))
PLAY = Node("check", "k:play", "测量游隙", 1)
BEARING = Node("cause", "c:bearing", "轴承磨损", 2, (Subject("part", "bearing", "轴承"),))
BELT = Node("cause", "c:belt", "belt slack", 1)
REPLACE = Node("repair", "r:replace", "更换轴承", 2)
GREASE = Node("repair", "r:grease", "加润滑脂", 1)
ALIGN = Node("repair", "r:align", "校正", 1)

CASES = {
    1: Case(
        id="WO-1", asset="VM-01", model="VMC850", workshop="一车间", category="机械", code="E101", cause="轴承磨损"
    ),
    2: Case(id="WO-2", asset="VM-02", model="VMC850", workshop="一车间", code="E101", cause="主轴轴承坏"),
    3: Case(id="WO-3", code="E101", cause="belt slack"),
}
GRAPH = Graph(
    stamp="first",
    nodes=[NOISE, HEAT, PLAY, BEARING, BELT, REPLACE, GREASE, ALIGN],
    links=[
        Link(2, "repair", REPLACE.key, "换轴承"),
        Link(1, "symptom", NOISE.key, "主轴有异响"),
        Link(1, "check", PLAY.key, "测量游隙"),
        Link(2, "cause", BEARING.key, "主轴轴承坏"),
        Link(1, "cause", BEARING.key, "轴承磨损"),
        Link(3, "cause", BELT.key, "left belt slack"),
    ],
    suggests=[Edge(HEAT.key, BEARING.key, 1, (2,)), Edge(NOISE.key, BEARING.key, 2, (2, 1))],
    mended_by=[
        Edge(BEARING.key, GREASE.key, 1, (1,)),
        Edge(BEARING.key, REPLACE.key, 2, (1, 2)),
        Edge(BEARING.key, ALIGN.key, 1),
    ],
    raised=[(3, "E101"), (1, "E101"), (2, "E101")],
)


def add(change: Change, cases: Mapping[int, Case], codes: Iterable[Code] = ()) -> Import:
    number = change.next_import_number()
    record = Import(number, TIME, ("维修记录.csv", "codes.csv"), len(cases), 0, tuple(range(1, number)))
    change.add_import(record, (StoredCase(key, 1, number, case) for key, case in cases.items()), codes)
    return record


def imported(store: Store, cases: Mapping[int, Case], codes: Iterable[Code] = (), graph: Graph | None = None) -> Import:
    with store.change() as change:
        record = add(change, cases, codes)
        if graph:
            change.replace_graph(graph)
    return record


def undo(store: Store, number: int) -> None:
    with store.change() as change:
        change.undo_import(number)


def cases_of(store: Store) -> dict[int, Case]:
    return {stored.number: stored.case for stored in store.all_cases()}


def everything(store: Store) -> list[object]:
    """What each read says about the sample log."""
    return [
        store.stamp(),
        store.imports(),
        list(store.all_cases()),
        store.cases([1, 2, 3, 4]),
        store.cases_labelled("WO-1"),
        store.links([1, 2, 3, 4]),
        store.repairs([BEARING.key], 5),
        store.symptoms([BEARING.key], 5),
        store.code_meanings("E101"),
        store.cases_with_code("E101"),
        store.causes_of_code("E101", 5),
    ]


def change_everything(change: Change) -> None:
    """Replace, remove and add, in a store that holds the sample log. There is enough to fill several chunks."""
    add(change, {1: Case(id="changed")} | {n: Case(id="WO-1") for n in range(4, 6000)}, [Code("E101", "changed")])
    change.replace_graph(Graph("changed", [BELT], [Link(4, "cause", BELT.key, "changed")], [], [], [(4, "E101")]))


def with_history(store: Store) -> None:
    """The sample log, with rows that were replaced, an import that was undone, a case told in chat and a note."""
    imported(store, CASES, [Code("E101", "overload")])
    imported(store, {1: replace(CASES[1], cost=1.5)}, [Code("E101", "过载")])
    imported(store, {1: replace(CASES[1], reported=TIME, other=(("班次", "夜"),))})
    undo(store, imported(store, {2: Case(id="undone")}).number)
    with store.change() as change:
        change.add_case(StoredCase(4, 0, 0, Case(id="R-1", recorded_by="web:ann", in_vain=True, like=1)))
        change.replace_graph(GRAPH)
    store.ledger.put("note", "1", {"text": "先断电"})


def contents_of(store: Store) -> Contents:
    with store.change() as change:
        contents = change.contents()
        return replace(contents, cases=list(contents.cases), codes=list(contents.codes))
