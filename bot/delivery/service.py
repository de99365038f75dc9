"""What a chat service's channel must do. Queues, retries, order and pacing are not its business."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from actions.reply import Reply
from bot.message import Message

if TYPE_CHECKING:  # it is slow to load, and only a server needs it
    from aiohttp import web

Part = dict[str, Any]  # JSON for one message on the service. It waits in the outbox, so it holds no secret.
# Stores the message for good, unless one with that key came before. Acknowledge only once it has returned.
Receive = Callable[[str, Message], Awaitable[None]]


@dataclass(frozen=True, slots=True)
class Rate:
    """The most parts that one chat may be sent in any stretch of time."""

    parts: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Diagnostic:
    ok: bool
    text: str  # what was checked; if it failed, the cause and the cure


class Retry(Exception):
    """Sending may work later. The text is shown to administrators."""

    def __init__(self, reason: str, after_seconds: float | None = None) -> None:
        super().__init__(reason)
        self.after_seconds = after_seconds


class Refused(Exception):
    """Sending will not work until somebody mends something. The text tells administrators what."""


class Service(Protocol):
    @property
    def name(self) -> str:
        """What the addresses of its people and chats have before the colon."""

    @property
    def rates(self) -> Sequence[Rate]: ...

    @property
    def is_exclusive(self) -> bool:
        """Whether only one worker at a time may run it, and send through it."""

    def routes(self, receive: Receive) -> list[web.RouteDef]:
        """They check the service's own signature, and so need no token."""

    async def run(self, receive: Receive) -> None:
        """Keeps any connection up, until cancelled. It can be called again afterwards."""

    def render(self, reply: Reply, thread: Mapping[str, str]) -> list[Part]:
        """`thread` is that of the message being answered, and empty for a push."""

    async def send(self, chat: str, part: Part) -> None:
        """Raises Retry or Refused."""

    async def check(self) -> list[Diagnostic]:
        """Tries the credentials, and disturbs nobody."""

    async def close(self) -> None: ...
