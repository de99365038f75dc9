"""The smart robot: direct and group chats over one outward WebSocket."""

import uuid
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from aiohttp import web

from actions.reply import Reply
from bot.channels.wecom import rendering
from bot.channels.wecom.addresses import GROUP, ROBOT, id_of, is_member
from bot.channels.wecom.errors import CARD_EXISTS, PUSH_UNSUPPORTED, Rejected
from bot.channels.wecom.media import Media
from bot.channels.wecom.robot_connection import Connection, Timing
from bot.channels.wecom.robot_listener import Listener
from bot.channels.wecom.robot_messages import Audience
from bot.channels.wecom.robot_socket import Frame, connected
from bot.channels.wecom.uploads import Uploader
from bot.delivery.service import Diagnostic, Part, Rate, Receive, Refused, Retry
from bot.settings.wecom import WecomRobotSettings

MOST_MARKDOWN_BYTES = 20480
CHUNK_BYTES = 512 * 1024
UPLOAD_RATES = (Rate(28, 61), Rate(980, 3660))  # WeCom allows each robot 30 a minute and 1,000 an hour


class Robot:
    name = ROBOT
    rates = (Rate(28, 60), Rate(980, 3600))  # WeCom allows 30 and 1,000, by its own clock
    is_exclusive = True

    def __init__(
        self, settings: WecomRobotSettings, timing: Timing | None = None, outsiders_path: Path | None = None
    ) -> None:
        self._url = settings.url
        self._connection, self._audience = Connection(settings, timing or Timing()), Audience(settings, outsiders_path)
        self._listener = Listener(self._connection, self._audience, settings.name)
        self._uploader = Uploader(self._upload, UPLOAD_RATES)

    def routes(self, receive: Receive) -> list[web.RouteDef]:
        return []

    async def run(self, receive: Receive) -> None:
        self._audience.load_outsiders()  # another worker may have held the connection until now
        await self._listener.listen(receive)

    def render(self, reply: Reply, thread: Mapping[str, str]) -> list[Part]:
        texts = rendering.as_markdown(rendering.words(reply), reply, MOST_MARKDOWN_BYTES, thread.get("asker", ""))
        parts: list[Part] = [{"msgtype": "markdown", "markdown": {"content": text}} for text in texts]
        parts += [*rendering.attachments(reply), *rendering.button_cards(reply)]
        if thread.get("request"):
            for part in parts:
                part["answers"] = {"chat": thread["chat"], "request": thread["request"]}
            if texts:
                parts[0]["answers"]["stream"] = uuid.uuid4().hex
        return parts

    async def send(self, chat: str, part: Part) -> None:
        target = self._target(chat)
        # A private answer to a question in a group must not follow that question's request.
        answers = part["answers"] if part.get("answers", {}).get("chat") == chat else {}
        send_body = partial(self._send_body, chat, target, answers)
        if "attachment" in part:
            await self._uploader.send_attachment(part["attachment"], send_body)
            return
        if card := part.get("template_card"):
            self._listener.remember(card)
        await send_body({name: value for name, value in part.items() if name != "answers"})

    async def check(self) -> list[Diagnostic]:
        if self._connection.is_up:
            return [Diagnostic(True, "It is connected.")]
        try:
            async with connected(self._url):
                pass
        except Retry as error:
            return [Diagnostic(False, str(error))]
        untried = "Its secret was not tried, as that would cut off a running robot: `faultbot serve` reports a bad one."
        return [Diagnostic(True, f"The service can be reached. {untried}")]

    async def close(self) -> None:
        """Its connection ends with `run`."""

    def _target(self, chat: str) -> Frame:
        id = id_of(chat)
        if is_member(id):
            return {"chatid": id, "chat_type": 1}
        if id.startswith(GROUP) and self._audience.has_group(id.removeprefix(GROUP)):
            return {"chatid": id.removeprefix(GROUP), "chat_type": 2}
        raise Refused(f"{chat!r} is outside the organisation, has outsiders in it, or is not in wecom_robot.groups.")

    async def _send_body(self, chat: str, target: Frame, answers: Mapping[str, str], body: Frame) -> None:
        """Reply to the question's request if there is one, since some groups refuse pushes."""
        if answers:
            with suppress(Rejected):  # it has expired, or came over an earlier connection: push instead
                return await self._call_once("aibot_respond_msg", _as_reply(body, answers), answers["request"])
        try:
            return await self._call_once("aibot_send_msg", target | body)
        except Rejected as error:
            if error.code == PUSH_UNSUPPORTED and (request := self._listener.last_requests.get(chat)):
                with suppress(Rejected):
                    return await self._call_once("aibot_respond_msg", body, request)
            raise Rejected(
                error.code, f"{error} (The robot can write only to a chat that has written to it.)"
            ) from None

    async def _call_once(self, command: str, body: Frame, request: str = "") -> None:
        """A card that WeCom has already shown counts as sent."""
        try:
            await self._connection.call(command, body, request)
        except Rejected as error:
            if error.code != CARD_EXISTS:
                raise

    async def _upload(self, media: Media) -> str:
        call, size = self._connection.call, len(media.content)
        starts = range(0, size, CHUNK_BYTES)
        whole = {"filename": media.name, "total_size": size, "total_chunks": len(starts), "md5": media.md5}
        upload = {"upload_id": (await call("aibot_upload_media_init", {"type": media.kind, **whole})).get("upload_id")}
        for index, start in enumerate(starts):
            data = b64encode(media.content[start : start + CHUNK_BYTES]).decode()
            await call("aibot_upload_media_chunk", {**upload, "chunk_index": index, "base64_data": data})
        return str((await call("aibot_upload_media_finish", upload)).get("media_id"))


def _as_reply(body: Frame, answers: Mapping[str, str]) -> Frame:
    """The first text goes as a stream, since a second frame with the same id replaces the first."""
    if "stream" not in answers:
        return body
    stream = {"id": answers["stream"], "content": body["markdown"]["content"], "finish": True}
    return {"msgtype": "stream", "stream": stream}
