"""Upgrading a store, with steps that exist only here."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from bot.readings.store import Readings
from bot.state.sqlite import SqliteState
from graph.store.neo4j import migrations as neo4j_migrations
from graph.store.neo4j.server import Server
from graph.store.sqlite import SqliteStore
from graph.store.sqlite import migrations as sqlite_migrations
from nlu_models.errors import UserError
from tests.neo4j_server import DATABASE, PASSWORD, USER
from tests.store.samples import CASES, cases_of, imported


class Cut(Exception):
    pass


def _cut(_):
    raise Cut


@pytest.fixture
def steps(store):
    """Where a newer program has more."""
    kept = sqlite_migrations.STEPS["schema.sql"] if isinstance(store, SqliteStore) else neo4j_migrations.STEPS
    imported(store, CASES)
    real = len(kept)
    yield kept
    del kept[real:]


def _appending(text: str):
    def step(way):
        if isinstance(way, sqlite3.Connection):
            way.execute("UPDATE cases SET cause = cause || ?", (text,))
        else:
            way.write("MATCH (n:FaultbotCase) SET n.cause = n.cause + $text", text=text)

    return step


def test_each_step_runs_once_and_in_order_though_workers_start_together(store, open_store, steps):
    steps += [_appending(" a"), _appending(" b")]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda _: open_store().close(), range(4)))
    assert cases_of(store)[3].cause == "belt slack a b"


def test_an_upgrade_that_was_cut_short_is_finished_by_the_next_start(store, open_store, steps):
    steps += [_appending(" a"), _cut]
    with pytest.raises(Cut):
        open_store()
    assert cases_of(store)[3].cause == ("belt slack" if isinstance(store, SqliteStore) else "belt slack a")
    steps[-1] = _appending(" b")
    open_store().close()
    assert cases_of(store)[3].cause == "belt slack a b"


def test_the_older_program_refuses_what_has_been_upgraded(open_store, steps):
    steps.append(_appending(" a"))
    open_store().close()
    steps.pop()
    with pytest.raises(UserError, match="Upgrade faultbot"):
        open_store()


@pytest.mark.parametrize("open_store", ["neo4j"], indirect=True)
def test_the_older_program_keeps_out_of_a_half_upgraded_neo4j(store, open_store, steps, neo4j_uri):
    steps.append(_cut)
    with pytest.raises(Cut):
        open_store()
    steps.pop()
    for use in (open_store, lambda: imported(store, CASES), lambda: store.ledger.put("note", "1", {})):
        with pytest.raises(UserError, match="Upgrade faultbot"):
            use()
    with closing(Server(neo4j_uri, USER, PASSWORD, DATABASE)) as server:
        assert server.run("MATCH (n:FaultbotEntry) RETURN n") == []


def test_sqlites_ledger_has_a_version_of_its_own(tmp_path, monkeypatch):
    with closing(SqliteStore(tmp_path / "store.db")) as older:
        older.ledger.put("note", "1", {"text": "lock out"})
        monkeypatch.setitem(
            sqlite_migrations.STEPS,
            "ledger.sql",
            [*sqlite_migrations.STEPS["ledger.sql"], lambda db: db.execute("UPDATE entries SET kind = 'safety'")],
        )
        with closing(SqliteStore(tmp_path / "store.db")) as newer:
            assert newer.ledger.entries() == [("safety", "1", {"text": "lock out"})]
        with pytest.raises(UserError, match=r"ledger\.db was written by a newer"):
            older.ledger.put("note", "2", {})


@pytest.mark.parametrize(
    ("name", "use"),
    [
        ("conversations.db", lambda home: SqliteState(home).close()),
        ("readings.db", lambda home: Readings(home).add({("P-01", "heat"): [(60, 41.5)]}, keep=1000)),
    ],
)
def test_the_other_files_have_versions_too(tmp_path, name, use):
    use(tmp_path)
    with closing(sqlite3.connect(tmp_path / name)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(UserError, match="Upgrade faultbot"):
        use(tmp_path)
