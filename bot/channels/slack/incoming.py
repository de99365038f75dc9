"""From Slack's events and button presses to messages. Bolt acknowledges each only once it is stored."""

import logging
import re
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult

from bot.channels.slack.quotes import get_shared_messages, split_text_and_quote
from bot.channels.slack.workspace import Workspace
from bot.delivery.service import Receive, Refused, Retry
from bot.locks import Locks
from bot.message import Message

log = logging.getLogger(__name__)

NAME = "slack"
_SAID_BY_A_PERSON = (None, "file_share", "thread_broadcast", "me_message")  # other subtypes are edits and notices

Json = dict[str, Any]


def bolt_app(workspace: Workspace, receive: Receive) -> AsyncApp:
    """For requests that are known to come from Slack."""
    app = AsyncApp(
        name="faultbot",
        authorize=_authorize,
        process_before_response=True,  # or else Bolt acknowledges first
        request_verification_enabled=False,
        ignoring_self_events_enabled=False,
    )
    listener = _Listener(workspace, receive)
    app.event(re.compile(""))(listener.event)
    app.action(re.compile(""))(listener.press)
    app.error(_log_failure)
    return app


class _Listener:
    def __init__(self, workspace: Workspace, receive: Receive) -> None:
        self._workspace, self._receive = workspace, receive
        # Looking a person up takes a moment, in which their next message must not overtake.
        self._turns = Locks()

    async def event(self, body: Json, event: Json) -> None:
        if event["type"] not in ("message", "app_mention") or event.get("subtype") not in _SAID_BY_A_PERSON:
            return
        if event.get("bot_id") or not event.get("user"):
            return
        user, channel, text = event["user"], event["channel"], event.get("text") or ""
        if body.get("is_ext_shared_channel"):
            self._workspace.forget(channel)
            return
        async with self._turns.of(user):
            bot_user = await self._workspace.bot_user()
            if _is_direct(channel) or event["type"] == "app_mention" or f"<@{bot_user}>" in text:
                words, quote = split_text_and_quote(event, bot_user)
                has_files = any(each.get("files") for each in (event, *get_shared_messages(event)))
                # A mention can come as two events, and an event can come again. The message's own time is the same.
                key = f"{channel} {event['ts']}"
                await self._hand_in(key, user, channel, event, words, quote, has_files and not (words or quote))

    async def press(self, ack: AsyncAck, body: Json, action: Json) -> None:
        user, channel, under = body["user"]["id"], body["channel"]["id"], body["message"]
        async with self._turns.of(user):
            # Not the time of the press: a double tap on "Yes" must not answer the next question too.
            key = f"{channel} {under['ts']} {action['action_id']} {user}"
            await self._hand_in(key, user, channel, under, action["value"])
        await ack()

    async def _hand_in(
        self, key: str, user: str, channel: str, under: Json, text: str, quote: str = "", unreadable: bool = False
    ) -> None:
        is_direct = _is_direct(channel)
        colleague = await self._workspace.colleague(user)
        if not colleague or (not is_direct and await self._workspace.is_shared(channel)):
            log.warning("Slack: %s in %s gets no answer: a guest, an outsider or a shared channel", user, channel)
            return
        if is_direct:
            self._workspace.direct_chats[user] = channel
        root = under.get("thread_ts") or ("" if is_direct else under["ts"])
        message = Message(
            f"{NAME}:{user}",
            f"{NAME}:{user if is_direct else channel}",
            text.encode(errors="replace").decode(),  # JSON can hold half an emoji
            colleague.language,
            colleague.name,
            unreadable=unreadable,
            thread={"channel": channel, "ts": root} if root else {},
            quote=quote.encode(errors="replace").decode(),
        )
        await self._receive(key, message)


def _is_direct(channel: str) -> bool:
    return channel.startswith("D")


async def _authorize() -> AuthorizeResult:
    """Bolt sends nothing here, so it needs no token. Its own check would acknowledge a message when it fails."""
    return AuthorizeResult(enterprise_id=None, team_id=None)


async def _log_failure(error: Exception) -> None:
    trace = None if isinstance(error, Retry | Refused) else error
    log.error("Slack: a message was not stored, and so not acknowledged. %s", error, exc_info=trace)
