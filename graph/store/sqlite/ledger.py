"""The ledger, in a file of its own: an import holds the write lock of the other one for as long as it runs."""

from pathlib import Path

from graph.store.ledger import Ledger
from graph.store.records import Row
from graph.store.sqlite.database import Database


class SqliteLedger(Ledger):
    def __init__(self, path: Path) -> None:
        self._database = Database(path, "ledger.sql")

    def close(self) -> None:
        self._database.close()

    def _read(self, kind: str, key: str) -> str:
        rows = self._database.read("SELECT entry FROM entries WHERE kind = ? AND key = ?", (kind, key))
        return rows[0][0] if rows else ""

    def _read_all(self, kind: str) -> list[tuple[str, str]]:
        rows = self._database.read("SELECT key, entry FROM entries WHERE kind = ?", (kind,))
        return [(key, entry) for key, entry in rows]

    def _read_whole(self) -> list[Row]:
        return self._database.read("SELECT kind, key, entry FROM entries")

    def _write_whole(self, rows: list[Row]) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM entries")
            connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)

    def _swap(self, kind: str, key: str, old: str, new: str) -> bool:
        with self._database.transaction() as connection:
            if self._read(kind, key) != old:
                return False
            if new:
                connection.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", (kind, key, new))
            else:
                connection.execute("DELETE FROM entries WHERE kind = ? AND key = ?", (kind, key))
            return True
