"""What comes in, over the socket and over HTTP."""

import asyncio
import io
import json

import pytest
from aiohttp import ClientSession
from hypothesis import given
from hypothesis import strategies as st

from actions.reply import Reply
from bot.channels.slack.markup import typed
from bot.message import Message
from tests.slack.stand_in import signed
from tests.slack.web_api import BOT_USER

ASKING = Reply("Is it hot?", "en", buttons=[{"title": "Yes", "payload": "yes"}, {"title": "No", "payload": "no"}])


async def test_a_direct_message_is_stored_by_the_time_it_is_acknowledged(slack, bot):
    slack.users["ULI"] = {"locale": "zh-CN", "real_name": "李工"}
    assert await slack.deliver(slack.message("ULI", "压力 &lt; 3"))
    assert bot.messages == [Message("slack:ULI", "slack:ULI", "压力 < 3", "zh", "李工")]


async def test_a_mention_is_answered_in_its_thread(slack, bot):
    first = slack.message("UANN", "pump noisy", "CSHOP")
    await slack.deliver(first)
    await slack.deliver(slack.message("UANN", "more", "CSHOP", thread_ts=first["event"]["ts"]))
    thread = {"channel": "CSHOP", "ts": first["event"]["ts"]}
    assert [(said.chat, said.text, said.thread) for said in bot.messages] == [
        ("slack:CSHOP", "pump noisy", thread),
        ("slack:CSHOP", "more", thread),
    ]


async def test_a_mention_that_comes_as_two_events_has_one_key(slack, bot):
    mention = slack.message("UANN", "pump noisy", "CSHOP")
    await slack.deliver(slack.message("UANN", "pump noisy", "CSHOP", type="message", ts=mention["event"]["ts"]))
    await slack.deliver(mention)
    assert bot.received[0] == bot.received[1]


async def test_an_ignored_message_does_not_use_up_the_key_of_its_mention(slack, bot):
    mention = slack.message("UANN", "pump noisy", "CSHOP")
    assert await slack.deliver({**mention, "event": {**mention["event"], "type": "message", "text": "pump noisy"}})
    assert bot.received == []
    await slack.deliver(mention)
    assert len(bot.received) == 1


async def test_what_no_person_said_is_acknowledged_and_ignored(slack, bot):
    for fields in (
        {"bot_id": "B1"},
        {"subtype": "message_changed"},
        {"subtype": "channel_join"},
        {"type": "pin_added"},
    ):
        assert await slack.deliver(slack.message("UANN", "pump noisy", **fields))
    assert bot.received == []


async def test_a_file_is_unreadable_unless_it_comes_with_words(slack, bot):
    photo = {"subtype": "file_share", "files": [{"id": "F1"}]}
    for text, channel in (("", ""), ("", "CSHOP"), ("it leaks here", "")):
        await slack.deliver(slack.message("UANN", text, channel, **photo))
    assert [said.unreadable for said in bot.messages] == [True, True, False]


async def test_blocks_decide_which_shortcodes_are_emoji(slack, bot):
    elements = [{"type": "text", "text": "fault:gear: worn"}, {"type": "emoji", "name": "v2"}]
    blocks = [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}]
    await slack.deliver(slack.message("UANN", "fault:gear: worn:v2:", blocks=blocks))
    assert bot.messages[0].text == "fault:gear: worn"


async def test_forwarded_linked_and_block_quoted_text_is_kept_apart(slack, bot):
    link = "https://plant.slack.example/archives/CSHOP/p1"
    linked = {"is_msg_unfurl": True, "from_url": link, "text": "belt torn"}
    for payload in (
        slack.forward("UANN", "", "pressure &lt; 3 :fire:", "CSHOP"),
        slack.forward("UANN", "", "", files=[{"id": "F1"}]),
        slack.message("UANN", f"why? <{link}?cid=CSHOP>", attachments=[linked]),
        slack.message("UANN", "&gt; log: replaced belt\n&gt;on CV-01\n2"),
        slack.message("UANN", "see the manual", attachments=[{"text": "A web page's preview"}]),
    ):
        await slack.deliver(payload)
    assert [(each.text, each.quote, each.unreadable) for each in bot.messages] == [
        ("", "pressure < 3 🔥", False),
        ("", "", True),
        ("why?", "belt torn", False),
        ("2", "log: replaced belt\non CV-01", False),
        ("see the manual", "", False),
    ]


@given(st.lists(st.from_regex(r"[0-9]{1,3}|[0-9a-f]{2}|[A-Z][A-Z0-9]{0,4}", fullmatch=True), min_size=2, max_size=6))
def test_times_and_codes_with_colons_are_unchanged(fields):
    text = f"报警 {':'.join(fields)} tripped"
    assert typed(text, BOT_USER) == text


async def test_a_press_is_its_payload_and_a_second_has_the_same_key(slack, bot):
    await bot.send("slack:CSHOP", ASKING, {"channel": "CSHOP", "ts": "1.1"})
    for user, label in (("UANN", "Yes"), ("UANN", "Yes"), ("UANN", "No"), ("UBOB", "Yes")):
        assert await slack.deliver(slack.press(user, slack.posted[0], label))
    assert bot.messages[0] == Message(
        "slack:UANN", "slack:CSHOP", "yes", None, "Ann", thread={"channel": "CSHOP", "ts": "1.1"}
    )
    keys = [key for key, _ in bot.received]
    assert (keys[0], len(set(keys))) == (keys[1], 3)


