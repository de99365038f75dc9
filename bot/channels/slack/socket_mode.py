"""Socket Mode: events over a connection that we open.

Not the SDK's client: after a failed handshake it tries the same single-use address for ever, and logs its ticket.
"""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from aiohttp import ClientError, ClientWebSocketResponse, WSMsgType
from slack_bolt.async_app import AsyncApp
from slack_bolt.request.async_request import AsyncBoltRequest

from bot.channels.slack.api import Api, explained
from bot.delivery.service import Refused, Retry

log = logging.getLogger(__name__)

PING_SECONDS = 10.0
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 60.0
FAREWELL_SECONDS = 15.0  # Slack warns about ten seconds before it closes


class SocketMode:
    def __init__(self, api: Api, app: AsyncApp) -> None:
        self._api, self._app = api, app
        self._pause = FIRST_PAUSE_SECONDS
        self._has_connected = False

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                asked_for = 0.0
                try:
                    socket, ending = await self._connect(), asyncio.Event()
                    # It listens on while the next one opens, so that Slack's regular refresh leaves no gap.
                    tasks.create_task(self._listen(socket, ending, tasks))
                    await ending.wait()
                except (Retry, Refused) as error:
                    log.warning("Slack: cannot connect with the app token, and will try again. %s", error)
                    asked_for = getattr(error, "after_seconds", None) or 0.0
                await asyncio.sleep(max(self._pause, asked_for))
                self._pause = min(self._pause * 2, LONGEST_PAUSE_SECONDS)

    async def _connect(self) -> ClientWebSocketResponse[bool]:
        address = await self._api.socket_address()
        with explained():
            return await self._api.session.ws_connect(address, heartbeat=PING_SECONDS, proxy=self._api.client.proxy)

    async def _listen(
        self, socket: ClientWebSocketResponse[bool], ending: asyncio.Event, tasks: asyncio.TaskGroup
    ) -> None:
        try:
            async with socket, asyncio.timeout(None) as deadline:
                async for message in socket:
                    match message.json() if message.type is WSMsgType.TEXT else {}:
                        case {"type": "hello"} as hello:
                            self._greeted(hello.get("num_connections", 1))
                        case {"type": "disconnect"} as farewell:
                            if farewell.get("reason") == "link_disabled":
                                log.warning("Slack: Socket Mode was turned off in the app's settings.")
                            deadline.reschedule(asyncio.get_running_loop().time() + FAREWELL_SECONDS)
                            ending.set()
                        case {"envelope_id": envelope, "payload": dict(payload)}:
                            tasks.create_task(self._take(socket, envelope, payload))
        except (ClientError, OSError, ValueError) as error:
            log.info("Slack: the connection ended (%s)", type(error).__name__)
        finally:
            ending.set()

    def _greeted(self, connections: int) -> None:
        if connections > 1 and not self._has_connected:
            log.warning(
                "Slack: this app has %d connections, and each message goes to only one. "
                "Unless they are all workers of this site, give each site an app of its own.",
                connections,
            )
        self._pause, self._has_connected = FIRST_PAUSE_SECONDS, True

    async def _take(self, socket: ClientWebSocketResponse[bool], envelope: str, payload: dict[str, Any]) -> None:
        response = await self._app.async_dispatch(AsyncBoltRequest(body=payload, mode="socket_mode"))
        if response.status < 500:
            with suppress(ClientError, OSError):  # Slack then sends it again, and its key is known
                await socket.send_json({"envelope_id": envelope})
