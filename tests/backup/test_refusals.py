"""Whatever goes wrong, the site and the last backup stay as they were."""

import errno
import itertools
import json
import multiprocessing
import os
import random
from contextlib import closing, contextmanager
from pathlib import Path
from zipfile import ZipFile

import pytest

from bot.backup.archive import Archive
from bot.backup.layout import MANIFEST, TABLES
from bot.backup.swap import Swap
from bot.opening import open_site
from bot.settings import Settings
from graph.site import Site
from graph.store.sqlite import SqliteStore
from nlu_models.errors import UserError
from tests.backup.sites import held, restore_into, saved


def _altered(backup: Path, path: Path, members: dict[str, str | None], **manifest: object) -> Path:
    with ZipFile(backup) as old, ZipFile(path, "w") as new:
        content = {name: old.read(name) for name in old.namelist()}
        content[MANIFEST] = json.dumps(json.loads(content[MANIFEST]) | manifest)
        for name, data in (content | members).items():
            if data is not None:
                new.writestr(name, data)
    return path


def test_a_site_with_data_is_replaced_only_when_asked(backup, other_site, empty_site):
    empty_site.store.ledger.put("person", "web:ann", {"role": "SUPERVISOR"})
    for each in (other_site, empty_site):
        with pytest.raises(UserError, match="add --replace"):
            restore_into(each, backup)


@pytest.mark.parametrize(
    ("members", "manifest", "message"),
    [
        ({}, {"format": 99, "cases": "otherwise"}, "Upgrade faultbot"),
        ({}, {"settings": {"timezone": "UTC", "language": "en", "token": "theirs"}}, "is damaged"),
        ({MANIFEST: None}, {}, "not a faultbot backup"),
        ({MANIFEST: "[]"}, {}, "is damaged"),
        ({"codes.jsonl": None}, {}, "is damaged"),
        ({"files/vocabulary.toml": None}, {}, "is damaged"),
        ({"cases.jsonl": '[0, {"number": 1}]'}, {}, "is damaged"),
        ({"ledger.jsonl": "["}, {}, "is damaged"),
        ({"files/vocabulary.toml": "["}, {}, "vocabulary.toml"),
    ],
)
def test_a_bad_archive_changes_nothing(backup, other_site, tmp_path, members, manifest, message):
    before = held(other_site)
    with pytest.raises(UserError, match=message):
        restore_into(other_site, _altered(backup, tmp_path / "bad.zip", members, **manifest), replace=True)
    assert held(other_site) == before
    assert not (other_site.home / "restoring").exists()


@pytest.mark.parametrize(
    "name", ["../x", "/x", "models/1/../../../x", "models/1/..\\..\\x", "models/1/C:x", "models/1/x\n", "faultbot.toml"]
)
def test_a_member_that_has_no_place_is_refused(backup, tmp_path, name):
    with closing(Archive(backup)) as sound:
        files = [*sound.manifest.files, name]
    with pytest.raises(UserError, match="has no place"):
        Archive(_altered(backup, tmp_path / "bad.zip", {f"files/{name}": "x"}, files=files))


def test_a_changed_or_missing_byte_is_refused_or_harmless(backup, tmp_path):
    def read(path: Path) -> list[object]:
        with closing(Archive(path)) as archive:
            return [archive.manifest, *(list(archive.rows(table)) for table in TABLES)]

    whole, sound, path, refused = backup.read_bytes(), read(backup), tmp_path / "bad.zip", 0
    chance = random.Random(1)
    for at in [*chance.sample(range(len(whole)), 200), *range(len(whole) - 200, len(whole))]:
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ chance.randrange(1, 256)]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                assert read(path) == sound
            except UserError:
                refused += 1
    assert refused > 600


def test_a_commit_that_fails_puts_the_files_and_the_ledger_back(backup, store, other_site, tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    site, change = Site(store, home), store.change
    restore_into(site, saved(other_site, tmp_path / "own.zip"), with_access=True)

    @contextmanager
    def failing():
        with change() as opened:
            yield opened
            assert (home / "models").exists(), "the exchange was made"
            raise UserError("The disk is full.")

    with monkeypatch.context() as patch, pytest.raises(UserError, match="disk is full"):
        patch.setattr(store, "change", failing)
        restore_into(site, backup, replace=True)
    assert held(site) == held(other_site)


def _restore_and_die(home: Path, backup: Path, steps: int) -> None:
    taken = itertools.count()

    def mortal(method):
        return lambda *arguments, **options: os._exit(9) if next(taken) == steps else method(*arguments, **options)

    Path.rename, Path.unlink = mortal(Path.rename), mortal(Path.unlink)
    SqliteStore.stamp = mortal(SqliteStore.stamp)
    restore_into(Site(SqliteStore(home / "faultbot.db"), home), backup, replace=True)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_step_leaves_the_old_site_or_the_new(site, backup, other_site):
    old, new, home, outcomes = held(other_site), held(site), other_site.home, []
    while "new" not in outcomes:
        other_site.store.close()  # a connection must not cross a fork
        child = multiprocessing.get_context("fork").Process(target=_restore_and_die, args=(home, backup, len(outcomes)))
        child.start()
        child.join()
        assert child.exitcode == 9
        with open_site(Settings(home=home)) as reopened:
            found = held(reopened)
        assert found in (old, new)
        assert not (home / "restoring").exists()
        outcomes.append("old" if found == old else "new")
    assert outcomes.count("old") > 8


def test_a_running_restore_is_left_alone(backup, other_site):
    running = Swap(other_site.store, other_site.home)
    with pytest.raises(UserError, match="Another restore"), running.prepared():
        Swap(other_site.store, other_site.home).recover()
        assert running.new.exists()
        restore_into(other_site, backup, replace=True)


def test_the_last_backup_outlives_one_that_fails(site, empty_site, other_site, tmp_path, monkeypatch):
    (folder := tmp_path / "backups").mkdir()
    last = saved(site, folder / "site.zip")
    before = last.read_bytes()
    with pytest.raises(UserError, match="nothing to back up"):
        saved(empty_site, last)
    (other_site.home / "vocabulary.toml").write_text("[")
    with pytest.raises(UserError, match="could not be restored"):
        saved(other_site, last)

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        saved(site, last)
    assert {path: path.read_bytes() for path in folder.iterdir()} == {last: before}


@pytest.mark.parametrize(("name", "message"), [("log.csv", "left alone"), (".", "is a folder"), ("a/b", "no folder")])
def test_only_a_backup_is_overwritten(site, tmp_path, name, message):
    (tmp_path / "log.csv").write_text("a year of repairs")
    with pytest.raises(UserError, match=message):
        saved(site, tmp_path / name)
    assert (tmp_path / "log.csv").read_text() == "a year of repairs"
