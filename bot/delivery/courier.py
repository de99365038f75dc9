"""Puts delivery together: for each service, a message is received, then answered, then sent."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from aiohttp import web

from actions.wording import Language
from bot.delivery.answering import Answer, Answerer
from bot.delivery.connection import Connection
from bot.delivery.consumer import Consumer
from bot.delivery.failures import Failures
from bot.delivery.letter import INCOMING, OUTGOING
from bot.delivery.receiving import Receiver
from bot.delivery.sending import MayReceive, Sender
from bot.delivery.service import Service
from bot.delivery.worker import Worker, cancel
from bot.state.protocol import State, Unavailable

log = logging.getLogger(__name__)

_MOST_TURNS_AT_ONCE = 64
_MOST_SENDS_AT_ONCE = 16  # which is also the most that one kill can repeat
_GRACE_SECONDS = 5
_TIDY_SECONDS = 60 * 60


class _Line:
    """One service's share."""

    def __init__(self, worker: Worker, service: Service, answerer: Answerer, may_receive: MayReceive) -> None:
        self.service = service
        self.receiver = Receiver(worker, service.name)
        self.connection = Connection(worker, service, self.receiver.receive)
        self.incoming = Consumer(worker, INCOMING + service.name, answerer.handle, _MOST_TURNS_AT_ONCE)
        is_ours = self.connection.is_ours
        sender = Sender(worker, service, is_ours, may_receive)
        self.outgoing = Consumer(worker, OUTGOING + service.name, sender.handle, _MOST_SENDS_AT_ONCE, is_ours)


class Courier:
    def __init__(
        self,
        state: State,
        services: Sequence[Service],
        answer: Answer,
        language: Language,
        may_receive: MayReceive = lambda chat, rights: True,
    ) -> None:
        self._worker = Worker(state)
        answerer = Answerer(self._worker, answer, language)
        self._lines = [_Line(self._worker, service, answerer, may_receive) for service in services]
        self._consumers = {each.queue: each for line in self._lines for each in (line.incoming, line.outgoing)}

    def routes(self) -> list[web.RouteDef]:
        return [route for line in self._lines for route in line.service.routes(line.receiver.receive)]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loop, lines = asyncio.get_running_loop(), self._lines

        def wake(queue: str) -> None:
            if consumer := self._consumers.get(queue):
                with suppress(RuntimeError):  # the loop has just closed
                    loop.call_soon_threadsafe(consumer.wake)

        async with AsyncExitStack() as stack:
            stack.callback(self._worker.close)
            for line in lines:
                stack.push_async_callback(line.service.close)
                stack.push_async_callback(line.receiver.drain)
            if lines:
                stack.enter_context(self._worker.state.queues.listening(wake))
            connections = [asyncio.create_task(line.connection.run(line.outgoing.wake)) for line in lines]
            stack.push_async_callback(cancel, asyncio.create_task(self._tidy()), *connections)
            answering = [asyncio.create_task(line.incoming.run()) for line in lines]
            sending = [asyncio.create_task(line.outgoing.run()) for line in lines]
            stack.push_async_callback(self._finish, answering, sending)
            yield

    async def _finish(self, answering: list[asyncio.Task[None]], sending: list[asyncio.Task[None]]) -> None:
        """What has not been begun stays in its queue, for another worker or the next start."""
        self._worker.is_stopping = True
        for consumer in self._consumers.values():
            consumer.wake()
        if sending:
            await asyncio.wait(sending, timeout=_GRACE_SECONDS)
        await cancel(*sending)
        await asyncio.gather(*answering)  # a turn cannot be stopped, so its reply may as well be kept

    async def _tidy(self) -> None:
        worker, names = self._worker, [line.service.name for line in self._lines]
        for concern in await worker.insist(worker.state.concerns):
            log.warning("%s", concern)
        while True:
            with suppress(Unavailable):
                await worker.call(Failures(worker.state).collect_strays, names, worker.id, worker.takeover_seconds)
            await asyncio.sleep(_TIDY_SECONDS)
