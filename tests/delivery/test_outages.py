import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.opening import open_state
from bot.settings import Settings
from bot.state.protocol import KEY_SECONDS, NOTE_SECONDS, Entry, Unavailable
from bot.state.sqlite import SqliteState
from nlu_models.errors import UserError
from tests.delivery.rig import Chats, echo, serving, settled, until
from tests.redis_server import PASSWORD

pytestmark = pytest.mark.usefixtures("hurried")


async def refused(chats: Chats, text: str, monkeypatch) -> None:
    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr("bot.delivery.receiving._PATIENCE_SECONDS", 0.1)
        await chats.tell("ann", text)


async def test_redis_dies_in_mid_turn_and_comes_back(redis_server, reopen, caplog, monkeypatch):
    state, chats, turns, died = reopen(), Chats(), [], asyncio.Event()

    async def answer(message):
        turns.append(message.text)
        await died.wait()
        return await echo(message)

    async with serving(state, chats, answer):
        await chats.tell("ann", "before")
        await until(lambda: turns)
        redis_server.stop()
        died.set()
        await refused(chats, "during, and never sent again", monkeypatch)
        await refused(chats, "during", monkeypatch)
        redis_server.start()
        await chats.tell("ann", "during")
        await settled(state)
    assert turns == chats.said["test:ann"] == ["before", "during, and never sent again", "during"]
    assert (caplog.text.count("Cannot reach Redis"), PASSWORD in caplog.text) == (1, False)


async def test_a_worker_cut_off_from_redis_lets_go_of_its_connection(redis_server, reopen, monkeypatch):
    monkeypatch.setattr("bot.delivery.worker.TAKEOVER_SECONDS", 0.5)
    chats = Chats(is_exclusive=True)
    async with serving(reopen(), chats):
        await until(lambda: chats.is_connected)
        redis_server.stop()
        await until(lambda: not chats.is_connected)
        redis_server.start()
        await until(lambda: chats.is_connected)


async def test_nothing_is_acknowledged_while_there_is_no_room(back_end, state, monkeypatch):
    def limit(is_full: bool) -> None:
        if back_end:
            back_end.client.config_set("maxmemory", int(is_full))
        else:  # SQLite then fails as on a full disk
            state._file.read(f"PRAGMA max_page_count = {1 if is_full else 10**6}")

    chats, long = Chats(), "x" * 50_000
    async with serving(state, chats):
        limit(True)
        await refused(chats, long, monkeypatch)
        assert state.queues.lengths() == {}
        limit(False)
        await chats.tell("ann", long)
        await settled(state)
    assert chats.said["test:ann"] == [long]


def test_sqlite_drops_keys_and_notes_when_their_time_is_up(tmp_path):
    now = 0.0
    with closing(SqliteState(tmp_path, lambda: now)) as state:
        state.boards.pin("k", "b", {})
        state.tally.mark("chat", 60)
        now = KEY_SECONDS - 1
        assert not state.queues.add("k", Entry("q", "a", {}))
        now = KEY_SECONDS
        assert state.queues.add("k", Entry("q", "a", {}))
        assert state.boards.read("b")
        now = NOTE_SECONDS
        assert state.queues.finish(*state.queues.claim("q", "w", 1, 10))
    with closing(sqlite3.connect(tmp_path / "conversations.db")) as db:
        assert [db.execute(f"SELECT * FROM {table}").fetchall() for table in ("seen", "note", "mark", "entry")] == [
            []
        ] * 4


async def test_redis_keeps_nothing_of_a_message_for_ever(redis_server, reopen):
    state, chats, client = reopen(), Chats(), redis_server.client
    async with serving(state, chats):
        await chats.tell("ann", "hello")
        state.boards.pin("k", "b", {})
        await settled(state)
    lasting = sorted(key for key in client.scan_iter() if client.ttl(key) == -1)
    assert lasting == ["faultbot:notes", "faultbot:ready:in:test", "faultbot:ready:out:test"]
    assert [client.xlen(key) for key in lasting[1:]] == [0, 0]


def test_an_unsafe_redis_is_pointed_out(redis_server, reopen):
    redis_server.client.config_set("appendfsync", "everysec")
    [concern] = reopen().concerns()
    assert "Set appendfsync always" in concern


def test_sites_with_their_own_prefix_share_nothing(redis_server, reopen, monkeypatch):
    reopen().queues.add("k", Entry("q", "a", {}))
    monkeypatch.setenv("FAULTBOT_REDIS__PREFIX", "other")
    assert (reopen().queues.lengths(), reopen().queues.add("k", Entry("q", "a", {}))) == ({}, True)


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("redis://:hunter2@127.0.0.1:{port}", "refused the user name or password"),
        ("redis://:hunter2@127.0.0.1:{port}/0?colour=red", "unknown or wrong option"),
        ("redis://:hunter2/x@127.0.0.1:{port}", "write / as %2F"),
        ("redis://localhost:{port}#hunter2@127.0.0.1:{port}", "write / as %2F"),
        ("hunter2@127.0.0.1:{port}", "give an address"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(redis_server, url, said):
    with pytest.raises(UserError, match=said) as raised:
        settings = Settings(redis={"url": url.format(port=redis_server.port)})
        assert "hunter2" not in repr(settings)
        with closing(open_state(settings)) as state:
            state.slots("ann")
    assert "hunter2" not in str(raised.value)


def test_a_missing_unix_socket_is_an_outage(tmp_path):
    state = open_state(Settings(redis={"url": f"unix://{tmp_path}/none"}))
    with closing(state), pytest.raises(Unavailable, match="Cannot reach Redis"):
        state.slots("ann")
