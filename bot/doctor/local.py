"""The data folder, both stores and the models. Nothing here rebuilds the graph."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing

from bot.delivery.failures import Failures
from bot.delivery.service import Diagnostic
from bot.opening import open_site, open_state
from bot.readings.store import Readings
from bot.settings import Settings
from graph.store.sqlite.database import check_file_writable
from nlu_models.serving.registry import Registry
from nlu_models.serving.serving_models import ServingModels
from nlu_models.vocabulary import read_site_terms

LEAST_FREE_BYTES = 200_000_000


def data_folder(settings: Settings) -> Iterator[Diagnostic]:
    home = settings.home
    try:
        home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home).close()
    except OSError as error:
        cure = "Let this user write to it, or set FAULTBOT_HOME to another."
        yield Diagnostic(False, f"Cannot write to {home} ({error.strerror}). {cure}")
        return
    free = shutil.disk_usage(home).free
    has_room = free >= LEAST_FREE_BYTES
    yield Diagnostic(
        has_room, f"{home} has {free / 1e9:.1f} GB free." + ("" if has_room else " Make room on its disk.")
    )
    if terms := read_site_terms(home / "vocabulary.toml"):
        yield Diagnostic(True, f"Terms in vocabulary.toml: {len(terms):,}.")


def cases(settings: Settings) -> Iterator[Diagnostic]:
    with open_site(settings) as site:
        count = len(site.store.imports())
        site.store.ledger.get("person", "")  # a file of its own, on SQLite
        site.store.check_writable()
    held = f"Imports: {count:,}." if count else "It has no cases yet. Add some with: faultbot import FILE"
    yield Diagnostic(True, f"{'Neo4j' if settings.neo4j.uri else 'SQLite'} answers. {held}")


def state(settings: Settings) -> Iterator[Diagnostic]:
    with closing(open_state(settings)) as opened:
        opened.check_writable()
        waiting = sum(opened.queues.lengths().values())
        yield Diagnostic(True, f"{'Redis' if settings.redis.url else 'SQLite'} answers. Messages waiting: {waiting:,}.")
        yield from (Diagnostic(False, concern) for concern in opened.concerns())
        if failures := Failures(opened).all():
            yield Diagnostic(False, f"Messages that could not be sent: {len(failures):,}. See: faultbot outbox")


def check_readings(settings: Settings) -> Iterator[Diagnostic]:
    if (path := Readings(settings.home).path).exists():
        check_file_writable(path)
        yield Diagnostic(True, f"{path} can be written.")


def models(settings: Settings) -> Iterator[Diagnostic]:
    registry = Registry.in_home(settings.home)
    ServingModels(registry).predict(["probe"])
    serving = ", ".join(f"{job} {number}" for job, number in registry.serving().items())
    yield Diagnostic(True, f"These versions load: {serving}." if serving else "None is trained, so the rules answer.")
