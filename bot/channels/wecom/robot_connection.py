"""Keeps the robot subscribed, whatever ends its connection."""

import asyncio
import logging
import random
import time
from collections.abc import Callable
from dataclasses import dataclass

from bot.channels.wecom.errors import RATE_LIMITED, Busy
from bot.channels.wecom.robot_socket import Displaced, Frame, Socket, connected
from bot.delivery.service import Refused, Retry
from bot.settings.wecom import WecomRobotSettings

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Timing:
    """In seconds. A pause doubles with each failure in a row."""

    heartbeat: float = 30
    ack: float = 10
    pause: float = 0.5
    longest_pause: float = 30
    long_pause: float = 30  # when coming straight back would start a fight, or prolong a ban
    longest_long_pause: float = 300
    steady: float = 10  # a connection that lasts this long ends a row of failures


class Connection:
    def __init__(self, settings: WecomRobotSettings, timing: Timing) -> None:
        self._settings, self._timing = settings, timing
        self._socket: Socket | None = None
        self._subscribed = asyncio.Event()
        self._trouble = ""

    @property
    def is_up(self) -> bool:
        return self._subscribed.is_set()

    async def call(self, command: str, body: Frame, request: str = "") -> Frame:
        try:
            await asyncio.wait_for(self._subscribed.wait(), self._timing.ack)
        except TimeoutError:
            raise Retry(f"The robot is not connected. {self._trouble}".strip()) from None
        assert self._socket
        return await self._socket.call(command, body, request)

    async def keep(self, hear: Callable[[Frame], None]) -> None:
        timing, pause, long_pause = self._timing, 0.0, 0.0
        while True:
            began = time.monotonic()
            error = await self._until_it_ends(hear)
            lasted = time.monotonic() - began
            if _needs_long_pause(error):
                long_pause = 0 if lasted > 2 * timing.longest_long_pause else long_pause
                wait = long_pause = min(2 * long_pause or timing.long_pause, timing.longest_long_pause)
            else:
                pause = 0 if lasted > timing.steady else pause
                wait = pause = min(2 * pause or timing.pause, timing.longest_pause)
            self._trouble = str(error)
            log.warning("The WeCom robot is offline, and tries again in about %.0f s. %s", max(wait, 1), error)
            await asyncio.sleep(wait * random.uniform(1, 1.2))

    async def _until_it_ends(self, hear: Callable[[Frame], None]) -> BaseException:
        secret = self._settings.secret.get_secret_value()
        try:
            async with connected(self._settings.url) as opened:
                socket = Socket(opened, secret, self._timing.ack)
                tasks = [asyncio.create_task(work) for work in (self._subscribe(socket, secret), socket.read(hear))]
                try:
                    await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                finally:
                    self._subscribed.clear()
                    for task in tasks:
                        task.cancel()
                    ends = await asyncio.gather(*tasks, return_exceptions=True)
                return max((end for end in ends if isinstance(end, Exception)), key=_needs_long_pause)
        except Exception as error:
            return error

    async def _subscribe(self, socket: Socket, secret: str) -> None:
        await socket.call("aibot_subscribe", {"bot_id": self._settings.bot_id, "secret": secret})
        self._socket, self._trouble = socket, ""
        self._subscribed.set()
        log.info("The WeCom robot is connected.")
        missed = 0
        while missed < 2:
            await asyncio.sleep(self._timing.heartbeat)
            try:
                await socket.call("ping")
                missed = 0
            except Retry, Refused:
                missed += 1
        raise Retry("Two heartbeats went unanswered.")


def _needs_long_pause(error: BaseException) -> bool:
    return isinstance(error, Displaced | Refused) or (isinstance(error, Busy) and error.code == RATE_LIMITED)
