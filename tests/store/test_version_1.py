"""A store of the first format must open for ever. If one of these fails, the layout changed and needs a migration."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from graph.store.neo4j import Neo4jStore
from graph.store.neo4j.migrations import STEPS
from graph.store.neo4j.server import Server
from graph.store.sqlite import SqliteStore
from tests.neo4j_server import DATABASE, PASSWORD, USER
from tests.store.dumps import SQLITE_FILES, VERSION_1, load_neo4j, neo4j_dump
from tests.store.samples import contents_of, everything, undo, with_history


def _use(store) -> list[object]:
    read = [everything(store), contents_of(store), store.ledger.entries()]
    undo(store, 3)
    return [*read, contents_of(store)]


def _tables_and_indexes(path: Path) -> list[object]:
    with closing(sqlite3.connect(path)) as db:
        return db.execute(
            "SELECT m.name, c.name, c.type, c.pk, i.name FROM sqlite_master AS m"
            " LEFT JOIN pragma_table_info(m.name) AS c LEFT JOIN pragma_index_info(m.name) AS i ON m.type = 'index'"
            " ORDER BY m.name, c.cid, i.seqno"
        ).fetchall()


def _kinds(dump, *wanted: str) -> set[object]:
    return {(kind, frozenset(labels), frozenset(keys)) for kind, labels, keys, *_ in dump if kind in wanted}


def test_on_sqlite(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    old.mkdir()
    for name in SQLITE_FILES:
        with closing(sqlite3.connect(old / name)) as db:
            db.executescript((VERSION_1 / f"{name}.sql").read_text("utf-8"))
    with closing(SqliteStore(old / "store.db")) as opened, closing(SqliteStore(new / "store.db")) as fresh:
        with_history(fresh)
        assert _use(opened) == _use(fresh)
    for name in SQLITE_FILES:
        assert _tables_and_indexes(old / name) == _tables_and_indexes(new / name)


def test_on_neo4j(neo4j_uri):
    old = [json.loads(line) for line in (VERSION_1 / "neo4j.jsonl").read_text("utf-8").splitlines()]
    address = neo4j_uri, USER, PASSWORD, DATABASE
    with closing(Server(*address)) as server:
        with closing(Neo4jStore(*address)) as fresh:
            with_history(fresh)
            new, expected = neo4j_dump(server), _use(fresh)
        load_neo4j(server, old)
        with closing(Neo4jStore(*address)) as opened:
            assert _kinds(neo4j_dump(server), "node", "link") == _kinds(new, "node", "link")
            assert _use(opened) == expected
    assert STEPS or _kinds(old, "index") == _kinds(new, "index"), "only an upgrade adds indexes to an existing database"
