import asyncio

import pytest

from actions.reply import Reply
from bot.channels.wecom.robot import Robot
from bot.delivery.service import Retry
from bot.settings.wecom import WecomRobotSettings
from tests.wecom.robot_standin import RobotStandIn
from tests.wecom.samples import deliver
from tests.wecom.standin import until

ANN, HELLO = "wecom-robot:ann", Reply("hello", "en")
PATIENT = {"long_pause": 100}


@pytest.mark.parametrize("code", [1000, 1001, 1011, None])
async def test_it_comes_back_after_every_kind_of_close(robot, wecom, heard, code):
    await until(lambda: wecom.is_subscribed)
    wecom.refuse_connections = [503, 429]
    await wecom.drop(code)
    await wecom.say("ann", "still there?")
    await until(lambda: heard)
    await deliver(robot, ANN, HELLO, heard[0].thread)
    assert (wecom.subscriptions, wecom.texts()) == (2, ["hello"])


async def test_it_comes_back_when_heartbeats_go_unanswered(start_robot, wecom, caplog):
    start_robot({"heartbeat": 0.01, "ack": 0.2})
    await until(lambda: wecom.pings >= 3)
    wecom.is_mute = True
    await until(lambda: "heartbeats went unanswered" in caplog.text)
    before, wecom.is_mute = wecom.subscriptions, False
    await until(lambda: wecom.subscriptions > before)


async def test_it_comes_back_after_being_displaced(robot, wecom, heard):
    await until(lambda: wecom.is_subscribed)
    await wecom.displace()
    await wecom.say("ann", "still there?")
    await until(lambda: heard)
    assert wecom.subscriptions == 2


async def test_two_programs_do_not_fight_over_one_robot(start_robot, wecom, caplog):
    start_robot(PATIENT)
    await until(lambda: wecom.is_subscribed)
    start_robot(PATIENT)
    await until(lambda: "in about 100 s. Another program" in caplog.text)
    await asyncio.sleep(0.1)
    assert wecom.subscriptions == 2


async def test_an_open_socket_that_is_no_longer_subscribed_is_replaced(robot, wecom, heard):
    await wecom.say("ann", "hello")
    await until(lambda: heard)
    (part,) = robot.render(HELLO, heard[0].thread)
    wecom.forget()
    with pytest.raises(Retry, match="846609"):
        await robot.send(ANN, part)
    await until(lambda: wecom.subscriptions == 2)
    await robot.send(ANN, part)
    assert wecom.texts() == ["hello"]


async def test_a_rate_limit_on_subscribing_is_waited_out(start_robot, wecom, caplog):
    wecom.refuse_subscriptions = [45009, 45009]
    start_robot()
    await until(lambda: wecom.is_subscribed)
    wecom.refuse_subscriptions = [45009]
    start_robot(PATIENT)
    await until(lambda: "in about 100 s. WeCom error 45009" in caplog.text)
    assert wecom.attempts == 4


async def test_a_wrong_secret_is_explained(start_robot, caplog):
    start_robot(PATIENT, secret="wrong")
    await until(lambda: "in about 100 s. WeCom error 853000: wecom_robot.bot_id or secret is wrong" in caplog.text)


async def test_an_unknown_error_does_not_quote_the_secret(start_robot, wecom, caplog):
    wecom.refuse_subscriptions = [12345]
    start_robot()
    await until(lambda: wecom.is_subscribed)
    assert "'secret': '…'" in caplog.text


async def test_a_part_in_flight_when_the_line_is_cut_is_retried(robot, wecom, heard):
    await wecom.say("ann", "hello")
    await until(lambda: heard)
    wecom.is_mute = True
    sending = asyncio.create_task(deliver(robot, ANN, HELLO))
    await asyncio.sleep(0.02)
    await wecom.drop()
    with pytest.raises(Retry):
        await sending


async def test_a_failing_store_does_not_end_the_connection(start_robot, wecom, caplog):
    async def broken(key, message):
        raise OSError

    robot = start_robot(receive=broken)
    await wecom.say("ann", "hello")
    await until(lambda: "not stored yet" in caplog.text)
    await deliver(robot, ANN, HELLO)
    assert wecom.subscriptions == 1


async def test_it_can_be_stopped_and_run_again(wecom, heard):
    robot = Robot(WecomRobotSettings(**wecom.settings()))
    for count in (1, 2):
        running = asyncio.create_task(robot.run(heard))
        await wecom.say("ann", "hello")
        await until(lambda: len(heard) == count)  # noqa: B023
        running.cancel()
        await asyncio.wait([running])
        await until(lambda: not wecom.is_subscribed)
    assert wecom.subscriptions == 2


async def test_the_check_leaves_a_running_robot_alone(robot, wecom):
    await until(lambda: wecom.is_subscribed)
    (found,) = await Robot(WecomRobotSettings(**wecom.settings())).check()
    assert found.ok and "secret was not tried" in found.text
    assert wecom.attempts == 1


async def test_the_check_says_when_the_service_is_out_of_reach():
    async with RobotStandIn() as gone:
        robot = Robot(WecomRobotSettings(**gone.settings()))
    (found,) = await robot.check()
    assert not found.ok and "Cannot reach WeCom" in found.text
