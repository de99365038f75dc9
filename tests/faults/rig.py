"""Real faultbot commands that can be frozen at a chosen step, and a person who talks to a real server."""

import asyncio
import os
import re
import signal
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp

from tests.bot.plant import HEADER, write_table
from tests.delivery.server import ROOT, Server, environment
from tests.neo4j_server import PASSWORD

AWAY = "I cannot read or save the repair records just now."
FORGOT = "I cannot recall what we were talking about just now."

_FREEZING = """
import os, pkgutil, signal, bot.cli
owner = pkgutil.resolve_name({owner!r})
step = getattr(owner, {step!r})
def step_then_freeze(*arguments):
    result = step(*arguments)
    os.kill(os.getpid(), signal.SIGSTOP)
    return result
setattr(owner, {step!r}, step_then_freeze)
bot.cli.main()
"""


class Commands:
    def __init__(self, home: Path, variables: dict[str, str]) -> None:
        self._options = {"env": environment(home, variables), "cwd": ROOT, "text": True}

    async def run(self, *arguments: object, **options) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-m", "bot", *map(str, arguments)]
        return await asyncio.to_thread(subprocess.run, command, capture_output=True, **self._options, **options)

    @asynccontextmanager
    async def frozen_after(self, step: str, *arguments: object) -> AsyncIterator[None]:
        """The command stands still just after that function, with all its locks. At the end it gets SIGKILL."""
        owner, _, name = step.rpartition(".")
        command = [sys.executable, "-c", _FREEZING.format(owner=owner, step=name), *map(str, arguments)]
        with subprocess.Popen(command, **self._options) as process:
            try:
                _, status = await asyncio.to_thread(os.waitpid, process.pid, os.WUNTRACED)
                assert os.WIFSTOPPED(status), f"it ended before {step}"
                yield
            finally:
                process.send_signal(signal.SIGKILL)


async def post(server: Server, text: str, sender: str = "ann") -> list[dict]:
    async with aiohttp.request(
        "POST", f"{server.url}/webhooks/rest/webhook", json={"sender": sender, "message": text}
    ) as response:
        assert response.status == 200, await response.text()
        return await response.json()


async def say(server: Server, text: str, sender: str = "ann") -> str:
    return (await post(server, text, sender))[0]["text"]


async def status_of(url: str) -> int:
    async with aiohttp.request("GET", url) as response:
        return response.status


async def cases_of(server: Server, cause: str, question: str = "pump noisy") -> int:
    """As a person who asks is told."""
    found = re.search(rf"{cause} \(.*?([\d,]+) cases?\)", await say(server, question, "counter"), re.IGNORECASE)
    return int(found[1].replace(",", "")) if found else 0


def fan_log(path: Path, count: int) -> Path:
    rows = [(f"F-{n}", "2026-05-01", "FN-01", "", "Fan vibrating", "Blade cracked", "", "") for n in range(count)]
    return write_table(path, [HEADER, *rows])


def on_neo4j(uri: str) -> dict[str, str]:
    return {"FAULTBOT_NEO4J__URI": uri, "FAULTBOT_NEO4J__PASSWORD": PASSWORD}
