"""What the stand-ins for WeCom share: a loopback server, a record of what people were shown, and the limits.

Both are async context managers. `environment()` gives the variables that point a bot in any process at one.
"""

import asyncio
import re
import time
from collections import defaultdict
from dataclasses import dataclass

from aiohttp import web


class Code(Exception):
    """Answer with this error code."""


@dataclass
class Shown:
    chat: str
    kind: str
    body: dict
    request: str = ""  # of the callback that it answers; empty for a push
    file: bytes = b""

    @property
    def text(self) -> str:
        return self.body.get("content", "").rstrip("\u200b\u200c")


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not (found := condition()):
            await asyncio.sleep(0.005)
    return found


def require(condition, code):
    if not condition:
        raise Code(code)


class StandIn:
    def __init__(self):
        self.shown: list[Shown] = []
        self.repeats = 0  # parts that came again, and that the protocol kept from being shown again
        self.over_rate = 0
        self.media: dict[str, bytes] = {}
        self.expired_media: set[str] = set()  # a media_id lasts three days
        self._failures: list[int] = []
        self._times = defaultdict(list)
        self._tasks = set()

    async def __aenter__(self):
        app = web.Application(client_max_size=32 << 20)
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def fail_next(self, *codes):
        """The next messages sent get these, one each: WeCom's codes (45009, -1), or HTTP statuses (429, 503)."""
        self._failures += codes

    def texts(self, chat=None):
        return [shown.text for shown in self.shown if shown.text and chat in (None, shown.chat)]

    def _fail_if_told(self):
        if self._failures:
            raise Code(self._failures.pop(0))

    def _is_within(self, chat, rates):
        now, times = time.monotonic(), self._times[chat]
        if any(sum(now - then < seconds for then in times) >= most for most, seconds in rates):
            self.over_rate += 1
            return False
        times.append(now)
        return True

    def _check_card(self, card):
        keys = [button["key"] for button in card["button_list"]]
        require(card["card_type"] == "button_interaction" and card["main_title"]["title"], 41016)
        require(1 <= len(keys) <= 6 and len(set(keys)) == len(keys), 40058)
        require(all(0 < len(key.encode()) <= 1024 for key in keys), 40058)
        require(all(button["text"] for button in card["button_list"]), 40058)
        require(re.fullmatch(r"[A-Za-z0-9_@-]{1,128}", card["task_id"]), 42014)

    def _take_card(self, card):
        self._check_card(card)
        self.repeats += card["task_id"] in self._tasks
        require(card["task_id"] not in self._tasks, 42014)
        self._tasks.add(card["task_id"])

    def _keep_media(self, kind, content):
        require(5 < len(content) <= {"image": 10 << 20, "file": 20 << 20}[kind], 40006)
        require(kind == "file" or content.startswith(b"\x89PNG"), 40005)
        self.media[media_id := f"media{len(self.media)}"] = content
        return media_id

    def _file_of(self, body):
        require("media_id" not in body or body["media_id"] in self.media, 40007)
        require(body.get("media_id") not in self.expired_media, 40007)
        return self.media.get(body.get("media_id"), b"")
