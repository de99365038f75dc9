import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from bot.desks import Desks
from bot.settings import Settings
from bot.state.sqlite import SqliteState
from graph.site import Site
from graph.store.protocol import Store
from graph.store.sqlite import SqliteStore
from tests.bot.plant import import_into
from tests.watch.rig import SETTINGS, Plant, steady, write_log


@pytest.fixture(autouse=True)
def _without_the_developers_settings(monkeypatch: pytest.MonkeyPatch) -> None:
    for name in [name for name in os.environ if name.startswith("FAULTBOT_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def open_plant(tmp_path: Path) -> Iterator[Callable[..., Plant]]:
    """Each call is another worker of the same site."""

    def opened(store: Store | None = None, **settings: object) -> Plant:
        site = Site(stack.enter_context(closing(store or SqliteStore(tmp_path / "faultbot.db"))), tmp_path)
        if not site.store.imports():
            import_into(site, [write_log(tmp_path / "log.csv")])
        state = stack.enter_context(closing(SqliteState(tmp_path)))
        desks = Desks(site, Settings(**{"home": tmp_path, **SETTINGS, **settings}), state)
        return Plant(desks, stack.enter_context(ThreadPoolExecutor(1)))

    with ExitStack() as stack:
        yield opened


@pytest.fixture
def plant(open_plant: Callable[..., Plant], caplog: pytest.LogCaptureFixture) -> Iterator[Plant]:
    """VM-03 has run well for ten hours, and the owner is subscribed to everything."""
    plant = open_plant()
    plant.send(range(-600, 1), steady)
    plant.say("subscribe to all")
    plant.watcher.round(plant.now)
    yield plant
    assert not [record for record in caplog.get_records("call") if record.exc_info]  # a round swallows errors
