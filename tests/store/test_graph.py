"""The contract: reading and replacing the graph."""

from graph.case import Case
from graph.model import Edge, Evidence, Graph, Link, Neighbour, Node
from graph.store.protocol import Store
from tests.store.samples import ALIGN, BEARING, BELT, CASES, GRAPH, HEAT, NOISE, REPLACE, imported, undo


def test_links_keep_the_graphs_order(store: Store) -> None:
    imported(store, CASES, graph=GRAPH)
    assert store.links([1, 2, 1, 99, 10**30]) == [link for link in GRAPH.links if link.case != 3]
    assert store.links([]) == []


def test_repairs_are_the_commonest_then_by_key(store: Store) -> None:
    imported(store, CASES, graph=GRAPH)
    assert store.repairs([BELT.key, "unknown", NOISE.key, BEARING.key], 2) == [
        Evidence(BELT, ()),
        Evidence(BEARING, (Neighbour(REPLACE, 2, (1, 2)), Neighbour(ALIGN, 1, ()))),
    ]
    assert store.repairs([BEARING.key, BEARING.key], 0) == [Evidence(BEARING, ())] * 2
    assert store.repairs([], 3) == []


def test_symptoms_are_those_that_suggest_the_cause(store: Store) -> None:
    imported(store, CASES, graph=GRAPH)
    assert store.symptoms([BEARING.key], 9) == [
        Evidence(BEARING, (Neighbour(NOISE, 2, (2, 1)), Neighbour(HEAT, 1, (2,))))
    ]


def test_ties_go_by_code_point(store: Store) -> None:
    keys = ["B", "a", "Ｚ", "𠮷"]
    repairs = [Node("repair", key, key, 1) for key in reversed(keys)]
    imported(store, {}, graph=Graph("s", [BELT, *repairs], [], [], [Edge(BELT.key, r.key, 1) for r in repairs], []))
    [evidence] = store.repairs([BELT.key], 3)
    assert [neighbour.node.key for neighbour in evidence.neighbours] == keys[:3]


def test_a_code_points_to_its_commonest_causes(store: Store) -> None:
    numbers = range(9, 0, -1)
    links = [Link(number, "cause", BELT.key if number > 1 else BEARING.key, "") for number in numbers]
    raised = [(number, "E1" if number < 9 else "E2") for number in numbers]
    imported(store, dict.fromkeys(numbers, Case()), graph=Graph("s", [BEARING, BELT], links, [], [], raised))
    assert store.causes_of_code("E1", 5) == [(BELT, 7, (8, 7, 6, 5, 4)), (BEARING, 1, (1,))]
    assert len(store.causes_of_code("E1", 1)) == 1
    assert store.causes_of_code("E3", 5) == []
    assert [store.cases_with_code(code) for code in ("E1", "E2", "E3")] == [8, 1, 0]


def test_a_new_graph_leaves_nothing_of_the_old(store: Store) -> None:
    imported(store, CASES, graph=GRAPH)
    link = Link(1, "cause", BELT.key, "")
    with store.change() as change:
        change.replace_graph(GRAPH)
        change.replace_graph(Graph("last", [BELT], [link], [], [], []))
    assert store.stamp() == "last"
    assert store.links([1, 2, 3]) == [link]
    assert store.repairs([BEARING.key, BELT.key], 5) == [Evidence(BELT, ())]
    assert (store.cases_with_code("E101"), store.causes_of_code("E101", 5)) == (0, [])


def test_the_graph_stays_until_it_is_replaced(store: Store) -> None:
    imported(store, CASES, graph=GRAPH)
    imported(store, {1: Case(cause="updated")})
    assert store.links([1, 2, 3]) == GRAPH.links
    undo(store, 2)
    undo(store, 1)
    assert (store.stamp(), store.links([1, 2, 3])) == (GRAPH.stamp, GRAPH.links)


def test_a_link_needs_its_case(store: Store) -> None:
    imported(store, {3: CASES[3]}, graph=GRAPH)
    assert store.links([1, 2, 3]) == GRAPH.links[-1:]
