"""A chat service that lives in memory, and workers that serve it."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable

from actions.reply import Reply
from bot.delivery.courier import Courier
from bot.message import Message


class Chats:
    """Each of a reply's lines is a part. `troubles` holds, for a part's text, what its next sends raise."""

    name = "test"

    def __init__(self, rates=(), is_exclusive=False) -> None:
        self.rates, self.is_exclusive = rates, is_exclusive
        self.troubles: dict[str, list[Exception]] = defaultdict(list)
        self.said: dict[str, list[str]] = defaultdict(list)
        self.times: list[float] = []
        self.threads: list[dict] = []
        self.is_connected = self.is_closed = False

    def routes(self, receive):
        self.receive = receive
        return []

    async def run(self, receive) -> None:
        self.is_connected = True
        try:
            await asyncio.Event().wait()
        finally:
            self.is_connected = False

    def render(self, reply, thread):
        return [{"text": line, "thread": dict(thread)} for line in reply.text.splitlines()]

    async def send(self, chat, part) -> None:
        self.times.append(time.time())
        if troubles := self.troubles[part["text"]]:
            raise troubles.pop(0)
        self.said[chat].append(part["text"])
        self.threads.append(part["thread"])

    async def close(self) -> None:
        self.is_closed = True

    async def tell(self, person: str, text: str, chat: str = "", key: str = "", **fields) -> None:
        await self.receive(
            key or f"{person} {text}", Message(f"test:{person}", f"test:{chat or person}", text, **fields)
        )


async def echo(message: Message) -> Reply:
    return Reply(message.text, "en")


def serving(state, chats: Chats, answer=echo):
    courier = Courier(state, [chats], answer, "en")
    courier.routes()
    return courier.running()


async def until(is_so: Callable[[], object], seconds: float = 60) -> None:
    async with asyncio.timeout(seconds):
        while not is_so():
            await asyncio.sleep(0.01)


async def settled(state) -> None:
    await until(lambda: not state.queues.lengths())
