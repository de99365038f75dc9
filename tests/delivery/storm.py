"""Questions through the stand-ins for WeCom and Slack, while sockets drop, sends fail and the server is killed.

Each person asks for one work order after another, so an answer shows which question it is for.
"""

import asyncio
import json
import random
import re
import sqlite3
import time
from collections import Counter
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from bot.delivery.failures import Failures
from bot.opening import open_state
from bot.settings import Settings
from tests.delivery.rig import until
from tests.delivery.server import Server, plant_in
from tests.redis_server import RedisServer
from tests.slack.stand_in import Slack
from tests.wecom.api_standin import ApiStandIn
from tests.wecom.robot_standin import RobotStandIn

ROUTES = ("slack", "wecom-app", "wecom-robot")
PATIENCE_SECONDS = 300

Question = tuple[str, int]  # who asks, and for which work order


@dataclass
class Outcome:
    asked: list[Question]
    twice: int
    stored: set[Question]  # for the robot, which has no acknowledgement
    acknowledged: set[Question]
    answers: list[Question]  # as people saw them, in order
    in_doubt: Counter[Question]  # being sent at a kill, and not yet recorded as sent
    absorbed: int  # repeats that WeCom recognised, and did not show
    failed: int
    over_rate: int
    log: str

    @property
    def unanswered(self) -> set[Question]:
        return (self.acknowledged | self.stored) - set(self.answers)

    @property
    def repeats(self) -> Counter[Question]:
        return Counter(self.answers) - Counter(set(self.answers))

    @property
    def is_in_order(self) -> bool:
        return sorted(self.answers, key=lambda answer: answer[0]) == sorted(self.answers)


