"""From readings to a warning with its chart, through the real server, at the stand-ins for Slack and WeCom."""

import asyncio
import time
from io import BytesIO

from aiohttp.test_utils import TestClient, TestServer
from matplotlib.image import imread

from bot.channels.web import Welcome
from bot.demo import sensors
from bot.server.app import build_app
from bot.settings import Settings
from tests.slack.stand_in import Slack
from tests.watch.rig import until
from tests.wecom.robot_standin import RobotStandIn


async def test_a_warning_reaches_subscribed_chats_with_its_chart(open_plant, tmp_path):
    warnings = sensors.demo_settings(Settings(home=tmp_path), tmp_path).warnings
    async with Slack() as slack, RobotStandIn() as wecom:
        desks = open_plant(
            warnings=warnings.model_copy(update={"every_seconds": 0.1}),
            slack=slack.settings(False),
            wecom_robot=wecom.settings(),
        ).desks
        async with TestClient(TestServer(build_app(desks, Welcome()))):
            await until(lambda: slack.connections)
            await slack.deliver(slack.message("UANN", "subscribe to VM-03"))
            await wecom.say("li", "订阅VM-03")
            await until(lambda: slack.posted and wecom.texts())
            now, sensor = time.time(), sensors.SENSORS["zh"]
            await asyncio.to_thread(sensors.send_readings, desks.settings, 1500, now)
            await asyncio.to_thread(sensors.send_readings, desks.settings, 100, now, sensor, now)
            await until(lambda: any(each.file for each in slack.posted) and any(each.file for each in wecom.shown))

    [english] = [each.text for each in slack.posted if "Warning 1: VM-03" in each.text]
    [chinese] = [text for text in wecom.texts() if "预警 1：VM-03" in text]
    assert "upper limit 60" in english and "Oil cooler filter clogged" in english
    assert "上限 60" in chinese
    charts = [each.file[1] for each in slack.posted if each.file] + [each.file for each in wecom.shown if each.file]
    assert len(charts) == 2
    for chart in charts:
        pixels = imread(BytesIO(chart))
        assert min(pixels.shape[:2]) > 300 and pixels.std() > 0.01
