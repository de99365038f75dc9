"""One WebSocket to the robot's service, and the calls made over it."""

import asyncio
import json
import logging
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

from bot.channels.wecom.errors import NOT_SUBSCRIBED, raise_for_code, unreachable
from bot.channels.wecom.http import proxy_for, to_json
from bot.delivery.service import Retry

log = logging.getLogger(__name__)

Frame = dict[str, Any]


class Displaced(Retry):
    """Another connection has subscribed as this robot."""


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[aiohttp.ClientWebSocketResponse]:
    async with aiohttp.ClientSession(proxy=proxy_for(url), timeout=aiohttp.ClientTimeout(total=15)) as session:
        try:
            socket = await session.ws_connect(url, timeout=aiohttp.ClientWSTimeout(ws_close=1))
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise unreachable(error) from None
        async with socket:
            yield socket


class Socket:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse, secret: str, ack_seconds: float) -> None:
        self._socket, self._secret, self._ack_seconds = socket, secret, ack_seconds
        self._waiting: dict[str, asyncio.Future[Frame | None]] = {}
        self._has_ended = False

    async def call(self, command: str, body: Frame | None = None, request: str = "") -> Frame:
        """`request` is the id of the callback being answered. Raises Retry or Refused."""
        request = request or f"{command}_{uuid.uuid4().hex}"
        if self._has_ended or request in self._waiting:
            raise Retry("The robot's connection is not ready.")
        frame = {"cmd": command, "headers": {"req_id": request}} | ({} if body is None else {"body": body})
        self._waiting[request] = acknowledged = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(self._ack_seconds):
                await self._socket.send_str(to_json(frame))
                answer = await acknowledged
        except (aiohttp.ClientError, OSError) as error:
            raise unreachable(error) from None
        finally:
            del self._waiting[request]
        if answer is None:
            raise Retry("The robot's connection closed before WeCom answered.")
        raise_for_code(answer, [self._secret])
        return within(answer, "body")

    async def read(self, hear: Callable[[Frame], None]) -> None:
        """Ends by raising Retry, which says why the connection is of no more use."""
        try:
            async for message in self._socket:
                if message.type in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
                    self._take(_parsed(message.data), hear)
            raise Retry(f"The connection closed, with code {self._socket.close_code}.")
        finally:
            self._has_ended = True
            for waiting in self._waiting.values():
                if not waiting.done():
                    waiting.set_result(None)

    def _take(self, frame: Frame, hear: Callable[[Frame], None]) -> None:
        if within(frame, "body", "event").get("eventtype") == "disconnected_event":
            raise Displaced("Another program has connected as this robot. Stop it, or give each a robot of its own.")
        if frame.get("cmd") in ("aibot_msg_callback", "aibot_event_callback"):
            hear(frame)
            return
        waiting = self._waiting.get(text_at(frame, "headers", "req_id"))
        if waiting and not waiting.done():
            waiting.set_result(frame)
        if frame.get("errcode") == NOT_SUBSCRIBED:  # the socket would stay open, and deaf
            raise_for_code(frame, [])


def within(frame: Frame, *path: str) -> Frame:
    for name in path:
        frame = found if isinstance(found := frame.get(name), dict) else {}
    return frame


def text_at(frame: Frame, *path: str) -> str:
    found = within(frame, *path[:-1]).get(path[-1])
    return found.encode(errors="replace").decode() if isinstance(found, str) else ""


def _parsed(data: str | bytes) -> Frame:
    try:
        frame = json.loads(data, strict=False)  # WeCom leaves control characters unescaped
    except ValueError, RecursionError:
        frame = None
    if isinstance(frame, dict):
        return frame
    log.warning("WeCom sent the robot a frame that is not a JSON object.")
    return {}
