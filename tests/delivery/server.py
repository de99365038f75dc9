"""The real `faultbot serve`, in a process that can be killed and started again on the same port."""

import asyncio
import os
import sys
from pathlib import Path

from bot.opening import open_site
from bot.settings import Settings
from tests.bot.plant import import_into, write_plant
from tests.neo4j_server import free_port

ROOT = Path(__file__).parents[2]
_HURRIED = "import bot.cli, bot.delivery.worker as worker; worker.TAKEOVER_SECONDS = {}; bot.cli.main()"


def plant_in(home: Path) -> None:
    with open_site(Settings(home=home)) as site:
        import_into(site, write_plant(home))


def environment(home: Path, variables: dict[str, str]) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("FAULTBOT_")}
    return inherited | {"FAULTBOT_HOME": str(home), "FAULTBOT_LANGUAGE": "en"} | variables


class Server:
    def __init__(
        self, home: Path, variables: dict[str, str], takeover_seconds: float | None = None, command: str = "serve"
    ) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = home / f"{self.port}.log"
        self._env, self._command = environment(home, variables), command
        self._program = ["-c", _HURRIED.format(takeover_seconds)] if takeover_seconds else ["-m", "bot"]

    async def __aenter__(self) -> Server:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill()

    async def start(self) -> None:
        command = [sys.executable, *self._program, self._command, "--port", str(self.port)]
        with self.log.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                *command, stdout=asyncio.subprocess.PIPE, stderr=log, env=self._env, cwd=ROOT
            )
        assert self.url.encode() in await self.process.stdout.readline(), self.log.read_text()

    async def kill(self) -> None:
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()
