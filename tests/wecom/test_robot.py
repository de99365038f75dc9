import asyncio
import json
from dataclasses import replace

import pytest

from actions.reply import Reply
from bot.delivery.service import Refused, Retry
from tests.wecom.samples import FILES, LONG, MORE, attached, deliver
from tests.wecom.standin import until

ANN, GROUP = "wecom-robot:ann", "wecom-robot:group/wr1"
HELLO = Reply("hello", "en")


@pytest.fixture
async def asked(robot, wecom, heard):
    await wecom.say("ann", "the pump leaks")
    return (await until(lambda: heard))[0]


async def test_an_answer_follows_its_question_and_is_shown_once(robot, wecom, asked):
    assert (asked.person, asked.chat, asked.text) == (ANN, ANN, "the pump leaks")
    for part in await deliver(robot, ANN, MORE, asked.thread):
        await robot.send(ANN, part)
    assert [(shown.kind, bool(shown.request)) for shown in wecom.shown] == [("stream", True), ("template_card", True)]
    assert wecom.repeats == 2


async def test_every_part_of_a_reply_reaches_a_group_that_refuses_pushes(robot, wecom, heard, sample_files):
    wecom.groups_without_push.add("wr1")
    request = await wecom.say("ann", "@bot the pump leaks", "wr1")
    await until(lambda: heard)
    reply = replace(LONG, buttons=MORE.buttons, attachments=attached("chart.png").attachments)
    await deliver(robot, GROUP, reply, heard[0].thread)
    assert [shown.kind for shown in wecom.shown] == ["stream", "markdown", "image", "template_card"]
    assert {shown.request for shown in wecom.shown} == {request}


async def test_a_refused_push_is_sent_as_a_reply_to_the_groups_latest_message(robot, wecom, heard):
    wecom.groups_without_push.add("wr1")
    request = await wecom.say("ann", "@bot hello", "wr1")
    await until(lambda: heard)
    await deliver(robot, GROUP, HELLO)
    assert [(shown.text, shown.request) for shown in wecom.shown] == [("hello", request)]
    wecom.reply_seconds = 0
    with pytest.raises(Refused, match=r"600039.*group webhook"):
        await deliver(robot, GROUP, HELLO)


async def test_one_upload_serves_forty_recipients(robot, wecom, sample_files):
    wecom.known = {f"user{index}": 1 for index in range(40)}
    await asyncio.gather(*(deliver(robot, f"wecom-robot:{user}", attached("chart.png")) for user in wecom.known))
    assert ([shown.file for shown in wecom.shown], len(wecom.media)) == ([FILES["chart.png"]] * 40, 1)


async def test_uploads_past_the_limit_wait_without_reaching_wecom(robot, wecom, sample_files):
    wecom.known = {f"user{index}": 1 for index in range(40)}
    replies = {
        user: Reply("", "en", attachments=[{"kind": "sample", "name": "cases.xlsx", "data": {"user": user}}])
        for user in wecom.known
    }
    sends = (deliver(robot, f"wecom-robot:{user}", reply) for user, reply in replies.items())
    delays = [
        each.after_seconds for each in await asyncio.gather(*sends, return_exceptions=True) if type(each) is Retry
    ]
    assert (len(wecom.shown), len(delays), wecom.over_rate) == (28, 12, 0)
    assert all(0 < delay <= 61 for delay in delays)


async def test_an_expired_media_id_is_replaced(robot, wecom, asked, sample_files, monkeypatch):
    chart = attached("chart.png")
    await deliver(robot, ANN, chart)
    wecom.expired_media = set(wecom.media)
    with pytest.raises(Retry, match="uploaded again"):
        await deliver(robot, ANN, chart, asked.thread)
    monkeypatch.setattr("bot.channels.wecom.uploads.MEDIA_TTL_SECONDS", 0)
    for _ in range(2):
        await deliver(robot, ANN, chart)
    assert (len(wecom.shown), len(wecom.media)) == (3, 3)


