"""Cases that an earlier format stored give the right figures after the upgrade, also after an undo."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime

from graph.case import Case, StoredCase
from graph.store.figure_columns import FIGURE_COLUMNS
from graph.store.figures import Selection
from graph.store.neo4j import Neo4jStore
from graph.store.neo4j.server import Server
from graph.store.records import CASE_COLUMNS, case_row
from graph.store.sqlite import SqliteStore
from tests.neo4j_server import DATABASE, PASSWORD, USER
from tests.store.dumps import VERSION_1
from tests.store.samples import imported, undo

START = datetime(2024, 3, 14, 8)
CASES = {
    101: Case(reported=START, asset="MX-1", workshop="PAINT", downtime_hours=4),
    102: Case(reported=START.replace(hour=10), asset="mx-1", workshop="Paint", downtime_hours=4),
    103: Case(reported=START, asset="MX-1", workshop="Paint", downtime_hours=9, other=(("Status", "CAN"),)),
    104: Case(finished=START.replace(hour=9), asset="MX-1", workshop="Paint", downtime_hours=3),
}


def check_figures(store) -> None:
    selection = Selection(start=datetime(2024, 3, 1), end=datetime(2024, 4, 1), only={"asset": ("MX-1",)})
    [tally] = store.figures.tally(selection, "workshop", overlaps=True)
    assert (tally.name, tally.cases, tally.downtime, round(tally.overlap, 6)) == ("Paint", 3, 11, 3)


def test_upgrade_of_sqlite(tmp_path):
    column_count = CASE_COLUMNS.index("like") + 2  # of format 1
    with closing(sqlite3.connect(tmp_path / "store.db", autocommit=True)) as connection:
        connection.executescript((VERSION_1 / "store.db.sql").read_text("utf-8"))
        rows = [case_row(StoredCase(number, 1, 1, case), 1)[:column_count] for number, case in CASES.items()]
        connection.executemany(f"INSERT INTO cases VALUES ({', '.join('?' * column_count)})", rows)
    with closing(SqliteStore(tmp_path / "store.db")) as store:
        check_figures(store)
        undo(store, imported(store, {103: replace(CASES[103], other=())}).number)
        check_figures(store)


def test_upgrade_of_neo4j(neo4j_uri):
    address = neo4j_uri, USER, PASSWORD, DATABASE
    with closing(Neo4jStore(*address)) as store:
        imported(store, CASES)
        last_import = imported(store, {103: replace(CASES[103], other=())})
    with closing(Server(*address)) as server:
        server.run(f"MATCH (n:FaultbotCase) REMOVE {', '.join(f'n.{column}' for column in FIGURE_COLUMNS)}")
        server.run("MATCH (store:FaultbotStore) SET store.format = 1")
        server.run("DROP INDEX FaultbotCase_asset_key")
    with closing(Neo4jStore(*address)) as store:
        assert store.figures.tally(Selection(only={"asset": ("MX-1",)}))[0].cases == 4
        undo(store, last_import.number)
        check_figures(store)
