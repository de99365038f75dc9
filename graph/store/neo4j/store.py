"""graph.store.protocol.Store on Neo4j. Every read for an answer is one statement."""

import logging
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from neo4j.exceptions import Neo4jError

from graph.case import Code, Import, StoredCase
from graph.model import Evidence, Link, Node
from graph.store.graph_records import read_code_cause, read_evidence, read_link
from graph.store.neo4j import queries
from graph.store.neo4j.change import Neo4jChange
from graph.store.neo4j.figures import Neo4jFigures
from graph.store.neo4j.lease import Lease
from graph.store.neo4j.ledger import Neo4jLedger
from graph.store.neo4j.reader import Reader
from graph.store.neo4j.schema import prepare
from graph.store.neo4j.server import Server
from graph.store.neo4j.sweep import sweep
from graph.store.protocol import Change
from graph.store.records import label_key, lookup_key, read_case, read_codes, read_import
from nlu_models.errors import UserError

log = logging.getLogger(__name__)

# Every message asks for the stamp, and a round trip costs as much as a diagnosis. So one is trusted this long.
STAMP_SECONDS = 0.05
_NO_STAMP = "", -math.inf
# On a node of its own, so that it never waits for the locks of a running change.
_WRITE_PROBE = "MERGE (probe:FaultbotProbe) WITH probe LIMIT 1 SET probe.checked = timestamp()"


class Neo4jStore:
    def __init__(
        self, uri: str, user: str, password: str, database: str = "neo4j", *, lease_seconds: float = 30
    ) -> None:
        self._server = Server(uri, user, password, database)
        self._reader = Reader(self._server)
        self._lease_seconds = lease_seconds
        self._stamp = _NO_STAMP
        self.figures = Neo4jFigures(self._reader)
        self.ledger = Neo4jLedger(self._server)
        try:
            prepare(self._server, Lease(self._server, lease_seconds))
        except BaseException:
            self.close()
            raise

    @contextmanager
    def change(self) -> Iterator[Change]:
        self._reader.head()  # refuses an emptied or newer database before anything is written to it
        lease = Lease(self._server, self._lease_seconds)
        with lease.held():
            self._sweep(lease)
            self._stamp = _NO_STAMP  # the last writer may have died before it had waited
            change = Neo4jChange(self._reader, lease)
            try:
                yield change
                change.commit()
                # Then no worker trusts the old stamp any more, so the change counts from the very next answer.
                time.sleep(STAMP_SECONDS)
            except Exception:  # not Ctrl-C, which should not have to wait for a sweep
                self._try_to_sweep(lease)
                raise
            self._try_to_sweep(lease)

    def check_writable(self) -> None:
        self._server.read(_WRITE_PROBE)  # for its retry, which is safe here

    def stamp(self) -> str:
        (stamp, read_at), now = self._stamp, time.monotonic()
        if now >= read_at + STAMP_SECONDS:
            rows = self._reader.committed(queries.STAMP)
            stamp, _ = self._stamp = str(rows[0][0]) if rows else "", now
        return stamp

    def imports(self) -> list[Import]:
        return [read_import(row) for row in self._reader.committed(queries.IMPORTS)]

    def all_cases(self) -> Iterator[StoredCase]:
        batch, _ = self._reader.head()
        yield from self._reader.paged_cases(queries.CASES_IN_BATCH, batch)

    def cases(self, numbers: Sequence[int]) -> list[StoredCase]:
        return [read_case(row) for row in self._reader.committed(queries.CASES, numbers=_possible(numbers))]

    def cases_labelled(self, label: str) -> list[StoredCase]:
        return [read_case(row) for row in self._reader.committed(queries.CASES_LABELLED, lookup=label_key(label))]

    def recorded_cases(self) -> list[StoredCase]:
        return [read_case(row) for row in self._reader.committed(queries.RECORDED_CASES)]

    def links(self, numbers: Sequence[int]) -> list[Link]:
        return [read_link(row) for row in self._reader.committed(queries.LINKS, numbers=_possible(numbers))]

    def repairs(self, causes: Sequence[str], most: int) -> list[Evidence]:
        return read_evidence(self._reader.committed(queries.REPAIRS, causes=list(map(lookup_key, causes)), most=most))

    def symptoms(self, causes: Sequence[str], most: int) -> list[Evidence]:
        return read_evidence(self._reader.committed(queries.SYMPTOMS, causes=list(map(lookup_key, causes)), most=most))

    def code_meanings(self, code: str) -> list[Code]:
        rows = self._reader.committed(queries.CODE_MEANINGS, lookup=lookup_key(code))
        return [stored.code for stored in read_codes(rows)]

    def cases_with_code(self, code: str) -> int:
        return sum(cases for (cases,) in self._reader.committed(queries.CASES_WITH_CODE, lookup=lookup_key(code)))

    def causes_of_code(self, code: str, most: int) -> list[tuple[Node, int, tuple[int, ...]]]:
        rows = self._reader.committed(queries.CAUSES_OF_CODE, lookup=lookup_key(code), most=most)
        return [read_code_cause(row) for row in rows]

    def close(self) -> None:
        self._server.close()

    def _sweep(self, lease: Lease) -> None:
        batch, _ = self._reader.head()
        sweep(lease, batch)

    def _try_to_sweep(self, lease: Lease) -> None:
        """The change's outcome is settled by now, and must be what the caller hears."""
        try:
            self._sweep(lease)
        except (UserError, Neo4jError) as error:
            log.warning("Tidying Neo4j is left to the next change: %s", error)


def _possible(numbers: Sequence[int]) -> list[int]:
    """A number from a URL may be too big for the protocol's 64 bits."""
    return [int(number) for number in numbers if abs(number) < 2**63]