async def test_a_quoted_message_is_kept_apart_from_the_text(robot, wecom, heard):
    photo = {"msgtype": "image", "image": {"url": "u"}}
    mixed = {"msgtype": "mixed", "mixed": {"msg_item": [photo, {"msgtype": "text", "text": {"content": "漏油"}}]}}
    await wecom.reply_to("ann", "@维修助手", "主轴异响 @1450rpm", "wr1")
    await wecom.reply_to("ann", "@维修助手 2", "@维修助手 主轴异响", "wr1")
    for quote in (mixed, {"msgtype": "voice", "voice": {"content": "卡盘夹不紧"}}, photo):
        await wecom.say("ann", "@维修助手", "wr1", quote=quote)
    await until(lambda: len(heard) == 5)
    assert [(each.text, each.quote, each.unreadable) for each in heard] == [
        ("", "主轴异响 @1450rpm", False),
        ("2", "主轴异响", False),
        ("", "漏油", False),
        ("", "卡盘夹不紧", False),
        ("", "", True),
    ]


async def test_a_repeat_has_the_same_key(robot, wecom, heard):
    for msgid in "aba":
        await wecom.say("ann", "hello", msgid=msgid)
    await until(lambda: len(heard) == 3)
    assert heard.keys == ["a", "b", "a"]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("", "@维修助手 主轴异响 3号机"),
        ("", "主轴异响 3号机@维修助手"),
        ("", "@维修 小助手\u2005主轴异响 3号机"),
        ("", "@Fault Bot 主轴异响 3号机"),
        ("", "@faultbot主轴异响 3号机"),
        ("Line 2 (helper)", "@Line 2 (helper) 主轴异响 3号机"),
        ("Line 2 (helper)", "主轴异响 @Line\u00a02 (helper) 3号机"),
    ],
)
async def test_the_mention_is_dropped_even_if_the_name_has_spaces(start_robot, wecom, heard, name, said):
    start_robot(name=name)
    await wecom.say("ann", said, group="wr1")
    await until(lambda: heard)
    assert [(each.person, each.chat, each.text) for each in heard] == [(ANN, GROUP, "主轴异响 3号机")]


async def test_each_kind_of_message(robot, wecom, heard):
    def mixed(text):
        return {"msg_item": [{"msgtype": "text", "text": {"content": text}}, {"msgtype": "image", "image": {}}]}

    await wecom.event("ann", {"eventtype": "enter_chat"})
    await wecom.say("ann", None, msgtype="voice", voice={"content": "主轴异响"})
    await wecom.say("ann", None, msgtype="image", image={"url": "u"})
    await wecom.say("ann", None, msgtype="file", file={"url": "u"})
    await wecom.say("ann", None, "wr1", msgtype="mixed", mixed=mixed("@bot leaks"))
    await wecom.say("ann", None, "wr1", msgtype="mixed", mixed=mixed("@bot "))
    await wecom.say("ann", "trips @1450rpm \ud83d")
    await until(lambda: len(heard) == 6)
    assert [each.text for each in heard] == ["主轴异响", "", "", "leaks", "", "trips @1450rpm ?"]
    assert [each.unreadable for each in heard] == [False, True, True, False, True, False]


async def test_odd_frames_do_not_end_the_connection(robot, wecom, heard):
    callback = {"cmd": "aibot_msg_callback", "headers": {"req_id": "r"}}
    for frame in ["{", "[]", "[" * 9999, '{"headers": 1}', json.dumps(callback | {"body": {"from": [], "mixed": 1}})]:
        await wecom.send_raw(frame)
    body = {"from": {"userid": "ann"}, "msgtype": "text", "text": {"content": "a#b"}}
    await wecom.send_raw(json.dumps(callback | {"body": body}).replace("#", "\x08"))
    await until(lambda: heard)
    assert (heard[0].text, wecom.subscriptions) == ("a\x08b", 1)


@pytest.mark.parametrize("nested", [True, False])
async def test_a_click_is_heard_as_typed_and_answered_by_a_push(robot, wecom, heard, asked, nested):
    await deliver(robot, ANN, MORE, asked.thread)
    card = wecom.shown[-1].body
    await wecom.click("ann", card, "more", nested=nested)
    await until(lambda: len(heard) == 2 and wecom.updates)
    await deliver(robot, ANN, HELLO, heard[1].thread)
    assert (heard[1].text, wecom.shown[-1].kind) == ("more", "markdown")
    assert wecom.updates[0]["template_card"]["task_id"] == card["task_id"]


