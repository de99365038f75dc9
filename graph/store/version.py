"""Format versions. The first is 1, and each step of migration leads to the next."""

import sqlite3
from collections.abc import Sized
from pathlib import Path

from nlu_models.errors import UserError


def latest(steps: Sized) -> int:
    return 1 + len(steps)


def refuse_newer(version: int, known: int, place: str) -> None:
    if version > known:
        raise UserError(
            f"{place} was written by a newer faultbot (format {version}; this one reads {known}). Upgrade faultbot."
        )


def mark_format(file: sqlite3.Connection, version: int, path: Path) -> None:
    """For a SQLite file outside the store, which has had only one format."""
    found = file.execute("PRAGMA user_version").fetchone()[0]
    refuse_newer(found, version, str(path))
    if not found:
        file.execute(f"PRAGMA user_version = {version}")
