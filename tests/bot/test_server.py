import asyncio
import os
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

import pytest
from aiohttp import ClientSession
from aiohttp.test_utils import TestClient as Client
from aiohttp.test_utils import TestServer as Server

from bot.channels.web import Welcome
from bot.desks import Desks
from bot.server.app import build_app
from bot.settings import Settings
from bot.state.sqlite import SqliteState
from tests.bot.conftest import COMMAND, ROOT
from tests.bot.plant import HEADER, import_into, write_plant, write_table

REST = "/webhooks/rest/webhook"
HELLO = {"sender": "ann", "message": "hello"}


@pytest.fixture
async def connect(tmp_path) -> AsyncIterator:
    async def start(site, **settings) -> Client:
        app = build_app(Desks(site, Settings(home=tmp_path, **settings), SqliteState(tmp_path)), Welcome())
        return await clients.enter_async_context(Client(Server(app)))

    async with AsyncExitStack() as clients:
        yield start


@pytest.fixture
async def client(connect, site) -> Client:
    return await connect(site)


async def say(client, text, url=REST):
    response = await client.post(url, json={"sender": "ann", "message": text})
    assert response.status == 200
    return await response.json()


async def test_the_rest_channel_holds_a_conversation(client):
    [first] = await say(client, "pump is noisy")
    assert (first["recipient_id"], first["buttons"][-1]) == ("ann", {"title": "More", "payload": "more"})
    assert (await say(client, "more", "/api/message"))["cards"] == []  # the same name on another channel
    [second] = await say(client, "more")
    assert set(second) - {"buttons"} == {"recipient_id", "text", "custom"}
    assert [card["rank"] for card in second["custom"]["cards"]] == [4, 5]
    assert second["text"].startswith("Further causes:")


async def test_a_card_leads_to_its_case_and_its_graph(client):
    card = (await say(client, "主轴异响", "/api/message"))["cards"][0]
    case = await (await client.get(f"/api/cases/{card['cases'][0]['number']}?language=zh")).json()
    assert case["label"] == card["cases"][0]["label"]
    assert ["现象", "主轴异响"] in case["fields"]
    assert await (await client.get("/api/graph", params={"cause": card["key"]})).json() == {
        "cause": {"name": "拉刀碟簧断裂", "count": 5},
        "symptoms": [{"name": "主轴异响", "count": 5}],
        "repairs": [{"name": "更换碟簧", "count": 5}],
    }


@pytest.mark.parametrize("path", ["/api/cases/9999", "/api/cases/" + "9" * 30, "/api/graph?cause=x", "/page/none.js"])
async def test_what_is_not_there_is_not_found(client, path):
    response = await client.get(path)
    assert response.status == 404
    assert "error" in await response.json()


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b"", 400, "not JSON"),
        (b'{"message": "\xff"}', 400, "not JSON"),
        (b"[" * 50_000, 400, "not JSON"),
        (b"[]", 400, '"message" must be a string'),
        (b'{"message": 5}', 400, '"message" must be a string'),
        (b'{"message": "hi", "sender": {}}', 400, '"sender" must be a string'),
        (b" " * 70_000, 413, "the limit is 65,536 bytes"),
    ],
    ids=["empty", "not UTF-8", "deep", "list", "number", "sender", "large"],
)
async def test_a_bad_body_is_refused_clearly(client, body, status, message):
    response = await client.post(REST, data=body)
    assert response.status == status
    assert message in (await response.json())["error"]


async def test_half_an_emoji_does_no_harm(client):
    [reply] = await say(client, "pump noisy \ud83d")
    assert "Bearing worn" in reply["text"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:5005", "Origin": "http://localhost:5005"}, 200),
        ({"Host": "[::1]:5005"}, 200),
        ({"Host": "plant.example"}, 403),
        ({"Host": "127.0.0.1.plant.example"}, 403),
        ({"Origin": "http://plant.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"X-Forwarded-For": "203.0.113.9"}, 403),
        ({"Forwarded": "for=203.0.113.9"}, 403),
        ({"Host": "localhost:5005", "Origin": "http://localhost:8000"}, 403),
    ],
)
async def test_without_a_token_only_local_callers_are_answered(client, headers, status):
    assert (await client.post(REST, json=HELLO, headers=headers)).status == status


async def test_with_a_token_only_health_and_the_page_are_open(connect, site):
    client = await connect(site, token="sesame")
    for path in ("/health", "/", "/page/chat.js"):
        assert (await client.get(path)).status == 200
    for path in ("/api/site", "/api/cases/1", "/api/graph", "/anything"):
        assert (await client.get(path)).status == 401
    for wrong in ("", "Bearer", "Bearer sesam", "Basic sesame", "Bearer 芝麻"):
        assert (await client.post(REST, json=HELLO, headers={"Authorization": wrong})).status == 401
    right = {"Authorization": "Bearer sesame", "Host": "plant.example"}
    assert (await client.post(REST, json=HELLO, headers=right)).status == 200


async def test_a_slow_store_does_not_hold_up_the_event_loop(connect, empty_site, monkeypatch):
    client, asked, released = await connect(empty_site), threading.Event(), threading.Event()
    stamp = empty_site.store.stamp

    def stuck():
        asked.set()
        assert released.wait(30)
        return stamp()

    monkeypatch.setattr(empty_site.store, "stamp", stuck)
    waiting = asyncio.create_task(say(client, "hello"))
    await asyncio.to_thread(asked.wait, 30)
    assert (await client.get("/")).status == 200
    assert not waiting.done()
    released.set()
    assert "faultbot import" in (await waiting)[0]["text"]


async def test_health_fails_with_the_store_and_keeps_the_reason_for_the_log(connect, empty_site, monkeypatch, caplog):
    def fail():
        raise OSError("disk on fire")

    client = await connect(empty_site)
    monkeypatch.setattr(empty_site.store, "stamp", fail)
    response = await client.get("/health")
    assert response.status == 503
    assert "fire" not in await response.text()
    assert "disk on fire" in caplog.text


async def test_it_answers_during_an_import_and_then_uses_the_new_cases(connect, empty_site, tmp_path):
    import_into(empty_site, write_plant(tmp_path))
    client = await connect(empty_site)
    rows = [(f"K-{n}", "2026-05-01", "K-1", "", "Kiln smoking", "Flue blocked", "Cleaned flue", "") for n in range(4)]
    log = write_table(tmp_path / "kiln.csv", [HEADER, *rows])
    env = {**os.environ, "FAULTBOT_HOME": str(empty_site.home)}
    importing = await asyncio.create_subprocess_exec(*COMMAND, "import", log, env=env, cwd=ROOT)
    while importing.returncode is None:
        assert "Bearing worn" in (await say(client, "pump noisy"))[0]["text"]
        await asyncio.sleep(0.02)
    assert importing.returncode == 0
    assert "Flue blocked" in (await say(client, "kiln smoking"))[0]["text"]


async def test_the_demo_answers_its_own_questions_and_leaves_the_users_data_alone(start_server, tmp_path):
    # No driver takes this address, so using the user's Neo4j would fail at once.
    address, printed = start_server("demo", FAULTBOT_HOME=str(tmp_path), FAULTBOT_NEO4J__URI="unusable")
    async with ClientSession(address) as session:
        about = await (await session.get("/api/site")).json()
        assert about["made_up"]
        assert "made up" in printed
        assert about["questions"]
        for question in about["questions"]:
            assert question in printed
            assert "DEMO-" in (await say(session, question))[0]["text"], question
    assert list(tmp_path.iterdir()) == []
