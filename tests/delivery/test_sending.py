import asyncio
import time

import pytest
from typer.testing import CliRunner

from actions.reply import Reply
from bot.cli import app
from bot.delivery.failures import Failures
from bot.delivery.post import Post
from bot.delivery.sending import FEWEST_TRIES
from bot.delivery.service import Rate, Refused, Retry
from bot.state.protocol import DAY_SECONDS
from tests.delivery.rig import Chats, serving, settled, until

pytestmark = pytest.mark.usefixtures("hurried")


def push(state, chat: str, *texts: str) -> None:
    for text in texts:
        Post(state).push(chat, Reply(text, "en"), text)


def outbox(*arguments: str) -> str:
    result = CliRunner().invoke(app, ["outbox", *arguments])
    return result.output or str(result.exception)


async def test_retries_keep_the_order_and_repeat_no_part(state):
    chats = Chats()
    chats.troubles["2"] = [Retry("busy"), OSError("reset"), Retry("slow down", 0.2)]
    push(state, "test:ann", "1\n2\n3", "4", "4")
    async with serving(state, chats):
        await settled(state)
    assert chats.said["test:ann"] == ["1", "2", "3", "4"]
    assert chats.times[4] - chats.times[3] >= 0.2


async def test_a_stuck_chat_holds_up_no_other(state):
    chats = Chats()
    for n in range(70):  # more than are worked on at once
        chats.troubles[f"stuck {n}"] = [Retry("later", 1000)]
        push(state, f"test:{n}", f"stuck {n}")
    push(state, "test:0", "behind")
    push(state, "test:bo", "free")
    async with serving(state, chats):
        await until(lambda: chats.said)
    assert (chats.said, state.queues.lengths()) == ({"test:bo": ["free"]}, {"out:test": 71})


async def test_workers_together_keep_to_every_rate(state, reopen):
    rates = [Rate(2, 0.1), Rate(4, 0.4)]
    one, two = Chats(rates), Chats(rates)
    push(state, "test:ann", "a\nb\nc", *"defghi")
    async with serving(state, one), serving(reopen(), two):
        await settled(state)
    times = sorted(one.times + two.times)
    assert len(times) == 9
    assert all(b - a >= rate.seconds for rate in rates for a, b in zip(times, times[rate.parts :], strict=False))


async def test_a_refused_letter_is_listed_and_sent_again_from_where_it_stopped(state):
    chats = Chats()
    chats.troubles["two \x1b[2J"] = [Refused("60020: list this address as trusted")]
    chats.troubles["unwanted"] = [Refused("no such user")]
    push(state, "test:ann", "one\ntwo \x1b[2J\nthree", "unwanted", "later")
    assert outbox() == "test: 3 waiting to be sent\nNo message has failed.\n"
    async with serving(state, chats):
        await settled(state)
    listed = outbox()
    assert "to test:ann\n    one two  [2J three\n    Failed: 60020: list this address as trusted\n" in listed
    assert "numbered 99, so nothing was done" in outbox("resend", "1", "99")
    assert "either" in outbox("resend")
    assert (outbox("list"), outbox("drop", "2")) == (listed, "1 dropped.\n")
    assert outbox("resend", "--all").startswith("1 back in the outbox")
    async with serving(state, chats):
        await settled(state)
    assert (chats.said["test:ann"], outbox()) == (["one", "later", "two \x1b[2J", "three"], "No message has failed.\n")


async def test_a_letter_is_given_up_only_when_old_and_often_tried(state, monkeypatch):
    chats = Chats()
    chats.troubles["young"] = [Retry("down")] * (FEWEST_TRIES + 1)
    chats.troubles["old"] = [Retry("down")] * FEWEST_TRIES
    async with serving(state, chats):
        push(state, "test:ann", "young")
        await settled(state)
        monkeypatch.setattr("bot.delivery.sending.PATIENCE_SECONDS", 0)
        push(state, "test:ann", "old", "next")
        await settled(state)
    assert chats.said["test:ann"] == ["young", "next"]
    assert [(each.letter.tries, each.letter.reason) for each in Failures(state).all()] == [(FEWEST_TRIES, "down")]


async def test_a_surprise_in_a_channel_shows_no_secret(state, caplog, monkeypatch):
    monkeypatch.setattr("bot.delivery.sending.PATIENCE_SECONDS", 0)
    chats = Chats()
    chats.troubles["a"] = [OSError("cannot post to /send?access_token=SECRET")] * FEWEST_TRIES
    push(state, "test:ann", "a")
    Post(state).push("test:ann", Reply(None, "en"), "cannot be rendered")
    async with serving(state, chats):
        await settled(state)
    reasons = [failure.letter.reason for failure in Failures(state).all()]
    assert ["OSError" in reasons[0], "rendered" in reasons[1]] == [True, True]
    assert "SECRET" not in f"{caplog.text} {reasons}"


def test_the_page_and_the_terminal_fetch_their_pushes(state):
    post, reply = Post(state), Reply("轴承过热", "zh", buttons=[{"title": "收到", "payload": "ack 1"}])
    for chat in ("web:ann", "web:ann", "terminal:local"):
        post.push(chat, reply, "warning 1")
    [(number, fetched)] = post.pushed("web:ann")
    assert (fetched, post.pushed("web:ann", number), post.pushed("web:bo")) == (reply, [], [])
    assert (len(post.pushed("terminal:local")), state.queues.lengths()) == (1, {})


async def test_letters_for_a_service_that_nobody_has_fail_after_a_day(state):
    push(state, "gone:ann", "old", "young")
    [job] = state.queues.claim("out:gone", "w", 1, 10)
    state.queues.postpone(job, job.body | {"posted": time.time() - DAY_SECONDS}, 0)
    async with serving(state, Chats()):
        await until(Failures(state).all)
    assert [failure.letter.reply["text"] for failure in Failures(state).all()] == ["old"]
    assert [job.body["reply"]["text"] for job in state.queues.claim("out:gone", "w", 9, 1000)] == ["young"]


async def test_an_exclusive_service_runs_on_one_worker_and_is_handed_over(state, reopen):
    one, two = Chats(is_exclusive=True), Chats(is_exclusive=True)
    first = serving(state, one)
    await first.__aenter__()
    await until(lambda: one.is_connected)
    async with serving(reopen(), two):
        await asyncio.gather(*(two.tell(str(n), "before") for n in range(5)))
        await settled(state)
        assert (two.is_connected, len(one.said), two.said) == (False, 5, {})
        await first.__aexit__(None, None, None)
        await two.tell("ann", "after")
        await settled(state)
        assert (one.is_connected, two.is_connected, two.said) == (False, True, {"test:ann": ["after"]})


async def test_a_send_that_hangs_holds_up_no_other_chat_and_is_made_again_after_a_stop(state, monkeypatch):
    monkeypatch.setattr("bot.delivery.courier._GRACE_SECONDS", 0.05)
    monkeypatch.setattr("bot.delivery.worker.TAKEOVER_SECONDS", 0.5)

    class Hanging(Chats):
        async def send(self, chat, part):
            await (asyncio.Event().wait() if chat == "test:ann" else super().send(chat, part))

    push(state, "test:ann", "stuck")
    push(state, "test:bo", "free")
    async with serving(state, first := Hanging()):
        await until(lambda: first.said)
    async with serving(state, second := Chats()):
        await settled(state)
    assert (first.said, second.said["test:ann"]) == ({"test:bo": ["free"]}, ["stuck"])
