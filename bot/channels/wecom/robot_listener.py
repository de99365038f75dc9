"""Hands on what the robot hears. WeCom waits for no acknowledgement, and may never send a message again."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial

from bot.channels.wecom.addresses import id_of
from bot.channels.wecom.robot_connection import Connection
from bot.channels.wecom.robot_messages import Audience, click_of, message_of
from bot.channels.wecom.robot_socket import Frame, text_at, within
from bot.delivery.service import Receive, Refused, Retry
from bot.message import Message

log = logging.getLogger(__name__)

MOST_CARDS = 1000


class Listener:
    def __init__(self, connection: Connection, audience: Audience, robot_name: str) -> None:
        self._connection, self._audience, self._robot_name = connection, audience, robot_name
        self._cards: dict[str, Frame] = {}
        self.last_requests: dict[str, str] = {}  # by chat: the request id of its latest message
        self._tasks: set[asyncio.Task[None]] = set()

    async def listen(self, receive: Receive) -> None:
        try:
            await self._connection.keep(partial(self._hear, receive))
        finally:
            if self._tasks:
                await asyncio.wait(self._tasks, timeout=3)

    def remember(self, card: Frame) -> None:
        """A click is answered with the whole card."""
        self._cards[card["task_id"]] = card
        if len(self._cards) > MOST_CARDS:
            del self._cards[next(iter(self._cards))]

    def _hear(self, receive: Receive, frame: Frame) -> None:
        body, request = within(frame, "body"), text_at(frame, "headers", "req_id")
        message = message_of(frame, self._robot_name)
        if not message or not self._audience.admits(body):
            return
        if "request" in message.thread:
            self.last_requests[message.chat] = request
        self._start(_store(receive, text_at(body, "msgid") or request, message))
        if card := self._cards.get(text_at(click_of(body), "task_id")):
            self._start(self._tick(card, message, request))

    def _start(self, work: Coroutine[None, None, None]) -> None:
        """Apart from the reading, so that a slow store holds up no acknowledgement."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _tick(self, card: Frame, click: Message, request: str) -> None:
        """Marks the chosen button, for the one who chose it. WeCom allows five seconds, so it skips the outbox."""
        buttons = [button | {"style": 1 if button["key"] == click.text else 2} for button in card["button_list"]]
        update = {
            "response_type": "update_template_card",
            "userids": [id_of(click.person)],
            "template_card": card | {"button_list": buttons},
        }
        with suppress(Retry, Refused):
            await self._connection.call("aibot_respond_update_msg", update, request)


async def _store(receive: Receive, key: str, message: Message) -> None:
    try:
        await receive(key, message)
    except Exception as error:
        log.warning("A message from %r is not stored yet (%s).", message.person, type(error).__name__)
