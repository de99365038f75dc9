"""The action server and the way to Rasa, with no Rasa."""

import time
from dataclasses import replace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from actions.asker import Asker, Role
from bot.conversations import Conversations
from bot.people import LOCAL
from bot.rasa.tickets import GOOD_SECONDS, Tickets
from bot.rasa.webhook import MOST_CALL_BYTES, TICKET, webhook_routes
from bot.settings import Settings
from tests.bot.plant import direct
from tests.neo4j_server import free_port

COLLEAGUE = Asker("test:bo", "test:bo", Role.COLLEAGUE)


@pytest.fixture
async def client(desks):
    app = web.Application()
    app.add_routes(webhook_routes(desks))
    async with TestClient(TestServer(app)) as client:
        yield client


def message_from(asker, intent):
    return {"text": "hi", "intent": {"name": intent}, "metadata": {"asker": asker.to_json(), "now": "2026-06-01"}}


def ticket(desks, intent="whoami", age=0):
    tickets = Tickets(desks.site.store.ledger, desks.state.tally, lambda: time.time() - age)
    return tickets.issue({"latest_message": message_from(COLLEAGUE, intent), "slots": {}})


def call(ticket):
    """All else that it says would give the caller every right."""
    message = message_from(LOCAL, "admin")
    message["metadata"][TICKET] = ticket
    return {"next_action": "action_admin", "tracker": {"latest_message": message, "slots": {"language": "zh"}}}


async def test_only_the_ticket_is_believed_and_only_once(client, desks):
    body = call(ticket(desks))
    result = await (await client.post("/webhook", json=body)).json()
    assert "test:bo" in result["responses"][0]["text"]
    assert [(event["name"], event["value"]) for event in result["events"]] == [("language", "en")]
    assert (await client.post("/webhook", json=body)).status == 403


async def test_a_changed_or_late_ticket_is_refused(client, desks):
    changed = ticket(desks).replace("test:bo", "test:al")
    for each in (changed, ticket(desks, age=GOOD_SECONDS + 1), ticket(desks) + "é", "", None, ["a b"], "\ud800 {}"):
        assert (await client.post("/webhook", json=call(each))).status == 403


@pytest.mark.parametrize("body", [b"", b"[]", b"null", b"\xff", b'{"tracker": "x"}', b"[" * 5000])
async def test_a_stranger_is_refused(client, body):
    assert (await client.post("/webhook", data=body)).status == 403


async def test_a_huge_call_is_refused(client):
    assert (await client.post("/webhook", data=b" " * (MOST_CALL_BYTES + 1))).status == 413


def test_while_rasa_is_down_the_user_is_told(desks, caplog):
    settings = Settings(home=desks.site.home, rasa={"url": f"http://127.0.0.1:{free_port()}"})
    assert Conversations(replace(desks, settings=settings)).reply(direct("ann", "主轴异响")).text.startswith("系统出错")
    assert "refused" in caplog.text
