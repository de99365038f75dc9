import asyncio
import random

import pytest

from actions.reply import Reply
from actions.wording import wording
from bot.delivery.answering import MOST_TURNS
from bot.delivery.courier import Courier
from tests.delivery.rig import Chats, echo, serving, settled, until

pytestmark = pytest.mark.usefixtures("hurried")


async def store_only(state, *texts: str) -> None:
    chats = Chats()
    Courier(state, [chats], echo, "en").routes()
    for text in texts:
        await chats.tell("ann", text)


async def test_a_message_is_acknowledged_before_it_is_answered_and_answered_once(state):
    chats, released = Chats(), asyncio.Event()

    async def slow(message):
        await released.wait()
        return await echo(message)

    async with serving(state, chats, slow):
        await asyncio.gather(*(chats.tell("ann", "hello", thread={"ts": "1"}) for _ in range(3)))
        released.set()
        await settled(state)
        await chats.tell("ann", "hello")
        await settled(state)
    assert (chats.said, chats.threads, chats.is_closed) == ({"test:ann": ["hello"]}, [{"ts": "1"}], True)


async def test_work_starts_on_arrival_without_polling(reopen, monkeypatch):
    monkeypatch.setattr("bot.delivery.worker.TAKEOVER_SECONDS", 10_000)
    chats = Chats()
    async with serving(reopen(), chats):
        await asyncio.sleep(0.05)
        await chats.tell("ann", "hello")
        await until(lambda: chats.said)


async def test_each_persons_messages_keep_their_order_across_workers(state, reopen):
    one, two = Chats(), Chats()
    two.said = one.said
    texts = [str(n) for n in range(15)]

    async def uneven(message):
        await asyncio.sleep(random.random() / 200)
        return await echo(message)

    async with serving(state, one, uneven), serving(reopen(), two, uneven):
        await asyncio.gather(*(way.tell(who, text) for text in texts for who, way in (("ann", one), ("bo", two))))
        await settled(state)
    assert one.said == {"test:ann": texts, "test:bo": texts}


async def test_a_private_reply_leaves_the_group(state):
    chats = Chats()

    async def secret(message):
        return Reply(message.text, "zh", private=True)

    async with serving(state, chats, secret):
        await chats.tell("ann", "cost", chat="group", thread={"ts": "1"})
        await chats.tell("bo", "cost")
        await settled(state)
    notice = wording("zh").say("sent_privately")
    assert chats.said == {"test:ann": ["cost"], "test:group": [notice], "test:bo": ["cost"]}
    assert [thread for thread in chats.threads if thread] == [{"ts": "1"}]


async def test_a_turn_that_fails_gets_an_apology_and_blocks_nothing(state):
    chats = Chats()

    async def fragile(message):
        return await echo(message) if message.text == "next" else 1 / 0

    async with serving(state, chats, fragile):
        await chats.tell("ann", "主轴异响")
        await chats.tell("ann", "next")
        await settled(state)
    assert chats.said["test:ann"] == [wording("zh").say("failed"), "next"]


async def test_a_turn_cut_short_starts_again_from_the_same_slots(state, monkeypatch):
    monkeypatch.setattr("bot.delivery.worker.TAKEOVER_SECONDS", 0.5)
    chats, deaths = Chats(), [True]

    async def page(message):
        number = state.slots(message.conversation).get("page", 0) + 1
        state.save_slots(message.conversation, {"page": number})
        if number == 2 and deaths and deaths.pop():
            raise asyncio.CancelledError  # ends the job as a kill would: slots saved, reply not queued
        return Reply(f"page {number}", "en")

    await store_only(state, "a", "b", "c")
    async with serving(state, chats, page):
        await settled(state)
    assert (chats.said["test:ann"], deaths) == (["page 1", "page 2", "page 3"], [])


async def test_a_message_that_keeps_killing_workers_is_given_up(state):
    await store_only(state, "poison", "next")
    [job] = state.queues.claim("in:test", "dead", 1, 10)
    state.queues.postpone(job, job.body | {"tries": MOST_TURNS, "slots": {}}, 0)
    chats = Chats()
    async with serving(state, chats):
        await settled(state)
    assert chats.said["test:ann"] == [wording("en").say("failed"), "next"]


async def test_stopping_keeps_the_turn_in_hand_and_leaves_the_rest(state):
    chats, turns = Chats(), []

    async def slow(message):
        turns.append(message.text)
        await asyncio.sleep(0.1)
        return await echo(message)

    await store_only(state, "a", "b")
    async with serving(state, chats, slow):
        await until(lambda: turns)
    async with serving(state, chats, slow):
        await settled(state)
    assert turns == chats.said["test:ann"] == ["a", "b"]
