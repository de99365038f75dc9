"""The contract: after any history, a store agrees with plain dictionaries and sorting."""

from dataclasses import astuple

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graph.case import Case, Code, StoredCase
from graph.model import Edge, Evidence, Graph, Link, Neighbour, Node
from graph.store.protocol import Store
from tests.store.samples import add, imported, undo

texts = st.text("aA\0'\"\\ 轴Ｚ𠮷", max_size=2) | st.text(max_size=70)
times = st.none() | st.datetimes()
figures = st.none() | st.floats(allow_nan=False)
numbers = st.integers(1, 6)
cases = st.builds(
    Case,
    id=texts,
    reported=times,
    asset=texts,
    model=texts,
    narrative=texts,
    cost=figures,
    other=st.lists(st.tuples(texts, texts), max_size=2).map(tuple),
)
codes = st.builds(Code, code=st.sampled_from(["E1", "E2"]), meaning=texts, model=st.sampled_from(["", "Ｚ", "𠮷"]))
imports = st.tuples(st.dictionaries(numbers, cases, max_size=4), st.lists(codes, max_size=3))

# The examples share one store. Each leaves it without cases, and replaces the graph that it reads.
on_one_store = settings(
    max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
)


@on_one_store
@given(steps=st.lists(imports | st.just("undo") | st.just("fail"), max_size=6))
def test_imports_and_undos(store: Store, steps: list[tuple[dict[int, Case], list[Code]] | str]) -> None:
    history: list[tuple[int, dict[int, Case], list[Code]]] = []
    try:
        for step in steps:
            if step == "fail":
                _fail_a_change(store)
            elif isinstance(step, tuple):
                history.append((imported(store, *step).number, *step))
            elif history:
                undo(store, history.pop()[0])
            latest = {key: StoredCase(key, 1, number, case) for number, log, _ in history for key, case in log.items()}
            meanings = {code.model: code for _, _, table in history for code in table if code.code == "E1"}
            assert [astuple(stored) for stored in store.all_cases()] == [astuple(latest[key]) for key in sorted(latest)]
            assert store.code_meanings("E1") == [meanings[model] for model in sorted(meanings)]
            assert [record.number for record in store.imports()] == [number for number, _, _ in history]
    finally:
        with store.change() as change:
            for record in reversed(change.imports()):
                change.undo_import(record.number)


def _fail_a_change(store: Store) -> None:
    try:
        with store.change() as change:
            for record in change.imports()[-1:]:
                change.undo_import(record.number)
            add(change, {1: Case(id="lost"), 2: Case(id="lost")}, [Code("E1", "lost")])
            raise KeyboardInterrupt
    except KeyboardInterrupt:
        return


@on_one_store
@given(counts=st.dictionaries(texts, st.integers(1, 3), max_size=8), most=st.integers(0, 5), text=texts)
def test_rankings(store: Store, counts: dict[str, int], most: int, text: str) -> None:
    cause = Node("cause", f"c{text}", text, 1)
    repairs = {Node("repair", f"r{key}", key, 9): count for key, count in counts.items()}
    links = [Link(1, "repair", repair.key, text) for repair in repairs]
    edges = [Edge(cause.key, repair.key, count, (count,)) for repair, count in repairs.items()]
    record = imported(store, {1: Case()}, graph=Graph(text, [cause, *repairs], links, [], edges, []))
    try:
        best = sorted(repairs, key=lambda repair: (-repairs[repair], repair.key))[:most]
        neighbours = tuple(Neighbour(repair, repairs[repair], (repairs[repair],)) for repair in best)
        assert store.repairs([cause.key], most) == [Evidence(cause, neighbours)]
        assert store.links([1]) == links
    finally:
        undo(store, record.number)
