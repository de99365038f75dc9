"""The loop inside a real server, and the demo."""

from aiohttp.test_utils import TestClient, TestServer

from bot.channels.web import Welcome
from bot.demo import sensors
from bot.server.app import build_app
from bot.settings import Settings
from bot.watch.serving import LEASE
from tests.watch.rig import until


def test_the_demo_takes_no_server_from_the_users_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("FAULTBOT_REDIS__URL", f"unix://{tmp_path}/redis")
    monkeypatch.setenv("FAULTBOT_MQTT__URL", "mqtt://127.0.0.1:9")
    own = Settings(home=tmp_path, rasa={"url": "http://127.0.0.1:9"}, model_server={"url": "http://127.0.0.1:9"})
    demo = sensors.demo_settings(own, tmp_path / "demo")
    changed = {name for name, field in Settings.model_fields.items() if getattr(demo, name) != field.default}
    assert changed == {"home", "language", "warnings"}


def test_the_demos_drift_warns_at_any_time_of_day(open_plant, tmp_path):
    plant = open_plant(warnings=sensors.demo_settings(Settings(home=tmp_path), tmp_path).warnings)
    for trial in range(8):
        (tmp_path / "readings.db").unlink(missing_ok=True)
        plant.minute += 1463
        sensor = list(sensors.SENSORS.values())[trial % 2]
        sensors.send_readings(plant.desks.settings, 1500, plant.now)
        sensors.send_readings(plant.desks.settings, 100, plant.now, sensor, plant.now)
        assert plant.say(sensor.question).facts["forecast"]["reaches_at"] > plant.now


async def test_the_server_pushes_the_demos_warning_to_the_page_in_its_language(open_plant, tmp_path, monkeypatch):
    monkeypatch.setattr(sensors, "_READING_SECONDS", 0)
    warnings = sensors.demo_settings(Settings(home=tmp_path), tmp_path).warnings
    desks = open_plant(warnings=warnings.model_copy(update={"every_seconds": 0.1})).desks
    app = build_app(desks, Welcome(made_up=True))
    sensors.replay_sensors(app, desks)
    async with TestClient(TestServer(app)) as client:
        assert await (await client.get("/api/pushes", headers={"Accept-Language": "zh-CN"})).json() == []
        await until(lambda: desks.post.pushed("web:owner"))
        [push] = await (await client.get("/api/pushes")).json()
        assert not desks.state.hold_lease(LEASE, "another worker", 1)
    assert push["text"].startswith("预警 1：VM-03")
    assert "到达上限 60" in push["text"]
    assert desks.state.hold_lease(LEASE, "another worker", 1)
