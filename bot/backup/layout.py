"""What a backup holds: a zip file of JSON lines, and of files from the data folder."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter

from bot.backup.site_settings import SiteSettings
from graph import import_attempts
from graph.case import Import, StoredCase, StoredCode
from graph.site import RESTORE_ENTRY
from graph.store.ledger import Entry, Ledger

FORMAT_VERSION = 2
MANIFEST = "faultbot-backup.json"
FILES = "files/"
READINGS = "readings.db"

# What is kept of the data folder. The rest is rebuilt, short-lived, secret or not ours.
SINGLE_FILES = ("vocabulary.toml", "columns.json", "labels.jsonl", READINGS)
FOLDERS = ("models", "forecasts")
_POINTER = "models/serving.json"
_IN_A_VERSION = re.compile(rf"({'|'.join(FOLDERS)})/[0-9]+(/\w([\w .-]*\w)?)+")
# Ledger entries that a server makes by itself when they are missing: a signing key, and bookmarks.
_REMADE = ("secret", "watcher", import_attempts.LEDGER_KIND, RESTORE_ENTRY[0])


class Manifest(BaseModel, frozen=True):
    format: int
    made: datetime
    cases: int
    next_import: int
    files: list[str]
    settings: SiteSettings


@dataclass(frozen=True)
class Table[T]:
    name: str
    row: TypeAdapter[T]


_ROWS = ConfigDict(extra="forbid", ser_json_inf_nan="constants")
IMPORTS = Table("imports.jsonl", TypeAdapter(Import))
CASES = Table("cases.jsonl", TypeAdapter(tuple[int, StoredCase], config=_ROWS))
CODES = Table("codes.jsonl", TypeAdapter(tuple[int, StoredCode], config=_ROWS))
LEDGER = Table("ledger.jsonl", TypeAdapter(tuple[str, str, Entry], config=_ROWS))
TABLES: tuple[Table[Any], ...] = (IMPORTS, CASES, CODES, LEDGER)


def is_kept(name: str) -> bool:
    """No name that passes can lead out of the data folder, on any system."""
    return name in (*SINGLE_FILES, _POINTER) or bool(_IN_A_VERSION.fullmatch(name))


def kept_files(home: Path) -> Iterator[str]:
    """The pointer comes before the versions are listed, so whichever it names is among them."""
    yield from (name for name in (*SINGLE_FILES, _POINTER) if (home / name).is_file())
    for folder in FOLDERS:
        for path in sorted((home / folder).glob("*/**/*")):
            if _IN_A_VERSION.fullmatch(name := path.relative_to(home).as_posix()) and path.is_file():
                yield name


def kept_entries(ledger: Ledger) -> list[tuple[str, str, Entry]]:
    return [row for row in ledger.entries() if row[0] not in _REMADE]


def has_data(imports: list[Import], last_case: int, ledger: Ledger, home: Path) -> bool:
    return bool(imports or last_case or kept_entries(ledger) or next(kept_files(home), None))
