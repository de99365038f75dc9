"""A site that has a little of everything, and all that can be seen of one."""

from contextlib import closing
from datetime import datetime
from pathlib import Path

from actions.asker import Role
from bot.backup.access import AccessReport
from bot.backup.archive import Archive
from bot.backup.layout import READINGS, kept_entries, kept_files
from bot.backup.restoring import restore
from bot.backup.saving import back_up
from bot.dialogue import Dialogue
from bot.people import People, Person
from bot.readings.store import Readings
from bot.settings import Settings
from graph.case import Case
from graph.curation import merge
from graph.recording import record
from graph.site import Site
from nlu_models.serving.registry import Version
from tests.bot.plant import HEADER, desks_of, import_into, write_plant, write_table
from tests.store.samples import contents_of

NOW = datetime(2026, 6, 1)
QUESTIONS = ("pump noisy", "the whirligig is noisy", "主轴异响", "E305", "WO-1", "R-1", "faults by asset this year")


def furnish(site: Site, logs: Path) -> None:
    (site.home / "vocabulary.toml").write_text('[parts]\n"pump" = ["whirligig"]\n')
    (site.home / "columns.json").write_text('{"Machine": "asset"}')
    import_into(site, write_plant(logs))
    corrected = ("WO-1", "2026-01-02", "P-01", "", "Pump noisy", "Bearing dry", "Greased bearing", "")
    import_into(site, [write_table(logs / "log.csv", [HEADER, corrected])])
    told = Case("R-1", asset="VM-01", symptom="主轴异响", cause="皮带松", repair="调整皮带", recorded_by="web:ann")
    record(site, told, NOW)
    with closing((desks := desks_of(site)).state):
        cards = Dialogue(desks).respond("pump noisy", {}).reply.cards
    merge(site, [card["key"] for card in cards[1:3]], "web:ann")
    People(site.store.ledger).set(Person("web:ann", Role.SUPERVISOR, None, "Ann"))
    Readings(site.home).add({("P-01", "heat"): [(60, 41.5), (120, 42.0)]}, keep=1000)
    (trained := site.registry.root / "new").mkdir(parents=True)
    site.registry.serve(site.registry.add(trained, Version(["ranker"], "2026-06-01", "the log", {})))
    site.registry.roll_back()


def seen(site: Site) -> dict[str, object]:
    with closing((desks := desks_of(site)).state):
        dialogue = Dialogue(desks)
        return {"replies": [dialogue.respond(text, {}, now=NOW).reply for text in QUESTIONS]} | held(site)


def held(site: Site) -> dict[str, object]:
    readings = Readings(site.home)
    return {
        "stamp": site.store.stamp(),
        "index": (site.home / "index" / f"{site.store.stamp()}.npz").exists(),
        "contents": contents_of(site.store),
        "ledger": [row for row in kept_entries(site.store.ledger) if row[0] != "unanswered"],  # asking adds to it
        "files": {name: (site.home / name).read_bytes() for name in kept_files(site.home) if name != READINGS},
        "readings": {source: readings.latest(source.id, 1e10, 100) for source in readings.sources()},
    }


def saved(site: Site, path: Path) -> Path:
    back_up(site, Settings(home=site.home), path)
    return path


def restore_into(site: Site, path: Path, replace: bool = False, with_access: bool = False) -> AccessReport:
    with closing(Archive(path)) as archive:
        return restore(archive, site.store, site.home, replace, with_access=with_access)
