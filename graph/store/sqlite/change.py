"""Writing, inside one transaction."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, product

from graph.case import Code, Import, StoredCase, StoredCode
from graph.model import Amendment, Graph
from graph.store.chunks import chunks
from graph.store.figure_columns import FIGURE_COLUMNS, make_written_row
from graph.store.graph_records import GraphRows
from graph.store.protocol import Contents
from graph.store.records import (
    Row,
    code_row,
    import_row,
    label_key,
    read_case,
    read_codes,
    read_import,
    read_replaced_codes,
    storable,
    to_json,
)
from graph.store.sqlite.overlaps import ASSET, note_overlaps
from graph.store.sqlite.queries import CASE, CASES_NEAR, CODE, IMPORTS

_CHUNK = 2000


class SqliteChange:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def cases(self) -> Iterator[StoredCase]:
        # In pages, because a cursor left open has no defined result once its own connection writes.
        query = f"SELECT {CASE} FROM cases WHERE number > ? ORDER BY number LIMIT {_CHUNK}"
        after = -1
        while page := self._connection.execute(query, (after,)).fetchall():
            yield from map(read_case, page)
            after = page[-1][0]

    def cases_near(self, first: datetime, last: datetime, labels: Sequence[str]) -> list[StoredCase]:
        parameters = first.isoformat(), last.isoformat(), to_json(list(map(label_key, labels)))
        return list(map(read_case, self._connection.execute(CASES_NEAR, parameters)))

    def codes(self) -> Iterator[StoredCode]:
        return iter(read_codes(self._connection.execute(f"SELECT {CODE} FROM codes").fetchall()))

    def imports(self) -> list[Import]:
        return [read_import(row) for row in self._connection.execute(IMPORTS)]

    def next_import_number(self) -> int:
        query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'imports'"
        return int(self._connection.execute(query).fetchone()[0])

    def add_import(self, record: Import, cases: Iterable[StoredCase], codes: Iterable[Code]) -> None:
        self._insert("imports", [import_row(record)])
        assets: set[str] = set()
        for chunk in chunks(cases, _CHUNK):
            self._connection.execute(
                "INSERT INTO replaced_cases SELECT :by, * FROM cases"
                " WHERE number IN (SELECT value FROM json_each(:numbers)) AND written_by != :by",
                {"by": record.number, "numbers": to_json([stored.number for stored in chunk])},
            )
            self._insert("cases", (make_written_row(stored, record.number) for stored in chunk))
            assets.update(stored.case.asset_id for stored in chunk)
        note_overlaps(self._connection, assets)
        for code in codes:
            row = code_row(code, record.number)
            self._connection.execute(
                "INSERT INTO replaced_codes SELECT :by, * FROM codes"
                " WHERE lookup = :lookup AND model = :model AND written_by != :by",
                {"by": record.number, "lookup": row[0], "model": storable(code.model)},
            )
            self._insert("codes", [row])

    def remove_imported_cases(self, import_number: int, numbers: Sequence[int]) -> None:
        self._retire_numbers()
        listed = "FROM cases WHERE number IN (SELECT value FROM json_each(:numbers))"
        parameters = {"by": import_number, "numbers": to_json(numbers)}
        self._connection.execute(f"INSERT INTO replaced_cases SELECT :by, * {listed} AND written_by != :by", parameters)
        self._connection.execute(f"DELETE {listed}", parameters)

    def undo_import(self, number: int) -> None:
        self._retire_numbers()
        restored = f"SELECT {ASSET.format('c')} FROM replaced_cases AS c WHERE replaced_by = ?"
        assets = {asset for (asset,) in self._connection.execute(restored, (number,))}
        for table, columns in (("cases", ", ".join((CASE, *FIGURE_COLUMNS))), ("codes", CODE)):
            for statement in (
                f"DELETE FROM {table} WHERE written_by = ?",
                f"INSERT INTO {table} SELECT lookup, {columns} FROM replaced_{table} WHERE replaced_by = ?",
                f"DELETE FROM replaced_{table} WHERE replaced_by = ?",
            ):
                self._connection.execute(statement, (number,))
        self._connection.execute("DELETE FROM imports WHERE number = ?", (number,))
        note_overlaps(self._connection, assets)

    def last_case_number(self) -> int:
        return int(self._connection.execute("SELECT coalesce(max(number), 0) FROM cases").fetchone()[0])

    def next_case_number(self) -> int:
        [retired] = self._connection.execute("SELECT highest FROM retired_numbers").fetchone()
        return max(int(retired), self.last_case_number()) + 1

    def add_case(self, stored: StoredCase) -> None:
        self._insert("cases", [make_written_row(stored, stored.written_by)])
        note_overlaps(self._connection, [stored.case.asset_id])

    def remove_case(self, number: int) -> None:
        self._retire_numbers()
        self._connection.execute("DELETE FROM cases WHERE number = ?", (number,))

    def contents(self) -> Contents:
        run = self._connection.execute
        replaced = run(f"SELECT replaced_by, {CASE} FROM replaced_cases ORDER BY number, replaced_by")
        cases = chain(((0, stored) for stored in self.cases()), ((row[0], read_case(row[1:])) for row in replaced))
        codes = run(f"SELECT 0, {CODE} FROM codes UNION ALL SELECT replaced_by, {CODE} FROM replaced_codes")
        return Contents(self.next_import_number(), self.imports(), cases, read_replaced_codes(codes.fetchall()))

    def replace_contents(self, contents: Contents) -> None:
        self._retire_numbers()
        for table in (
            "imports",
            "cases",
            "codes",
            "replaced_cases",
            "replaced_codes",
            "overlapping",
            "sqlite_sequence",
        ):
            self._connection.execute(f"DELETE FROM {table}")
        self._insert("sqlite_sequence", [("imports", contents.next_import - 1)])
        self._insert("imports", map(import_row, contents.imports))
        for table, rows in (
            ("cases", ((by, make_written_row(stored, stored.written_by)) for by, stored in contents.cases)),
            ("codes", ((by, code_row(stored.code, stored.written_by)) for by, stored in contents.codes)),
        ):
            for chunk in chunks(rows, _CHUNK):
                self._insert(table, (row for by, row in chunk if not by))
                self._insert(f"replaced_{table}", ((by, *row) for by, row in chunk if by))
        self._retire_numbers("replaced_cases")
        note_overlaps(self._connection)

    def replace_graph(self, graph: Graph) -> None:
        for table in ("nodes", "links", "raised_codes", "raised", "rankings"):
            self._connection.execute(f"DELETE FROM {table}")
        self._add_to_graph(GraphRows(graph))
        # As in Neo4j, where a link has to start at a case.
        self._connection.execute("DELETE FROM links WHERE number NOT IN (SELECT number FROM cases)")

    def amend_graph(self, amendment: Amendment) -> None:
        rows, each = GraphRows(amendment), self._connection.executemany
        owners = rows.owners()
        each("DELETE FROM links WHERE number = ?", zip(amendment.unlinked))
        each("DELETE FROM raised WHERE lookup = ? AND number = ?", product(owners["causes"], amendment.unlinked))
        each("DELETE FROM raised_codes WHERE lookup = ?", zip(owners["causes"]))
        for ranking, keys in owners.items():
            each("DELETE FROM rankings WHERE ranking = ? AND owner = ?", ((ranking, key) for key in keys))
        self._add_to_graph(rows)
        each("DELETE FROM nodes WHERE position = ? AND cases <= 0", (row[:1] for row in rows.nodes()))

    def _add_to_graph(self, rows: GraphRows) -> None:
        self._connection.execute("UPDATE graph SET stamp = ?", (storable(rows.graph.stamp),))
        self._connection.executemany(
            "INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET cases = cases + excluded.cases",
            rows.nodes(),
        )
        self._insert("links", rows.links())
        self._insert("raised_codes", rows.codes())
        self._insert("raised", rows.raised())
        self._insert("rankings", ((name, *ranked) for name, ranking in rows.rankings().items() for ranked in ranking))

    def _retire_numbers(self, table: str = "cases") -> None:
        highest = f"(SELECT coalesce(max(number), 0) FROM {table})"
        self._connection.execute(f"UPDATE retired_numbers SET highest = max(highest, {highest})")

    def _insert(self, table: str, rows: Iterable[Row]) -> None:
        for chunk in chunks(rows, _CHUNK):
            places = ", ".join("?" * len(chunk[0]))
            self._connection.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({places})", chunk)
