import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing

import pytest

from bot.opening import open_state
from bot.settings import Settings
from bot.state.protocol import State
from tests.redis_server import RedisServer, running_redis


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path) -> None:
    for name in [name for name in os.environ if name.startswith("FAULTBOT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FAULTBOT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("FAULTBOT_LANGUAGE", "en")


@pytest.fixture
def redis_server(monkeypatch, _own_settings) -> Iterator[RedisServer]:
    """The settings then name it."""
    with running_redis() as server:
        monkeypatch.setenv("FAULTBOT_REDIS__URL", server.url)
        yield server


@pytest.fixture(params=["sqlite", "redis"])
def back_end(request) -> RedisServer | None:
    return request.getfixturevalue("redis_server") if request.param == "redis" else None


@pytest.fixture
def reopen() -> Iterator[Callable[[], State]]:
    """Opens the state that the settings name, as another worker would."""
    with ExitStack() as opened:
        yield lambda: opened.enter_context(closing(open_state(Settings())))


@pytest.fixture
def state(back_end, reopen) -> State:
    return reopen()


@pytest.fixture
def hurried(monkeypatch) -> None:
    monkeypatch.setattr("bot.delivery.sending._FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setattr("bot.delivery.receiving._PATIENCE_SECONDS", 60)
