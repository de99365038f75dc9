"""Redis with an ACL user, without free memory, and after a failover."""

import queue
import re
from contextlib import closing
from importlib.resources import files

import pytest

from bot.state.protocol import Entry, Unavailable
from bot.state.redis import RedisState
from tests.delivery.rig import Chats, serving, settled, until
from tests.faults.relay import Relay
from tests.redis_server import running_redis

SCRIPT = files("bot.state.redis").joinpath("steps.lua").read_text()
SCRIPT_COMMANDS = sorted(set(re.findall(r"redis\.call\('(\w+)'", SCRIPT)))


def set_user(server, rules: str) -> str:
    """Return the user's URL. On Redis 7, `reset` leaves the user no pub/sub channel."""
    server.client.execute_command("ACL", "SETUSER", "bot", "reset", "on", ">secret", *rules.split())
    return f"redis://bot:secret@127.0.0.1:{server.port}/0"


def dump_keys(client) -> dict[str, bytes]:
    return {key: client.dump(key) for key in client.scan_iter()}


@pytest.mark.parametrize("rules", ["~* +@all", "~faultbot:* +@all -@dangerous"])
async def test_a_user_without_channels_gets_every_reply_without_polling(redis_server, monkeypatch, hurried, rules):
    monkeypatch.setattr("bot.delivery.worker.TAKEOVER_SECONDS", 10_000)
    chats = Chats()
    with closing(RedisState(set_user(redis_server, rules), "faultbot")) as state:
        state.check_writable()
        async with serving(state, chats):
            for text in ("one", "two", "three"):
                await chats.tell("ann", text)
            await settled(state)
    assert chats.said["test:ann"] == ["one", "two", "three"]


def test_a_user_without_channels_is_woken_by_another_worker(redis_server):
    url, woken_queues = set_user(redis_server, "~* +@all"), queue.SimpleQueue()
    with (
        closing(RedisState(url, "faultbot")) as listener,
        closing(RedisState(url, "faultbot")) as producer,
        listener.queues.listening(woken_queues.put),
    ):
        for name in ("first", "second"):
            producer.queues.add(name, Entry(name, "lane", {}))
            assert woken_queues.get(timeout=30) == name


def test_a_denied_command_or_key_fails_a_step_before_its_first_write(redis_server):
    key_kinds = ["seen", "lane", "ready", "later", "lengths", "wakeups", "board", "notes", "format", "probe"]
    restrictions = [f"~* +@all -{command}" for command in SCRIPT_COMMANDS] + [
        " ".join(["+@all", *(f"~faultbot:{kind}*" for kind in key_kinds if kind != denied)]) for denied in key_kinds
    ]
    refusal_count = 0
    for rules in restrictions:
        redis_server.client.flushall()
        with closing(RedisState(set_user(redis_server, "~* +@all"), "faultbot")) as state:
            queues = state.queues
            for number, lane in enumerate("aabc"):
                queues.add(str(number), Entry("in", lane, {}))
            finished, postponed = queues.claim("in", "worker", 2, 1000)
            set_user(redis_server, rules)
            for step, *arguments in [
                (queues.add, "new", Entry("other", "a", {})),
                (queues.finish, finished, [Entry("out", "a", {})]),
                (queues.postpone, postponed, {"tries": 1}, 0),
                (queues.claim, "in", "worker", 9, 0),
                (state.boards.pin, "note", "board", {}),
            ]:
                before = dump_keys(redis_server.client)
                try:
                    step(*arguments)
                except Unavailable:
                    refusal_count += 1
                    assert dump_keys(redis_server.client) == before, (rules, step.__name__)
                    with pytest.raises(Unavailable):
                        state.check_writable()
    assert refusal_count > len(restrictions)


def test_a_denied_command_is_named_with_the_fix(redis_server):
    state = RedisState(set_user(redis_server, "~* +@all -xadd"), "faultbot")
    with closing(state), pytest.raises(Unavailable, match=r"may not run XADD.*Grant the user: ~faultbot:\*"):
        state.check_writable()


def test_without_free_memory_a_step_runs_completely_or_not_at_all(redis_server, reopen):
    state = reopen()
    state.queues.add("question", Entry("in", "a", {}))
    [job] = state.queues.claim("in", "worker", 1, 1000)
    redis_server.client.config_set("maxmemory", 1)
    with pytest.raises(Unavailable, match="Raise its maxmemory"):
        state.check_writable()
    with pytest.raises(Unavailable):
        state.queues.add("next", Entry("in", "b", {}))
    assert state.queues.finish(job, [Entry("out", "a", {"text": "reply"})])
    redis_server.client.config_set("maxmemory", 0)
    assert [job.body for job in state.queues.claim("out", "worker", 9, 1000)] == [{"text": "reply"}]
    assert state.queues.add("next", Entry("in", "b", {}))


def test_claim_on_a_demoted_primary_fails_even_if_the_queue_is_empty(redis_server):
    with running_redis() as new_primary, closing(RedisState(redis_server.url, "faultbot")) as state:
        assert state.queues.claim("in", "worker", 1, 10) == []
        redis_server.client.replicaof("127.0.0.1", new_primary.port)
        with pytest.raises(Unavailable, match="read-only replica"):
            state.queues.claim("in", "worker", 1, 10)


async def test_a_worker_reconnects_after_its_primary_is_demoted(redis_server, hurried, caplog):
    relay, chats = Relay(redis_server.port), Chats()
    await relay.open()
    url = redis_server.url.replace(f":{redis_server.port}/", f":{relay.port}/")
    with running_redis() as new_primary, closing(RedisState(url, "faultbot")) as state:
        async with serving(state, chats):
            await chats.tell("ann", "before")
            await until(lambda: not redis_server.client.exists("faultbot:lengths"))
            redis_server.client.replicaof("127.0.0.1", new_primary.port)
            relay.target_port = new_primary.port  # as a DNS name or a proxy does, for new connections only
            await chats.tell("ann", "after")
            await until(lambda: not new_primary.client.exists("faultbot:lengths"))
    relay.cut()
    assert chats.said["test:ann"] == ["before", "after"]
    assert "read-only replica" in caplog.text
