"""The contract: a change is all or nothing, unseen until it ends, and alone."""

import multiprocessing
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from multiprocessing.synchronize import Event

import pytest

from graph.case import Case, Code
from graph.model import Edge, Graph, Link, Node
from graph.store.neo4j import Neo4jStore
from graph.store.protocol import Store
from tests.store.samples import CASES, GRAPH, add, cases_of, change_everything, everything, imported, undo

CODES = [Code("E101", "过载")]


def test_an_error_changes_nothing(store: Store) -> None:
    imported(store, CASES, CODES, GRAPH)
    before = everything(store)
    with pytest.raises(ZeroDivisionError), store.change() as change:
        change.undo_import(1)
        change_everything(change)
        raise ZeroDivisionError
    assert everything(store) == before
    undo(store, imported(store, {4: Case()}).number)
    assert everything(store) == before


def _hang_in_a_change(open_store: Callable[[], Store], written: Event) -> None:
    with open_store().change() as change:
        change_everything(change)
        written.set()
        time.sleep(600)


def test_a_killed_writer_changes_nothing(store: Store, open_store: Callable[..., Store]) -> None:
    imported(store, CASES, CODES, GRAPH)
    before = everything(store)
    if isinstance(store, Neo4jStore):
        open_store = partial(open_store, lease_seconds=1)
    processes = multiprocessing.get_context("spawn")
    written = processes.Event()
    writer = processes.Process(target=_hang_in_a_change, args=(open_store, written))
    writer.start()
    try:
        assert written.wait(120)
        assert everything(store) == before
    finally:
        writer.kill()
        writer.join()
    with store.change() as change:
        assert len(list(change.cases())) == len(CASES)
    assert everything(store) == before


def test_opening_and_reading_do_not_wait_for_a_change(store: Store, open_store: Callable[[], Store]) -> None:
    imported(store, CASES, CODES, GRAPH)
    before = everything(store)
    with store.change() as change:
        change_everything(change)
        with closing(open_store()) as other:
            assert everything(other) == everything(store) == before
    assert all(now != then for now, then in zip(everything(store), before, strict=True))


def test_a_pass_over_all_cases_sees_one_state(store: Store) -> None:
    imported(store, dict.fromkeys(range(1, 2500), Case()))
    cases = store.all_cases()
    seen = [next(cases)]
    undo(store, 1)
    imported(store, {2499: Case(cause="new"), 2500: Case()})
    seen += cases
    assert [(stored.number, stored.written_by) for stored in seen] == [(number, 1) for number in range(1, 2500)]


def _graph_named(name: str) -> Graph:
    repairs = [Node("repair", f"r{number}", name, 1) for number in range(1, 41)]
    links = [Link(number, "repair", repair.key, name) for number, repair in enumerate(repairs, 1)]
    return Graph(name, [Node("cause", "c", name, 1), *repairs], links, [], [Edge("c", r.key, 1) for r in repairs], [])


def test_a_reader_never_sees_a_mixture(store: Store) -> None:
    numbers = range(1, 41)
    done = threading.Event()

    def write(name: str) -> None:
        imported(store, dict.fromkeys(numbers, Case(cause=name)), graph=_graph_named(name))

    def read() -> None:
        while not done.is_set():
            [evidence] = store.repairs(["c"], 99)
            for names in (
                [neighbour.node.name for neighbour in evidence.neighbours],
                [link.text for link in store.links(numbers)],
                [stored.case.cause for stored in store.cases(numbers)],
            ):
                assert names == names[:1] * 40 != []

    write("0")
    with ThreadPoolExecutor() as threads:
        readers = [threads.submit(read) for _ in range(2)]
        try:
            for version in range(1, 15):
                write(str(version))
        finally:
            done.set()
        for reader in readers:
            reader.result()
    assert store.stamp() == "14"


def test_writers_take_turns_from_the_first_opening(open_store: Callable[[], Store]) -> None:
    def append_two() -> None:
        with closing(open_store()) as store:
            for _ in range(2):
                with store.change() as change:
                    number = len(list(change.cases())) + 1
                    time.sleep(0.05)  # time for a rival to read the same count
                    add(change, {number: Case()})

    with ThreadPoolExecutor() as threads:
        for writer in [threads.submit(append_two) for _ in range(3)]:
            writer.result()
    with closing(open_store()) as store:
        assert list(cases_of(store)) == [record.number for record in store.imports()] == [1, 2, 3, 4, 5, 6]
