"""A reading that stays past a set limit always warns: from stored readings to the push."""

import random
import time

import pytest
from aiohttp.test_utils import TestClient, TestServer

from actions.asker import Asker, Role
from actions.warnings.items import Place
from bot.channels.web import Welcome
from bot.readings.batch import Batch
from bot.readings.listing import channel_lines
from bot.readings.names import build_channel_keys
from bot.readings.store import Readings
from bot.server.app import build_app
from bot.settings.sensors import LimitSettings
from bot.watch import examining, watcher
from bot.watch.records import Records
from bot.watch.subscriptions import Subscriptions
from tests.watch.rig import rising, until

PAST_UPPER_LIMIT = "It is past the upper limit 75."


@pytest.fixture
def open_site(open_plant):
    def open_with_limits(limits=None, **settings):
        plant = open_plant(warnings={"limits": limits or {"VM-03": {"Bearing Temp": {"high": 75}}}, **settings})
        plant.say("subscribe to all")
        return plant

    return open_with_limits


def send_history(plant, interval, count, level=60, channel="Bearing Temp", asset="VM-03"):
    rng, batch = random.Random(0), Batch(plant.desks.settings, plant.now)
    times = [plant.now - interval * index for index in range(count)]
    batch.add(asset, channel, times, [rng.gauss(level, level / 150) for _ in times])
    batch.save()


def send_live(plant, interval, values, channel="Bearing Temp", asset="VM-03"):
    """Send `values`, `interval` seconds apart, run one round, and return the texts of the new pushes."""
    times = [plant.now + interval * (index + 1) for index in range(len(values))]
    plant.minute += interval * len(values) / 60
    batch = Batch(plant.desks.settings, plant.now)
    batch.add(asset, channel, times, values)
    batch.save()
    plant.watcher.round(plant.now)
    return [push.text for push in plant.pushes()]


@pytest.mark.parametrize(
    ("history_interval", "history_count", "interval"),
    [(600, 1008, 2), (3600, 500, 60), (1, 2000, 1800), (60, 0, 2), (60, 5, 60), (60, 600, 60)],
)
def test_it_warns_by_the_fourth_reading_whatever_the_history(open_site, history_interval, history_count, interval):
    plant = open_site()
    send_history(plant, history_interval, history_count)
    assert send_live(plant, interval, [60, 99, 60, 60, 60, 60]) == []
    [text] = send_live(plant, interval, [87] * 4)
    assert PAST_UPPER_LIMIT in text and "87.0" in text
    outlook = plant.say("forecast VM-03")
    assert PAST_UPPER_LIMIT in outlook.text and outlook.facts["forecast"]["reading"] == 87


def test_it_clears_and_warns_again_at_the_pace_of_the_feed(open_site):
    plant = open_site()
    send_history(plant, 3600, 500)
    assert send_live(plant, 2, [87] * 4)[0].startswith("Warning 1")
    assert send_live(plant, 2, [87] * 4) == []
    plant.say("warning 1 is real")
    [text] = send_live(plant, 2, [60] * 600)
    assert text.startswith("Warning 1 has cleared")
    assert send_live(plant, 2, [87] * 4)[0].startswith("Warning 2")


def test_a_breach_in_the_middle_of_a_late_batch_warns_once(open_site):
    plant = open_site(late_minutes=70)
    send_history(plant, 60, 300)
    [text] = send_live(plant, 60, [60] * 10 + [87] * 20 + [60] * 30)
    assert PAST_UPPER_LIMIT in text
    plant.restart()
    assert [PAST_UPPER_LIMIT in text for text in send_live(plant, 60, [60]) + send_live(plant, 60, [60])] == [False]


def test_a_breach_early_in_an_hourly_batch_of_a_fast_sensor_warns(open_site):
    [text] = send_live(open_site(late_minutes=70), 1, [60] * 100 + [87] * 300 + [60] * 3200)
    assert PAST_UPPER_LIMIT in text


@pytest.mark.parametrize("answer", ["warning 1 is false", "ack warning 1", "warning 1 is real", "warnings"])
def test_passing_the_limit_is_pushed_after_an_early_warning(plant, answer):
    plant.hire("boss", Role.SUPERVISOR)
    plant.run(80, rising, every=20)
    assert "expected to reach" in plant.pushes()[0].text
    plant.say(answer)
    plant.run(96, rising, every=4)
    [push] = plant.pushes()
    assert "It is past the upper limit 60." in push.text
    plant.run(200, rising, every=30)
    assert plant.pushes() == []
    assert "marked false" not in plant.say("warnings").text


