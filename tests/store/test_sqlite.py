"""What only the SQLite store has: a file."""

import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from graph.store.sqlite import SqliteStore
from graph.store.sqlite.change import SqliteChange
from nlu_models.errors import UserError
from tests.store.samples import CASES, GRAPH, change_everything, everything, imported


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "数据 #1?" / "store.db"


def _execute(path: Path, statement: str) -> None:
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def test_only_the_owner_can_read_the_files(path: Path) -> None:
    with closing(SqliteStore(path)) as store:
        store.stamp()
        imported(store, CASES)
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()}
    names = ("store.db", "store.db-wal", "store.db-shm", "store.db.lock", "store.ledger.db")
    assert modes == dict.fromkeys(names, 0o600)


def test_a_newer_format_is_refused(path: Path) -> None:
    with closing(SqliteStore(path)) as running:
        _execute(path, "PRAGMA user_version = 99")
        with pytest.raises(UserError, match="Upgrade faultbot"):
            SqliteStore(path)
        with pytest.raises(UserError, match="Upgrade faultbot"):
            imported(running, CASES)


def test_another_programs_database_is_left_alone(path: Path) -> None:
    path.parent.mkdir()
    _execute(path, "CREATE TABLE theirs (x)")
    before = path.read_bytes()
    with pytest.raises(UserError, match="another program's"):
        SqliteStore(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("intact", [0, 4096])
def test_a_damaged_file_is_named(path: Path, intact: int) -> None:
    SqliteStore(path).close()
    content = path.read_bytes()
    path.write_bytes(content[:intact].ljust(len(content), b"x"))
    with pytest.raises(UserError, match=r"store\.db is damaged"):
        SqliteStore(path).stamp()


def test_a_folder_that_cannot_be_made_is_named(path: Path) -> None:
    path.parent.touch()
    with pytest.raises(UserError, match="cannot be created"):
        SqliteStore(path)


def test_a_full_disk_is_named_and_changes_nothing(path: Path) -> None:
    with closing(SqliteStore(path)) as store:
        imported(store, CASES, graph=GRAPH)
        before = everything(store)
        with pytest.raises(UserError, match="disk is full"), store.change() as change:
            assert isinstance(change, SqliteChange)
            change._connection.execute("PRAGMA max_page_count = 1")  # gives the same error as a full disk
            change_everything(change)
        assert everything(store) == before
