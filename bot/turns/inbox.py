"""Sees each message through, keeping each person's in order and nobody waiting for another's slow turn."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from actions.reply import Reply
from bot.conversations import Call, Conversations
from bot.dialogue import Outcome
from bot.locks import Locks
from bot.message import Message
from bot.monitoring.messages import observe
from bot.settings import Settings
from bot.turns.helpers import Helpers
from bot.turns.threads import TurnThreads
from graph.store.sqlite.locking import call_without_blocking


class Inbox:
    def __init__(self, conversations: Conversations, settings: Settings) -> None:
        self._conversations, self._dialogue = conversations, conversations.dialogue
        # A hop to a thread costs half as much again as a quick turn. But a server may stall, and the loop must not.
        self._is_local = not any((settings.neo4j.uri, settings.redis.url, settings.rasa.url, settings.model_server.url))
        # More threads help only while they wait for a server.
        self._threads = TurnThreads(1 if self._is_local else 4)
        self._helpers = Helpers(settings)
        self._locks = Locks()
        self._queue = asyncio.Lock()
        self._under_way = self._queueing = 0

    async def reply(self, message: Message) -> Reply:
        began = time.perf_counter()
        self._helpers.note_arrival(self._under_way)
        self._under_way += 1
        try:
            async with self._locks.of(message.conversation):
                intent, reply = await self._respond(message)
        finally:
            self._under_way -= 1
        observe(message, intent, reply, time.perf_counter() - began)
        return reply

    async def close(self) -> None:
        await self._helpers.close()
        await asyncio.to_thread(self._threads.close)

    async def _respond(self, message: Message) -> tuple[str, Reply]:
        call = await self._brief(partial(self._conversations.take, message))
        if isinstance(call, Reply):
            return "other", call
        outcome = None if message.quote else await self._if_quick(call)
        outcome = outcome or await self._threads.run(partial(self._conversations.respond, call))
        return await self._brief(partial(self._conversations.conclude, call, outcome))

    async def _brief[T](self, step: Callable[[], T]) -> T:
        result = call_without_blocking(step) if self._is_local else None
        return await self._threads.run(step) if result is None else result

    async def _if_quick(self, call: Call) -> Outcome | None:
        turn, helper = (call.message.text, call.slots, call.asker), self._helpers.freest()
        if not self._is_local:
            return await helper.respond(*turn) if helper and self._under_way > 1 else None
        if helper and helper.waiting() < self._queueing:
            return await helper.respond(*turn)
        self._queueing += 1
        try:
            async with self._queue:
                await asyncio.sleep(0)  # the loop gets a round between any two turns
                return call_without_blocking(partial(self._dialogue.respond_at_once, *turn))
        finally:
            self._queueing -= 1
