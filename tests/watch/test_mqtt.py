"""Readings through a real Mosquitto."""

import asyncio
import getpass
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import asynccontextmanager, closing

import pytest
from paho.mqtt import publish

from bot.readings import mqtt, mqtt_check
from bot.readings.mqtt_connection import Connection
from bot.readings.mqtt_session import Session, get_legacy_client_id
from bot.readings.store import Readings
from bot.settings import Settings
from tests.watch.rig import until
from tests.watch.test_intake import NOON, stored


class Broker:
    def __init__(self, directory):
        self.directory, self.process = directory, None
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]

    async def start(self, *config_lines):
        if not (program := shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin")):
            pytest.skip("not run on MQTT: mosquitto is not installed")
        config = self.directory / "mosquitto.conf"
        lines = [f"user {getpass.getuser()}", f"listener {self.port} 127.0.0.1", "allow_anonymous true", *config_lines]
        config.write_text("\n".join(lines) + "\n")
        self.process = subprocess.Popen([program, "-c", config], stderr=subprocess.DEVNULL)
        await until(self._is_listening)

    async def start_with_acl(self, acl, *config_lines):
        (self.directory / "acl").write_text(f"user sensor\ntopic #\nuser bot\n{acl}\n")
        await self.start(f"acl_file {self.directory / 'acl'}", *config_lines)

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def create_settings(self, name="site", **options):
        (self.directory / name).mkdir(exist_ok=True)
        return Settings(
            home=self.directory / name, mqtt={"url": f"mqtt://127.0.0.1:{self.port}", "user": "bot"} | options
        )

    def publish(self, topic, *payloads, retain=False):
        messages = [(f"faultbot/{topic}", payload, 1, retain) for payload in payloads]
        publish.multiple(messages, "127.0.0.1", self.port, auth={"username": "sensor"})

    def publish_readings(self, count, channel="flow"):
        self.publish(f"P-1/{channel}", *(json.dumps({"time": NOON + index, "value": 1}) for index in range(count)))

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@pytest.fixture
def broker(tmp_path, monkeypatch):
    for name, seconds in (("SAVE_SECONDS", 0.05), ("RETRY_SECONDS", 0.05), ("DRAIN_SECONDS", 0.3)):
        monkeypatch.setattr(mqtt, name, seconds)
    monkeypatch.setattr(mqtt_check, "LISTEN_SECONDS", 0.5)
    broker = Broker(tmp_path)
    yield broker
    broker.stop()


def is_subscribed(settings):
    session = Session.load(settings.home)
    return session and session.subscribed_as and not session.has_legacy_session


@asynccontextmanager
async def run_intake(settings):
    task = asyncio.create_task(mqtt.MqttIntake(settings).run())
    try:
        await until(lambda: is_subscribed(settings))
        yield
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


async def wait_for_readings(settings, count, channel="flow"):
    await until(lambda: len(stored(settings.home).get(("P-1", channel), ())) == count)


def get_failures(settings):
    return [found.text for found in mqtt_check.check_broker(settings) if not found.ok]


async def test_it_outlasts_outages_of_the_broker_and_of_the_worker(broker):
    await broker.start()
    settings, dated = broker.create_settings(), json.dumps({"time": NOON, "value": 1})
    broker.publish("P-1/stale", "9", retain=True)
    async with run_intake(settings):
        for topic, payload in {"P-1/bare": "2.5", "P-1/junk": b"\xff{", "泵2": '{"温度": 3, "flow": "NaN"}'}.items():
            broker.publish(topic, payload)
        broker.publish("P-1/first", dated)
        await wait_for_readings(settings, 1, "first")
        assert get_failures(settings) == []
        broker.stop()
        assert "No connection" in get_failures(settings)[0]
        await broker.start()
        broker.publish("P-1/after the broker", dated, retain=True)
        await wait_for_readings(settings, 1, "after the broker")
    assert "persistence true" in get_failures(settings)[0]
    broker.publish("P-1/meanwhile", dated)
    async with run_intake(settings):
        await wait_for_readings(settings, 1, "meanwhile")
    values = {name: [value for _, value in points] for (_, name), points in stored(settings.home).items()}
    assert values == {"bare": [2.5], "温度": [3], "first": [1], "after the broker": [1], "meanwhile": [1]}


def test_sites_with_the_same_path_and_copies_of_a_site_have_different_client_ids(broker):
    settings, session = broker.create_settings(), Session()
    client_ids = {each.get_client_id(settings) for each in (session, Session())}
    assert len(client_ids | {session.get_client_id(broker.create_settings("copy"))}) == 3
    assert session.get_client_id(broker.create_settings(client_id="plant-a")) == "plant-a"


@pytest.mark.parametrize("is_v5", [True, False])
async def test_two_sites_each_get_every_reading_of_a_burst(broker, monkeypatch, is_v5):
    monkeypatch.setattr(Connection, "open", lambda mqtt, client_id, clean: Connection(mqtt, client_id, clean, is_v5))
    await broker.start()
    sites, count = [broker.create_settings(name) for name in ("a", "b")], 2000 if is_v5 else 200
    async with run_intake(sites[0]), run_intake(sites[1]):
        broker.publish_readings(count)
        for settings in sites:
            await wait_for_readings(settings, count)


async def test_an_upgrade_stores_the_queue_of_the_earlier_client_id_and_ends_its_session(broker):
    await broker.start()
    settings = broker.create_settings()
    Readings(settings.home).add({("P-1", "heat"): [(NOON, 1)]}, keep=1000)
    with closing(Connection(settings.mqtt, get_legacy_client_id(settings), False, is_v5=False)) as earlier:
        earlier.subscribe(["faultbot/+/+", "faultbot/+"])
    broker.publish_readings(300)
    async with run_intake(settings):
        await wait_for_readings(settings, 300)
    with closing(Connection.open(settings.mqtt, get_legacy_client_id(settings), False)) as earlier:
        assert not earlier.session_present


async def test_a_kill_before_the_readings_are_stored_loses_none(broker):
    await broker.start()
    settings = broker.create_settings()
    program = "import asyncio, bot.readings.mqtt as m, bot.settings as s; asyncio.run(m.MqttIntake(s.Settings()).run())"
    variables = os.environ | {"FAULTBOT_HOME": str(settings.home), "FAULTBOT_MQTT__URL": settings.mqtt.url}
    with subprocess.Popen([sys.executable, "-c", program], env=variables) as process:
        try:
            await until(lambda: is_subscribed(settings))
            with closing(sqlite3.connect(Readings(settings.home).path)) as database:
                database.execute("BEGIN EXCLUSIVE")
                broker.publish_readings(50)
                await asyncio.sleep(0.3)
                process.kill()
        finally:
            process.kill()
    assert stored(settings.home) == {}
    async with run_intake(settings):
        await wait_for_readings(settings, 50)


@pytest.mark.parametrize(
    ("acl", "queue_size", "count", "expected"),
    [("topic $SYS/#", 50, 80, "dropped 30 messages"), ("", 1000, 1100, "held 1,000"), ("topic $SYS/#", 1000, 80, "")],
)
async def test_messages_dropped_at_the_brokers_queue_limit_are_reported(
    broker, caplog, acl, queue_size, count, expected
):
    await broker.start_with_acl(f"topic faultbot/#\n{acl}", f"max_queued_messages {queue_size}", "sys_interval 1")
    settings = broker.create_settings()
    async with run_intake(settings):
        await until(lambda: not acl or Session.load(settings.home).dropped_count == 0)
    broker.publish_readings(count)
    async with run_intake(settings):
        await wait_for_readings(settings, min(count, queue_size))
        await until(lambda: expected in Session.load(settings.home).loss)
    assert [expected in text for text in get_failures(settings)] == [True] * bool(expected)
    assert expected in caplog.text


async def test_a_shared_subscription_is_stored_and_the_check_takes_none_of_it(broker):
    await broker.start()
    settings = broker.create_settings(topics=["$share/plant/faultbot/{asset}/{channel}"])
    async with run_intake(settings):
        assert get_failures(settings) == []
        check = asyncio.create_task(asyncio.to_thread(get_failures, settings))
        await asyncio.sleep(0.05)
        broker.publish_readings(40)
        await wait_for_readings(settings, 40)
        assert await check == []
    assert list(stored(settings.home)) == [("P-1", "flow")]


async def test_changed_topics_keep_the_session_and_drop_the_old_subscription(broker, caplog):
    await broker.start()
    async with run_intake(broker.create_settings()):
        settings = broker.create_settings(topics=["faultbot/{asset}/{channel}"])
    broker.publish_readings(3)
    async with run_intake(settings):
        await wait_for_readings(settings, 3)
        broker.publish("P-1", '{"heat": 1}')
        broker.publish_readings(4)
        await wait_for_readings(settings, 4)
    assert "MQTT:" not in caplog.text


@pytest.mark.parametrize(
    ("acl", "has_retained", "expected"),
    [
        ("topic other/#", True, "no read access"),
        ("topic write faultbot/#", True, "did not deliver it"),
        ("topic read faultbot/#", True, ""),
        ("topic readwrite faultbot/+/+", False, ""),
    ],
)
async def test_the_check_notices_an_acl_that_denies_silently(broker, acl, has_retained, expected):
    await broker.start_with_acl(acl)
    broker.publish("P-1/flow", "1", retain=has_retained)
    assert [expected in text for text in get_failures(broker.create_settings())] == [True] * bool(expected)


async def test_the_check_accepts_read_only_access_that_the_server_has_used_lately(broker):
    await broker.start_with_acl("topic read faultbot/#")
    settings = broker.create_settings()
    Session(received_at={settings.mqtt.topics[0]: time.time()}).save(settings.home)
    assert get_failures(settings) == []


async def test_a_ca_from_the_mosquitto_recipe_is_accepted_and_others_are_not(broker, tmp_path):
    for command in (
        "req -new -x509 -days 2 -extensions v3_ca -keyout ca.key -out ca.crt -nodes -subj /CN=plant",
        "req -new -x509 -days 2 -extensions v3_ca -keyout other.key -out other.crt -nodes -subj /CN=plant",
        "req -new -keyout server.key -out server.csr -nodes -subj /CN=localhost",
        "x509 -req -in server.csr -CA ca.crt -CAkey ca.key -CAcreateserial -out server.crt -days 2",
    ):
        subprocess.run(["openssl", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    await broker.start(f"certfile {tmp_path / 'server.crt'}", f"keyfile {tmp_path / 'server.key'}")

    def check(host, ca_name):
        url = f"mqtts://{host}:{broker.port}"
        return get_failures(broker.create_settings(url=url, ca_file=ca_name and str(tmp_path / ca_name)))

    assert check("localhost", "ca.crt") == []
    for host, ca_name in (("localhost", "other.crt"), ("localhost", None), ("127.0.0.1", "ca.crt")):
        assert "certificate was rejected" in check(host, ca_name)[0]
    assert "mqtt.ca_file" in check("localhost", "missing.crt")[0]
