"""Group webhooks, which can only be sent to. A chat is the name of its key, so the key is never stored."""

import asyncio
from base64 import b64encode
from collections.abc import Mapping

from aiohttp import web

from actions.reply import Reply
from bot.channels.wecom import rendering
from bot.channels.wecom.addresses import WEBHOOK, id_of
from bot.channels.wecom.errors import Rejected
from bot.channels.wecom.http import Http
from bot.channels.wecom.media import Media, drawn
from bot.delivery.service import Diagnostic, Part, Rate, Receive, Refused, Retry
from bot.settings.wecom import WecomWebhookSettings

MOST_MARKDOWN_BYTES = 4096
_EMPTY_MESSAGE = (40008, 40058, 44004, 93017)


class Webhook:
    name = WEBHOOK
    rates = (Rate(19, 60),)  # WeCom allows 20, by its own clock
    is_exclusive = False

    def __init__(self, settings: WecomWebhookSettings) -> None:
        self._keys, self._http = settings.groups, Http(settings.api_url)

    def routes(self, receive: Receive) -> list[web.RouteDef]:
        return []

    async def run(self, receive: Receive) -> None:
        await asyncio.Event().wait()

    def render(self, reply: Reply, thread: Mapping[str, str]) -> list[Part]:
        texts = rendering.as_markdown(rendering.words(reply, can_hear=False), reply, MOST_MARKDOWN_BYTES)
        return [{"msgtype": "markdown", "markdown": {"content": text}} for text in texts] + rendering.attachments(reply)

    async def send(self, chat: str, part: Part) -> None:
        if not (key := self._keys.get(id_of(chat).lower())):
            raise Refused(f"wecom_webhook.groups has no group of that name. It has: {', '.join(self._keys)}.")
        query = {"key": key.get_secret_value()}
        if "attachment" in part:
            part = await self._carrying(await drawn(part["attachment"]), query)
        await self._http.call("webhook/send", query, part)

    async def check(self) -> list[Diagnostic]:
        return list(await asyncio.gather(*(self._check(f"{WEBHOOK}:{name}") for name in self._keys)))

    async def close(self) -> None:
        await self._http.close()

    async def _carrying(self, media: Media, query: dict[str, str]) -> Part:
        if media.kind == "image":
            return {"msgtype": "image", "image": {"base64": b64encode(media.content).decode(), "md5": media.md5}}
        uploaded = await self._http.call("webhook/upload_media", {**query, "type": "file"}, media)
        return {"msgtype": "file", "file": {"media_id": uploaded.get("media_id")}}

    async def _check(self, chat: str) -> Diagnostic:
        """WeCom looks at the key first, and then refuses an empty message, so the group sees nothing."""
        try:
            await self.send(chat, {"msgtype": "text", "text": {"content": ""}})
        except (Retry, Refused) as error:
            if not (isinstance(error, Rejected) and error.code in _EMPTY_MESSAGE):
                return Diagnostic(False, f"{id_of(chat)}: {error}")
        return Diagnostic(True, f"{id_of(chat)}: WeCom did not object to its key.")
