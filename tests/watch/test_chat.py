from datetime import datetime, timedelta

import pytest

from actions.asker import Role
from actions.refusal import Refused
from actions.warnings.orders import is_command, mute_until, numbers_in, verb_in
from tests.watch.rig import rising, steady


@pytest.fixture
def warned(plant):
    plant.run(75, rising, every=25)
    return plant


def test_an_outlook_finds_the_channel_in_either_language(plant):
    plant.send(range(-600, 1), lambda minute: 3, channel="vibration_rms")
    plant.send(range(-600, 1), steady, "pump_7", "TT101")
    reply = plant.say("VM-03主轴温度接下来会怎么走")
    assert "主轴温度：4" in reply.text
    assert "不会越限" in reply.text
    assert reply.facts["forecast"]["values"] == pytest.approx([42] * 24, abs=1)
    assert reply.attachments[0]["kind"] == "forecast"
    for question, channel in {
        "will vm03 run hot tomorrow": "spindle_temp",
        "VM-03振动趋势": "vibration_rms",
        "forecast for pump 7": "TT101",
    }.items():
        assert plant.say(question).facts["forecast"]["channel"] == channel
    assert "no sensor for that" in plant.say("forecast the oil temperature of VM-03").text
    assert "no readings from AC-01" in plant.say("forecast AC-01").text
    assert "no asset VM-99" in plant.say("forecast VM-99").text


def test_a_setting_names_a_channels_signal(open_plant):
    plant = open_plant(warnings={"signals": {"vm3/TT101": "主轴温度"}, "limits": {"*": {"spindle temp": {"high": 40}}}})
    plant.send(range(-100, 1), steady, channel="TT101")
    reply = plant.say("forecast the spindle temperature of VM-03")
    assert "past the upper limit 40" in reply.text
    assert reply.cards[0]["cause"] == "Oil cooler filter clogged"


def test_nothing_of_another_workshop_can_be_seen_or_changed(warned):
    warned.hire("ann", Role.SUPERVISOR, "Assembly")
    assert warned.say("warnings", "ann").facts["value"] == 0
    for text in ("show warning 1", "ack warning 1", "mute warning 1", "warning 1 is false"):
        assert warned.say(text, "ann").text.startswith("There is no recent warning 1.")
    for text in ("forecast VM-03", "mute VM-03", "subscribe to VM-03", "set VM-03 spindle temp upper limit to 99"):
        assert warned.say(text, "ann").text.startswith("I know of no asset VM-03")
    assert "(not acknowledged)" in warned.say("warnings").text


def test_each_reader_gets_their_own_language_and_evidence(plant):
    plant.hire("ann", Role.TECHNICIAN, "Assembly")
    plant.hire("li", Role.TECHNICIAN, "Machining")
    plant.say("subscribe to all", "ann")
    plant.say("订阅全部设备的预警", "li")
    plant.send(range(-600, 1), steady, "VM-04")
    plant.say("set VM-04 spindle temp upper limit to 40")
    plant.run(1, steady, asset="VM-04")
    [push] = plant.pushes("ann")
    assert [card["cause"] for card in push.cards] == ["Spindle bearing worn"]
    assert plant.pushes("li") == []
    plant.run(76, rising, every=75)
    push = plant.pushes("li")[0]
    assert "主轴温度：" in push.text
    assert [card["cause"] for card in push.cards] == ["Oil cooler filter clogged"]
    assert all("VM-03" not in push.text for push in plant.pushes("ann"))
    for button, said in zip(push.buttons, ("确认", "静音至", "属实", "误报"), strict=True):
        assert said in plant.say(button["payload"], "li").text


def test_where_workshops_are_limited_a_supervisor_vouches_for_a_group(plant):
    assert "Everyone in this group" in plant.say("subscribe to all", "anybody", "old").text
    plant.hire("ann", Role.TECHNICIAN, "Machining")
    plant.hire("boss", Role.SUPERVISOR, "Machining")
    assert "only a supervisor" in plant.say("subscribe to VM-03", "ann", "crew").text
    plant.say("subscribe to Machining", "boss", "crew")
    plant.run(75, rising, every=25)
    assert (len(plant.pushes("crew")), plant.pushes("old"), plant.pushes("boss")) == (1, [], [])
    assert plant.say("warnings", "boss", "crew").private


def test_losing_a_role_ends_a_subscription(plant):
    plant.hire("ann", Role.TECHNICIAN)
    plant.say("subscribe to VM-03", "ann")
    plant.say("subscribe to VM-03", "ann", "crew")
    plant.desks.people.remove("web:ann")
    plant.run(75, rising, every=25)
    assert (plant.pushes("ann"), plant.pushes("crew"), len(plant.pushes())) == ([], [], 1)


def test_what_each_role_may_do(warned):
    warned.hire("ann", Role.TECHNICIAN)
    assert "acknowledged by web:bob" in warned.say("ack", "bob").text
    assert "acknowledged by web:bob" in warned.say("ack warning 1", "ann").text
    for text in ("mute warning 1", "warning 1 is false"):
        assert "You need a role" in warned.say(text, "bob").text
    assert "for supervisors" in warned.say("set VM-03 spindle temp upper limit to 99", "ann").text
    assert "nothing was changed" in warned.say("set VM-03 spindle temp lower limit to 99").text


def test_an_order_without_a_number_asks_which(warned):
    warned.log("AC-01", 1, 5, 9)
    warned.run(76, rising)
    assert "2. VM-03 spindle temp" in warned.say("snooze this alert for 30 min").text
    assert "VM-03 are muted for everyone until 09:46" in warned.say("2").text


def test_an_unknown_name_never_widens_a_subscription(plant):
    plant.say("subscribe to VM-03", "ann")
    for text in ("subscribe to VM-99", "subscribe me to all the boilers", "stop notifying me about the boiler"):
        plant.say(text, "ann")
        assert plant.say("my subscriptions", "ann").text == "This chat gets the warnings for VM-03."
    assert "no warnings" in plant.say("unsubscribe", "ann").text


@pytest.mark.parametrize(
    ("text", "verb", "numbers"),
    [
        ("ack 3 and 4", "acknowledge", [3, 4]),
        ("预警12收到", "acknowledge", [12]),
        ("mute warning 4 for 1.5 hours", "mute", [4]),
        ("can you mute warning 4?", "mute", [4]),
        ("warning 5 wasn't real", "false", [5]),
        ("预警5不是误报", "real", [5]),
        ("取消静音", "unmute", []),
        ("is warning 5 false?", None, [5]),
        ("don't mute warning 5", None, [5]),
        ("未确认的预警", None, []),
        ("which warnings are muted", None, []),
    ],
)
def test_orders(text, verb, numbers):
    assert (verb_in(text), numbers_in(text)) == (verb, numbers)


def test_how_long_a_mute_lasts():
    now = datetime(2026, 6, 1, 9)
    for text, hours in {"mute": 8, "for a day": 24, "两个半小时": 2.5, "half an hour": 0.5, "屏蔽到明天": 23}.items():
        assert mute_until(text, now) - now == timedelta(hours=hours)
    for text in ("for 0 h", "for 99999999999 days", "until friday", "好几天", "for 2 secs"):
        with pytest.raises(Refused):
            mute_until(text, now)


@pytest.mark.parametrize("text", ["warning 401", "set upper limit switch to 5", "压力上限调到8", "warning light is on"])
def test_talk_of_a_fault_is_no_command(text):
    assert not is_command(text)
