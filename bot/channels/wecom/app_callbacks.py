"""What WeCom sends to the self-built app."""

import logging
import re
import time
from xml.etree.ElementTree import ParseError

from aiohttp import web
from defusedxml.ElementTree import fromstring

from bot.channels.wecom.addresses import APP, is_member
from bot.channels.wecom.crypto import Crypto
from bot.delivery.service import Receive
from bot.limits import MOST_BODY_BYTES
from bot.message import Message
from bot.settings.wecom import WecomAppSettings

log = logging.getLogger(__name__)

PATH = "/webhooks/wecom"
MOST_AGE_SECONDS = 300  # a repeat within this time is known by its key
_CLICKS = ("template_card_event", "click")  # on a card, or in the app's menu
# The app gets no quote field. WeChat and WeCom put the quote in the text: 「name：quote」, a rule, then the message.
_INLINE_QUOTE = re.compile(r'(?:.{0,30}\n)?[「"“](?:[^：\n]{1,40}：)?((?s:.*?))[」"”]\n(?:- ?){6,}+(?:\n|\Z)((?s:.*))')


class Callbacks:
    def __init__(self, settings: WecomAppSettings, receive: Receive) -> None:
        self._crypto = Crypto(settings.token.get_secret_value(), settings.aes_key.get_secret_value(), settings.corp_id)
        self._agent, self._receive = str(settings.agent_id), receive
        self._logged: dict[str, float] = {}

    def routes(self) -> list[web.RouteDef]:
        return [web.get(PATH, self._verify), web.post(PATH, self._hear)]

    async def _verify(self, request: web.Request) -> web.Response:
        echo = self._open(request, request.query.get("echostr", "").replace(" ", "+"))
        if b"<" in echo:  # or else whoever overheard a message could have it decrypted here
            raise self._refusal("it is a message, not a check of the address")
        return web.Response(body=echo, content_type="text/plain")

    async def _hear(self, request: web.Request) -> web.Response:
        if (request.content_length or 0) > MOST_BODY_BYTES:
            raise web.HTTPRequestEntityTooLarge(MOST_BODY_BYTES, request.content_length or 0)
        try:
            body = await request.read()
        except web.RequestPayloadError, ConnectionError:
            raise web.HTTPBadRequest(text="The body cannot be read.") from None
        opened = self._open(request, _fields(body).get("Encrypt", ""))
        if not _is_fresh(request.query.get("timestamp", "")):
            raise self._refusal("its time is over five minutes from this machine's. If it is real, set the clock")
        fields = _fields(opened)
        if fields.get("AgentID", self._agent) != self._agent:
            raise self._refusal("it is for another app. If it is real, check wecom_app.agent_id")
        if message := _message(fields):
            await self._receive(_key(fields), message)
        return web.Response()

    def _open(self, request: web.Request, ciphertext: str) -> bytes:
        signature, timestamp, nonce = (request.query.get(name, "") for name in ("msg_signature", "timestamp", "nonce"))
        if not self._crypto.is_signed(signature, timestamp, nonce, ciphertext):
            raise self._refusal("its signature is wrong. If it is real, check wecom_app.token")
        try:
            return self._crypto.decrypt(ciphertext)
        except ValueError:
            raise self._refusal("it cannot be decrypted. If it is real, check wecom_app.aes_key and corp_id") from None

    def _refusal(self, reason: str) -> web.HTTPForbidden:
        if time.monotonic() >= self._logged.get(reason, 0):  # anyone can call, and must not fill the log
            self._logged[reason] = time.monotonic() + 60
            log.warning("Refused a WeCom callback: %s.", reason)
        return web.HTTPForbidden(text="This is not a current callback for this app. The server's log says why.")


def _fields(xml: bytes) -> dict[str, str]:
    try:
        return {element.tag: element.text or "" for element in fromstring(_printable(xml), forbid_dtd=True)}
    except ParseError, ValueError, LookupError:
        raise web.HTTPBadRequest(text="The body is not WeCom's XML.") from None


def _printable(xml: bytes) -> str:
    """People paste control characters, which XML forbids."""
    return xml.translate(None, bytes([*range(9), 11, 12, *range(14, 32)])).decode(errors="replace")


def _is_fresh(timestamp: str) -> bool:
    return timestamp.isdecimal() and abs(time.time() - float(timestamp)) <= MOST_AGE_SECONDS


def _message(fields: dict[str, str]) -> Message | None:
    user, kind = fields.get("FromUserName", ""), fields.get("MsgType")
    if not is_member(user) or (kind == "event" and fields.get("Event") not in _CLICKS):
        return None
    text = fields.get("EventKey" if kind == "event" else "Content") or fields.get("Recognition", "")
    person = f"{APP}:{user}"
    quote = ""
    if quoted := _INLINE_QUOTE.match(text):
        quote, text = quoted[1].strip(), quoted[2].strip()
    return Message(person, person, text, unreadable=not text and kind != "text", thread={"asker": person}, quote=quote)


def _key(fields: dict[str, str]) -> str:
    """An event has no id."""
    names = ("MsgId",) if fields.get("MsgId") else ("CreateTime", "TaskId", "EventKey")
    return " ".join(fields.get(name, "") for name in ("FromUserName", *names))
