"""Rasa's REST channel."""

from typing import Any

from aiohttp import web

from bot.server.attachments import Link, links_to
from bot.server.bodies import json_response, read_message
from bot.server.identity import ASKER
from bot.turns.inbox import Inbox


class RestChannel:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/webhooks/rest/webhook", self._message)]

    async def _message(self, request: web.Request) -> web.Response:
        message = await read_message(request, request[ASKER].person)
        reply = await self._inbox.reply(message)
        said: list[dict[str, Any]] = [{"recipient_id": message.window, "text": reply.text}]
        if reply.buttons:
            said[0]["buttons"] = reply.buttons
        if reply.cards:
            said[0]["custom"] = {"lead": reply.lead, "cards": reply.cards, "closing": reply.closing}
        for link in await links_to(reply.attachments, request):
            key, value = _as_in_rasa(link, request)
            if key in said[-1]:  # a message has room for one of each
                said.append({"recipient_id": message.window})
            said[-1][key] = value
        return json_response(said)


def _as_in_rasa(link: Link, request: web.Request) -> tuple[str, object]:
    scheme = "https" if request.headers.get("X-Forwarded-Proto") == "https" else request.scheme
    address = f"{scheme}://{request.host}{link['path']}"
    if link["type"].startswith("image/"):
        return "image", address
    return "attachment", {"type": "file", "payload": {"title": link["name"], "src": address}}
