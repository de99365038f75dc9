"""The sample store as text, exactly as it lies in each database.

`python -m tests.store.dumps` writes version_1/ anew. Once that version is released, add a step of migration instead.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from graph.store.neo4j import Neo4jStore
from graph.store.neo4j.server import Server
from graph.store.sqlite import SqliteStore
from tests.neo4j_server import DATABASE, PASSWORD, USER, running_neo4j
from tests.store.samples import with_history

VERSION_1 = Path(__file__).parent / "version_1"
SQLITE_FILES = ("store.db", "store.ledger.db")


def sqlite_dump(path: Path) -> str:
    with closing(sqlite3.connect(path)) as db:
        marks = [f"PRAGMA {n} = {db.execute(f'PRAGMA {n}').fetchone()[0]};" for n in ("application_id", "user_version")]
        return "\n".join([*db.iterdump(), *marks, ""])


def neo4j_dump(server: Server) -> list[list[Any]]:
    nodes = server.run("MATCH (n) RETURN 'node', labels(n), properties(n), id(n)")
    links = server.run("MATCH (a)-[r]->(b) RETURN 'link', [type(r)], properties(r), id(a), id(b)")
    indexes = server.run(
        "SHOW INDEXES YIELD name, properties WHERE name STARTS WITH 'Faultbot' RETURN 'index', [name], properties"
    )
    return [*nodes, *links, *indexes]


def load_neo4j(server: Server, dump: list[list[Any]]) -> None:
    """In place of all nodes. The indexes stay."""
    server.run("MATCH (n) DETACH DELETE n")
    server.run(
        "UNWIND $rows AS row CREATE (n:$(row[1])) SET n = row[2], n.dumped = row[3]",
        {"rows": [row for row in dump if row[0] == "node"]},
    )
    server.run(
        "UNWIND $rows AS row MATCH (a {dumped: row[3]}), (b {dumped: row[4]})"
        " CREATE (a)-[r:$(row[1][0])]->(b) SET r = row[2]",
        {"rows": [row for row in dump if row[0] == "link"]},
    )
    server.run("MATCH (n) REMOVE n.dumped")


def main() -> None:
    with TemporaryDirectory() as folder:
        with closing(SqliteStore(Path(folder) / SQLITE_FILES[0])) as store:
            with_history(store)
        for name in SQLITE_FILES:
            (VERSION_1 / f"{name}.sql").write_text(sqlite_dump(Path(folder) / name), "utf-8")
    with running_neo4j(brief=True) as uri, closing(Server(uri, USER, PASSWORD, DATABASE)) as server:
        with closing(Neo4jStore(uri, USER, PASSWORD, DATABASE)) as store:
            with_history(store)
        lines = [json.dumps(row, ensure_ascii=False, sort_keys=True) + "\n" for row in neo4j_dump(server)]
        (VERSION_1 / "neo4j.jsonl").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
