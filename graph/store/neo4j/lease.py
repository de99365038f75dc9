"""One writer at a time. The lease runs on the server's clock, and lapses if its holder stops renewing it."""

import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from graph.store.chunks import chunks
from graph.store.neo4j.server import Server
from graph.store.records import Row
from nlu_models.errors import UserError

CHUNK = 5000
_POLL_SECONDS = 0.1

# The SET locks the lease until the statement commits, so the holder cannot change between the check and the write.
_LOCK = "MATCH (lease:FaultbotLease) SET lease.touches = lease.touches + 1 WITH lease"
_EXTEND = "lease.expires = timestamp() + $milliseconds"
_TAKE = f"{_LOCK} WHERE lease.expires < timestamp() SET lease.holder = $holder, {_EXTEND} RETURN true"
_RENEW = f"{_LOCK} WHERE lease.holder = $holder SET {_EXTEND}"
_RELEASE = f"{_LOCK} WHERE lease.holder = $holder SET lease.holder = '', lease.expires = 0"


class Lease:
    """All writes go through here, and none succeeds once somebody else has taken the lease."""

    def __init__(self, server: Server, seconds: float) -> None:
        self._server = server
        self._seconds = seconds
        self._identity = {"holder": uuid.uuid4().hex, "milliseconds": int(seconds * 1000)}

    @contextmanager
    def held(self) -> Iterator[None]:
        while not self._server.run(_TAKE, self._identity):
            time.sleep(_POLL_SECONDS)
        done = threading.Event()
        threading.Thread(target=self._renew_until, args=(done,), name="neo4j-lease", daemon=True).start()
        try:
            yield
        finally:
            done.set()
            with suppress(UserError):  # it will lapse instead
                self._server.run(_RELEASE, self._identity)

    def read(self, query: str, **parameters: Any) -> list[Row]:
        return list(self._server.run(query, parameters))

    def write(self, statement: str, returning: str = "count(*)", **parameters: Any) -> int:
        fenced = f"{_RENEW} WITH lease CALL () {{ {statement} RETURN {returning} AS result }} RETURN result"
        rows = self._server.run(fenced, parameters | self._identity)
        if not rows:
            raise UserError(
                f"This change stalled for over {self._seconds:g} seconds and another writer took its turn. "
                "Nothing was changed. Try again."
            )
        return int(rows[0][0])

    def write_rows(self, statement: str, rows: Iterable[Row], **parameters: Any) -> None:
        """Run the statement for each `row`, a chunk to a transaction."""
        for chunk in chunks(rows, CHUNK):
            self.write(f"UNWIND $rows AS row {statement}", rows=chunk, **parameters)

    def write_until_done(self, statement: str, **parameters: Any) -> int:
        """Repeat a statement that deals with some of what it matches, until it matches nothing. Returns the total."""
        return sum(iter(lambda: self.write(statement, **parameters), 0))

    def _renew_until(self, done: threading.Event) -> None:
        while not done.wait(self._seconds / 4):
            with suppress(UserError):  # the holder's next write reports it
                self._server.run(_RENEW, self._identity)
