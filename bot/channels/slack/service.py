"""Slack as a chat service."""

import asyncio
from collections.abc import Mapping

from aiohttp import web

from actions.reply import Reply
from bot.channels.slack.api import Api, explained
from bot.channels.slack.checking import check
from bot.channels.slack.http_events import event_route
from bot.channels.slack.incoming import NAME, bolt_app
from bot.channels.slack.rendering import render
from bot.channels.slack.socket_mode import SocketMode
from bot.channels.slack.workspace import Workspace
from bot.delivery.service import Diagnostic, Part, Rate, Receive
from bot.drawing import draw
from bot.settings.slack import SlackSettings


class SlackService:
    name = NAME
    rates = (Rate(1, 1.0),)
    is_exclusive = False  # Slack gives each event to one of the app's connections

    def __init__(self, settings: SlackSettings) -> None:
        self._settings = settings
        self._api = Api(settings)
        self._workspace = Workspace(self._api, settings.guests)

    def routes(self, receive: Receive) -> list[web.RouteDef]:
        secret = self._settings.signing_secret
        return [event_route(bolt_app(self._workspace, receive), secret.get_secret_value())] if secret else []

    async def run(self, receive: Receive) -> None:
        if self._settings.app_token:
            await SocketMode(self._api, bolt_app(self._workspace, receive)).run()
        await asyncio.Event().wait()

    def render(self, reply: Reply, thread: Mapping[str, str]) -> list[Part]:
        return render(reply, thread)

    async def send(self, chat: str, part: Part) -> None:
        channel, client = await self._workspace.destination(chat.removeprefix(f"{NAME}:")), self._api.client
        # A private answer leaves the thread that it was asked in.
        root = part["thread"]["ts"] if part["thread"].get("channel") == channel else None
        if attachment := part.get("attachment"):
            content = await draw(attachment)
            with explained():
                await client.files_upload_v2(channel=channel, thread_ts=root, file=content, filename=attachment["name"])
            return
        with explained():
            await client.chat_postMessage(
                channel=channel,
                thread_ts=root,
                text=part["text"],
                blocks=part["blocks"],
                mrkdwn=False,
                parse="none",
                unfurl_links=False,
                unfurl_media=False,
            )

    async def check(self) -> list[Diagnostic]:
        return await check(self._api, self._settings)

    async def close(self) -> None:
        await self._api.close()
