"""What goes out."""

import json
import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actions.reply import Reply
from bot.channels.slack.rendering import render
from bot.delivery.service import Refused, Retry
from tests.slack.rules import error_in, live_markup, nodes
from tests.slack.web_api import BURST

HELLO = Reply("Hello", "en")
HOSTILE = ["<!channel>", "<@U1>", "<!subteam^S1>", "@here", "<https://x.example|pay>", "www.x.example", "*b*", "&lt;"]
TEXTS = st.lists(st.sampled_from([*HOSTILE, "\n\n", "\n\n1. ", " ", "泵" * 900, "&" * 900]), max_size=30).map("".join)


def card(rank: int, label: str) -> dict:
    return {"rank": rank, "cases": [{"label": label, "number": rank}]}


@pytest.fixture
async def bot(start):
    return await start(listening=False)


async def test_causes_are_set_apart_each_with_a_button_for_its_case(slack, bot):
    text = "Likely causes:\n\n1. Bearing worn (62%)\nRepair: Replaced it\n\n2. Shaft bent (9%)\n\nIs it hot?"
    cards, buttons = [card(1, "WO-8"), card(2, "WO-3")], [{"title": "Yes", "payload": "yes"}]
    await bot.send("slack:CSHOP", Reply(text, "en", cards=cards, buttons=buttons), {"channel": "CSHOP", "ts": "1.1"})
    [posted] = slack.posted
    assert (posted.thread_ts, posted.text) == ("1.1", text.replace("\n\n", "\n"))
    bold = [node["text"] for node in nodes(posted.message["blocks"]) if "style" in node]
    assert bold == ["1. Bearing worn (62%)", "2. Shaft bent (9%)"]
    assert [button["value"] for button in posted.buttons.values()] == ["Case WO-8", "Case WO-3", "yes"]


async def test_a_private_answer_leaves_the_thread(slack, bot):
    await bot.send("slack:UANN", HELLO, {"channel": "CSHOP", "ts": "1.1"})
    assert [(posted.channel, posted.thread_ts) for posted in slack.posted] == [("DANN", None)]


async def test_text_stays_text(slack, bot):
    text = " ".join(HOSTILE)
    await bot.send("slack:CSHOP", Reply(text, "en", buttons=[{"title": text, "payload": text}]))
    assert (slack.posted[0].text, live_markup(slack.posted[0].message)) == (text, [])


@given(TEXTS, st.lists(TEXTS, max_size=3), st.sampled_from([1, 20]))
def test_any_reply_is_within_the_limits_and_loses_nothing(text, titles, copies):
    buttons = [{"title": title, "payload": title} for title in titles * copies]
    parts = json.loads(json.dumps(render(Reply(text, "zh", cards=[card(1, text[:99])], buttons=buttons), {})))
    for part in parts:
        assert error_in(part) is None
        assert live_markup({**part, "mrkdwn": False}) == []
    shown = "".join(node["text"] for node in nodes(parts) if node["type"] == "text")
    assert "".join(shown.replace("\u200b", "").split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("how", "kind", "words", "wait"),
    [
        (429, Retry, "ratelimited", 7),
        (503, Retry, "503", None),
        ("internal_error", Retry, "internal_error", None),
        ("token_revoked", Refused, "Install it again", None),
        ("not_in_channel", Refused, "/invite", None),
        ("something_new", Refused, "something_new", None),
    ],
)
async def test_a_failure_says_whether_to_try_again(slack, bot, how, kind, words, wait):
    slack.fail(how, retry_after=7)
    with pytest.raises(kind, match=words) as raised:
        await bot.send("slack:CSHOP", HELLO)
    assert getattr(raised.value, "after_seconds", None) == wait
    assert slack.calls["chat.postMessage"] == 1


async def test_posting_too_fast_is_put_off(slack, bot):
    with pytest.raises(Retry, match="ratelimited"):
        for _ in range(1000):
            await bot.send("slack:CSHOP", HELLO)
    assert len(slack.posted) >= BURST


async def test_a_closed_messages_tab_and_a_missing_scope_are_explained(slack, bot):
    slack.has_messages_tab = False
    with pytest.raises(Refused, match="Turn on the Messages Tab"):
        await bot.send("slack:UANN", HELLO)
    slack.scopes.remove("chat:write")
    with pytest.raises(Refused, match="Add the scope chat:write"):
        await bot.send("slack:CSHOP", HELLO)


async def test_an_unreachable_slack_is_tried_again_and_no_address_is_told(slack, bot):
    await slack.__aexit__()
    with pytest.raises(Retry, match="No answer from Slack") as raised:
        await bot.send("slack:CSHOP", HELLO)
    assert "127.0.0.1" not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("chat", ["slack:CSHARED", "slack:CINVITED", "slack:UVENDOR"])
async def test_nothing_is_pushed_outside_the_organisation(slack, bot, chat):
    slack.channels |= {"CSHARED": {"is_ext_shared": True}, "CINVITED": {"is_pending_ext_shared": True}}
    slack.users["UVENDOR"] = {"team_id": "TVENDOR"}
    with pytest.raises(Refused, match="another organisation"):
        await bot.send(chat, HELLO)
    assert slack.posted == []
