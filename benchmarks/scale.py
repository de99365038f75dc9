"""Each feature on logs of growing size, through the command line, REST and the stand-ins for the chat services.

    python -m benchmarks.scale CASES... [--keep FOLDER] [--train]

It uses the stores that the FAULTBOT_* variables name, which must be empty; Neo4j allows one size a run.
With --keep, sites stay in that folder, and one that is there already is not imported again.
"""

import argparse
import asyncio
import math
import os
import random
import subprocess
import sys
import time
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from actions.asker import Role
from benchmarks.made_up_log import Plant
from benchmarks.ways_in import CHANNELS, FILE, Way, serving
from bot.opening import open_desks
from bot.people import People, Person
from bot.settings import Settings

QUESTIONS, REPEATS, ADDED = 600, 40, 100
FEW = 8  # conversations of each feature on a chat service, and of the slow features anywhere
_PAUSE_SECONDS = 1.2  # Slack takes one message a second in a chat
_people = (f"U{number:08}" for number in count(random.randrange(10**7)))

Features = dict[str, tuple[list[list[str]], str]]  # conversations, and what their last replies must match


def command(name: str, home: Path, *arguments: object) -> None:
    start, environment = time.perf_counter(), os.environ | {"FAULTBOT_HOME": str(home)}
    line = [sys.executable, "-m", "bot", *map(str, arguments)]
    process = subprocess.Popen(line, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed.")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"  {name:36} {wall:8.2f} s ({cpu:.2f} s of CPU, {usage.ru_maxrss / 1000:,.0f} MB)", flush=True)


def features(plant: Plant, way: int) -> Features:
    """Each way in gets other questions."""
    assets, questions = plant.assets(), plant.questions(QUESTIONS + way)
    some = [assets[(number * 7 + way) % len(assets)] for number in range(REPEATS)]
    months = [f"{2018 + way + number // 12}-{number % 12 + 1:02}" for number in range(REPEATS)]
    told = plant.questions(FEW + random.randrange(500))[:FEW]  # the same repair told twice is saved once
    return {
        "diagnose": ([[question] for question in questions], r"1\. "),
        "narrow down": ([[question, "no"] for question in questions[-2 * REPEATS :]], r"1\. "),
        "an asset's history": ([[f"how many faults did {asset} have in 2024"] for asset in some], "2024"),
        "a month's history": ([[f"total downtime in {month}"] for month in months], r"\d"),
        "a month's top assets": ([[f"top 5 assets by faults in {month}"] for month in months], r"M-\d"),
        "chart": ([[f"chart faults by month for {asset} in 2024"] for asset in some[:FEW]], FILE),
        "forecast": ([[f"forecast {asset} temperature"] for asset in assets[:FEW]], r"\d"),
        "record": ([[question, "fixed 1", "yes"] for question in told], r"CHAT-\d"),
    }


async def time_feature(way: Way, people: People, name: str, conversations: list[list[str]], expected: str) -> None:
    """Only the last message of a conversation is timed, with nothing else under way."""
    talks = {next(_people): messages for messages in conversations[: FEW if way.name in CHANNELS else None]}

    async def lead_up(person: str) -> None:
        if way.name in CHANNELS:
            people.set(Person(f"{way.name}:{person}", Role.SUPERVISOR))
        for text in talks[person][:-1]:
            await way.timed(person, text, "")
            await asyncio.sleep(_PAUSE_SECONDS)

    await asyncio.gather(*map(lead_up, talks))
    results = []
    for person, messages in talks.items():
        results.append(await way.timed(person, messages[-1], expected))
        await asyncio.sleep(0.1 if way.name in CHANNELS else 0)  # for the reply's other parts
    waits, matched = [wait for wait, _ in results], sum(is_expected for _, is_expected in results)
    slow = quantiles(waits, n=20, method="inclusive")[-1]
    print(
        f"  {f'{way.name}: {name}':36} {median(waits):8.1f} ms, p95 {slow:.1f} ({matched} of {len(waits)} as expected)"
    )


async def converse(home: Path, plant: Plant) -> None:
    variables = {name: value for name, value in os.environ.items() if name.startswith("FAULTBOT_")}
    with open_desks(Settings(home=home)) as desks:
        async with serving(home, variables | {"FAULTBOT_HOME": str(home)}) as (server, ways):
            for number, way in enumerate(ways):
                for name, feature in features(plant, number).items():
                    read_through(home / "faultbot.db")
                    await time_feature(way, desks.people, name, *feature)
            pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1])
            print(f"  {'memory':36} {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:8.0f} MB", flush=True)


def read_through(path: Path) -> None:
    """So that the disk is not what is timed: a virtual machine may drop idle pages from its cache within a minute."""
    if path.exists():
        subprocess.run(["cat", path], stdout=subprocess.DEVNULL, check=True)  # closing it here would drop our locks


def write_readings(path: Path, assets: list[str]) -> Path:
    """Hourly, for six weeks until now."""
    chance, now = random.Random(0), datetime.now().replace(second=0, microsecond=0)
    rows = (
        f"{now - timedelta(hours=hour)},{asset},{60 + 5 * math.sin(hour * math.tau / 24) + chance.gauss(0, 1):.2f}\n"
        for asset in assets
        for hour in range(1000, -1, -1)
    )
    path.write_text("time,asset,temperature\n" + "".join(rows))
    return path


def measure(cases: int, folder: Path, train: bool) -> None:
    print(f"{cases:,} cases", flush=True)
    plant, home = Plant(cases), folder / str(cases)
    if not home.exists():
        home.mkdir(parents=True)
        command("import", home, "import", plant.write(folder / f"{cases}.csv", 0, cases))
        command(f"import {ADDED} more", home, "import", plant.write(folder / f"{cases}-more.csv", cases, ADDED))
        command("import readings", home, "readings", "import", write_readings(folder / "r.csv", plant.assets()[:FEW]))
    for name, ([[first, *later], *_], _) in features(plant, len(CHANNELS) + 1).items():
        if not later:
            command(f"ask: {name}", home, "ask", *(["--files", folder] if name == "chart" else []), first)
    asyncio.run(converse(home, plant))
    if train:
        command("train forecasts", home, "train", "forecasts")
        command("train", home, "train")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", nargs="+", type=int)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--train", action="store_true", help="at the end, also train; it downloads an encoder")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for size in options.sizes:
            measure(size, options.keep or Path(scratch), options.train)
