"""Each route through the real server, dialogue and outbox."""

import asyncio

import pytest
from aiohttp.test_utils import TestServer

from actions.reply import Reply
from bot.channels.web import Welcome
from bot.delivery.post import Post
from bot.opening import open_site
from bot.server.app import build_app
from bot.settings import Settings
from tests.bot.plant import desks_of, import_into, write_plant
from tests.wecom.standin import until


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with open_site(Settings(home=tmp_path_factory.mktemp("home"), neo4j={"uri": None})) as opened:
        import_into(opened, write_plant(tmp_path_factory.mktemp("logs")))
        yield opened


@pytest.fixture
async def desks(site, api, wecom):
    routes = {"wecom_app": api.settings(), "wecom_robot": wecom.settings(), "wecom_webhook": api.webhook_settings()}
    desks = desks_of(site, token="a-token-that-wecom-lacks", **routes)
    server = TestServer(build_app(desks, Welcome()))
    await server.start_server(access_log=None)
    api.bot_url = str(server.make_url(""))
    yield desks
    await server.close()
    desks.state.close()


async def converse(service, person, **where):
    for _ in range(2):
        await service.say("ann", "@faultbot pump noisy" if where else "pump noisy", msgid="1", **where)
    card = await until(lambda: next((shown.body for shown in service.shown if shown.kind == "template_card"), None))
    await service.click("ann", card, "more", **where)
    await service.say("ann", "@faultbot whoami" if where else "whoami", **where)
    await until(lambda: person in service.texts()[-1])
    first, more, _ = service.texts()
    assert "1. Bearing worn" in first and "\n4. " in "\n" + more.replace("**", "")


async def test_the_robot_answers_in_a_group(desks, wecom):
    await converse(wecom, "wecom-robot:ann", group="wr1")
    assert {shown.chat for shown in wecom.shown} == {"wr1"}


async def test_the_app_answers(desks, api):
    api.fail_next(503)
    await converse(api, "wecom-app:ann")


async def test_a_push_reaches_a_group(desks, api):
    await asyncio.to_thread(Post(desks.state).push, "wecom-webhook:line1", Reply("主轴温度将超限 <@all>", "zh"), "w1")
    assert await until(lambda: api.texts("line1")) == ["主轴温度将超限 ＜＠all＞"]


async def test_a_quoted_fault_is_diagnosed_and_the_quoted_answer_takes_a_number(desks, wecom):
    await wecom.reply_to("bo", "@faultbot", "pump noisy", "wr2")
    [answer] = await until(lambda: wecom.texts("wr2"))
    await wecom.reply_to("bo", "@faultbot 2", answer, "wr2")
    await until(lambda: len(wecom.texts("wr2")) == 2)
    assert "1. Bearing worn" in answer
    assert "Impeller cracked" in wecom.texts("wr2")[1] and "Bearing worn" not in wecom.texts("wr2")[1]
