"""A warning's life, minute by minute."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from actions.asker import Role
from actions.charts.drawing import content_of
from bot.delivery.post import Post
from bot.readings.store import Readings
from tests.watch.rig import rising, steady

OPENED = "Warning 1: VM-03 Machining centre 3"
BREACHED = "Warning 1 has passed a set limit: VM-03 Machining centre 3"


def test_a_drift_is_warned_of_once_and_in_time_with_its_causes(plant):
    plant.run(60, steady)
    assert plant.pushes() == []
    plant.run(140, lambda minute: rising(minute - 60))
    [push] = plant.pushes()
    assert push.text.startswith(OPENED)
    hour, minute = re.search(r"reach the upper limit 60 in about \d+ min \((\d\d):(\d\d)\)", push.text).groups()
    assert abs((int(hour) - 8) * 60 + int(minute) - 150) <= 20
    assert "Forecast by: straight line" in push.text
    assert push.cards[0]["cause"] == "Oil cooler filter clogged"
    assert push.text.endswith("Check first: Oil cooler filter clogged")
    [chart] = push.attachments
    assert chart["data"]["limits"] == [["upper limit 60", 60]]
    assert content_of(chart).startswith(b"\x89PNG")


def test_it_is_escalated_once_to_the_workshops_supervisor_and_then_clears(plant):
    plant.hire("ours", Role.SUPERVISOR, "Machining")
    plant.hire("theirs", Role.SUPERVISOR, "Assembly")
    plant.say("预警", "ours")
    plant.run(160, rising, every=10)
    assert plant.headlines("ours") == ["预警 1 还没有人确认：VM-03 Machining centre 3"]
    assert plant.headlines("theirs") == []
    plant.run(240, steady, every=10)
    assert plant.headlines() == [OPENED, BREACHED, "Warning 1 has cleared: VM-03 Machining centre 3"]
    assert plant.say("warnings").text == "No open warnings"


@pytest.mark.parametrize("button", [0, 2, 3])
def test_an_answered_warning_is_not_escalated(plant, button):
    plant.hire("boss", Role.SUPERVISOR)
    plant.run(75, rising, every=25)
    plant.say(plant.pushes()[0].buttons[button]["payload"])
    plant.run(135, lambda minute: rising(min(minute, 85)), every=20)
    assert plant.headlines("boss") == []


def test_a_mute_holds_a_warning_back_until_it_ends(plant):
    assert "until 09:20" in plant.say("mute VM-03 for 80 minutes").text
    plant.run(79, rising, every=20)
    assert plant.headlines() == []
    assert "muted until 09:20" in plant.say("warnings").text
    plant.run(81, rising)
    assert plant.headlines() == [OPENED]


def test_silence_is_told_once_and_is_no_recovery(plant):
    plant.run(80, rising, every=20)
    plant.say("ack warning 1")
    plant.pushes()
    plant.run(200, None, every=20)
    [silent] = plant.headlines()
    assert silent.startswith("VM-03 has sent no spindle temp since 09:20.")
    assert plant.say("warnings").facts["value"] == 1
    plant.run(205, rising)
    assert plant.headlines() == ["VM-03 is sending spindle temp again.", BREACHED]
    plant.run(260, None, every=20)
    assert plant.headlines() == []


def test_our_own_outage_is_not_blamed_on_the_sensor(plant):
    plant.minute = 120
    plant.restart()
    plant.run(125, None)
    plant.run(140, steady)
    assert plant.headlines() == []


def test_old_readings_push_nothing(plant):
    plant.run(15, steady)
    plant.send(range(-3000, -2000), lambda minute: rising(minute + 2150), asset="VM-04")
    plant.say("set VM-04 spindle temp upper limit to 50")
    plant.run(75, steady, every=20)
    assert plant.headlines() == []
    assert "so it may not hold now" in plant.say("forecast VM-04").text


def test_readings_that_come_hourly_warn_at_once(open_plant):
    plant = open_plant(warnings={"late_minutes": 70, "limits": {"V800": {"spindle temperature": {"high": 53}}}})
    plant.say("subscribe to Machining")
    plant.send(range(-600, 1), steady)
    plant.run(55, None)
    plant.send(range(1, 51), rising)
    plant.run(56, None)
    assert plant.headlines() == [OPENED]


def test_learned_limits_warn_and_a_false_mark_teaches_them(open_plant):
    plant = open_plant(warnings={})
    plant.say("subscribe to Machining")
    plant.send(range(-600, 1), steady)
    plant.run(60, lambda minute: 48, every=20)
    assert "learned upper limit" in plant.pushes()[0].text
    plant.say("warning 1 is false")
    plant.run(200, lambda minute: 48, every=20)
    assert plant.headlines() == []
    assert plant.say("warnings").facts["value"] == 0


def test_removing_a_channel_ends_its_warning(plant):
    plant.run(80, rising, every=20)
    readings = Readings(plant.desks.settings.home)
    readings.remove(readings.sources(), "VM-03")
    plant.run(81, None)
    assert plant.say("warnings").facts["value"] == 0


@pytest.mark.parametrize(
    ("channel", "level", "said"),
    [
        ("spindle_temp", 20, 'no case of "spindle temp low"'),
        ("coolant flow", 20, 'no case of "coolant flow low"'),
        ("TT101", 70, "I do not know what TT101 measures"),
    ],
)
def test_no_cause_is_invented(plant, channel, level, said):
    plant.send(range(-600, 1), steady, "VM-04", channel)
    plant.say("unsubscribe all")
    plant.say("subscribe to VM-04")
    plant.run(30, lambda minute: level + (minute % 2), every=10, asset="VM-04", channel=channel)
    [push] = plant.pushes()
    assert said in push.text
    assert push.cards == []


def test_a_returning_fault_is_told_once(plant):
    plant.say("unsubscribe")
    plant.say("subscribe to Assembly")
    plant.log("VM-04", 100, 110, 120)
    plant.log("VM-04", 1, 2, 3, work="Preventive")
    plant.log("AC-01", 12, 20)
    plant.run(1, None)
    assert plant.headlines() == []
    plant.log("AC-01", 2)
    assert "3 times within 30 days: Oil line cracked" in plant.say("warnings").text  # before any round
    plant.run(2, None)
    [push] = plant.pushes()
    assert push.text.startswith("Warning 1: a fault keeps returning on AC-01")
    assert "05-30 AC-01C2 Taped the line" in push.text
    plant.log("AC-01", 1)
    plant.restart()
    plant.run(2 * 1440, None, every=1440)
    assert plant.headlines() == []
    assert "4 times" in plant.say("warnings").text
    plant.run(40 * 1440, None, every=20 * 1440)
    assert plant.say("warnings").facts["value"] == 0


def test_two_workers_push_a_warning_once(open_plant, open_store):
    workers = [open_plant(open_store()), open_plant(open_store())]
    workers[0].say("subscribe to all")
    workers[0].send(range(-600, 1), steady)
    with ThreadPoolExecutor(2) as threads:
        for minute in (0, 75, 80):
            list(threads.map(lambda worker, until=minute: worker.run(until, rising, every=75), workers))
    [push] = workers[0].pushes()
    assert "is acknowledged" in workers[1].say(push.buttons[0]["payload"]).text


@pytest.mark.parametrize("sent_first", [False, True])
def test_a_crash_around_the_outbox_loses_and_doubles_nothing(open_plant, open_store, monkeypatch, sent_first):
    class Killed(BaseException):
        pass

    def die(post, *message):
        if sent_first:
            push(post, *message)
        raise Killed

    first, push = open_plant(open_store()), Post.push
    first.say("subscribe to all")
    first.send(range(-600, 1), steady)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Post, "push", die)
        first.run(80, rising, every=40)
    second = open_plant(open_store())
    second.minute = first.minute
    second.run(first.minute + 10, rising)
    assert second.headlines() == [OPENED]
