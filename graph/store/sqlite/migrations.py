"""The steps from each older format to the next, for each file's schema. All that are due run in one transaction."""

import sqlite3
from collections.abc import Callable

from graph.store.figure_columns import FIGURE_COLUMNS, derive_figure_columns
from graph.store.records import read_case
from graph.store.sqlite.overlaps import note_overlaps
from graph.store.sqlite.queries import CASE

Step = Callable[[sqlite3.Connection], object]  # it must not commit, which `executescript` does
_PAGE_SIZE = 2000


def _quicker_periods(connection: sqlite3.Connection) -> None:
    connection.execute("CREATE TABLE overlapping (number INTEGER PRIMARY KEY)")
    connection.execute("DROP INDEX cases_by_time")
    connection.execute("""CREATE INDEX cases_by_time
    ON cases (reported, in_vain, work_type, recorded_by, downtime_hours, cost, workshop, asset, asset_name)""")


def _add_merges_and_removals(connection: sqlite3.Connection) -> None:
    for statement in (
        "ALTER TABLE cases ADD COLUMN duplicates TEXT",
        "ALTER TABLE replaced_cases ADD COLUMN duplicates TEXT",
        "CREATE INDEX cases_recorded ON cases (number) WHERE recorded_by != '' OR duplicates IS NOT NULL",
        "ALTER TABLE imports ADD COLUMN removed INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE imports ADD COLUMN periods TEXT",
        "CREATE TABLE retired_numbers (highest INTEGER NOT NULL)",
        "INSERT INTO retired_numbers VALUES (0)",
    ):
        connection.execute(statement)


def _add_figure_columns(connection: sqlite3.Connection) -> None:
    connection.execute("DROP INDEX cases_by_time")
    connection.execute("DROP INDEX cases_by_asset")
    column_types = {"cancelled": "INT", "downtime_start": "REAL"}
    assignments = ", ".join(f"{column} = ?" for column in FIGURE_COLUMNS)
    for table in ("cases", "replaced_cases"):
        for column in FIGURE_COLUMNS:
            connection.execute(f"ALTER TABLE {table} ADD COLUMN {column} {column_types.get(column, 'TEXT')}")
        query = f"SELECT rowid, {CASE} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {_PAGE_SIZE}"
        last_rowid = -1
        while page := connection.execute(query, (last_rowid,)).fetchall():
            values = ((*derive_figure_columns(read_case(row).case), rowid) for rowid, *row in page)
            connection.executemany(f"UPDATE {table} SET {assignments} WHERE rowid = ?", values)
            last_rowid = page[-1][0]
    connection.execute("CREATE INDEX cases_by_time ON cases (reported)")
    connection.execute("""CREATE INDEX cases_by_date ON cases (
    date, in_vain, cancelled, work_type_key, recorded_by, downtime_hours, downtime_start, cost,
    workshop_key, asset_key, work_type, workshop, asset, asset_name)""")
    connection.execute("CREATE INDEX cases_by_asset ON cases (asset_key, date)")
    note_overlaps(connection)


STEPS: dict[str, list[Step]] = {
    "schema.sql": [_quicker_periods, _add_merges_and_removals, _add_figure_columns],
    "ledger.sql": [],
}
