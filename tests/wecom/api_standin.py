"""Stands in for WeCom's HTTP API, for the self-built app and for group webhooks, and sends the app's callbacks.

async with ApiStandIn() as wecom:  # start a bot with wecom.environment()
    wecom.bot_url = "http://127.0.0.1:5005"
    acknowledged = await wecom.say("ann", "the pump leaks", msgid="1") == 200
    await until(lambda: wecom.texts("ann"))
"""

import hashlib
import json
import secrets
import time
from base64 import b64decode

import aiohttp
from aiohttp import web

from bot.channels.wecom.crypto import Crypto
from tests.wecom.standin import Code, Shown, StandIn, require

# Those of WeCom's published test vectors.
CORP_ID, AGENT_ID, TOKEN, AES_KEY = "wx5823bf96d3bd56c7", 218, "QDG6eK", "jWmYm7qr5nMoAUwZRjGtBxmz3KA1tkAj3ykkR6q2B2C"
SECRET = "app-secret-9Zk"
KEYS = {"line1": "0a1b2c3d-key-of-line-1", "line2": "4e5f6a7b-key-of-line-2"}
MAX_WRONG_SECRETS = 5  # then the address is banned for an hour; WeCom does not publish the number
CRYPTO = Crypto(TOKEN, AES_KEY, CORP_ID)


def xml(**fields):
    return "<xml>" + "".join(f"<{name}><![CDATA[{value}]]></{name}>" for name, value in fields.items()) + "</xml>"


def message_xml(user, **fields):
    return xml(**{"ToUserName": CORP_ID, "FromUserName": user, "CreateTime": 1, "AgentID": AGENT_ID} | fields)


def sealed(message, age=0, crypto=CRYPTO):
    """The query and the body of a callback."""
    ciphertext, timestamp, nonce = crypto.encrypt(message.encode()), str(int(time.time() - age)), secrets.token_hex(4)
    query = {"msg_signature": crypto.sign(timestamp, nonce, ciphertext), "timestamp": timestamp, "nonce": nonce}
    return query, xml(ToUserName=CORP_ID, Encrypt=ciphertext, AgentID=AGENT_ID)


