"""A reply on its way out, as it waits in the outbox."""

import time
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from actions.reply import Reply
from bot.delivery.service import Part
from bot.state.protocol import Body, Entry

INCOMING, OUTGOING = "in:", "out:"  # a queue's name is one of these and its service's


def service_of(address: str) -> str:
    return address.partition(":")[0]


@dataclass(frozen=True, slots=True)
class Letter:
    reply: Body
    thread: dict[str, str]
    parts: list[Part] | None = None  # those still to send, once the service has rendered the reply
    tries: int = 0  # of the first of them
    reason: str = ""  # why the last try failed
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    posted: float = field(default_factory=time.time)

    @property
    def age(self) -> float:
        return time.time() - self.posted

    def to(self, chat: str) -> Entry:
        return Entry(OUTGOING + service_of(chat), chat, asdict(self))


def addressed(chat: str, reply: Reply, thread: Mapping[str, str]) -> Entry:
    return Letter(asdict(reply), dict(thread)).to(chat)