class Storm:
    def __init__(self, home: Path, redis: RedisServer | None, takeover_seconds: float | None = None) -> None:
        self._home, self._redis, self._takeover_seconds = home, redis, takeover_seconds
        self._slack, self._app, self._robot = Slack(), ApiStandIn(), RobotStandIn()
        self._acknowledged: set[Question] = set()
        self._in_doubt: set[tuple[Question, str]] = set()  # with the worker, whose claims can outlast the next kill
        self._random = random.Random(0)
        self._said = 0

    async def run(self, people: int, each: int, kills: int) -> Outcome:
        plant_in(self._home)
        names = [f"{ROUTES[number % 3]}:U{number:04}" for number in range(people)]
        asked = [(name, order) for name in names for order in range(1, each + 1)]
        twice = set(self._random.sample(asked, len(asked) // 10))
        url = self._redis.url if self._redis else None
        async with AsyncExitStack() as stack:
            for stand_in in (self._slack, self._app, self._robot):
                await stack.enter_async_context(stand_in)
            variables = self._slack.variables() | self._app.environment() | self._robot.environment()
            variables |= {"FAULTBOT_REDIS__URL": url or ""}
            server = await stack.enter_async_context(Server(self._home, variables, self._takeover_seconds))
            state = stack.enter_context(closing(open_state(Settings(home=self._home, redis={"url": url}))))
            self._app.bot_url = server.url
            async with asyncio.timeout(PATIENCE_SECONDS), asyncio.TaskGroup() as tasks:
                tasks.create_task(self._make_trouble(server, len(asked), kills))
                for name in names:
                    tasks.create_task(self._ask_all(name, each, twice, people))
            await self._settle(state)
            keys = " ".join(self._seen_keys())
            return Outcome(
                asked,
                len(twice),
                {question for question in asked if _id_of(question) in keys},
                self._acknowledged,
                self._answers(),
                Counter(question for question, _ in self._in_doubt),
                self._app.repeats + self._robot.repeats,
                len(Failures(state).all()),
                self._slack.throttled + self._app.over_rate + self._robot.over_rate,
                server.log.read_text(),
            )

    async def _ask_all(self, name: str, each: int, twice: set[Question], people: int) -> None:
        for question in ((name, order) for order in range(1, each + 1)):
            await asyncio.sleep(self._random.uniform(0, people / 25))  # about 50 messages a second in all
            route, user = name.split(":")
            text, id = f"WO-{question[1]}", _id_of(question)
            event = self._slack.message(user, text)
            for _ in range(1 + (question in twice)):
                if route == "wecom-robot":
                    await until(lambda: self._robot.is_subscribed, PATIENCE_SECONDS)
                    await self._robot.say(user, text, msgid=id)
                    continue
                # The services' own retries, hurried here, would end before the server is back.
                while not (
                    await self._slack.deliver(event) if route == "slack" else await self._app.say(user, text, id) == 200
                ):
                    await asyncio.sleep(1)
                self._acknowledged.add(question)
            self._said += 1

    async def _make_trouble(self, server: Server, total: int, kills: int) -> None:
        steps = 2 * kills + 1
        for step in range(steps):
            await until(lambda step=step: self._said >= total * (step + 0.5) / (steps + 1), PATIENCE_SECONDS)
            if step % 2:
                await self._kill_while_sending(server)
                continue
            await asyncio.gather(self._slack.drop("cut"), self._robot.drop())
            for status in (429, 500, 503) * max(1, total // 200):
                self._slack.fail(status)
                self._app.fail_next(status)
                self._robot.fail_next(status)

    async def _kill_while_sending(self, server: Server) -> None:
        """At the worst moment: just as Slack, which cannot recognise a repeat, has taken a message."""
        posted, deadline = len(self._slack.posted), time.monotonic() + 5
        while len(self._slack.posted) == posted and time.monotonic() < deadline:
            await asyncio.sleep(0)
        await server.kill()
        await asyncio.sleep(0.2)  # for what it had already written to its sockets
        shown = set(self._answers())
        for chat, body, worker in self._claimed_letters():
            next_part = (json.loads(body)["parts"] or [])[:1]
            if (question := (chat, _order_in(json.dumps(next_part, ensure_ascii=False)))) in shown:
                self._in_doubt.add((question, worker))
        await server.start()

    async def _settle(self, state) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                await asyncio.sleep(0.3)
                if not state.queues.lengths():
                    return

    def _answers(self) -> list[Question]:
        said = [(f"slack:U{posted.channel[1:]}", posted.text) for posted in self._slack.posted]
        said += [(f"wecom-app:{shown.chat}", shown.text) for shown in self._app.shown]
        said += [(f"wecom-robot:{shown.chat}", shown.text) for shown in self._robot.shown]
        return [(name, order) for name, text in said if (order := _order_in(text))]

    def _claimed_letters(self) -> list[tuple[str, str, str]]:
        if not self._redis:
            return self._query("SELECT lane, body, worker FROM entry WHERE queue LIKE 'out:%' AND worker IS NOT NULL")
        client, letters = self._redis.client, []
        for stream in client.scan_iter("faultbot:ready:out:*"):
            for claim in client.xpending_range(stream, "workers", "-", "+", 1000):
                [(_, fields)] = client.xrange(stream, claim["message_id"], claim["message_id"])
                lane = f"{stream.replace(':ready:', ':lane:')} {fields['lane']}"
                letters.append((fields["lane"], client.lindex(lane, 0), claim["consumer"]))
        return letters

    def _seen_keys(self) -> list[str]:
        if self._redis:
            return list(self._redis.client.scan_iter("faultbot:seen:in:wecom-robot*"))
        return [key for (key,) in self._query("SELECT key FROM seen WHERE key LIKE 'in:wecom-robot%'")]

    def _query(self, query: str) -> list:
        with closing(sqlite3.connect(self._home / "conversations.db")) as db:
            return db.execute(query).fetchall()


def _id_of(question: Question) -> str:
    return f"9{question[0][-4:]}{question[1]:03}"


def _order_in(text: str) -> int:
    found = re.search(r"WO\W*(\d+)", text)
    return int(found[1]) if found else 0
