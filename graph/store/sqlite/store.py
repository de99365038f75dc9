"""graph.store.protocol.Store on SQLite. Every read is one statement."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from graph.case import Code, Import, StoredCase
from graph.model import Evidence, Link, Node
from graph.store.graph_records import read_code_cause, read_evidence, read_link
from graph.store.protocol import Change
from graph.store.records import label_key, lookup_key, read_case, read_codes, read_import, to_json
from graph.store.sqlite import queries
from graph.store.sqlite.change import SqliteChange
from graph.store.sqlite.database import Database, check_file_writable
from graph.store.sqlite.figures import SqliteFigures
from graph.store.sqlite.ledger import SqliteLedger
from graph.store.sqlite.locking import mark_own_write


class SqliteStore:
    def __init__(self, path: Path | str) -> None:
        self._database = Database(Path(path), "schema.sql")
        self.figures = SqliteFigures(self._database)
        self._ledger_path = Path(path).with_suffix(".ledger.db")
        self.ledger = SqliteLedger(self._ledger_path)

    @contextmanager
    def change(self) -> Iterator[Change]:
        with ExitStack() as after_commit, self._database.transaction() as connection:
            after_commit.enter_context(mark_own_write(self._database.path))
            yield SqliteChange(connection)

    def check_writable(self) -> None:
        check_file_writable(self._ledger_path)
        check_file_writable(self._database.path)

    def stamp(self) -> str:
        return str(self._database.read(queries.STAMP)[0][0])

    def imports(self) -> list[Import]:
        return [read_import(row) for row in self._database.read(queries.IMPORTS)]

    def all_cases(self) -> Iterator[StoredCase]:
        return map(read_case, self._database.stream(queries.ALL_CASES))

    def cases(self, numbers: Sequence[int]) -> list[StoredCase]:
        return [read_case(row) for row in self._database.read(queries.CASES, [_json_numbers(numbers)])]

    def cases_labelled(self, label: str) -> list[StoredCase]:
        return [read_case(row) for row in self._database.read(queries.CASES_LABELLED, [label_key(label)])]

    def recorded_cases(self) -> list[StoredCase]:
        return [read_case(row) for row in self._database.read(queries.RECORDED_CASES)]

    def links(self, numbers: Sequence[int]) -> list[Link]:
        return [read_link(row) for row in self._database.read(queries.LINKS, [_json_numbers(numbers)])]

    def repairs(self, causes: Sequence[str], most: int) -> list[Evidence]:
        return self._evidence(causes, "repairs", most)

    def symptoms(self, causes: Sequence[str], most: int) -> list[Evidence]:
        return self._evidence(causes, "symptoms", most)

    def code_meanings(self, code: str) -> list[Code]:
        return [stored.code for stored in read_codes(self._database.read(queries.CODE_MEANINGS, [lookup_key(code)]))]

    def cases_with_code(self, code: str) -> int:
        return sum(cases for (cases,) in self._database.read(queries.CASES_WITH_CODE, [lookup_key(code)]))

    def causes_of_code(self, code: str, most: int) -> list[tuple[Node, int, tuple[int, ...]]]:
        return [read_code_cause(row) for row in self._database.read(queries.CAUSES_OF_CODE, [lookup_key(code), most])]

    def close(self) -> None:
        self._database.close()
        self.ledger.close()

    def _evidence(self, causes: Sequence[str], ranking: str, most: int) -> list[Evidence]:
        asked = to_json([lookup_key(cause) for cause in causes])
        return read_evidence(self._database.read(queries.EVIDENCE, [asked, ranking, most]))


def _json_numbers(numbers: Sequence[int]) -> str:
    return f"[{','.join(map(str, numbers))}]"
