"""The real server, through the stand-ins for WeCom and Slack."""

import asyncio
from contextlib import AsyncExitStack

from tests.delivery.rig import settled, until
from tests.delivery.server import Server, plant_in
from tests.delivery.storm import Storm
from tests.redis_server import PASSWORD
from tests.wecom.api_standin import ApiStandIn
from tests.wecom.robot_standin import RobotStandIn

TAKEOVER_SECONDS = 3


async def test_every_acknowledged_message_is_answered_through_a_kill(back_end, tmp_path):
    outcome = await Storm(tmp_path, back_end, TAKEOVER_SECONDS).run(people=30, each=2, kills=1)
    assert (len(outcome.acknowledged), outcome.unanswered, outcome.failed) == (40, set(), 0)
    assert outcome.stored
    assert outcome.is_in_order
    assert outcome.repeats <= outcome.in_doubt
    assert PASSWORD not in outcome.log


async def test_two_workers_share_conversations_and_one_robot(redis_server, reopen, tmp_path):
    plant_in(tmp_path)
    async with ApiStandIn() as app, RobotStandIn() as robot, AsyncExitStack() as servers:
        variables = app.environment() | robot.environment() | {"FAULTBOT_REDIS__URL": redis_server.url}
        first = await servers.enter_async_context(Server(tmp_path, variables, TAKEOVER_SECONDS))
        await robot.say("ann", "pump is noisy")
        app.bot_url = first.url
        assert await app.say("bo", "pump is noisy", msgid="1") == 200
        await until(lambda: robot.texts("ann") and app.texts("bo"))
        second = await servers.enter_async_context(Server(tmp_path, variables, TAKEOVER_SECONDS))
        app.bot_url = second.url
        assert await app.say("bo", "pump is noisy", msgid="1") == 200
        await settled(state := reopen())
        assert (robot.subscriptions, len(app.texts("bo"))) == (1, 1)

        await first.kill()
        await until(lambda: robot.subscriptions == 2)
        await asyncio.gather(robot.say("ann", "more"), app.say("bo", "more"))
        await until(lambda: len(robot.texts("ann")) == len(app.texts("bo")) == 2)
        for opening, more in (robot.texts("ann"), app.texts("bo")):
            assert ("Bearing worn" in opening, "Shaft bent" in opening, "Shaft bent" in more) == (True, False, True)

        second.process.terminate()
        assert await second.process.wait() == 0
        assert state.hold_lease("service wecom-robot", "the next worker", 1)
        assert "Traceback" not in second.log.read_text()
