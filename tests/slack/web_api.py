"""The stand-in's Web API: tokens, scopes, limits and error codes."""

import itertools
import json
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from aiohttp import web

from tests.slack.rules import error_in, nodes

BOT_TOKEN, APP_TOKEN = "xoxb-stand-in-bot-secret", "xapp-1-stand-in-app-secret"
TEAM, BOT_USER = "T0PLANT", "U0BOT"
BURST = 3  # messages that a channel takes at once; then one a second
# The app is the one that a reader of the manual would make.
MANIFEST = yaml.safe_load(
    re.search(r"```yaml\n(.*?)```", (Path(__file__).parents[2] / "docs/slack.md").read_text("utf-8"), re.DOTALL)[1]
)
_SCOPES = {
    "chat.postMessage": "chat:write",
    "conversations.info": "channels:read",
    "conversations.open": "im:write",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
    "users.info": "users:read",
}

Json = dict[str, Any]


@dataclass
class Posted:
    channel: str  # a person's direct chat is their id with D for its U
    ts: str
    thread_ts: str | None
    message: Json = field(default_factory=dict)
    file: tuple[str, bytes] | None = None

    @property
    def text(self) -> str:
        """As a reader sees it."""
        runs = [node["text"] for node in nodes(self.message.get("blocks")) if node["type"] == "text"]
        return "\n".join(run.strip("\n") for run in runs).replace("\u200b", "")

    @property
    def buttons(self) -> dict[str, Json]:
        return {node["text"]["text"]: node for node in nodes(self.message.get("blocks")) if node["type"] == "button"}


class WebApi:
    """Any id that starts with U is a colleague, and with C a channel, unless `users` or `channels` says more."""

    def __init__(self) -> None:
        self.url = ""
        self.posted: list[Posted] = []
        self.calls: Counter[str] = Counter()
        self.throttled = 0  # posts that came too fast
        self.users: dict[str, Json] = {}
        self.channels: dict[str, Json] = {}
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.has_messages_tab = MANIFEST["features"]["app_home"]["messages_tab_enabled"]
        self.tickets: set[str] = set()
        self._failures: list[tuple[str, int | str, int]] = []
        self._free_at: dict[str, float] = {}
        self._uploads: dict[str, Json] = {}
        self._numbers = itertools.count(1)

    def fail(self, how: int | str, times: int = 1, method: str = "chat.postMessage", retry_after: int = 1) -> None:
        """The method's next calls get this HTTP status, or this error code, and do nothing."""
        self._failures += [(method, how, retry_after)] * times

    def new_ts(self) -> str:
        return f"1790000000.{next(self._numbers):06}"

    def routes(self) -> list[web.RouteDef]:
        return [web.route("*", "/api/{method}", self._call), web.post("/upload/{id}", self._upload)]

    def _planned_failure(self, method: str) -> web.Response | None:
        failure = next((failure for failure in self._failures if failure[0] == method), None)
        if not failure:
            return None
        self._failures.remove(failure)
        _, how, retry_after = failure
        if isinstance(how, str):
            return web.json_response({"ok": False, "error": how})
        return (
            _slow_down(retry_after) if how == 429 else web.Response(status=how, text="<html>", content_type="text/html")
        )

    async def _call(self, request: web.Request) -> web.Response:
        method = request.match_info["method"]
        self.calls[method] += 1
        body = await request.json() if request.content_type == "application/json" else await request.post()
        if (failure := self._planned_failure(method)) is not None:
            return failure
        token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
        if request.headers.get("Authorization") != f"Bearer {token}":
            answer = {"error": "invalid_auth"}
        elif method in _SCOPES and _SCOPES[method] not in self.scopes:
            answer = {"error": "missing_scope", "needed": _SCOPES[method]}
        else:
            answer = getattr(self, "_" + method.replace(".", "_").lower())({**request.query, **body})
        if answer.get("error") == "ratelimited":
            return _slow_down(1)
        return web.json_response(
            {"ok": "error" not in answer, **answer}, headers={"x-oauth-scopes": ",".join(self.scopes)}
        )

    def _auth_test(self, arguments: Json) -> Json:
        return {"team": "Plant", "team_id": TEAM, "enterprise_id": "E0PLANT", "user": "faultbot", "user_id": BOT_USER}

    def _apps_connections_open(self, arguments: Json) -> Json:
        ticket = f"ticket-secret-{next(self._numbers)}"
        self.tickets.add(ticket)
        return {"url": f"{self.url.replace('http', 'ws')}/link?ticket={ticket}"}

    def _users_info(self, arguments: Json) -> Json:
        id = arguments["user"]
        user = {"id": id, "team_id": TEAM, "real_name": id[1:].title(), "locale": "en-US", **self.users.get(id, {})}
        if not arguments.get("include_locale"):
            del user["locale"]
        return {"user": user}

    def _conversations_info(self, arguments: Json) -> Json:
        id = arguments["channel"]
        if not id.startswith("C"):
            return {"error": "channel_not_found"}
        return {"channel": {"id": id, "is_ext_shared": False, **self.channels.get(id, {})}}

    def _conversations_open(self, arguments: Json) -> Json:
        return {"channel": {"id": "D" + arguments["users"][1:]}}

    def _chat_postmessage(self, arguments: Json) -> Json:
        channel, now = arguments["channel"], time.monotonic()
        if error := self._error_in_channel(channel) or error_in(arguments):
            return {"error": error}
        free_at = max(self._free_at.get(channel, 0), now)
        if free_at - now > BURST - 1:
            self.throttled += 1
            return {"error": "ratelimited"}
        self._free_at[channel] = free_at + 1
        self.posted.append(Posted(channel, self.new_ts(), arguments.get("thread_ts"), arguments))
        return {"channel": channel, "ts": self.posted[-1].ts}

    def _files_getuploadurlexternal(self, arguments: Json) -> Json:
        id = f"F{next(self._numbers)}"
        self._uploads[id] = arguments
        return {"file_id": id, "upload_url": f"{self.url}/upload/{id}"}

    async def _upload(self, request: web.Request) -> web.Response:
        upload, content = self._uploads[request.match_info["id"]], await request.read()
        if (failure := self._planned_failure("upload")) is not None:
            return failure
        if len(content) != int(upload["length"]):
            return web.Response(status=400)
        upload["content"] = content
        return web.Response(text=f"OK - {len(content)}")

    def _files_completeuploadexternal(self, arguments: Json) -> Json:
        [file], channel = json.loads(arguments["files"]), arguments["channel_id"]
        if error := self._error_in_channel(channel):
            return {"error": error}
        upload = self._uploads.pop(file["id"])
        sent = (upload["filename"], upload["content"])
        self.posted.append(Posted(channel, self.new_ts(), arguments.get("thread_ts"), file=sent))
        return {"files": [file]}

    def _error_in_channel(self, channel: str) -> str | None:
        if channel.startswith("D"):
            return None if self.has_messages_tab else "messages_tab_disabled"
        if not channel.startswith("C"):
            return "channel_not_found"
        return None if self.channels.get(channel, {}).get("is_member", True) else "not_in_channel"


def _slow_down(seconds: int) -> web.Response:
    return web.json_response({"ok": False, "error": "ratelimited"}, status=429, headers={"Retry-After": str(seconds)})
