"""Break things under two real workers while people ask and record (Linux).

python -m benchmarks.faults servers      # on Neo4j, Redis and the model server: busy, killed and frozen
unshare -Urm python -m benchmarks.faults disk      # on SQLite, in a tmpfs that is filled
"""

import argparse
import asyncio
import itertools
import os
import re
import signal
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from benchmarks.made_up_log import Plant
from tests.bot.plant import write_plant, write_table
from tests.delivery.server import Server, plant_in
from tests.faults.rig import AWAY, FORGOT, Commands, cases_of, fan_log, on_neo4j, post, say, status_of
from tests.neo4j_server import stoppable_neo4j
from tests.redis_server import running_redis

ASKERS, PAUSE_SECONDS, OUTAGE_SECONDS = 4, 0.05, 10
# As docs/faults.md advises.
KEEP_ALIVE = """
server.bolt.connection_keep_alive=2s
server.bolt.connection_keep_alive_for_requests=ALL
server.bolt.connection_keep_alive_streaming_scheduling_interval=1s
"""


class Load:
    def __init__(self, workers: list[Server]) -> None:
        self._workers = workers
        self._numbers = itertools.count(1)
        self.saved: list[str] = []
        print(f"{'':28}answered  plain  other  median  slowest  recovery  log lines  tracebacks", flush=True)

    @asynccontextmanager
    async def during(self, name: str, recording: bool = True) -> AsyncIterator[None]:
        """Prints a row. Recovery runs from the end of the block until every worker answers."""
        waits: list[float] = []
        replies: Counter[str] = Counter()
        ended, logged = asyncio.Event(), self._logs()
        people = [self._ask(f"asker {n}", waits, replies, ended) for n in range(ASKERS)]
        running = asyncio.gather(*people, *([self._record(ended)] if recording else []))
        await asyncio.sleep(0.5)
        yield
        back = time.perf_counter()
        for worker in self._workers:
            while await status_of(f"{worker.url}/health") != 200 or not await cases_of(worker, "Bearing worn"):
                await asyncio.sleep(PAUSE_SECONDS)
        recovery = time.perf_counter() - back
        ended.set()
        await running
        log = "".join(now.removeprefix(before) for before, now in zip(logged, self._logs(), strict=True))
        counts = f"{replies['answered']:8}{replies['plain']:7}{replies['other']:7}"
        times = f"{statistics.median(waits) * 1000:5.0f} ms{max(waits):7.2f} s{recovery:8.1f} s"
        print(f"{name:28}{counts}{times}{len(log.splitlines()):11}{log.count('Traceback'):12}", flush=True)

    async def check_records(self) -> None:
        for worker in self._workers:
            shown = [await say(worker, id, "checker") for id in self.saved]
            found = sum(text.startswith(f"Case {id}\n") for id, text in zip(self.saved, shown, strict=True))
            counted = await cases_of(worker, "Belt slipping", "conveyor stops") - 4
            print(f"Records acknowledged: {len(self.saved)}. This worker shows {found}, and counts {counted}.")
            assert found == counted == len(set(self.saved)) == len(self.saved)

    async def _ask(self, person: str, waits: list[float], replies: Counter[str], ended: asyncio.Event) -> None:
        for worker in itertools.takewhile(lambda _: not ended.is_set(), itertools.cycle(self._workers)):
            started = time.perf_counter()
            text = await say(worker, "pump noisy", person)
            waits.append(time.perf_counter() - started)
            replies["answered" if "Bearing worn" in text else "plain" if AWAY in text else "other"] += 1
            await asyncio.sleep(PAUSE_SECONDS)

    async def _record(self, ended: asyncio.Event) -> None:
        """Sends each message again, as the bot asks, until it is taken."""
        while not ended.is_set():
            number = next(self._numbers)
            worker = self._workers[number % len(self._workers)]
            for text in (f"log: CV-01 conveyor stops at station {number}, belt slipping, adjusted belt", "yes"):
                while AWAY in (reply := await say(worker, text, f"recorder {number}")) or FORGOT in reply:
                    await asyncio.sleep(0.5)
            self.saved.append(re.findall(r"CHAT-\d+", reply)[0])
            await asyncio.sleep(2)

    def _logs(self) -> list[str]:
        return [worker.log.read_text() for worker in self._workers]


