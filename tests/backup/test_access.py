"""A restore gives nobody access that was withdrawn after the backup, and cites no case of the replaced log."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from actions.asker import Role
from bot.backup.access import merge_ledgers
from bot.people import People, Person
from graph.site import Site
from tests.backup.sites import restore_into, saved
from tests.bot.plant import HEADER, import_into, write_table

NORTH = frozenset({"North"})


@pytest.fixture
def staffed(store, tmp_path):
    """Return a site, its people, their tokens, and a backup that holds those."""
    (home := tmp_path / "staffed").mkdir()
    site, people = Site(store, home), People(store.ledger)
    row = ("WO-1", "2026-01-02", "F-01", "", "Fan noisy", "Blade bent", "Replaced blade", "")
    import_into(site, [write_table(tmp_path / "log.csv", [HEADER, row])])
    tokens = {}
    for name in ("ann", "bo", "cy"):
        people.set(Person(f"web:{name}", Role.SUPERVISOR))
        tokens[name] = people.new_token(f"web:{name}")
    return site, people, tokens, saved(site, tmp_path / "staffed.zip")


def test_replace_keeps_every_revocation(staffed):
    site, people, tokens, backup = staffed
    new_token = people.new_token("web:ann")
    people.remove("web:bo")
    people.set(Person("web:cy", Role.TECHNICIAN, NORTH))
    site.store.ledger.next_number("record")
    expected = people.all()
    report = restore_into(site, backup, replace=True)
    assert [people.holder_of(token) for token in (*tokens.values(), new_token)] == [None, None, "web:cy", "web:ann"]
    assert people.all() == expected
    assert people.person("web:bo").role == Role.OUTSIDER
    assert (report.skipped_roles, report.skipped_tokens) == (("web:bo", "web:cy"), ("web:bo",))
    assert site.store.ledger.next_number("record") == 2


@pytest.mark.parametrize("with_access", [False, True])
def test_empty_site_gets_the_roles_and_no_token_unless_asked(staffed, empty_site, with_access):
    _, people, tokens, backup = staffed
    report = restore_into(empty_site, backup, with_access=with_access)
    restored = People(empty_site.store.ledger)
    assert restored.all() == people.all()
    assert (restored.holder_of(tokens["ann"]) == "web:ann") == with_access
    assert report.skipped_tokens == (() if with_access else ("web:ann", "web:bo", "web:cy"))


def test_ledger_older_than_the_backup_revives_nothing(staffed, empty_site, tmp_path):
    """A site that moves back from Neo4j finds its former SQLite ledger in the data directory."""
    site, people, tokens, backup = staffed
    restore_into(empty_site, backup, with_access=True)
    people.new_token("web:ann")
    people.remove("web:bo")
    restore_into(empty_site, saved(site, tmp_path / "later.zip"), replace=True)
    restored = People(empty_site.store.ledger)
    assert [restored.holder_of(token) for token in tokens.values()] == [None, None, "web:cy"]
    assert [person.id for person in restored.all()] == ["web:ann", "web:cy"]


def test_token_replaced_by_a_version_that_stored_no_time_stays_revoked():
    revision = ("people", "limits", {"any": False, "count": 1})
    backup, current = ([revision, ("token", key, {"person": "web:ann"})] for key in ("revoked", "new"))
    assert merge_ledgers(backup, current, with_access=False)[0] == current


def test_index_of_the_replaced_log_does_not_serve_while_the_new_one_loads(backup, other_site, monkeypatch):
    old_advisor = other_site.advisor()
    restore_into(other_site, backup, replace=True)
    load, is_loading, may_load = other_site._load, threading.Event(), threading.Event()

    def load_when_allowed():
        is_loading.set()
        may_load.wait(30)
        return load()

    monkeypatch.setattr(other_site, "_load", load_when_allowed)
    with ThreadPoolExecutor(1) as executor:
        executor.submit(other_site.load)
        is_loading.wait(30)
        threading.Timer(0.2, may_load.set).start()
        assert other_site.advisor() is not old_advisor
