"""Kill the server while it answers WeCom and Slack: python -m benchmarks.delivery sqlite|redis"""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from tests.delivery.server import Server, plant_in
from tests.delivery.storm import ROUTES, Outcome, Storm
from tests.redis_server import RedisServer, running_redis
from tests.slack.stand_in import Slack
from tests.wecom.api_standin import ApiStandIn
from tests.wecom.robot_standin import RobotStandIn

IDLE_SECONDS = 20


def report(outcome: Outcome) -> None:
    taken = outcome.acknowledged | outcome.stored
    rows = {
        "Asked": outcome.asked,
        "Acknowledged (robot: stored)": taken,
        "Of those, unanswered": outcome.unanswered,
        "Sent but not recorded at a kill": list(outcome.in_doubt.elements()),
        "Shown twice": list(outcome.repeats.elements()),
        "Shown twice for another reason": list((outcome.repeats - outcome.in_doubt).elements()),
    }
    print(f"{'':32}", *(f"{route:>12}" for route in ROUTES))
    for name, questions in rows.items():
        print(f"{name:32}", *(f"{sum(who.startswith(route) for who, _ in questions):12}" for route in ROUTES))
    print(f"Delivered twice: {outcome.twice}. Repeats that WeCom recognised and did not show: {outcome.absorbed}.")
    print(f"In order: {outcome.is_in_order}. Failed: {outcome.failed}. Over a rate limit: {outcome.over_rate}.")


async def calm(home: Path, redis: RedisServer | None) -> None:
    plant_in(home)
    async with Slack() as slack, ApiStandIn() as app, RobotStandIn() as robot:
        variables = slack.variables() | app.environment() | robot.environment()
        async with Server(home, variables | {"FAULTBOT_REDIS__URL": redis.url if redis else ""}) as server:
            waits = []
            for person in map(str, range(100)):
                await asyncio.sleep(0.05)
                started = time.perf_counter()
                await robot.say(person, "pump is noisy")
                while not robot.texts(person):
                    await asyncio.sleep(0.001)
                waits.append(time.perf_counter() - started)
            before = processor_seconds(server.process.pid)
            await asyncio.sleep(IDLE_SECONDS)
            idle = (processor_seconds(server.process.pid) - before) / IDLE_SECONDS
    print(f"From question to answer: median {statistics.median(waits) * 1000:.0f} ms. Idle: {idle:.1%} of a core.")


def processor_seconds(pid: int) -> float:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("state", choices=["sqlite", "redis"])
    parser.add_argument("--people", type=int, default=200, help="each asks five questions")
    parser.add_argument("--kills", type=int, default=3)
    parser.add_argument("--calm", action="store_true", help="instead, time single answers and an idle server (Linux)")
    options = parser.parse_args()
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as home, running_redis() if options.state == "redis" else nullcontext() as redis:
        if options.calm:
            asyncio.run(calm(Path(home), redis))
            return
        outcome = asyncio.run(Storm(Path(home), redis).run(options.people, 5, options.kills))
    report(outcome)
    print(f"{time.perf_counter() - started:.0f} s")
    sys.exit(bool(outcome.unanswered or outcome.repeats - outcome.in_doubt or not outcome.is_in_order))


if __name__ == "__main__":
    main()
