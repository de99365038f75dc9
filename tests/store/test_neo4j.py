"""What only the Neo4j store has: a server, a lease, neighbours in its database, and things to sweep up."""

import socket
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

import pytest
from neo4j import GraphDatabase

from graph.case import Case, Code
from graph.model import Edge, Graph, Link, Node
from graph.store.neo4j import Neo4jStore, queries, sweep
from graph.store.neo4j.server import Server
from nlu_models.errors import UserError
from tests.neo4j_server import DATABASE, PASSWORD, USER, free_port
from tests.store.samples import BELT, CASES, GRAPH, add, cases_of, change_everything, imported, undo

Cypher = Callable[[str], list[list[Any]]]
NO_GRAPH = Graph("", [], [], [], [], [])


@pytest.fixture
def store(neo4j_uri: str) -> Iterator[Neo4jStore]:
    with closing(Neo4jStore(neo4j_uri, USER, PASSWORD, DATABASE, lease_seconds=1)) as opened:
        yield opened


@pytest.fixture
def cypher(neo4j_uri: str) -> Iterator[Cypher]:
    with closing(Server(neo4j_uri, USER, PASSWORD, DATABASE)) as server:
        yield server.run


@pytest.fixture
def no_grace(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sweep, "GRACE_SECONDS", 0)


def test_the_graph_has_the_documented_shape(store: Neo4jStore, cypher: Cypher) -> None:
    imported(store, CASES, graph=GRAPH)
    shape = cypher("""
        MATCH (a)-[r]->(b)
        WITH type(r) AS type, [n IN [a, b] | [l IN labels(n) WHERE l <> 'FaultbotDerived'][0]] AS ends
        RETURN DISTINCT replace(ends[0] + ' ' + type + ' ' + ends[1], 'Faultbot', '')""")
    assert {row[0] for row in shape} == {
        *("Case ON Asset", "Asset OF Model", "Asset IN Workshop", "Case IS Category", "Case RAISED Code"),
        *("Case SHOWED Symptom", "Case CHECKED Check", "Case FOUND Cause", "Case FIXED_BY Repair"),
        *("Symptom ABOUT Part", "Symptom ABOUT Signal", "Cause ABOUT Part"),
        *("Symptom SUGGESTS Cause", "Cause MENDED_BY Repair", "Code POINTS_TO Cause"),
    }


@pytest.mark.usefixtures("no_grace")
def test_all_of_ours_is_swept_and_none_of_theirs(store: Neo4jStore, cypher: Cypher) -> None:
    cypher("""CREATE (:Case {number: 1, since: 99, until: 0, ended: 0}), (:Asset {lookup: 'VM-01'}),
        (:Cause {generation: 1, position: 0})-[:MENDED_BY {generation: 1, owner: 'c:bearing', rank: 0}]->(:Repair)""")
    whole_database = """
        MATCH (n) WHERE NOT n:FaultbotStore|FaultbotLease|FaultbotGraph
        RETURN labels(n), properties(n), [(n)-[r]->() | properties(r)] ORDER BY labels(n)"""
    theirs = cypher(whole_database)
    imported(store, CASES, [Code("E101", "过载")], GRAPH)
    assert len(store.repairs(["c:bearing"], 9)[0].neighbours) == 3
    imported(store, {1: Case(asset="VM-01", model="other")}, [Code("E101", "other")], GRAPH)
    with pytest.raises(ZeroDivisionError), store.change() as change:
        change_everything(change)
        raise ZeroDivisionError
    with store.change() as change:
        change.undo_import(2)
        change.replace_graph(GRAPH)
    assert cases_of(store) == CASES
    assert cypher("MATCH (model:FaultbotModel) RETURN model.name") == [["VMC850"]]
    with store.change() as change:
        change.undo_import(1)
        change.replace_graph(NO_GRAPH)
    assert cypher(whole_database) == theirs


@pytest.mark.usefixtures("no_grace")
def test_a_pass_that_outlasts_its_cases_fails(store: Neo4jStore) -> None:
    imported(store, dict.fromkeys(range(1, 2500), Case()))
    cases = store.all_cases()
    next(cases)
    undo(store, 1)
    with pytest.raises(UserError, match="changed while"):
        list(cases)


