import time

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from bot.channels.wecom.crypto import Crypto
from tests.wecom.api_standin import AES_KEY, CORP_ID, TOKEN, message_xml, sealed, xml
from tests.wecom.vectors import ECHO, MESSAGE

PATH = "/webhooks/wecom"
HELLO = message_xml("ann", MsgType="text", Content="hello", MsgId=1)
ENTITIES = '<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><xml><Encrypt>&b;</Encrypt></xml>'


def serving(routes):
    server = web.Application()
    server.add_routes(routes)
    return TestClient(TestServer(server))


@pytest.fixture
async def client(app, api, heard):
    async with serving(app.routes(heard)) as client:
        api.bot_url = str(client.make_url(""))
        yield client


def query_of(vector):
    return {"msg_signature": vector.signature, "timestamp": vector.timestamp, "nonce": vector.nonce}


async def test_the_official_check_of_the_address_is_echoed_bare(client):
    response = await client.get(PATH, params=query_of(ECHO) | {"echostr": ECHO.ciphertext})
    assert await response.read() == ECHO.message
    forged = await client.get(PATH, params=query_of(MESSAGE) | {"echostr": ECHO.ciphertext})
    assert forged.status == 403


@pytest.mark.parametrize(
    ("content", "text", "quote"),
    [
        ("「维修助手：可能的原因：\n1. 碟簧断裂」\n- - - - - - - - - - - - - - -\n1", "1", "可能的原因：\n1. 碟簧断裂"),
        ('这是一条引用/回复消息：\n"李工：\n主轴异响"\n------\n怎么回事', "怎么回事", "主轴异响"),
        ("主轴异响\n------\n3号机", "主轴异响\n------\n3号机", ""),
    ],
)
async def test_a_quote_in_the_text_is_kept_apart(client, api, heard, content, text, quote):
    await api.say("ann", content)
    assert (heard[0].text, heard[0].quote) == (text, quote)


async def test_the_check_does_not_decrypt_an_overheard_message(client):
    assert (await client.get(PATH, params=query_of(MESSAGE) | {"echostr": MESSAGE.ciphertext})).status == 403


async def test_the_official_message_is_heard_only_in_its_own_time(client, api, heard, monkeypatch):
    callback = query_of(MESSAGE), xml(Encrypt=MESSAGE.ciphertext)
    assert await api.post(*callback) == 403
    monkeypatch.setattr(time, "time", lambda: float(MESSAGE.timestamp))
    assert await api.post(*callback) == 200
    assert [(each.person, each.chat, each.text) for each in heard] == [("wecom-app:mycreate",) * 2 + ("hello",)]


@pytest.mark.parametrize(
    ("callback", "status"),
    [
        (lambda: sealed(HELLO, crypto=Crypto("guess", AES_KEY, CORP_ID)), 403),
        (lambda: sealed(HELLO, crypto=Crypto(TOKEN, "a" * 43, CORP_ID)), 403),
        (lambda: sealed(HELLO, crypto=Crypto(TOKEN, AES_KEY, "wwother")), 403),
        (lambda: sealed(HELLO, age=400), 403),
        (lambda: sealed(HELLO, age=-400), 403),
        (lambda: sealed(message_xml("ann", MsgType="text", Content="hello", AgentID=9)), 403),
        (lambda: ({}, sealed(HELLO)[1]), 403),
        (lambda: ({"msg_signature": "轴"}, sealed(HELLO)[1]), 403),
        (lambda: (sealed(HELLO)[0], HELLO), 403),
        (lambda: (sealed(HELLO)[0], b"\xff{}"), 400),
        (lambda: (sealed(HELLO)[0], ENTITIES), 400),
        (lambda: sealed(ENTITIES), 400),
        (lambda: sealed(message_xml("ann", MsgType="text", Content="a" * 70_000)), 413),
    ],
)
async def test_forged_stale_and_oversized_callbacks_are_refused(client, api, heard, callback, status):
    assert await api.post(*callback()) == status
    assert not heard


async def test_a_retry_has_the_same_key_and_another_message_has_not(client, api, heard):
    card = {"task_id": "t"}
    for _ in range(2):
        await api.say("ann", "hello", msgid="1")
        await api.say("ann", "hello", msgid="2")
        await api.click("ann", card, "more")
        await api.click("ann", card, "2")
        await api.click("bob", card, "2")
    assert heard.keys[:5] == heard.keys[5:]
    assert len(set(heard.keys)) == 5
    assert [message.text for message in heard[:5]] == ["hello", "hello", "more", "2", "2"]


async def test_each_kind_of_message(client, api, heard):
    await api.tell("ann", MsgType="image", MediaId="m", MsgId=1)
    await api.tell("ann", MsgType="voice", MediaId="m", MsgId=2)
    await api.tell("ann", MsgType="voice", Recognition="主轴异响", MsgId=3)
    await api.say("ann", "<b>&amp;\x1b\x08 noisy")
    await api.tell("ann", MsgType="event", Event="enter_agent")
    expected = [("", True), ("", True), ("主轴异响", False), ("<b>&amp; noisy", False)]
    assert [(message.text, message.unreadable) for message in heard] == expected


@pytest.mark.parametrize("user", ["wwpartner/bob", "wmAJ2GCAAAme1XQRC-NI-q0_ZM9ukoAw", "@all", "a|b", ""])
async def test_outsiders_are_not_heard(client, api, heard, user):
    assert await api.say(user, "hello") == 200
    assert not heard


async def test_a_message_that_was_not_stored_is_not_acknowledged(app, api):
    async def broken(key, message):
        raise OSError

    async with serving(app.routes(broken)) as client:
        api.bot_url = str(client.make_url(""))
        assert await api.say("ann", "hello") == 500
