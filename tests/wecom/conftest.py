import asyncio
import logging
import os
from contextlib import suppress

import pytest

from bot import drawing
from bot.channels.wecom.app import App
from bot.channels.wecom.robot import Robot
from bot.channels.wecom.robot_connection import Timing
from bot.channels.wecom.webhook import Webhook
from bot.settings.wecom import WecomAppSettings, WecomRobotSettings, WecomWebhookSettings
from tests.wecom import api_standin, robot_standin
from tests.wecom.samples import FILES


@pytest.fixture(autouse=True)
def _without_the_developers_settings(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("FAULTBOT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FAULTBOT_HOME", str(tmp_path))


@pytest.fixture(autouse=True)
def _no_secret_is_logged(caplog):
    caplog.set_level(logging.DEBUG)
    yield
    logged = "\n".join(map(logging.Formatter().format, caplog.get_records("call")))
    secrets = [robot_standin.SECRET, api_standin.SECRET, api_standin.TOKEN, api_standin.AES_KEY]
    assert [secret for secret in [*secrets, *api_standin.KEYS.values(), "access_token="] if secret in logged] == []


@pytest.fixture
def sample_files(monkeypatch):
    """Attachments of set sizes, which no real drawer gives."""

    async def draw(attachment):
        return FILES[attachment["name"]]

    monkeypatch.setattr(drawing, "draw", draw)


class Heard(list):
    def __init__(self):
        self.keys = []

    async def __call__(self, key, message):
        self.keys.append(key)
        self.append(message)


@pytest.fixture
def heard():
    return Heard()


@pytest.fixture
async def api():
    async with api_standin.ApiStandIn() as standin:
        yield standin


@pytest.fixture
async def wecom():
    async with robot_standin.RobotStandIn() as standin:
        yield standin


@pytest.fixture
async def app(api):
    service = App(WecomAppSettings(**api.settings()))
    yield service
    await service.close()


@pytest.fixture
async def webhook(api):
    service = Webhook(WecomWebhookSettings(**api.webhook_settings()))
    yield service
    await service.close()


@pytest.fixture
async def start_robot(wecom, heard, tmp_path):
    tasks = []

    def start(timing=None, receive=heard, **settings):
        timing = Timing(**{"pause": 0.01, "long_pause": 0.01} | (timing or {}))
        robot = Robot(WecomRobotSettings(**wecom.settings() | settings), timing, tmp_path / "outsiders.jsonl")
        tasks.append(asyncio.create_task(robot.run(receive)))
        return robot

    yield start
    for task in tasks:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


@pytest.fixture
async def robot(start_robot):
    return start_robot()
