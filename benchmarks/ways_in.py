"""A running server, reached through REST and through the stand-ins for Slack and WeCom."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from tests.delivery.rig import until
from tests.delivery.server import Server
from tests.slack.stand_in import Slack
from tests.wecom.api_standin import ApiStandIn
from tests.wecom.robot_standin import RobotStandIn

CHANNELS = ("slack", "wecom-app", "wecom-robot")
FILE = "[file]"  # stands for a chart that has arrived
_TOKEN = "only-for-this-benchmark"
_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Way:
    name: str
    send: Callable[[str, str], Awaitable[object]]  # from a person, a text
    seen: Callable[[str], list[str]]  # all that a person has been shown

    async def timed(self, person: str, text: str, expected: str) -> tuple[float, bool]:
        """Milliseconds until the reply's first part or, for a chart, its file; and whether it is as expected."""
        before, start = len(self.seen(person)), time.perf_counter()
        await self.send(person, text)
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not (new := self.seen(person)[before:]) or (expected == FILE and FILE not in new):
                await asyncio.sleep(0.001)
        return 1000 * (time.perf_counter() - start), expected == FILE or bool(re.search(expected, new[0]))


@asynccontextmanager
async def serving(home: Path, variables: dict[str, str]) -> AsyncIterator[tuple[Server, list[Way]]]:
    async with Slack() as slack, ApiStandIn() as app, RobotStandIn() as robot:
        variables = variables | slack.variables() | app.environment() | robot.environment() | {"FAULTBOT_TOKEN": _TOKEN}
        async with (
            Server(home, variables) as server,
            aiohttp.ClientSession(headers={"Authorization": f"Bearer {_TOKEN}"}) as session,
        ):
            app.bot_url = server.url
            await until(lambda: robot.is_subscribed, _PATIENCE_SECONDS)

            def on_slack(person: str) -> list[str]:
                return [FILE if post.file else post.text for post in slack.posted if post.channel == f"D{person[1:]}"]

            def on(wecom: ApiStandIn | RobotStandIn) -> Callable[[str], list[str]]:
                return lambda person: [FILE if part.file else part.text for part in wecom.shown if part.chat == person]

            yield (
                server,
                [
                    _rest(session, server.url),
                    Way("slack", lambda person, text: slack.deliver(slack.message(person, text)), on_slack),
                    Way("wecom-app", app.say, on(app)),
                    Way("wecom-robot", robot.say, on(robot)),
                ],
            )


def _rest(session: aiohttp.ClientSession, url: str) -> Way:
    shown: dict[str, list[str]] = defaultdict(list)

    async def send(person: str, text: str) -> None:
        async with session.post(f"{url}/webhooks/rest/webhook", json={"sender": person, "message": text}) as response:
            [reply, *_] = await response.json()
        shown[person].append(reply["text"])
        if "chart" in text and "image" in reply:
            async with session.get(reply["image"], raise_for_status=True) as response:
                await response.read()
            shown[person].append(FILE)

    return Way("rest", send, shown.__getitem__)