def test_reads_do_no_more_work_in_a_bigger_log(store: Neo4jStore, neo4j_uri: str) -> None:
    def hits(step: Any) -> int:
        return int(step["dbHits"]) + sum(map(hits, step.get("children", [])))

    def work(size: int) -> list[int]:
        repairs = {number: Node("repair", f"r{number}", "", 1) for number in range(size)}
        links = [Link(number, node.kind, node.key, "") for number in repairs for node in (BELT, repairs[number])]
        edges = [Edge(BELT.key, repair.key, 1) for repair in repairs.values()]
        graph = Graph("s", [BELT, *repairs.values()], links, [], edges, [(number, "E1") for number in repairs])
        imported(store, {number: Case() for number in repairs}, graph=graph)
        asked = {"numbers": [size - 1], "causes": [BELT.key], "most": 3, "lookup": "E1"}
        with GraphDatabase.driver(neo4j_uri, auth=(USER, PASSWORD)) as driver:
            reads = (queries.STAMP, queries.CASES, queries.LINKS, queries.REPAIRS, queries.CAUSES_OF_CODE)
            return [hits(driver.execute_query(f"PROFILE {read}", asked).summary.profile) for read in reads]

    assert work(10) == work(1000)


def test_a_slow_writer_keeps_its_lease(store: Neo4jStore) -> None:
    with ThreadPoolExecutor() as threads:
        with store.change() as change:
            rival = threads.submit(imported, store, {2: Case()})
            time.sleep(2.5)
            add(change, {1: Case()})
        assert rival.result().number == 2


@pytest.mark.parametrize("writes_again", [True, False])
def test_a_stale_writer_can_neither_write_nor_commit(store: Neo4jStore, cypher: Cypher, writes_again: bool) -> None:
    with pytest.raises(UserError, match="another writer took its turn"), store.change() as stale:
        add(stale, {1: Case(id="stale")})
        cypher("MATCH (lease:FaultbotLease) SET lease.holder = '', lease.expires = 0")
        imported(store, {2: Case(id="rival")})
        if writes_again:
            add(stale, {2: Case(id="stale")})
    assert cases_of(store) == {2: Case(id="rival")}
    assert cypher("MATCH (n:FaultbotCase) RETURN n.id") == [["rival"]]


def test_a_newer_format_is_refused(store: Neo4jStore, cypher: Cypher, neo4j_uri: str) -> None:
    cypher("MATCH (store:FaultbotStore) SET store.format = 99")
    with pytest.raises(UserError, match="Upgrade faultbot"):
        Neo4jStore(neo4j_uri, USER, PASSWORD, DATABASE)
    with pytest.raises(UserError, match="Upgrade faultbot"):
        imported(store, CASES)


def test_an_emptied_database_is_not_taken_for_an_empty_log(store: Neo4jStore, cypher: Cypher) -> None:
    cypher("MATCH (n) DETACH DELETE n")
    with pytest.raises(UserError, match="no longer holds"):
        store.stamp()


def _refusal(uri: str, password: str = "s3cret", database: str = DATABASE) -> str:
    with pytest.raises(UserError) as refused:
        Neo4jStore(uri, USER, password, database)
    assert password not in "".join(traceback.format_exception(refused.value))
    return str(refused.value)


def test_a_wrong_password_or_database_is_named(neo4j_uri: str) -> None:
    assert "refused the user or password" in _refusal(neo4j_uri)
    assert "no database of that name" in _refusal(neo4j_uri, PASSWORD, "missing")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_stopped_server_is_named(scheme: str) -> None:
    assert "cannot be reached" in _refusal(f"{scheme}://127.0.0.1:{free_port()}")


def test_a_server_that_says_nothing_is_given_up_on() -> None:
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "cannot be reached" in _refusal(f"bolt://127.0.0.1:{silent.getsockname()[1]}")


@pytest.mark.parametrize("form", ["127.0.0.1:{}", "http://127.0.0.1:{}", "bolt://neo4j:s3cret@127.0.0.1:{}"])
def test_a_malformed_address_is_explained(form: str) -> None:
    assert "must look like" in _refusal(form.format(free_port()))
