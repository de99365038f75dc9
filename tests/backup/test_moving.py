"""Backing up and restoring, when all goes well."""

import json
import tomllib
from contextlib import closing
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

from bot.backup.archive import Archive
from bot.people import People
from bot.settings import Settings
from graph.importing import undo
from graph.site import Site
from tests.backup.sites import held, restore_into, saved, seen


def test_a_site_moves_to_either_store_and_back_with_the_same_answers(site, backup, store, empty_site, tmp_path):
    original = seen(site)
    assert "Bearing worn" in original["replies"][1].text, "the vocabulary counts"
    assert {"curation", "counter", "person"} <= {kind for kind, *_ in original["ledger"]}
    (home := tmp_path / "moved").mkdir()
    moved = Site(store, home)
    restore_into(moved, backup)
    assert seen(moved) == original

    restore_into(empty_site, saved(moved, tmp_path / "back.zip"))
    assert seen(empty_site) == original
    for each in (moved, empty_site):
        with each.change() as change:
            undo(change, None)
        assert each.store.cases_labelled("WO-1")[0].case.cause == "Bearing worn"


def test_replacing_leaves_nothing_of_the_old_site(site, backup, other_site):
    (other_site.home / "notes.txt").write_text("not faultbot's")
    restore_into(other_site, backup, replace=True)
    assert held(other_site) == held(site)
    assert (other_site.home / "notes.txt").exists()
    assert not (other_site.home / "restoring").exists()


def test_what_an_idle_server_notes_is_not_data(site, backup, empty_site):
    empty_site.advisor()
    empty_site.store.ledger.put("watcher", "log", {})
    restore_into(empty_site, backup)
    assert held(empty_site) == held(site)


def test_both_commands_work_while_the_bot_runs(backup, other_site, faultbot, start_server, tmp_path):
    home, own = str(other_site.home), str(tmp_path / "own.zip")
    address, _ = start_server("serve", FAULTBOT_HOME=home)

    def answer() -> str:
        with build_opener(ProxyHandler({})).open(
            f"{address}/webhooks/rest/webhook", b'{"message": "whirligig noisy"}'
        ) as r:
            return json.load(r)[0]["text"]

    def comes_to_say(cause: str) -> bool:
        """The last index serves for as long as another thread is loading the new one."""
        return any(cause in answer() for _ in range(1000))

    assert "Blade bent" in answer()
    assert b"Saved 2 cases" in faultbot("backup", own, FAULTBOT_HOME=home).stdout
    assert b"Restored 35 cases" in faultbot("restore", str(backup), "--replace", FAULTBOT_HOME=home).stdout
    assert comes_to_say("Bearing worn")
    restore_into(other_site, tmp_path / "own.zip", replace=True)
    assert comes_to_say("Blade bent")


def test_the_plants_settings_travel_and_no_secret_does(other_site, tmp_path):
    plant = 'timezone = "Asia/Shanghai"\nlanguage = "en"\n[warnings.limits."*"."温度"]\nhigh = 80.0\n'
    (other_site.home / "faultbot.toml").write_text(f'token = "hunter2"\n{plant}[neo4j]\npassword = "hunter2"', "utf-8")
    other_site.store.ledger.put("secret", "rasa", {"key": "hunter2"})
    token, path = People(other_site.store.ledger).new_token("web:bo"), tmp_path / "own.zip"
    saved(other_site, path)
    with ZipFile(path) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert b"hunter2" not in everything
    assert token.encode() not in everything
    assert path.stat().st_mode & 0o777 == 0o600

    file = tmp_path / "new" / "faultbot.toml"
    file.parent.mkdir()
    with closing(Archive(path)) as archive:
        settings = archive.manifest.settings
    settings.offer(Settings(home=file.parent, timezone="UTC"))
    assert tomllib.loads(file.read_text("utf-8")) == tomllib.loads(plant)
    file.write_text('timezone = "UTC"')
    assert "differ from this site's (timezone, warnings)" in settings.offer(Settings(home=file.parent))
    assert file.read_text() == 'timezone = "UTC"'
    assert tomllib.loads(file.with_suffix(".restored.toml").read_text("utf-8")) == tomllib.loads(plant)
