"""The ledger on Neo4j: one node an entry."""

from neo4j.exceptions import Neo4jError, TransientError

from graph.store.ledger import Ledger
from graph.store.neo4j.migrations import STEPS
from graph.store.neo4j.server import Server
from graph.store.records import Row, lookup_key
from graph.store.version import latest, refuse_newer

# The first SET takes the node's lock, so that the entry cannot change between reading and writing it.
_SWAP = """
    MERGE (n:FaultbotEntry {id: $id}) ON CREATE SET n.kind = $kind, n.key = $key, n.entry = ''
    SET n.locked = true
    WITH n, n.entry = $old AS unchanged
    SET n.entry = CASE WHEN unchanged THEN $new ELSE n.entry END
    FOREACH (_ IN CASE WHEN n.entry = '' THEN [1] ELSE [] END | DELETE n)
    RETURN unchanged AS result"""
_WRITE_WHOLE = """
    CALL () { MATCH (n:FaultbotEntry) DETACH DELETE n }
    UNWIND $rows AS row
    MERGE (n:FaultbotEntry {id: row[0]}) SET n.kind = row[1], n.key = row[2], n.entry = row[3]
    RETURN count(*) AS result"""


class Neo4jLedger(Ledger):
    def __init__(self, server: Server) -> None:
        self._server = server

    def _read(self, kind: str, key: str) -> str:
        # A reader can miss a property while a writer moves it, and then finds NULL.
        while True:
            rows = self._server.read("MATCH (n:FaultbotEntry {id: $id}) RETURN n.entry", {"id": _id(kind, key)})
            if not rows or rows[0][0] is not None:
                return rows[0][0] if rows else ""

    def _read_all(self, kind: str) -> list[tuple[str, str]]:
        rows = self._whole_rows("MATCH (n:FaultbotEntry {kind: $kind}) RETURN n.key, n.entry", kind=kind)
        return [(key, entry) for key, entry in rows]

    def _read_whole(self) -> list[Row]:
        return self._whole_rows("MATCH (n:FaultbotEntry) RETURN n.kind, n.key, n.entry")

    def _write_whole(self, rows: list[Row]) -> None:
        self._write(_WRITE_WHOLE, rows=[(_id(kind, key), kind, key, text) for kind, key, text in rows])

    def _swap(self, kind: str, key: str, old: str, new: str) -> bool:
        try:
            return bool(self._write(_SWAP, id=_id(kind, key), kind=kind, key=key, old=old, new=new))
        except Neo4jError as error:
            # A deadlock, or the node was deleted while we waited for its lock.
            if isinstance(error, TransientError) or error.code == "Neo.ClientError.Statement.EntityNotFound":
                return False
            raise

    def _write(self, statement: str, **parameters: object) -> object:
        """Nothing is written to a database that a newer faultbot has taken over."""
        [[version, results]] = self._server.run(
            f"""OPTIONAL MATCH (store:FaultbotStore) WITH coalesce(store.format, 1) AS format
            CALL (format) {{
                UNWIND CASE WHEN format <= $known THEN [1] ELSE [] END AS allowed
                CALL () {{ {statement} }}
                RETURN collect(result) AS results
            }}
            RETURN format, results""",
            parameters | {"known": latest(STEPS)},
        )
        refuse_newer(version, latest(STEPS), self._server.name)
        return results[0]

    def _whole_rows(self, query: str, **parameters: object) -> list[Row]:
        while True:
            rows = self._server.read(query, parameters)
            if not any(None in row for row in rows):
                return list(rows)


def _id(kind: str, key: str) -> str:
    return lookup_key(f"{kind} {key}")
