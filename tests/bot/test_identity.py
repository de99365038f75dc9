"""Who is asking over HTTP, and what each may see."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient as Client
from aiohttp.test_utils import TestServer as Server

from actions.asker import Role
from actions.reply import Reply
from bot.channels.web import Welcome
from bot.opening import open_site
from bot.people import OWNER, People, Person
from bot.server import allowance
from bot.server.app import build_app
from bot.settings import Settings
from bot.turns.inbox import Inbox
from graph.site import Site
from tests.bot.plant import desks_of, import_into
from tests.bot.two_shops import CHART, SHEET, write_two_shops
from tests.slack.stand_in import Slack

REST = "/webhooks/rest/webhook"
ANN = Person("web:ann", Role.TECHNICIAN, frozenset({"Paint"}))
SUE = Person("web:sue", Role.SUPERVISOR)


@pytest.fixture(scope="module")
def site(tmp_path_factory, _without_the_developers_settings) -> Iterator[Site]:
    with open_site(Settings(home=tmp_path_factory.mktemp("home"))) as opened:
        import_into(opened, write_two_shops(tmp_path_factory.mktemp("logs")))
        yield opened


@pytest.fixture
def people(site) -> People:
    return People(site.store.ledger)


@pytest.fixture
def sign(people):
    def headers(person: Person) -> dict[str, str]:
        people.set(person)
        return {"Authorization": f"Bearer {people.new_token(person.id)}"}

    return headers


@pytest.fixture
async def connect(site) -> AsyncIterator:
    async def start(**settings) -> Client:
        return await clients.enter_async_context(Client(Server(build_app(desks_of(site, **settings), Welcome()))))

    async with AsyncExitStack() as clients:
        yield start


async def say(client, text, headers=None, sender="x"):
    return await (await client.post(REST, json={"sender": sender, "message": text}, headers=headers)).json()


@pytest.mark.parametrize("token", [None, "sesame"])
async def test_the_token_says_who_asks_and_the_sender_does_not(connect, sign, people, token):
    client, ann = await connect(token=token), sign(ANN)
    assert OWNER in (await say(client, "my id", token and {"Authorization": "Bearer sesame"}, ANN.id))[0]["text"]
    assert (await say(client, "my id", ann, OWNER))[0]["text"] == "Your id: web:ann\nYour role: technician, in Paint"
    people.remove(ANN.id)
    assert (await client.get("/api/site", headers=ann)).status == 401


async def test_a_new_token_ends_the_old_one(connect, sign):
    client, old, new = await connect(token="sesame"), sign(ANN), sign(ANN)
    assert [(await client.get("/api/site", headers=headers)).status for headers in (old, new)] == [401, 200]


async def test_one_sender_name_is_a_conversation_for_each_person(connect, sign):
    client = await connect()
    await say(client, "pump noisy", sign(SUE))
    assert "Bearing" not in (await say(client, "how do I fix the first one", sign(ANN)))[0]["text"]


async def test_cases_counts_and_the_graph_obey_the_askers_rights(connect, sign):
    client, ann, sue = await connect(), sign(ANN), sign(SUE)
    [press], [paint] = [
        (await say(client, text, sue))[0]["custom"]["cards"][:1] for text in ("pump noisy", "nozzle drips")
    ]

    async def seen(card, headers):
        case = await client.get(f"/api/cases/{card['cases'][0]['number']}", headers=headers)
        graph = await client.get("/api/graph", params={"cause": card["key"]}, headers=headers)
        return case.status, "Cost" in await case.text(), graph.status

    assert await seen(press, sue) == (200, True, 200)
    assert await seen(paint, ann) == (200, False, 200)
    assert await seen(press, ann) == (404, False, 404)
    assert [(await (await client.get("/api/site", headers=who)).json())["cases"] for who in (ann, sue)] == [None, 10]


async def test_other_routes_are_for_administrators(connect, sign):
    client = await connect()
    assert (await client.post("/api/readings", headers=sign(SUE))).status == 403
    assert (await client.post("/api/readings", headers=sign(Person("web:al", Role.ADMINISTRATOR)))).status == 400
    limited = Person("web:li", Role.ADMINISTRATOR, frozenset(["East"]))
    assert (await client.post("/api/readings", headers=sign(limited))).status == 403


async def test_files_are_links_that_only_their_asker_can_open_and_only_with_the_same_rights(
    connect, sign, people, monkeypatch
):
    async def with_files(self, message):
        return Reply("Top faults", "en", attachments=[CHART, SHEET, SHEET])

    monkeypatch.setattr(Inbox, "reply", with_files)
    client, ann, sue = await connect(), sign(ANN), sign(SUE)
    first, second = await say(client, "top faults", sue)
    assert (list(first), list(second)[1:]) == (["recipient_id", "text", "image", "attachment"], ["attachment"])
    for address, start in ((first["image"], b"\x89PNG"), (first["attachment"]["payload"]["src"], b"PK")):
        assert (await (await client.session.get(address, headers=sue)).read()).startswith(start)
        assert (await client.session.get(address, headers=ann)).status == 404
    people.set(Person(SUE.id, Role.TECHNICIAN))
    assert (await client.session.get(first["image"], headers=sue)).status == 404


async def test_pushes_reach_only_their_person(connect, sign, site):
    client, ann = await connect(), sign(ANN)
    desks_of(site).post.push(ANN.id, Reply("Booth is warming", "en"), "warming")
    [push] = await (await client.get("/api/pushes", headers=ann)).json()
    assert push["text"] == "Booth is warming"
    assert await (await client.get(f"/api/pushes?after={push['number']}", headers=ann)).json() == []
    assert await (await client.get("/api/pushes", headers=sign(SUE))).json() == []
    assert (await client.get("/api/pushes?after=²", headers=ann)).status == 400


async def test_a_server_that_takes_callbacks_trusts_no_caller_for_looking_local(connect, sign):
    async with Slack() as slack:
        client = await connect(slack=slack.settings(http=True))
        slack.request_url = str(client.make_url("/webhooks/slack"))
        assert await slack.deliver(slack.message("UANN", "", subtype="channel_join"))  # under a public Host
        refused = await client.post(REST, json={"message": "hi"})  # as a bare proxy or a tunnel passes it on
        assert refused.status == 401
        assert "FAULTBOT_TOKEN" in await refused.text()
        assert (await client.get("/", headers={"Host": "bot.plant.example"})).status == 403
        assert (await client.get("/health")).status == 200
        assert (await client.get("/api/site", headers=sign(ANN))).status == 200
        await client.close()


async def test_one_persons_flood_is_refused_and_stops_nobody_else(connect, sign, monkeypatch):
    monkeypatch.setattr(allowance, "MOST_REQUESTS_A_MINUTE", 2)
    client, ann, sue = await connect(), sign(ANN), sign(SUE)
    responses = [await client.get("/api/site", headers=who) for who in (ann, ann, ann, sue, None, None, None)]
    assert [response.status for response in responses] == [200, 200, 429, 200, 200, 200, 200]
    assert 0 < int(responses[2].headers["Retry-After"]) <= 60


def test_the_allowance_is_new_each_minute():
    times = iter([0.0] * 600 + [59.5, 60.0])
    limit = allowance.Allowance(lambda: next(times))
    for _ in range(600):
        limit.spend("ann")
    with pytest.raises(web.HTTPTooManyRequests) as raised:
        limit.spend("ann")
    assert raised.value.text == "Too many requests: the limit is 600 a minute. Try again in 1 s."
    limit.spend("ann")