def test_a_false_mark_covers_only_the_breach_that_it_was_given_for(open_site):
    plant = open_site()
    send_history(plant, 3600, 500)
    send_live(plant, 60, [80] * 4)
    plant.say("warning 1 is false")
    assert send_live(plant, 60, [80] * 4) == []
    assert PAST_UPPER_LIMIT in send_live(plant, 60, [60] * 15 + [80] * 4)[0]
    plant.say("set VM-03 bearing temp upper limit to 90")
    assert "past the upper limit 90" in send_live(plant, 60, [95] * 4)[0]


@pytest.mark.parametrize("answer", ["warning 1 is false", "ack warning 1"])
def test_another_open_warning_hides_neither_the_push_nor_the_escalation(open_site, answer):
    plant = open_site({"*": {"Bearing Temp": {"high": 75}, "flow": {"high": 10}}})
    plant.hire("boss", Role.SUPERVISOR)
    send_live(plant, 60, [20] * 4, "flow")
    plant.say(answer)
    [text] = send_live(plant, 60, [87] * 4)
    assert text.startswith("Warning 2") and PAST_UPPER_LIMIT in text
    send_live(plant, 60, [87] * 30)
    assert plant.headlines("boss") == ["Nobody has acknowledged warning 2: VM-03 Machining centre 3"]


def test_a_mute_of_an_early_warning_does_not_hold_back_the_breach(plant):
    plant.run(80, rising, every=40)
    plant.pushes()
    plant.say("mute VM-03 for 2 hours")
    plant.run(199, rising, every=40)
    assert plant.headlines() == ["Warning 1 has passed a set limit: VM-03 Machining centre 3"]


def test_a_mute_silences_a_pushed_breach_but_not_another_channel(open_site):
    plant = open_site({"*": {"Bearing Temp": {"high": 75}, "flow": {"high": 10}}})
    assert PAST_UPPER_LIMIT in send_live(plant, 60, [87] * 4)[0]
    plant.say("mute VM-03 for 8 hours")
    assert send_live(plant, 60, [87] * 5 + [60] * 30 + [87] * 6) == []
    assert len(send_live(plant, 60, [20] * 4, "flow")) == 1
    assert send_live(plant, 60, [5] * 30 + [20] * 6, "flow") == []


def test_it_needs_neither_a_baseline_nor_a_working_forecast(open_site, monkeypatch):
    plant = open_site()
    monkeypatch.setattr(watcher, "_LEARNING_SECONDS", -1)
    assert PAST_UPPER_LIMIT in send_live(plant, 60, [87] * 4)[0]
    send_live(plant, 60, [60] * 20)
    monkeypatch.undo()
    monkeypatch.setattr(examining, "serving_forecaster", lambda home: None)
    assert PAST_UPPER_LIMIT in send_live(plant, 60, [87] * 4)[0]


@pytest.mark.parametrize(
    "live_name",
    [
        "bearing_temp",
        "bearingTemp",
        "BEARING-TEMP",
        "Ｂearing.Temp",
        "Bearing Temp (°C)",
        "bearing_temperature",
        "轴承温度",
    ],
)
def test_spellings_of_a_channel_are_one_channel(open_site, live_name):
    plant = open_site(late_minutes=0)
    send_history(plant, 60, 300)
    plant.watcher.round(plant.now)
    assert send_live(plant, 60, [60] * 30, live_name) == []
    [text] = send_live(plant, 60, [87] * 4, live_name)
    assert PAST_UPPER_LIMIT in text
    _, channel_line = channel_lines(plant.desks.site, plant.desks.settings)
    assert channel_line.startswith("  Bearing Temp: 334 readings") and channel_line.endswith(live_name)


@pytest.mark.parametrize(
    "names",
    [
        ["Current (A)", "Current (B)", "Current (C)", "Current"],
        ["Temp (°C)", "Temp (°F)"],
        ["Temp", "Temp (2)", "Temp (outlet)"],
        ["T1-1", "T11", "T101", "T1"],
        ["P+", "P-", "P"],
    ],
)
def test_different_channels_stay_apart(names):
    assert len(set(build_channel_keys(names).values())) == len(names)


