"""Numbered model versions in a folder, and which of them serve."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal, Self

from nlu_models.errors import UserError

# A "ranker" version holds no files: it records that ranking by topics did better, and is refitted with the graph.
Job = Literal["extractor", "classifier", "roles", "ranker"]
# By measure, then by variant: {"macro-F1": {"as served": 0.93, "linear model": 0.90}}.
Figures = dict[str, dict[str, float]]

_VERSION_FILE = "version.json"


@dataclass(frozen=True, slots=True)
class Version:
    jobs: list[Job]
    trained_at: str
    source: str  # what it learned from, in words
    held_back: Figures
    dev: Figures = field(default_factory=dict)


class Registry:
    """A version never changes once it is added. Only the pointer to the serving ones does, by an atomic rename."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._pointer = root / "serving.json"

    @classmethod
    def in_home(cls, home: Path) -> Self:
        return cls(home / "models")

    def folder(self, number: int) -> Path:
        return self.root / str(number)

    def versions(self) -> dict[int, Version]:
        numbers = [path.parent.name for path in self.root.glob(f"*/{_VERSION_FILE}")]
        return {number: self.version(number) for number in sorted(map(int, filter(str.isdecimal, numbers)))}

    def version(self, number: int) -> Version:
        path = self.folder(number) / _VERSION_FILE
        try:
            return Version(**json.loads(path.read_bytes()))
        except FileNotFoundError:
            raise UserError(f"There is no model version {number}. `faultbot models` lists them.") from None
        except ValueError, TypeError:
            raise UserError(f"{path} is damaged. Delete its folder, and train again.") from None

    def add(self, trained: Path, version: Version) -> int:
        """Moves in a finished model folder from the same file system. It does not serve yet."""
        (trained / _VERSION_FILE).write_text(json.dumps(asdict(version), indent=2), encoding="utf-8")
        with self._lock():
            number = 1 + max((int(path.name) for path in self.root.iterdir() if path.name.isdecimal()), default=0)
            trained.rename(self.folder(number))
        return number

    def serving(self) -> dict[Job, int]:
        """One small file is read, so a server can ask as often as it likes."""
        history = self._history()
        return history[-1] if history else {}

    def serve(self, number: int) -> None:
        """Switches all of the version's jobs to it."""
        self.switch(self.serving() | dict.fromkeys(self.version(number).jobs, number))

    def switch(self, versions: Mapping[Job, int]) -> None:
        """Makes these serve and no others, in one step, which one rollback undoes."""
        if versions != self.serving():
            with self._lock():
                self._write([*self._history(), dict(versions)])

    def roll_back(self) -> None:
        """Undoes the last switch, and further ones if they lead back to a version that has been deleted."""
        if not self.serving():
            raise UserError("No trained model is serving, so there is nothing to roll back.")
        with self._lock():
            history = self._history()[:-1]
            while history and not all(self.folder(number).is_dir() for number in history[-1].values()):
                history.pop()
            self._write(history)

    def _history(self) -> list[dict[Job, int]]:
        try:
            history: list[dict[Job, int]] = json.loads(self._pointer.read_bytes())
        except FileNotFoundError, NotADirectoryError:
            return []
        except ValueError:
            raise UserError(f"{self._pointer} is damaged. Delete it, then run `faultbot models use VERSION`.") from None
        return history

    def _write(self, history: list[dict[Job, int]]) -> None:
        draft = self._pointer.with_suffix(".new")
        draft.write_text(json.dumps(history), encoding="utf-8")
        draft.replace(self._pointer)

    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # slow to load, and answering has no use for it

        return FileLock(self.root / "registry.lock")
