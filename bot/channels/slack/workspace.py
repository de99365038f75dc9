"""Who and what belongs to the organisation. Slack's events do not always say, so Slack is asked."""

import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from actions.wording import Language
from bot.channels.slack.api import Api, explained
from bot.delivery.service import Refused

PERSON_SECONDS = 600
CHANNEL_SECONDS = 60  # how long a channel that has just been shared can pass for a private one


class Colleague(NamedTuple):
    name: str
    language: Language | None


class Workspace:
    def __init__(self, api: Api, guests: bool) -> None:
        self._api, self._guests = api, guests
        self._known: dict[str, tuple[float, Any]] = {}
        self.direct_chats: dict[str, str] = {}  # by person; they never change

    async def bot_user(self) -> str:
        return str((await self._installation())["user_id"])

    async def colleague(self, id: str) -> Colleague | None:
        home = await self._installation()
        found = await self._ask(id, PERSON_SECONDS, lambda: self._api.client.users_info(user=id, include_locale=True))
        user = found["user"]
        # In Enterprise Grid, the organisation's other workspaces are colleagues too.
        grid = (user.get("enterprise_user") or {}).get("enterprise_id")
        is_ours = user.get("team_id") == home["team_id"] or (grid and grid == home.get("enterprise_id"))
        is_guest = user.get("is_restricted") or user.get("is_ultra_restricted")
        if not is_ours or user.get("is_stranger") or user.get("is_bot") or (is_guest and not self._guests):
            return None
        # English is Slack's default, so it says nothing about the person.
        return Colleague(user.get("real_name") or "", "zh" if (user.get("locale") or "").startswith("zh") else None)

    async def is_shared(self, id: str) -> bool:
        found = await self._ask(id, CHANNEL_SECONDS, lambda: self._api.client.conversations_info(channel=id))
        return bool(found["channel"].get("is_ext_shared") or found["channel"].get("is_pending_ext_shared"))

    def forget(self, id: str) -> None:
        self._known.pop(id, None)

    async def destination(self, id: str) -> str:
        """The channel to post in, for a person's or a channel's id."""
        if not id.startswith(("U", "W")):
            if await self.is_shared(id):
                raise Refused("That channel is shared with another organisation, so nothing is sent to it.")
            return id
        if not await self.colleague(id):
            raise Refused("That person is a guest or from another organisation, so nothing is sent to them.")
        if id not in self.direct_chats:  # a file can be sent only to a channel's id
            with explained():
                self.direct_chats[id] = (await self._api.client.conversations_open(users=id))["channel"]["id"]
        return self.direct_chats[id]

    async def _installation(self) -> Any:
        return await self._ask("", float("inf"), self._api.client.auth_test)

    async def _ask(self, key: str, seconds: float, call: Callable[[], Awaitable[Any]]) -> Any:
        until, answer = self._known.get(key, (0, None))
        if time.monotonic() >= until:
            with explained():
                answer = (await call()).data
            self._known[key] = (time.monotonic() + seconds, answer)
        return answer
