import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from actions.reply import Reply
from bot.channels.slack import socket_mode
from bot.channels.slack.service import SlackService
from bot.message import Message
from bot.settings.slack import SlackSettings
from tests.slack.stand_in import Slack, until


@dataclass
class Bot:
    """The service, with a list where delivery would be."""

    service: SlackService
    received: list[tuple[str, Message]] = field(default_factory=list)
    failures: int = 0  # of the store, to come

    @property
    def messages(self) -> list[Message]:
        return [message for _, message in self.received]

    async def receive(self, key: str, message: Message) -> None:
        await asyncio.sleep(0.01)  # a store takes a moment
        if self.failures:
            self.failures -= 1
            raise OSError("the disk is full")
        self.received.append((key, message))

    async def send(self, chat: str, reply: Reply, thread: dict[str, str] | None = None) -> None:
        for part in self.service.render(reply, thread or {}):
            await self.service.send(chat, part)


@pytest.fixture
async def slack() -> AsyncIterator[Slack]:
    async with Slack() as running:
        yield running


@pytest.fixture
async def start(slack, monkeypatch) -> AsyncIterator:
    monkeypatch.setattr(socket_mode, "FIRST_PAUSE_SECONDS", 0.01)

    async def stop(task: asyncio.Task) -> None:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task

    async def started(http: bool = False, listening: bool = True, **settings: object) -> Bot:
        bot = Bot(SlackService(SlackSettings(**slack.settings(http) | settings)))
        running.push_async_callback(bot.service.close)
        if http:
            app = web.Application(client_max_size=1 << 16)
            app.add_routes(bot.service.routes(bot.receive))
            slack.request_url = str((await running.enter_async_context(Server(app))).make_url("/webhooks/slack"))
        elif listening:
            before = slack.connections
            running.push_async_callback(stop, asyncio.create_task(bot.service.run(bot.receive)))
            await until(lambda: slack.connections > before)
        return bot

    async with AsyncExitStack() as running:
        yield started


@pytest.fixture(params=["socket", "http"])
async def bot(request, start) -> Bot:
    return await start(http=request.param == "http")
