"""Quick turns run on the event loop and, under load, in a real helper process."""

import asyncio
import os
import signal
import threading

import pytest

from bot.conversations import Conversations
from bot.people import LOCAL
from bot.turns import helper
from bot.turns.helpers import CROWDED
from bot.turns.inbox import Inbox
from tests.bot.plant import desks_of, direct, import_into, write_plant
from tests.delivery.rig import until

SCRIPT = ["pump is noisy", "more", "how many faults in total", "主轴异响", "no", "the kettle sings"]


@pytest.fixture
def desks(empty_site, tmp_path):
    import_into(empty_site, write_plant(tmp_path))
    return desks_of(empty_site)


@pytest.fixture
def processes(monkeypatch):
    started, start = [], asyncio.create_subprocess_exec

    async def noted(*arguments, **options):
        started.append(await start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(asyncio, "create_subprocess_exec", noted)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    return started


@pytest.fixture
def helped(monkeypatch):
    """What the helper gave for each turn that it was handed."""
    outcomes, respond = [], helper.Helper.respond

    async def noted(*arguments):
        outcomes.append(await respond(*arguments))
        return outcomes[-1]

    monkeypatch.setattr(helper.Helper, "respond", noted)
    return outcomes


@pytest.fixture
async def inbox(desks, processes):
    opened = Inbox(Conversations(desks), desks.settings)
    yield opened
    await opened.close()
    assert all(process.returncode is not None for process in processes)


async def crowd(inbox, script, name):
    async def talk(person):
        return tuple([(await inbox.reply(direct(person, text))).text for text in script])

    return set(await asyncio.gather(*(talk(f"{name}{number}") for number in range(CROWDED + 5))))


async def until_helped(inbox, helped, script=("pump is noisy",)):
    helped.clear()
    async with asyncio.timeout(120):
        while not any(helped):
            await crowd(inbox, script, "early")
            await asyncio.sleep(0.05)


def alone(desks, script):
    conversations = Conversations(desks)
    return {tuple(conversations.reply(direct("alone", text)).text for text in script)}


async def test_one_person_needs_no_helper(inbox, processes):
    for _ in range(2 * CROWDED):
        await inbox.reply(direct("ann", "pump is noisy"))
    assert not processes


async def test_a_helper_gives_the_same_replies(desks, inbox, helped, processes):
    await until_helped(inbox, helped)
    helped.clear()
    assert await crowd(inbox, SCRIPT, "p") == alone(desks, SCRIPT)
    assert {outcome and outcome.intent for outcome in helped} >= {"diagnose", "more"}
    assert len(processes) == 1


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
async def test_no_message_is_lost_with_a_helper(desks, inbox, helped, processes, monkeypatch, fate):
    await until_helped(inbox, helped)
    monkeypatch.setattr(helper, "STUCK_SECONDS", 0.2)
    processes[0].send_signal(fate)
    assert await crowd(inbox, SCRIPT, "p") == alone(desks, SCRIPT)
    assert await processes[0].wait() == -signal.SIGKILL


async def test_a_helper_never_answers_from_an_older_log(desks, inbox, helped, tmp_path):
    await until_helped(inbox, helped)
    log = tmp_path / "more.csv"
    log.write_text("id,symptom,cause,repair\nK-1,turbine surging,Blade cracked,Replaced the blade\n")
    import_into(desks.site, [log])
    desks.site.advisor()
    [[reply]] = await crowd(inbox, ["turbine surging"], "p")
    assert "K-1" in reply
    await until_helped(inbox, helped, ["turbine surging"])


@pytest.mark.parametrize("change", ["terms", "program"])
async def test_a_helper_never_builds_a_graph(desks, processes, monkeypatch, change):
    stamp = desks.site.store.stamp()
    if change == "terms":
        (desks.site.home / "vocabulary.toml").write_text('[parts]\n"flux capacitor" = []\n')
    else:
        monkeypatch.setattr(helper, "program", lambda: "an older one")
    started = helper.Helper(desks.settings)
    await until(lambda: started.has_ended, 120)
    assert (processes[0].returncode, desks.site.store.stamp()) == (0, stamp)


async def test_an_idle_helper_ends(inbox, helped, processes, monkeypatch):
    await until_helped(inbox, helped)
    monkeypatch.setattr(helper, "IDLE_SECONDS", 0.1)
    await crowd(inbox, ["pump is noisy"], "p")
    assert await processes[0].wait() == 0


async def test_a_turn_that_waits_holds_up_nobody(desks, inbox, monkeypatch):
    desks.site.advisor()
    figures, waiting, released = desks.site.store.figures, threading.Event(), threading.Event()
    tally = figures.tally

    def stalled(*arguments, **options):
        waiting.set()
        assert released.wait(60)
        return tally(*arguments, **options)

    monkeypatch.setattr(figures, "tally", stalled)
    slow = asyncio.create_task(inbox.reply(direct("ann", "how many faults did P-01 have")))
    assert await asyncio.to_thread(waiting.wait, 60)
    assert (await inbox.reply(direct("bo", "pump is noisy"))).cards
    assert not slow.done()
    released.set()
    await slow


def test_only_what_changes_nothing_is_answered_at_once(desks):
    dialogue = Conversations(desks).dialogue
    assert dialogue.respond_at_once("pump is noisy", {}, LOCAL) is None  # the index is not loaded yet
    desks.site.advisor()
    assert dialogue.respond_at_once("pump is noisy", {}, LOCAL).reply.cards
    draft = dialogue.respond("record: P-01 leaking, seal worn, replaced the seal", {})
    assert draft.slots["awaiting"]["intent"] == "record"
    assert dialogue.respond_at_once("yes", draft.slots, LOCAL) is None
