"""A Slack on loopback, for the real SDK to talk to.

async with Slack() as slack:
    ...  # start the bot with slack.settings() or slack.variables()
    assert await slack.deliver(slack.message("UANN", "pump noisy"))  # true once acknowledged
    await until(lambda: slack.posted)
    slack.fail(429, times=3); slack.fail(503); await slack.drop("cut")
"""

import asyncio
import hmac
import json
import random
import re
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, Self
from urllib.parse import urlencode

from aiohttp import ClientError, ClientSession, WSMsgType, web
from aiohttp.test_utils import TestServer as Server

from tests.slack.web_api import APP_TOKEN, BOT_TOKEN, BOT_USER, TEAM, Json, Posted, WebApi

SIGNING_SECRET = "stand-in-signing-secret"
MOST_CONNECTIONS = 10

SHORTCODES = {"✅": "white_check_mark", "🙂": "slightly_smiling_face", "👍": "+1", "❌": "x", "🏽": "skin-tone-4"}

Drop = Literal["clean", "error", "cut", "refresh", "silence"]


async def until(is_so: Callable[[], object], seconds: float = 60) -> None:
    async with asyncio.timeout(seconds):
        while not is_so():
            await asyncio.sleep(0.01)


def signed(body: bytes, secret: str = SIGNING_SECRET, age: float = 0) -> dict[str, str]:
    stamp = str(int(time.time() - age))
    digest = hmac.new(secret.encode(), f"v0:{stamp}:".encode() + body, "sha256").hexdigest()
    return {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": f"v0={digest}"}


class Slack(WebApi):
    def __init__(self) -> None:
        super().__init__()
        self.request_url = ""  # once set, events go there over HTTP
        self.deadline = 3.0  # for an acknowledgement
        self.retry_pauses = [0.0, 0.5, 2.5]  # Slack's are nothing, a minute and five
        self.sockets: dict[web.WebSocketResponse, web.Request] = {}  # those that take events
        self.connections = 0  # ever made
        self.refused_handshakes = 0  # how many of the next ones fail
        self._silent: set[web.WebSocketResponse] = set()
        self._waiting: dict[str, asyncio.Event] = {}
        self._random = random.Random(0)

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=1 << 26)
        app.add_routes([*self.routes(), web.get("/link", self._link)])
        self._server, self._session = Server(app), ClientSession()
        await self._server.start_server(shutdown_timeout=0.1)
        self.url = f"http://127.0.0.1:{self._server.port}"
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.drop("cut")
        await self._session.close()
        await self._server.close()

    def settings(self, http: bool = False) -> dict[str, str]:
        """The `slack` section."""
        way_in = {"signing_secret": SIGNING_SECRET} if http else {"app_token": APP_TOKEN}
        return {"bot_token": BOT_TOKEN, "api_url": f"{self.url}/api/", **way_in}

    def variables(self, http: bool = False) -> dict[str, str]:
        return {f"FAULTBOT_SLACK__{name.upper()}": value for name, value in self.settings(http).items()}

    def message(self, user: str, text: str, channel: str = "", **fields: object) -> Json:
        """A direct message, or else a mention in that channel. The text is in Slack's markup, but for emoji."""
        text = re.sub("|".join(SHORTCODES), lambda emoji: f":{SHORTCODES[emoji[0]]}:", text)
        if channel:
            event = {"type": "app_mention", "channel": channel, "text": f"<@{BOT_USER}> {text}"}
        else:
            event = {"type": "message", "channel": "D" + user[1:], "channel_type": "im", "text": text}
        return {
            "type": "event_callback",
            "team_id": TEAM,
            "event_id": f"Ev{uuid.uuid4().hex}",
            "authorizations": [{"team_id": TEAM, "user_id": BOT_USER, "is_bot": True}],
            "is_ext_shared_channel": self.channels.get(channel, {}).get("is_ext_shared", False),
            "event": {**event, "user": user, "team": TEAM, "ts": self.new_ts(), **fields},
        }

    def forward(self, user: str, comment: str, forwarded_text: str, channel: str = "", **fields: object) -> Json:
        """The forwarded message is not in the text, but in an attachment."""
        link = f"https://plant.slack.example/archives/CSHOP/p{self.new_ts().replace('.', '')}"
        attachment = {"is_share": True, "is_msg_unfurl": True, "from_url": link, "text": forwarded_text, **fields}
        return self.message(user, comment, channel, attachments=[attachment])

    def press(self, user: str, posted: Posted, label: str) -> Json:
        thread = {"thread_ts": posted.thread_ts} if posted.thread_ts else {}
        return {
            "type": "block_actions",
            "team": {"id": TEAM},
            "user": {"id": user, "team_id": self.users.get(user, {}).get("team_id", TEAM)},
            "channel": {"id": posted.channel},
            "message": {"ts": posted.ts, "text": posted.message["text"], "blocks": posted.message["blocks"], **thread},
            "actions": [{**posted.buttons[label], "block_id": "b1", "action_ts": self.new_ts()}],
        }

    async def deliver(self, payload: Json) -> bool:
        """Whether it was acknowledged in time. An event is tried again three times, a press never."""
        pauses = self.retry_pauses if payload["type"] == "event_callback" else []
        for attempt, pause in enumerate([0.0, *pauses]):
            await asyncio.sleep(pause)
            with suppress(TimeoutError, ClientError, ConnectionError):
                async with asyncio.timeout(self.deadline):
                    if await (self._post if self.request_url else self._push)(payload, attempt):
                        return True
        return False

    async def drop(self, how: Drop = "cut") -> None:
        """Ends every connection: with a close frame, with none, after a warning, or by answering no more pings."""
        sockets, self.sockets = self.sockets, {}
        for socket, request in sockets.items():
            if how == "silence":
                self._silent.add(socket)
            elif how == "refresh":
                await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})
            elif how != "cut":
                await socket.close(code=1000 if how == "clean" else 1011)
            elif request.transport:
                request.transport.abort()

    async def _post(self, payload: Json, attempt: int) -> bool:
        body, kind = json.dumps(payload), "application/json"
        if payload["type"] == "block_actions":
            body, kind = urlencode({"payload": body}), "application/x-www-form-urlencoded"
        headers = {**signed(body.encode()), "Content-Type": kind, "Host": "bot.plant.example"}
        if attempt:
            headers["X-Slack-Retry-Num"] = str(attempt)
        async with self._session.post(self.request_url, data=body.encode(), headers=headers) as response:
            return response.status == 200

    async def _push(self, payload: Json, attempt: int) -> bool:
        await until(lambda: self.sockets)
        id, kind = uuid.uuid4().hex, "events_api" if payload["type"] == "event_callback" else "interactive"
        acknowledged = self._waiting[id] = asyncio.Event()
        envelope = {"type": kind, "envelope_id": id, "payload": payload, "retry_attempt": attempt}
        await self._random.choice(list(self.sockets)).send_json(envelope)
        return await acknowledged.wait()

    async def _link(self, request: web.Request) -> web.StreamResponse:
        ticket = request.query.get("ticket", "")
        if ticket not in self.tickets or len(self.sockets) >= MOST_CONNECTIONS:
            return web.Response(status=401)
        self.tickets.remove(ticket)
        if self.refused_handshakes:
            self.refused_handshakes -= 1
            return web.Response(status=503)
        socket = web.WebSocketResponse(autoping=False)
        await socket.prepare(request)
        self.sockets[socket] = request
        self.connections += 1
        with suppress(ConnectionError):
            await socket.send_json({"type": "hello", "num_connections": len(self.sockets)})
            async for message in socket:
                if message.type is WSMsgType.PING and socket not in self._silent:
                    await socket.pong(message.data)
                elif message.type is WSMsgType.TEXT:
                    self._waiting.pop(message.json()["envelope_id"]).set()
        self.sockets.pop(socket, None)
        return socket
