"""The self-built app: direct chats, heard through callbacks and answered through the API."""

import asyncio
import secrets
from collections.abc import Mapping
from functools import partial

from aiohttp import web

from actions.reply import Reply
from bot.channels.wecom import rendering
from bot.channels.wecom.addresses import APP, id_of, is_member
from bot.channels.wecom.app_api import AppApi
from bot.channels.wecom.app_callbacks import PATH, Callbacks
from bot.channels.wecom.errors import CARD_EXISTS, Rejected
from bot.channels.wecom.media import Media
from bot.channels.wecom.uploads import Uploader
from bot.delivery.service import Diagnostic, Part, Rate, Receive, Refused, Retry
from bot.settings.wecom import WecomAppSettings

MOST_TEXT_BYTES = 2048
_MARK_LENGTH = 20
_ONCE = {"enable_duplicate_check": 1, "duplicate_check_interval": 4 * 3600}


class App:
    name = APP
    rates = (Rate(28, 60), Rate(980, 3600))  # a little under WeCom's, past which it drops messages without a word
    is_exclusive = False

    def __init__(self, settings: WecomAppSettings) -> None:
        self._settings, self._api = settings, AppApi(settings)
        self._uploader = Uploader(self._upload_media)

    def routes(self, receive: Receive) -> list[web.RouteDef]:
        return Callbacks(self._settings, receive).routes()

    async def run(self, receive: Receive) -> None:
        await asyncio.Event().wait()

    def render(self, reply: Reply, thread: Mapping[str, str]) -> list[Part]:
        """As text, since people who read the app inside WeChat are shown no markdown and no cards."""
        words = rendering.words(reply, shows_buttons=False)
        texts = rendering.as_text(words, MOST_TEXT_BYTES - 3 * _MARK_LENGTH, thread.get("asker", ""))
        return [
            *({"msgtype": "text", "text": {"content": text + _mark()}, **_ONCE} for text in texts),
            *rendering.attachments(reply),
            *rendering.button_cards(reply),
        ]

    async def send(self, chat: str, part: Part) -> None:
        if not is_member(id_of(chat)):
            raise Refused(f"{chat!r} is not one member of this organisation.")
        if "attachment" in part:
            await self._uploader.send_attachment(part["attachment"], partial(self._send_message, chat))
        else:
            await self._send_message(chat, part)

    async def _upload_media(self, media: Media) -> str:
        return str((await self._api.call("media/upload", media, type=media.kind)).get("media_id"))

    async def _send_message(self, chat: str, body: Part) -> None:
        try:
            answer = await self._api.call(
                "message/send", {**body, "touser": id_of(chat), "agentid": self._settings.agent_id}
            )
        except Rejected as error:
            if error.code == CARD_EXISTS:
                return
            raise
        if answer.get("invaliduser") or answer.get("unlicenseduser"):
            raise Refused(f"{chat} is outside the app's visible range (可见范围), or has no licence for it.")

    async def check(self) -> list[Diagnostic]:
        try:
            # A token is given to any IP address, so only a second call shows error 60020.
            agent = await self._api.call("agent/get", agentid=str(self._settings.agent_id))
        except (Retry, Refused) as error:
            return [Diagnostic(False, str(error))]
        if agent.get("close"):
            return [Diagnostic(False, "The app is switched off. Switch it on in the admin console.")]
        text = f"Its ids, secret and IP address are accepted. Saving {PATH} in the console tries the rest."
        return [Diagnostic(True, text)]

    async def close(self) -> None:
        await self._api.close()


def _mark() -> str:
    """Invisible, and each part's own. So WeCom drops a part sent twice, but not the same answer given twice."""
    return "".join(secrets.choice("\u200b\u200c") for _ in range(_MARK_LENGTH))
