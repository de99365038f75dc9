"""Imports texts as files, without building a graph."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from graph.case import Case
from graph.importing import ImportOptions, Report, import_files, undo
from graph.reading.logs import ReadOptions, read_log
from graph.store.protocol import Store


@dataclass
class Desk:
    store: Store
    folder: Path

    def add(self, *texts: str, name: str = "log.csv", **options: Any) -> tuple[int, int, int]:
        """How many rows were added, updated and unchanged."""
        total = self.import_texts(*texts, name=name, **options).total
        return total.added, total.updated, total.unchanged

    def import_texts(
        self, *texts: str, name: str = "log.csv", overwrite: bool = False, remove_missing: bool = False, **options: Any
    ) -> Report:
        logs = []
        for text in texts:
            (self.folder / name).write_text(text, "utf-8")
            logs.append(read_log(self.folder / name, ReadOptions(**options)))
        with self.store.change() as change:
            return import_files(change, logs, datetime(2024, 6, 1), ImportOptions(overwrite, remove_missing))

    def undo(self, number: int | None = None) -> None:
        with self.store.change() as change:
            undo(change, number)

    @property
    def cases(self) -> list[Case]:
        return [stored.case for stored in self.store.all_cases()]