@pytest.mark.parametrize("failing", ["store", "users.info"])
async def test_what_could_not_be_stored_is_not_acknowledged(slack, bot, failing):
    pauses, slack.retry_pauses, slack.deadline = slack.retry_pauses, [], 0.3
    bot.failures = failing == "store"
    slack.fail(503, method=failing)
    message = slack.message("UANN", "pump noisy")
    assert not await slack.deliver(message)
    slack.retry_pauses, slack.deadline = pauses, 3
    assert await slack.deliver(message)
    assert len(dict(bot.received)) == 1


async def test_a_strangers_first_messages_keep_their_order(slack, start):
    bot, texts = await start(), [str(number) for number in range(10)]
    await asyncio.gather(*(slack.deliver(slack.message("UANN", text)) for text in texts))
    assert [said.text for said in dict(bot.received).values()] == texts
    assert slack.calls["users.info"] == 1


@pytest.mark.parametrize(
    ("user", "guests", "is_heard"),
    [
        ({"team_id": "TVENDOR"}, True, False),
        ({"is_stranger": True}, True, False),
        ({"team_id": "TVENDOR", "enterprise_user": {"enterprise_id": "EVENDOR"}}, False, False),
        ({"team_id": "TSISTER", "enterprise_user": {"enterprise_id": "E0PLANT"}}, False, True),
        ({"is_restricted": True}, False, False),
        ({"is_restricted": True}, True, True),
    ],
)
async def test_only_the_organisations_people_are_heard(slack, start, user, guests, is_heard):
    bot = await start(guests=guests)
    slack.users["UVIC"] = user
    await bot.send("slack:CSHOP", ASKING)
    for said in (
        slack.message("UVIC", "hi"),
        slack.message("UVIC", "hi", "CSHOP"),
        slack.press("UVIC", slack.posted[0], "No"),
    ):
        assert await slack.deliver(said)
    assert len(dict(bot.received)) == (3 if is_heard else 0)


async def test_a_channel_that_becomes_shared_is_heard_no_more(slack, bot):
    await bot.send("slack:CSHOP", ASKING)
    slack.channels["CSHOP"] = {"is_ext_shared": True}
    assert await slack.deliver(slack.message("UANN", "pump noisy", "CSHOP"))
    assert await slack.deliver(slack.press("UANN", slack.posted[0], "Yes"))
    assert bot.received == []


async def test_http_takes_only_what_slack_signed_just_now(slack, start):
    bot = await start(http=True)
    body = json.dumps(slack.message("UANN", "pump noisy")).encode()
    async with ClientSession() as session:
        for data, headers, status in [
            (body, {}, 401),
            (body, signed(body, "another secret"), 401),
            (body.replace(b"UANN", b"UBOB"), signed(body), 401),
            (body, signed(body, age=400), 401),
            (body, signed(body, age=-400), 401),
            (body, signed(body) | {"X-Slack-Request-Timestamp": "soon"}, 401),
            (b"{\xff", signed(body), 401),
            (b"ssl_check=1", {}, 401),
            (io.BytesIO(b" " * (2 << 20)), signed(body), 413),
        ]:
            assert (await session.post(slack.request_url, data=data, headers=headers)).status == status
        challenge = json.dumps({"type": "url_verification", "challenge": "abc"}).encode()
        answer = await session.post(slack.request_url, data=challenge, headers=signed(challenge))
        assert await answer.json() == {"challenge": "abc"}
    assert bot.received == []


async def test_slacks_longest_message_gets_through(slack, bot):
    assert await slack.deliver(slack.message("UANN", "泵" * 40_000))
    assert len(bot.messages[0].text) == 40_000


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        (f"<@{BOT_USER}>: more", "more"),
        (f"pump <@{BOT_USER}|fault bot> noisy", "pump noisy"),
        (f"<@{BOT_USER}>\xa0主轴异响", "主轴异响"),
        ("<http://P1.AB|P1.AB> trips at <tel:4001234567|400-123-4567>", "P1.AB trips at 400-123-4567"),
        ("see <https://x.example/?a=1&amp;b=2>", "see https://x.example/?a=1&b=2"),
        ("<!here> <@UBOB> in <#C1|shop> <!subteam^S1|@fitters>", "@here @UBOB in #shop @fitters"),
        (f"&lt;@{BOT_USER}&gt; &amp;lt;", f"<@{BOT_USER}> &lt;"),
        ("*yes*", "yes"),
        (":+1::skin-tone-2: :-1:", "👍 👎"),
        ("yes :white_check_mark:", "yes ✅"),
        (f"<@{BOT_USER}>:white_check_mark:", "✅"),
        ("yes:white_check_mark::ok_hand::skin-tone-3:", "yes✅👌"),
        ("异响:slightly_smiling_face:漏油:fire:", "异响🙂漏油🔥"),
        ("*yes* :x: :100:", "yes ❌ 💯"),
        ("异响:party_parrot: :shipit: :收到: :man-shrugging:", "异响      🤷\u200d♂️"),
        *((code, code) for code in ("at 10:30:45", "1:100:5 比例:100:正常", "MAC 00:ab:cd:ef:", "DB1:x:3 fe80::a:b")),
        *((code, code) for code in ("alarm :E305: :f0001:", "现象:异响:3号机", "A:low_oil:2", "N7:0/1 T4:1:b:")),
        ("what is `E305`? 报警`E410`了", "what is E305? 报警E410了"),
        ("bolt 10*20*30 on VM_03_A, 5~8 or 9~12 bar", "bolt 10*20*30 on VM_03_A, 5~8 or 9~12 bar"),
        ("case A.\u200bBC-1", "case A.BC-1"),
    ],
)
def test_markup_is_turned_back_into_what_was_typed(sent, meant):
    assert typed(sent, BOT_USER) == meant
