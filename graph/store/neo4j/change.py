"""Writing under a batch number that readers do not see until `commit`."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain

from graph.case import Code, Import, StoredCase, StoredCode
from graph.model import Amendment, Graph
from graph.store.chunks import chunks
from graph.store.figure_columns import WRITTEN_CASE_COLUMNS, make_written_row
from graph.store.graph_records import GraphRows
from graph.store.neo4j import queries
from graph.store.neo4j.generation import Step, amending, positions, writing
from graph.store.neo4j.lease import CHUNK, Lease
from graph.store.neo4j.reader import Reader
from graph.store.neo4j.schema import CASE, FOREVER, GRAPH, IMPORT, MEANING, properties_from_row
from graph.store.protocol import Contents
from graph.store.records import (
    CODE_COLUMNS,
    IMPORT_COLUMNS,
    Row,
    code_row,
    import_row,
    label_key,
    lookup_key,
    read_case,
    read_codes,
    read_import,
    read_replaced_codes,
    storable,
)

_NEW = f"since: $batch, until: {FOREVER}"
_REPLACED = "since: $batch, until: $batch, ended: timestamp()"  # only undo will ever read it
_CURRENT = f"n.until = {FOREVER}"
_END = "SET n.until = $batch, n.ended = timestamp()"
# A version that an import replaces is kept for undo, unless the same import wrote it.
_REPLACE = f"{_END}, n.replaced_by = CASE WHEN n.written_by <> $by THEN $by END"

_CODE_PROPERTIES = ("lookup", *CODE_COLUMNS)
_NUMBER_INDEX = WRITTEN_CASE_COLUMNS.index("number")

_COMMIT = """
    MATCH (store:FaultbotStore) SET store.batch = $batch, store.last_import = $last_import,
        store.retired_case =
            CASE WHEN store.retired_case < $retired_case THEN $retired_case ELSE store.retired_case END"""

_CREATE_CASES = f"""
    UNWIND $groups AS group
    CALL (group) {{
        UNWIND group.rows AS row
        CREATE (n:{CASE} {{{properties_from_row(WRITTEN_CASE_COLUMNS)}, {_NEW}}})
        RETURN collect(n) AS cases
    }}
    FOREACH (named IN group.category |
        MERGE (category:FaultbotCategory {{lookup: named[0]}}) ON CREATE SET category.name = named[1]
        FOREACH (n IN cases | CREATE (n)-[:IS]->(category)))
    FOREACH (named IN group.asset |
        MERGE (asset:FaultbotAsset {{lookup: named[0]}}) ON CREATE SET asset.name = named[1]
        FOREACH (n IN cases | CREATE (n)-[:ON]->(asset))
        FOREACH (named IN group.model |
            MERGE (model:FaultbotModel {{lookup: named[0]}}) ON CREATE SET model.name = named[1]
            MERGE (asset)-[:OF]->(model))
        FOREACH (named IN group.workshop |
            MERGE (workshop:FaultbotWorkshop {{lookup: named[0]}}) ON CREATE SET workshop.name = named[1]
            MERGE (asset)-[:IN]->(workshop)))"""
_GROUPED_BY = {name: WRITTEN_CASE_COLUMNS.index(name) for name in ("asset", "model", "workshop", "category")}


class Neo4jChange:
    def __init__(self, reader: Reader, lease: Lease) -> None:
        self._reader = reader
        self._lease = lease
        committed, self._last_import = reader.head()
        self._batch = committed + 1
        self._with_commit: list[Step] = []
        self._generation = 0
        self._retired_case = 0  # the highest number of a case that this change may have removed

    def cases(self) -> Iterator[StoredCase]:
        return self._reader.paged_cases(queries.CASES_IN_BATCH, self._batch)

    def cases_near(self, first: datetime, last: datetime, labels: Sequence[str]) -> list[StoredCase]:
        parameters = {"first": first.isoformat(), "last": last.isoformat(), "lookups": list(map(label_key, labels))}
        return list(map(read_case, self._reader.in_batch(queries.CASES_NEAR_IN_BATCH, self._batch, **parameters)))

    def codes(self) -> Iterator[StoredCode]:
        return iter(read_codes(self._reader.in_batch(queries.CODES_IN_BATCH, self._batch)))

    def imports(self) -> list[Import]:
        return [read_import(row) for row in self._reader.in_batch(queries.IMPORTS_IN_BATCH, self._batch)]

    def next_import_number(self) -> int:
        return self._last_import + 1

    def add_import(self, record: Import, cases: Iterable[StoredCase], codes: Iterable[Code]) -> None:
        self._create(IMPORT, IMPORT_COLUMNS, [import_row(record)])
        self._last_import = max(self._last_import, record.number)
        self._write_cases((make_written_row(stored, record.number) for stored in cases), record.number)
        self._write_codes((code_row(code, record.number) for code in codes), record.number)

    def remove_imported_cases(self, import_number: int, numbers: Sequence[int]) -> None:
        self._retire_numbers()
        for chunk in chunks(numbers, CHUNK):
            self._end_versions(list(chunk), import_number)

    def undo_import(self, number: int) -> None:
        self._retire_numbers()
        parameters = {"number": number, "batch": self._batch}
        ending = f"MATCH (n:{IMPORT} {{number: $number}}) WHERE {_CURRENT} {_END}"
        if not (since := self._lease.write(ending, "coalesce(max(n.since), 0)", **parameters)):
            return
        self._end_cases_of(number)
        self._lease.write_until_done(
            f"MATCH (n:{MEANING} {{written_by: $number}}) WHERE {_CURRENT} WITH n LIMIT {CHUNK} {_END}", **parameters
        )
        # What it replaced comes back as new versions, since readers of earlier batches must not see it return.
        cases = self._reader.paged_cases(queries.REPLACED_CASES, self._batch, replaced_by=number, since=since)
        self._write_cases((make_written_row(stored, stored.written_by) for stored in cases), number)
        codes = read_codes(self._reader.in_batch(queries.REPLACED_CODES, self._batch, replaced_by=number, since=since))
        self._write_codes((code_row(stored.code, stored.written_by) for stored in codes), number)

    def last_case_number(self) -> int:
        return sum(number for [number] in self._reader.in_batch(queries.LAST_CASE_IN_BATCH, self._batch))

    def next_case_number(self) -> int:
        [[retired]] = self._reader.in_batch(queries.RETIRED_CASE_IN_BATCH, self._batch)
        return max(int(retired), self._retired_case, self.last_case_number()) + 1

    def add_case(self, stored: StoredCase) -> None:
        self._write_cases([make_written_row(stored, stored.written_by)], stored.written_by)

    def remove_case(self, number: int) -> None:
        self._retire_numbers()
        self._lease.write(
            f"MATCH (n:{CASE} {{number: $number}}) USING INDEX SEEK n:{CASE}(number) WHERE {_CURRENT} {_END}",
            number=number,
            batch=self._batch,
        )

    def contents(self) -> Contents:
        cases = chain(((0, stored) for stored in self.cases()), self._reader.replaced_cases(self._batch))
        codes = read_replaced_codes(self._reader.in_batch(queries.ALL_CODES, self._batch))
        return Contents(self.next_import_number(), self.imports(), cases, codes)

    def replace_contents(self, contents: Contents) -> None:
        self._retire_numbers()
        self._end_cases_of(None)
        for label in (MEANING, IMPORT):
            ending = f"MATCH (n:{label}) WHERE {_CURRENT} WITH n LIMIT {CHUNK} {_END}"
            self._lease.write_until_done(ending, batch=self._batch)
        self._last_import = contents.next_import - 1
        self._create(IMPORT, IMPORT_COLUMNS, map(import_row, contents.imports))
        for chunk in chunks(
            ((by, make_written_row(stored, stored.written_by)) for by, stored in contents.cases), CHUNK
        ):
            self._retired_case = max(self._retired_case, *(row[_NUMBER_INDEX] for _, row in chunk))
            self._lease.write(_CREATE_CASES, groups=_grouped(row for by, row in chunk if not by), batch=self._batch)
            self._create(
                CASE, ("replaced_by", *WRITTEN_CASE_COLUMNS), ((by, *row) for by, row in chunk if by), _REPLACED
            )
        codes = [(by, code_row(stored.code, stored.written_by)) for by, stored in contents.codes]
        self._create(MEANING, _CODE_PROPERTIES, (row for by, row in codes if not by))
        self._create(MEANING, ("replaced_by", *_CODE_PROPERTIES), ((by, *row) for by, row in codes if by), _REPLACED)

    def replace_graph(self, graph: Graph) -> None:
        self._lease.write(f"MATCH (n:{GRAPH}) WHERE {_CURRENT} {_END}", batch=self._batch)
        generation = self._lease.write(
            f"""MATCH (store:FaultbotStore) SET store.last_generation = store.last_generation + 1
            CREATE (n:{GRAPH} {{generation: store.last_generation, stamp: $stamp, {_NEW}}})""",
            returning="n.generation",
            stamp=storable(graph.stamp),
            batch=self._batch,
        )
        for statement, rows in writing(GraphRows(graph)):
            self._lease.write_rows(statement, rows, generation=generation)

    def amend_graph(self, amendment: Amendment) -> None:
        """Readers are using this generation, so the amendment waits for the transaction that commits."""
        [[self._generation]] = self._reader.in_batch(queries.GENERATION_IN_BATCH, self._batch)
        taken = self._reader.in_batch(
            queries.POSITIONS_TAKEN, self._batch, generation=self._generation, positions=positions(GraphRows(amendment))
        )
        self._with_commit = [
            *amending(amendment, {position for [position] in taken}),
            (f"MATCH (n:{GRAPH} {{generation: $generation}}) SET n.stamp = row[0]", [[amendment.graph.stamp]]),
        ]

    def commit(self) -> None:
        steps = [f"CALL () {{ UNWIND $rows[{at}] AS row {step[0]} }}" for at, step in enumerate(self._with_commit)]
        self._lease.write(
            " ".join([*steps, _COMMIT]),
            rows=[list(rows) for _, rows in self._with_commit],
            generation=self._generation,
            batch=self._batch,
            last_import=self._last_import,
            retired_case=self._retired_case,
        )

    def _retire_numbers(self) -> None:
        self._retired_case = max(self._retired_case, self.last_case_number())

    def _end_versions(self, numbers: list[int], import_number: int) -> None:
        self._lease.write(
            f"""MATCH (n:{CASE}) USING INDEX SEEK n:{CASE}(number)
            WHERE n.number IN $numbers AND {_CURRENT} {_REPLACE}""",
            numbers=numbers,
            by=import_number,
            batch=self._batch,
        )

    def _write_cases(self, rows: Iterable[Row], by: int) -> None:
        for chunk in chunks(rows, CHUNK):
            latest = {row[_NUMBER_INDEX]: row for row in chunk}
            self._end_versions(list(latest), by)
            self._lease.write(_CREATE_CASES, groups=_grouped(latest.values()), batch=self._batch)

    def _write_codes(self, rows: Iterable[Row], by: int) -> None:
        model = _CODE_PROPERTIES.index("model")
        latest = {(row[0], row[model]): row for row in rows}.values()
        self._lease.write_rows(
            f"""MATCH (n:{MEANING} {{lookup: row[0], model: row[1]}}) USING INDEX SEEK n:{MEANING}(lookup)
            WHERE {_CURRENT} {_REPLACE}""",
            ((row[0], row[model]) for row in latest),
            by=by,
            batch=self._batch,
        )
        self._create(MEANING, _CODE_PROPERTIES, latest)

    def _create(self, label: str, names: Iterable[str], rows: Iterable[Row], life: str = _NEW) -> None:
        self._lease.write_rows(f"CREATE (:{label} {{{properties_from_row(names)}, {life}}})", rows, batch=self._batch)

    def _end_cases_of(self, number: int | None) -> None:
        """Those that an import wrote, or with None all."""
        after = -1
        statement = f"""
            MATCH (n:{CASE}) USING INDEX SEEK n:{CASE}(number)
            WHERE n.number > $after AND n.written_by = coalesce($number, n.written_by) AND {_CURRENT}
            WITH n ORDER BY n.number LIMIT {CHUNK} {_END}"""
        while True:
            after = self._lease.write(
                statement, "coalesce(max(n.number), -1)", after=after, number=number, batch=self._batch
            )
            if after < 0:
                return


def _grouped(rows: Iterable[Row]) -> list[dict[str, object]]:
    """Cases with the same asset and category together, so that the server finds those nodes once for them all."""
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[place] for place in _GROUPED_BY.values()), []).append(row)
    # Cypher has no IF. Each name is a list of one or none, for FOREACH.
    return [
        {"rows": members}
        | {key: [(lookup_key(name), name)] if name else [] for key, name in zip(_GROUPED_BY, names, strict=True)}
        for names, members in groups.items()
    ]
