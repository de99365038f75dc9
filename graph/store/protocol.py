"""What a store must do. One contract suite holds SQLite and Neo4j to it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from graph.case import Code, Import, StoredCase, StoredCode
from graph.model import Amendment, Evidence, Graph, Link, Node
from graph.store.figures import Figures
from graph.store.ledger import Ledger


@dataclass(frozen=True, slots=True)
class Contents:
    """All of a store but its graph and ledger. Each row comes with the import that replaced it, or 0 if none has."""

    next_import: int
    imports: Sequence[Import]
    cases: Iterable[tuple[int, StoredCase]]  # the current ones by number, then the others by number and import
    codes: Iterable[tuple[int, StoredCode]]  # by that import, then code and model


class CaseChange(Protocol):
    """One all-or-nothing write. Its reads see its own writes; nobody else does until it ends without an error."""

    def cases(self) -> Iterator[StoredCase]:
        """All cases, by number."""

    def cases_near(self, first: datetime, last: datetime, labels: Sequence[str]) -> list[StoredCase]:
        """By number: those reported from first to last, those with no date, and those with one of the labels."""

    def codes(self) -> Iterator[StoredCode]: ...

    def imports(self) -> list[Import]:
        """The imports that have not been undone, oldest first."""

    def next_import_number(self) -> int:
        """Never that of an earlier import, undone or not."""

    def add_import(self, record: Import, cases: Iterable[StoredCase], codes: Iterable[Code]) -> None:
        """A case with a known number, or a known code and model, replaces the old one, which is kept for undo."""

    def remove_imported_cases(self, import_number: int, numbers: Sequence[int]) -> None:
        """Remove cases as part of an import that this change has added. Undoing the import restores them."""

    def undo_import(self, number: int) -> None:
        """Remove what the import wrote and bring back what it replaced. No later import may build on it."""

    def last_case_number(self) -> int: ...

    def next_case_number(self) -> int:
        """Return a number above that of every case that this store has held, including removed ones."""

    def add_case(self, stored: StoredCase) -> None:
        """Write a case outside any import, or overwrite the current version of one without changing `written_by`."""

    def remove_case(self, number: int) -> None: ...


class Change(CaseChange, Protocol):
    def contents(self) -> Contents:
        """Its rows can be read once, before the change ends."""

    def replace_contents(self, contents: Contents) -> None:
        """The change's first write."""

    def replace_graph(self, graph: Graph) -> None: ...

    def amend_graph(self, amendment: Amendment) -> None:
        """The change's last write, in place of `replace_graph`."""


class Store(Protocol):
    """Safe to call from several threads and processes. Reading never waits for a change."""

    @property
    def ledger(self) -> Ledger: ...

    @property
    def figures(self) -> Figures: ...

    def change(self) -> AbstractContextManager[Change]:
        """One change runs at a time: a second waits its turn."""

    def check_writable(self) -> None:
        """Raise UserError if a test write to the cases or the ledger fails. It does not wait for a running change."""

    def stamp(self) -> str:
        """The graph's stamp; empty before there is a graph."""

    def imports(self) -> list[Import]: ...

    def all_cases(self) -> Iterator[StoredCase]:
        """By number."""

    def cases(self, numbers: Sequence[int]) -> list[StoredCase]:
        """In the order asked, without those that do not exist."""

    def cases_labelled(self, label: str) -> list[StoredCase]:
        """By number, ignoring letter case. Two logs may use the same id."""

    def recorded_cases(self) -> list[StoredCase]:
        """Return the repairs recorded in chat and the work orders into which any were merged, by number."""

    def links(self, numbers: Sequence[int]) -> list[Link]:
        """The links of these cases, in the order that the graph gave them."""

    def repairs(self, causes: Sequence[str], most: int) -> list[Evidence]:
        """Each cause with its `most` commonest repairs, in the order asked, without those that do not exist."""

    def symptoms(self, causes: Sequence[str], most: int) -> list[Evidence]:
        """The same for the symptoms that suggest each cause."""

    def code_meanings(self, code: str) -> list[Code]:
        """By model."""

    def cases_with_code(self, code: str) -> int: ...

    def causes_of_code(self, code: str, most: int) -> list[tuple[Node, int, tuple[int, ...]]]:
        """The commonest causes of the cases that raised the code, then by key: (cause, cases, the last five)."""

    def close(self) -> None: ...