async def freeze(pid: int) -> None:
    """As when a cable is pulled: connections stay open, and nothing comes."""
    os.kill(pid, signal.SIGSTOP)
    try:
        await asyncio.sleep(OUTAGE_SECONDS)
    finally:
        os.kill(pid, signal.SIGCONT)


async def succeed(commands: Commands, *arguments: object) -> None:
    done = await commands.run(*arguments)
    assert done.returncode == 0, done.stderr


async def servers(home: Path) -> None:
    from tests.models.samples import make_examples, write_encoder

    rows = [("text", "label"), *((example.text, example.category) for example in make_examples(100, seed=1))]
    train = ["train", "classifier", "--data", write_table(home / "labels.csv", rows), "--epochs", 2]
    train += ["--encoder", write_encoder(home / "encoder")]
    with stoppable_neo4j(brief=True, settings=KEEP_ALIVE) as neo4j, running_redis() as redis:
        models = Server(home, {}, command="model-server")
        variables = on_neo4j(neo4j.uri) | {"FAULTBOT_REDIS__URL": redis.url, "FAULTBOT_MODEL_SERVER__URL": models.url}
        commands = Commands(home, variables)
        await succeed(commands, "import", *write_plant(home))
        async with models, Server(home, variables) as one, Server(home, variables) as other:
            load = Load([one, other])
            async with load.during("Warming up"):
                await asyncio.sleep(OUTAGE_SECONDS)
            async with load.during("Nothing else", recording=False):
                await asyncio.sleep(OUTAGE_SECONDS)
            async with load.during("Ten charts", recording=False):
                [said] = await post(one, "chart of faults by month in 2026")
                assert [await status_of(said["image"]) for _ in range(10)] == [200] * 10
            async with load.during("A training run", recording=False):
                await succeed(commands, *train)
            for name, server in (("Redis", redis), ("Neo4j", neo4j)):
                async with load.during(f"{name} killed"):
                    server.stop()
                    await asyncio.sleep(OUTAGE_SECONDS)
                    await asyncio.to_thread(server.start)
                async with load.during(f"{name} frozen"):
                    await freeze(server.process.pid)
            async with load.during("Model server killed"):
                await models.kill()
                await asyncio.sleep(OUTAGE_SECONDS)
                await models.start()
            async with load.during("Model server frozen"):
                await freeze(models.process.pid)
            fans = fan_log(home / "fans.csv", 2000)
            async with (
                load.during("An import, killed"),
                commands.frozen_after("graph.upkeep.save_index", "import", fans),
            ):
                pass
            async with load.during("The import again", recording=False):
                await succeed(commands, "import", fans)
            await load.check_records()
            print("Of the 2,000 imported:", [await cases_of(w, "Blade cracked", "fan vibrating") for w in (one, other)])
            print(one.log.read_text())


def fill(disk: Path, leaving: int = 0) -> None:
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    os.truncate(disk / "filler", (disk / "filler").stat().st_size - leaving)


async def disk(folder: Path) -> None:
    home, log = folder / "disk", Plant(300).write(folder / "large.csv", 0, 300)
    home.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", home], check=True)
    try:
        plant_in(home)
        commands, server = Commands(home, {}), Server(home, {})
        server.log = folder / "server.log"
        async with server:
            load = Load([server])
            async with load.during("Disk full"):
                fill(home)
                await asyncio.sleep(OUTAGE_SECONDS)
                (home / "filler").unlink()
            fill(home, leaving=200 << 10)
            async with load.during("An import fills it", recording=False):
                done = await commands.run("import", log)
            print(f"Exit {done.returncode}: {done.stderr.splitlines()[-1]}")
            await server.kill()
            fill(home)
            await server.start()
            print("Started on the full disk. Bearing worn:", await cases_of(server, "Bearing worn"))
            (home / "filler").unlink()
            await load.check_records()
            await succeed(commands, "import", log)
            print((await commands.run("imports")).stdout, server.log.read_text(), sep="")
    finally:
        subprocess.run(["umount", "--lazy", home], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["servers", "disk"])
    run = servers if parser.parse_args().what == "servers" else disk
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(run(Path(folder)))


if __name__ == "__main__":
    main()
