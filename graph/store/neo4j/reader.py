"""Reading one state of a database that has no snapshots."""

from collections.abc import Iterator
from typing import Any

from neo4j.exceptions import Neo4jError

from graph.case import StoredCase
from graph.store.neo4j.migrations import STEPS
from graph.store.neo4j.queries import ALL_REPLACED_CASES, HEAD
from graph.store.neo4j.server import Server
from graph.store.records import Row, read_case
from graph.store.version import latest, refuse_newer
from nlu_models.errors import UserError

_PAGE = 2000
_TRIES = 100


class Reader:
    def __init__(self, server: Server) -> None:
        self._server = server

    def head(self) -> tuple[int, int]:
        """The last committed batch, and the highest number that an import has had."""
        version, batch, last_import = self._one(HEAD, {})
        refuse_newer(version, latest(STEPS), self._server.name)
        return batch, last_import

    def committed(self, query: str, **parameters: Any) -> list[Row]:
        """One round trip, unless a change commits in the middle of it."""
        for _ in range(_TRIES):
            rows, consistent = self._one(query, parameters)
            if consistent:
                return list(rows)
        raise UserError(f"{self._server.name} is changing too fast to be read. Try again.")

    def in_batch(self, query: str, batch: int, **parameters: Any) -> list[Row]:
        rows, consistent = self._one(query, {"batch": batch, **parameters})
        if not consistent:
            raise UserError("The log changed while it was being read, and its earlier state is gone. Try again.")
        return list(rows)

    def paged_cases(self, query: str, batch: int, **parameters: Any) -> Iterator[StoredCase]:
        after = -1
        while page := self.in_batch(query, batch, after=after, most=_PAGE, **parameters):
            yield from map(read_case, page)
            after = page[-1][0]

    def replaced_cases(self, batch: int) -> Iterator[tuple[int, StoredCase]]:
        by = after = -1
        while page := self.in_batch(ALL_REPLACED_CASES, batch, after=after, by=by, most=_PAGE):
            yield from ((by, read_case(row)) for by, row in page)
            by, (after, *_) = page[-1]

    def _one(self, query: str, parameters: dict[str, Any]) -> Row:
        tries = 0
        while True:
            try:
                found = self._server.read(query, parameters)
                break
            except Neo4jError as error:
                tries += 1
                # A sweep can delete a node between the moments when a query finds it and looks at it.
                if error.code != "Neo.ClientError.Statement.EntityNotFound" or tries == _TRIES:
                    raise
        if not found:
            raise UserError(f"{self._server.name} no longer holds faultbot's data. Restore it, or restart faultbot.")
        return found[0]
