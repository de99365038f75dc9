from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from bot.desks import Desks
from bot.opening import open_desks
from bot.settings import Settings
from tests.bot.conftest import _without_the_developers_settings, start_server  # noqa: F401
from tests.bot.plant import import_into, write_plant


@contextmanager
def plant_in(home: Path) -> Iterator[Desks]:
    with open_desks(Settings(home=home, language="en")) as desks:
        import_into(desks.site, write_plant(home))
        yield desks


@pytest.fixture(scope="module")
def desks(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Desks]:
    with plant_in(tmp_path_factory.mktemp("home")) as opened:
        yield opened
