"""After a restore, case numbers in earlier cards and conversations are not applied to the new log."""

from contextlib import closing

import pytest
from aiohttp.test_utils import TestClient as Client
from aiohttp.test_utils import TestServer as Server

from bot.channels.web import Welcome
from bot.desks import Desks
from bot.server.app import build_app
from bot.settings import Settings
from bot.state.sqlite import SqliteState
from tests.backup.sites import restore_into


@pytest.fixture
async def client(other_site):
    with closing(SqliteState(other_site.home)) as state:
        app = build_app(Desks(other_site, Settings(home=other_site.home), state), Welcome())
        async with Client(Server(app)) as client:
            yield client


async def send_message(client, text, sender="ann"):
    return await (await client.post("/api/message", json={"sender": sender, "message": text})).json()


async def get_link_statuses(client, reply):
    card = reply["cards"][0]
    query = {"restore_id": reply["restore_id"], "cause": card["key"]}
    paths = f"/api/cases/{card['cases'][0]['number']}", "/api/graph"
    return [(await client.get(path, params=query)).status for path in paths]


async def test_links_of_an_earlier_card_are_not_found(client, other_site, backup):
    earlier = await send_message(client, "fan noisy")
    assert await get_link_statuses(client, earlier) == [200, 200]
    restore_into(other_site, backup, replace=True)
    assert await get_link_statuses(client, earlier) == [404, 404]
    assert await get_link_statuses(client, await send_message(client, "pump noisy")) == [200, 200]


async def test_follow_ups_say_that_the_conversation_is_no_longer_available(client, other_site, backup):
    follow_ups = "more", "1", "yes", "fixed 1", "tried 1", "how do I fix the first one"
    for sender in follow_ups:
        await send_message(client, "fan noisy", sender)
    restore_into(other_site, backup, replace=True)
    replies = {text: (await send_message(client, text, sender=text))["text"] for text in follow_ups}
    assert {text: reply for text, reply in replies.items() if "no longer available" not in reply} == {}
    await send_message(client, "pump noisy", "more")
    assert (await send_message(client, "how do I fix the first one", "more"))["cards"]