def test_synonyms_that_report_side_by_side_stay_apart_and_share_a_limit(open_site):
    plant = open_site()
    send_history(plant, 60, 100)
    send_history(plant, 60, 100, 87, "轴承温度")
    assert PAST_UPPER_LIMIT in send_live(plant, 60, [60])[0]
    assert len(list(channel_lines(plant.desks.site, plant.desks.settings))) == 3


@pytest.mark.parametrize(("stored", "live"), [("VM-03", "vm_03"), ("Kiln 7", "KILN-07"), ("3号窑", "3 号窑")])
def test_spellings_of_an_asset_are_one_asset(open_site, stored, live):
    plant = open_site({stored: {"Bearing Temp": {"high": 75}}})
    send_history(plant, 60, 100, asset=stored)
    [text] = send_live(plant, 60, [87] * 4, asset=live)
    assert text.startswith(f"Warning 1: {stored}")


@pytest.mark.parametrize(
    ("setting", "channel"),
    [("bearing temperature", "DE_bearing_temp"), ("oil pressure", "Lube Oil Press (bar)"), ("TT101", "TT-101.PV")],
)
def test_a_limit_applies_to_a_channel_that_is_named_more_fully(open_site, setting, channel):
    plant = open_site({"*": {setting: {"high": 75}}})
    [text] = send_live(plant, 60, [87] * 4, channel)
    assert PAST_UPPER_LIMIT in text


def test_a_channels_own_limit_overrides_that_of_a_wider_signal(open_site):
    plant = open_site({"*": {"DE_bearing_temp": {"high": 95}, "bearing temperature": {"high": 75}}})
    assert send_live(plant, 60, [87] * 4, "DE_bearing_temp") == []


def test_limits_and_subscriptions_stored_under_another_spelling_still_hold(open_plant):
    plant = open_plant(warnings={})
    ledger = plant.desks.site.store.ledger
    send_history(plant, 60, 100, asset="Kiln 7")
    send_history(plant, 60, 1, channel="bearing_temp", asset="kiln-7")
    Records(ledger).update("kiln-7", lambda record: record.but(limits={"bearing_temp": LimitSettings(high=75)}))
    Subscriptions(ledger).add(Asker("web:owner", "web:owner", Role.ADMINISTRATOR), [Place("asset", "kiln-7")], "en")
    assert PAST_UPPER_LIMIT in send_live(plant, 60, [87] * 4, "bearing_temp", "kiln-7")[0]
    assert list(Records(ledger).all()) == ["Kiln 7"]
    plant.say("clear Kiln 7 bearing temp upper limit")
    assert not any(limit.high for limit in Records(ledger).get("Kiln 7").limits.values())


@pytest.mark.parametrize(("current", "is_expected"), [(None, True), (30, True), (0, False), (4, False)])
def test_lost_oil_pressure_warns_unless_the_drive_has_stopped(open_site, current, is_expected):
    plant = open_site({"AC-01": {"temperature": {"high": 100}, "油压": {"low": 2.5}}}, signals={"AI2": "motor current"})
    levels = {"temperature": (60, 62), "oil_pressure": (3.2, 0.15)} | (
        {} if current is None else {"AI2": (30, current)}
    )
    batch = Batch(plant.desks.settings, plant.now)
    for channel, (before, after) in levels.items():
        send_history(plant, 60, 300, before, channel, "AC-01")
        batch.add("AC-01", channel, [plant.now + 2 * index for index in range(1, 5)], [after] * 4)
    batch.save()
    plant.run(1, None)
    assert ["past the lower limit 2.5" in push.text for push in plant.pushes()] == [True] * is_expected


async def test_a_posted_breach_is_pushed_by_the_server(open_site):
    plant = open_site(every_seconds=0.1)
    plant.minute = (time.time() - 600 - plant.now) / 60
    send_history(plant, 600, 1008)
    values = [60 + 27 * index / 150 for index in range(151)]
    readings = [
        {"asset": "vm03", "channel": "bearing_temp", "value": value, "date": time.time() - 2 * (150 - index)}
        for index, value in enumerate(values)
    ]
    async with TestClient(TestServer(build_app(plant.desks, Welcome()))) as client:
        assert (await (await client.post("/api/readings", json=readings)).json())["accepted"] == 151
        await until(lambda: plant.desks.post.pushed("web:owner"))
    assert PAST_UPPER_LIMIT in plant.pushes()[0].text
    assert len(Readings(plant.desks.settings.home).sources()) == 2