class ApiStandIn(StandIn):
    def __init__(self, rates=((30, 60), (1000, 3600)), webhook_rates=((20, 60),)):
        super().__init__()
        self.rates, self.webhook_rates = rates, webhook_rates
        self.bot_url = ""
        self.tokens: list[str] = []
        self.token_seconds = 7200
        self.is_trusted = True
        self.secret = SECRET
        self.token_request_count = self.wrong_secret_count = 0
        self.wechat_users = set()  # they read the app inside WeChat, which shows no card
        self.invisible = set()  # people outside the app's range
        self._expiry, self._sent = {}, set()

    def routes(self):
        return [web.route("*", "/cgi-bin/{path:.+}", self._serve)]

    def settings(self):
        ids = {"corp_id": CORP_ID, "agent_id": str(AGENT_ID), "api_url": f"http://{self.address}"}
        return ids | {"secret": SECRET, "token": TOKEN, "aes_key": AES_KEY}

    def webhook_settings(self):
        return {"groups": KEYS, "api_url": f"http://{self.address}"}

    def environment(self):
        return {f"FAULTBOT_WECOM_APP__{name.upper()}": value for name, value in self.settings().items()} | {
            "FAULTBOT_WECOM_WEBHOOK__GROUPS": json.dumps(KEYS),
            "FAULTBOT_WECOM_WEBHOOK__API_URL": f"http://{self.address}",
        }

    def end_tokens(self):
        self._expiry = dict.fromkeys(self._expiry, 0)

    async def say(self, user, text, msgid=None):
        return await self.tell(user, MsgType="text", Content=text, MsgId=msgid or secrets.randbits(63))

    async def click(self, user, card, key):
        return await self.tell(user, MsgType="event", Event="template_card_event", EventKey=key, TaskId=card["task_id"])

    async def tell(self, user, **fields):
        return await self.post(*sealed(message_xml(user, **fields)))

    async def post(self, query, body):
        """The HTTP status, or None. Like WeCom, it waits five seconds, and tries three more times."""
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5)) as session:
            for _ in range(4):
                try:
                    async with session.post(f"{self.bot_url}/webhooks/wecom", params=query, data=body) as response:
                        assert response.status != 200 or not await response.read()
                        return response.status
                except aiohttp.ClientError, TimeoutError:
                    continue
        return None

    async def _serve(self, request):
        path = request.match_info["path"]
        assert request.method == ("GET" if path in ("gettoken", "agent/get") else "POST")
        try:
            if path.startswith("webhook/"):
                require(request.query["key"] in KEYS.values(), 93000)
            elif path != "gettoken":
                require(request.query["access_token"] in self._expiry, 40014)
                require(time.monotonic() < self._expiry[request.query["access_token"]], 42001)
                require(self.is_trusted, 60020)
            answer = await getattr(self, "_" + path.replace("/", "_"))(request)
        except Code as error:
            code = error.args[0]
            if 400 <= code < 600:
                return web.Response(status=code, headers={"Retry-After": "1"} if code == 429 else {})
            # It quotes the address, secrets and all, to show that they go no further.
            return web.json_response({"errcode": code, "errmsg": f"{request.url}, hint: [1], from ip: 203.0.113.7, x"})
        return web.json_response({"errcode": 0, "errmsg": "ok"} | (answer or {}))

    async def _gettoken(self, request):
        self.token_request_count += 1
        require(self.wrong_secret_count < MAX_WRONG_SECRETS, 45009)
        require(request.query["corpid"] == CORP_ID, 40013)
        self.wrong_secret_count += request.query["corpsecret"] != self.secret
        require(request.query["corpsecret"] == self.secret, 40001)
        self.tokens.append(token := secrets.token_hex(12))
        self._expiry[token] = time.monotonic() + 7200
        return {"access_token": token, "expires_in": self.token_seconds}

    async def _agent_get(self, request):
        require(request.query["agentid"] == str(AGENT_ID), 301002)
        return {"agentid": AGENT_ID, "close": 0}

    async def _media_upload(self, request):
        require(request.content_length, 44001)
        return {"media_id": self._keep_media(request.query["type"], (await request.post())["media"].file.read())}

    _webhook_upload_media = _media_upload

    async def _message_send(self, request):
        self._fail_if_told()
        message, raw = await request.json(), await request.read()
        user, kind = message["touser"], message["msgtype"]
        body = message[kind]
        require(message["agentid"] == AGENT_ID, 301002)
        require(len(body.get("content", "").encode()) <= 2048, 45002)
        if user in self.invisible:
            return {"invaliduser": user.lower()}
        if message.get("enable_duplicate_check") and raw in self._sent:
            self.repeats += 1
            return None
        if kind == "template_card":
            self._take_card(body)
            if user in self.wechat_users:
                return None
        if self._is_within(user, self.rates):  # the excess is dropped without a word
            self._sent.add(raw)
            self.shown.append(Shown(user, kind, body, file=self._file_of(body)))
        return None

    async def _webhook_send(self, request):
        self._fail_if_told()
        message, group = await request.json(), next(name for name in KEYS if KEYS[name] == request.query["key"])
        kind = message["msgtype"]
        body, file = message[kind], self._file_of(message[kind])
        if kind == "image":
            file = b64decode(body["base64"], validate=True)
            require(len(file) <= 2 << 20 and hashlib.md5(file).hexdigest() == body["md5"], 40058)
        elif kind != "file":
            require(body["content"], 93017)
            require(len(body["content"].encode()) <= {"text": 2048, "markdown": 4096}[kind], 40058)
        require(self._is_within(f"webhook {group}", self.webhook_rates), 45009)
        self.shown.append(Shown(group, kind, body, file=file))
