"""The whole server between a person and the stand-in."""

import asyncio
import threading
from collections.abc import AsyncIterator

import pytest
from aiohttp.test_utils import TestServer as Server

from actions.reply import Reply
from bot.channels.web import Welcome
from bot.desks import Desks
from bot.dialogue import Dialogue, Outcome
from bot.opening import open_desks
from bot.server.app import build_app
from bot.settings import Settings
from tests.bot.plant import import_into, write_plant
from tests.bot.two_shops import CHART, SHEET
from tests.slack.rules import live_markup
from tests.slack.stand_in import until


@pytest.fixture(params=["socket", "http"])
async def desks(request, slack, tmp_path) -> AsyncIterator[Desks]:
    http = request.param == "http"
    with open_desks(Settings(home=tmp_path, language="en", slack=slack.settings(http))) as opened:
        import_into(opened.site, write_plant(tmp_path))
        async with Server(build_app(opened, Welcome())) as server:
            slack.request_url = str(server.make_url("/webhooks/slack")) if http else ""
            yield opened


async def test_a_mention_sent_every_way_is_answered_once_and_its_button_opens_the_case(slack, desks):
    mention = slack.message("UANN", "pump noisy", "CSHOP")
    slack.fail(503)
    for payload in (mention, mention, {**mention, "event": {**mention["event"], "type": "message"}}):
        assert await slack.deliver(payload)
    await until(lambda: slack.posted)
    [answer] = slack.posted
    assert "1. Bearing worn" in answer.text
    label = next(label for label in answer.buttons if label.startswith("Case"))
    assert await slack.deliver(slack.press("UANN", answer, label))
    await until(lambda: len(slack.posted) > 1)
    assert slack.posted[1].text.startswith(label)  # a repeat would have come first
    assert {posted.thread_ts for posted in slack.posted} == {mention["event"]["ts"]}
    assert (slack.throttled, live_markup(answer.message)) == (0, [])


async def test_direct_chats_get_their_own_answers(slack, desks):
    said = [slack.message("ULI", "主轴异响"), slack.message("UBOB", "my id"), slack.message("UANN", "", files=[{}])]
    await asyncio.gather(*map(slack.deliver, said))
    await until(lambda: len(slack.posted) == 3)
    heard = {posted.channel: posted.text for posted in slack.posted}
    assert "拉刀碟簧断裂" in heard["DLI"]
    assert "slack:UBOB" in heard["DBOB"]
    assert "cannot read photos" in heard["DANN"]


async def test_a_message_is_acknowledged_before_it_is_answered(slack, desks, monkeypatch):
    acknowledged = threading.Event()

    def slow(self, text, slots, asker):
        acknowledged.wait(60)
        return Outcome("other", Reply("At last", "en"), slots)

    monkeypatch.setattr(Dialogue, "respond_at_once", lambda *_: None)
    monkeypatch.setattr(Dialogue, "respond", slow)
    assert await slack.deliver(slack.message("UANN", "pump noisy"))
    acknowledged.set()
    await until(lambda: slack.posted)
    assert slack.posted[0].text == "At last"


@pytest.mark.parametrize("desks", ["socket"], indirect=True)
async def test_a_push_brings_its_chart_and_its_spreadsheet(slack, desks):
    slack.fail(500, method="upload")
    desks.post.push("slack:UANN", Reply("P-01 is warming", "en", attachments=[CHART, SHEET]), "warming")
    await until(lambda: len(slack.posted) == 3)
    text, chart, sheet = slack.posted
    assert (text.channel, text.text) == ("DANN", "P-01 is warming")
    assert [(name, content[:2]) for name, content in (chart.file, sheet.file)] == [
        (CHART["name"], b"\x89P"),
        (SHEET["name"], b"PK"),
    ]


@pytest.mark.parametrize("desks", ["socket"], indirect=True)
async def test_emoji_and_forwarded_messages_are_understood(slack, desks):
    await slack.deliver(slack.message("ULI", "异响 🙂"))
    await slack.deliver(slack.forward("UBOB", "", "pump noisy", "CSHOP"))
    await slack.deliver(slack.message("UANN", "log: replaced the bearing on P-01, it was noisy"))
    await slack.deliver(slack.message("UANN", "yes ✅"))
    await until(lambda: len(slack.posted) == 4)
    replies = {posted.channel: posted.text for posted in slack.posted}
    assert "拉刀碟簧断裂" in replies["DLI"] and "原因" in replies["DLI"]
    assert "1. Bearing worn" in replies["CSHOP"]
    assert "CHAT-1" in replies["DANN"]
