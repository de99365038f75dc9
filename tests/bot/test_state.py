import asyncio
import sqlite3
from contextlib import closing

from bot.conversations import Conversations
from bot.settings import Settings
from bot.state.protocol import SHIFT_SECONDS
from bot.state.sqlite import SqliteState
from bot.turns.inbox import Inbox
from tests.bot.plant import desks_of, direct


def test_slots_outlast_a_restart_but_not_a_shift(tmp_path):
    now = 0.0
    with closing(SqliteState(tmp_path, lambda: now)) as state:
        state.save_slots("ann", {"language": "zh"})
    with closing(SqliteState(tmp_path, lambda: now)) as state:
        now = SHIFT_SECONDS - 1
        assert (state.slots("ann"), state.slots("bo")) == ({"language": "zh"}, {})
        now = SHIFT_SECONDS
        assert state.slots("ann") == {}
        state.save_slots("bo", {})
    with closing(sqlite3.connect(tmp_path / "conversations.db")) as db:
        assert db.execute("SELECT person FROM conversation").fetchall() == [("bo",)]


def test_answers_go_on_when_the_state_is_lost(site, caplog):
    desks = desks_of(site)
    desks.state.close()
    assert "Bearing worn" in Conversations(desks).reply(direct("ann", "pump noisy")).text
    assert "Could not save a conversation" in caplog.text


async def test_each_persons_messages_are_handled_in_order(conversations, tmp_path):
    script = ["pump is noisy", "more", "more"]
    inbox = Inbox(conversations, Settings(home=tmp_path, processes=1))
    replies = await asyncio.gather(*(inbox.reply(direct(str(n), text)) for n in range(10) for text in script))
    await inbox.close()
    assert [[card["rank"] for card in reply.cards] for reply in replies] == [[1, 2, 3], [4, 5], []] * 10


def test_only_the_owner_can_read_conversations(tmp_path):
    with closing(SqliteState(tmp_path)) as state:
        state.save_slots("ann", {"language": "zh"})
        assert [path.stat().st_mode & 0o777 for path in tmp_path.glob("conversations.db*")] == [0o600] * 3