async def test_an_answer_too_late_for_its_question_is_pushed(robot, wecom, asked):
    await deliver(robot, ANN, HELLO, asked.thread | {"request": "forgotten"})
    wecom.reply_seconds = 0
    await deliver(robot, ANN, HELLO, asked.thread)
    assert [(shown.kind, shown.text) for shown in wecom.shown] == [("markdown", "hello")] * 2


async def test_a_private_answer_never_reaches_the_group(robot, wecom, heard, asked):
    await wecom.say("ann", "@bot costs", group="wr1")
    await until(lambda: len(heard) == 2)
    await deliver(robot, ANN, HELLO, heard[1].thread)
    await deliver(robot, GROUP, Reply("a warning", "en"))
    assert [(shown.chat, shown.text) for shown in wecom.shown] == [("ann", "hello"), ("wr1", "a warning")]


async def test_a_push_to_a_stranger_says_what_to_do(robot):
    with pytest.raises(Refused, match="only to a chat that has written to it"):
        await deliver(robot, "wecom-robot:bob", HELLO)


async def test_long_replies_charts_and_files(robot, wecom, asked, sample_files):
    await deliver(robot, ANN, LONG, asked.thread)
    await deliver(robot, ANN, attached("chart.png", "cases.xlsx"), asked.thread)
    assert [shown.kind for shown in wecom.shown] == ["stream", "markdown", "image", "file"]
    assert "\n\n".join(wecom.texts()) == LONG.text
    assert [shown.file for shown in wecom.shown[2:]] == [FILES["chart.png"], FILES["cases.xlsx"]]


@pytest.mark.parametrize("code", [846607, 45009, -1])
async def test_a_passing_error_is_retried_and_not_pushed(robot, wecom, asked, code):
    wecom.fail_next(code)
    with pytest.raises(Retry):
        await deliver(robot, ANN, HELLO, asked.thread)
    assert not wecom.shown


async def test_outsiders_and_their_groups_get_nothing(start_robot, wecom, heard):
    robot = start_robot(corp_id="wwours")
    await wecom.say("wmAJ2GCAAAme1XQRC-NI-q0_ZM9ukoAw", "a contact")
    await wecom.say("wwpartner/bob", "a partner")
    await wecom.say("bob", "@bot a guest", "wr1", **{"from": {"userid": "bob", "corpid": "wwother"}})
    await wecom.say("ann", "@bot beside a guest", "wr1")
    await wecom.say("ann", "ours", **{"from": {"userid": "woAJ2GCAAAXtWyujaWJHDDGi0mACAAAA", "corpid": "wwours"}})
    await until(lambda: heard)
    assert [each.text for each in heard] == ["ours"]
    for chat in (GROUP, "wecom-robot:wwpartner/bob"):
        with pytest.raises(Refused, match="outside"):
            await deliver(robot, chat, HELLO)


async def test_a_group_with_outsiders_stays_excluded_after_a_restart(start_robot, wecom, heard):
    start_robot({"long_pause": 100})
    await wecom.say("wwpartner/bob", "@bot a partner", "wr1")
    await wecom.say("li", "@bot a colleague", "wr2", **{"from": {"userid": "li", "corpid": "wwours"}})
    await wecom.say("ann", "before")
    await until(lambda: heard)
    start_robot(corp_id="wwours")
    await until(lambda: wecom.subscriptions == 2)
    for group in ("wr1", "wr2"):
        await wecom.say("ann", "@bot after", group)
    await until(lambda: len(heard) == 2)
    assert heard[1].chat == "wecom-robot:group/wr2"


async def test_only_listed_groups_are_heard(start_robot, wecom, heard):
    start_robot(groups=["wr2"])
    for group in ("wr1", "wr2"):
        await wecom.say("ann", "@bot hello", group)
    await until(lambda: heard)
    assert [each.chat for each in heard] == ["wecom-robot:group/wr2"]
