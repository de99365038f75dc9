"""Stands in for the smart robot's WebSocket service.

async with RobotStandIn() as wecom:  # start a bot with wecom.environment()
    await wecom.say("ann", "the pump leaks", msgid="1")
    await until(lambda: wecom.texts("ann"))
"""

import hashlib
import json
import time
import uuid
from base64 import b64decode

from aiohttp import web

from tests.wecom.standin import Code, Shown, StandIn, require, until

BOT_ID, SECRET = "aib-test", "robot-secret-7Qx"


class RobotStandIn(StandIn):
    def __init__(self, rates=((30, 60), (1000, 3600))):
        super().__init__()
        self.rates = rates
        self.attempts = self.subscriptions = self.pings = 0
        self.updates = []
        self.refuse_connections: list[int] = []  # HTTP statuses for the next handshakes
        self.refuse_subscriptions: list[int] = []  # error codes for the next subscriptions
        self.is_mute = False  # acknowledges nothing
        self.reply_seconds = 24 * 3600
        self.upload_rates = ((30, 60), (1000, 3600))  # for the whole robot
        self.groups_without_push = set()
        self.known = {}  # the chats that have written to the robot, and the type of each
        self._socket = self._transport = None
        self._requests, self._streams, self._uploads = {}, set(), {}

    def routes(self):
        return [web.get("/", self._serve)]

    def settings(self):
        return {"bot_id": BOT_ID, "secret": SECRET, "url": f"ws://{self.address}"}

    def environment(self):
        return {f"FAULTBOT_WECOM_ROBOT__{name.upper()}": value for name, value in self.settings().items()}

    @property
    def is_subscribed(self):
        return self._socket is not None and not self._socket.closed

    async def say(self, user, text, group=None, msgid=None, **fields):
        """Waits for a subscriber, and returns the request's id. The protocol has no acknowledgement of it."""
        body = {"msgtype": "text", "text": {"content": text}} if text is not None else {}
        return await self._callback("aibot_msg_callback", user, group, msgid, body | fields)

    async def reply_to(self, user, text, quoted_text, group=None):
        return await self.say(user, text, group, quote={"msgtype": "text", "text": {"content": quoted_text}})

    async def click(self, user, card, key, group=None, nested=True):
        click = {"event_key": key, "task_id": card["task_id"]}
        event = {"eventtype": "template_card_event"} | ({"template_card_event": click} if nested else click)
        return await self.event(user, event, group)

    async def event(self, user, event, group=None):
        return await self._callback("aibot_event_callback", user, group, None, {"msgtype": "event", "event": event})

    async def send_raw(self, text):
        while True:
            await until(lambda: self.is_subscribed)
            try:
                return await self._socket.send_str(text)
            except ConnectionError:
                self._socket = None

    async def drop(self, code=None):
        """Closes with that code, or else cuts the line."""
        socket, self._socket = self._socket, None
        if socket is not None and code:
            await socket.close(code=code)
        elif socket is not None:
            self._transport.abort()

    def forget(self):
        """The socket stays open, but is no longer subscribed."""
        self._socket = None

    async def displace(self):
        """As when another program subscribes. The old socket stays open, and its pings are still answered."""
        socket, self._socket = self._socket, None
        if socket is not None and not socket.closed:
            body = {"msgtype": "event", "event": {"eventtype": "disconnected_event"}}
            try:
                await socket.send_json({"cmd": "aibot_event_callback", "headers": {"req_id": "x"}, "body": body})
            except ConnectionError:
                return

    async def _callback(self, command, user, group, msgid, fields):
        request = uuid.uuid4().hex
        self.known[group or user] = 2 if group else 1
        self._requests[request] = (command, group or user, time.monotonic())
        where = {"chattype": "group", "chatid": group} if group else {"chattype": "single"}
        body = {"msgid": msgid or uuid.uuid4().hex, "aibotid": BOT_ID, "from": {"userid": user}} | where | fields
        await self.send_raw(json.dumps({"cmd": command, "headers": {"req_id": request}, "body": body}))
        return request

    async def _serve(self, request):
        if self.refuse_connections:
            return web.Response(status=self.refuse_connections.pop(0))
        socket = web.WebSocketResponse(timeout=0.1)
        await socket.prepare(request)
        try:
            async for message in socket:
                if message.type is web.WSMsgType.TEXT and not self.is_mute:
                    await self._acknowledge(socket, request.transport, message.json())
        except ConnectionError:
            pass
        finally:
            if self._socket is socket:
                self._socket = None
        return socket

    async def _acknowledge(self, socket, transport, frame):
        command, body = frame["cmd"], frame.get("body")
        answer = {"headers": frame["headers"], "errcode": 0, "errmsg": "ok"}
        try:
            if command == "ping":
                self.pings += 1
            elif command == "aibot_subscribe":
                await self._subscribe(socket, transport, body)
            else:
                require(socket is self._socket, 846609)
                answer["body"] = getattr(self, f"_{command}")(body, frame["headers"]["req_id"])
        except Code as error:
            code = {429: 45009}.get(error.args[0], -1 if 500 <= error.args[0] < 600 else error.args[0])
            answer |= {"errcode": code, "errmsg": f"refused {body}"}
        await socket.send_json(answer)

    async def _subscribe(self, socket, transport, body):
        self.attempts += 1
        if self.refuse_subscriptions:
            raise Code(self.refuse_subscriptions.pop(0))
        require(body == {"bot_id": BOT_ID, "secret": SECRET}, 853000)
        await self.displace()
        self._socket, self._transport = socket, transport
        self.subscriptions += 1

    def _chat_of(self, request, command, seconds):
        came_as, chat, then = self._requests.get(request, ("", "", 0))
        require(came_as == command, 846605)
        require(time.monotonic() - then < seconds, 846608)
        return chat

    def _aibot_respond_msg(self, body, request):
        self._fail_if_told()
        chat = self._chat_of(request, "aibot_msg_callback", self.reply_seconds)
        if body["msgtype"] != "stream":
            require(body["msgtype"] in ("markdown", "template_card", "image", "file"), 40008)
            require(body.keys() == {"msgtype", body["msgtype"]}, 40058)
            self._show(chat, body, request)
            return
        require(body["stream"]["finish"], 40008)
        if body["stream"]["id"] in self._streams:
            self.repeats += 1
        else:
            self._show(chat, body, request)
            self._streams.add(body["stream"]["id"])

    def _aibot_send_msg(self, body, request):
        self._fail_if_told()
        require(body["msgtype"] in ("markdown", "template_card", "image", "file"), 40008)
        require(self.known.get(body["chatid"]) == body["chat_type"], 93006)
        require(body["chatid"] not in self.groups_without_push, 600039)
        require(body.keys() == {"chatid", "chat_type", "msgtype", body["msgtype"]}, 40058)
        self._show(body["chatid"], body)

    def _aibot_respond_update_msg(self, body, request):
        self._chat_of(request, "aibot_event_callback", 5)
        self._check_card(body["template_card"])
        require(body["response_type"] == "update_template_card", 40008)
        self.updates.append(body)

    def _show(self, chat, message, request=""):
        kind = message["msgtype"]
        body = message[kind]
        require(0 < len(body.get("content", " ").encode()) <= 20480, 40058)
        require(self._is_within(chat, self.rates), 846607)
        if kind == "template_card":
            self._take_card(body)
        self.shown.append(Shown(chat, kind, body, request, self._file_of(body)))

    def _aibot_upload_media_init(self, body, request):
        require(body["filename"] and 1 <= body["total_chunks"] <= 100, 40058)
        require(self._is_within("uploads", self.upload_rates), 45009)
        self._uploads[request] = (body, {})
        return {"upload_id": request}

    def _aibot_upload_media_chunk(self, body, request):
        chunk = b64decode(body["base64_data"], validate=True)
        require(len(chunk) <= 512 * 1024, 40058)
        self._uploads[body["upload_id"]][1][body["chunk_index"]] = chunk

    def _aibot_upload_media_finish(self, body, request):
        whole, chunks = self._uploads.pop(body["upload_id"])
        require(sorted(chunks) == list(range(whole["total_chunks"])), 40058)
        content = b"".join(chunks[index] for index in sorted(chunks))
        require((len(content), hashlib.md5(content).hexdigest()) == (whole["total_size"], whole["md5"]), 40058)
        return {"media_id": self._keep_media(whole["type"], content)}
