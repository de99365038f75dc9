"""A turn in a process that gets SIGKILL at one of its writes."""

import itertools
import os
import signal
from pathlib import Path

from bot.conversations import Conversations
from bot.message import Message
from bot.opening import open_desks
from bot.people import OWNER
from bot.settings import Settings
from bot.state.sqlite import SqliteState
from graph import site, upkeep
from graph.store.sqlite.ledger import SqliteLedger

# The case is committed between the last two.
_WRITES = [(SqliteLedger, "_swap"), (SqliteState, "save_slots"), (upkeep, "save_index"), (site.Site, "_load")]


def talk(home: Path, *texts: str) -> list[str]:
    with open_desks(Settings(home=home, language="en")) as desks:
        conversations = Conversations(desks)
        return [conversations.reply(Message(OWNER, OWNER, text)).text for text in texts]


def die_after(writes: int, home: Path, text: str) -> None:
    done = itertools.count(1)

    def dying(write):
        def write_then_die(*arguments):
            result = write(*arguments)
            if next(done) == writes:
                os.kill(os.getpid(), signal.SIGKILL)
            return result

        return write_then_die

    for owner, name in _WRITES:
        setattr(owner, name, dying(getattr(owner, name)))
    talk(home, text)
