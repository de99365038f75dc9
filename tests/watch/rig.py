"""A made-up plant with sensors, on a clock that the test moves."""

import asyncio
import random
from collections.abc import Callable
from concurrent.futures import Executor
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from actions.asker import Role
from actions.reply import Reply
from bot.desks import Desks
from bot.dialogue import Dialogue
from bot.message import Message
from bot.people import Person
from bot.readings.batch import Batch
from bot.watch.watcher import Watcher
from tests.bot.plant import import_into, write_table

ZONE = ZoneInfo("Asia/Shanghai")
START = datetime(2026, 6, 1, 8, tzinfo=ZONE)
SETTINGS = {"timezone": ZONE.key, "language": "en", "warnings": {"limits": {"vm03": {"主轴温度": {"high": 60}}}}}
HEADER = ("Work order", "Date", "Workshop", "Asset", "Asset name", "Model", "Work type", "Symptom", "Cause", "Repair")
ASSETS = {
    "VM-03": ("Machining", "VM-03", "Machining centre 3", "V800"),
    "VM-04": ("Assembly", "VM-04", "Machining centre 4", "V800"),
    "AC-01": ("Assembly", "AC-01", "Air compressor 1", "A55"),
}
FAULTS = [
    (6, "VM-03", "Spindle temperature high", "Oil cooler filter clogged", "Cleaned filter"),
    (3, "VM-04", "Spindle running hot", "Spindle bearing worn", "Replaced bearing"),
    (4, "VM-03", "Tool changer stuck", "Proximity switch failed", "Replaced switch"),
    (4, "AC-01", "Oil pressure low", "Oil pump worn", "Replaced oil pump"),
]


def write_log(path: Path) -> Path:
    cases = [cells for count, *cells in FAULTS for _ in range(count)]
    rows = [
        (f"WO-{n}", f"{START - timedelta(60 + 9 * n):%Y-%m-%d}", *ASSETS[asset], "Corrective", *cells)
        for n, (asset, *cells) in enumerate(cases, 1)
    ]
    return write_table(path, [HEADER, *rows])


def steady(minute: int) -> float:
    return 42


def rising(minute: int) -> float:
    """It reaches the limit at minute 90."""
    return 42 + 0.2 * max(minute, 0)


async def until(is_done: Callable[[], object]) -> None:
    async with asyncio.timeout(60):
        while not await asyncio.to_thread(is_done):
            await asyncio.sleep(0.05)


class Plant:
    def __init__(self, desks: Desks, arithmetic: Executor) -> None:
        self.desks, self.minute = desks, 0
        self._arithmetic, self._dialogue = arithmetic, Dialogue(desks)
        self._read: dict[str, int] = {}
        self.restart()

    @property
    def now(self) -> float:
        return START.timestamp() + 60 * self.minute

    def restart(self) -> None:
        self.watcher = Watcher(self.desks, self._arithmetic)

    def send(self, minutes: range, level: Callable[[int], float], asset="VM-03", channel="spindle_temp") -> None:
        batch = Batch(self.desks.settings, self.now)
        values = [level(minute) + random.Random(minute).gauss(0, 0.2) for minute in minutes]
        batch.add(asset, channel, [START.timestamp() + 60 * minute for minute in minutes], values)
        batch.save()

    def run(self, end: int, level: Callable[[int], float] | None, every: int = 5, **names: str) -> None:
        """With no level, the sensor says nothing."""
        while self.minute < end:
            before, self.minute = self.minute, min(self.minute + every, end)
            if level:
                self.send(range(before + 1, self.minute + 1), level, **names)
            self.watcher.round(self.now)

    def log(self, asset: str, *days_ago: int, work: str = "Corrective") -> None:
        texts = "Oil pressure low", "Oil line cracked", "Taped the line"
        rows = [
            (f"{asset}{work[0]}{n}", f"{START - timedelta(n):%Y-%m-%d}", *ASSETS[asset], work, *texts) for n in days_ago
        ]
        import_into(self.desks.site, [write_table(self.desks.settings.home / "more.csv", [HEADER, *rows])])

    def hire(self, name: str, role: Role, *workshops: str) -> None:
        self.desks.people.set(Person(f"web:{name}", role, frozenset(workshops) or None))

    def say(self, text: str, who: str = "owner", chat: str = "") -> Reply:
        message = Message(f"web:{who}", f"web:{chat or who}", text)
        now = datetime.fromtimestamp(self.now, ZONE).replace(tzinfo=None)
        state, asker = self.desks.state, self.desks.people.asker(message)
        _, reply, slots = self._dialogue.respond(text, state.slots(message.conversation), asker, now)
        state.save_slots(message.conversation, slots)
        return reply

    def pushes(self, chat: str = "owner") -> list[Reply]:
        """Those since the last look."""
        pushed = self.desks.post.pushed(f"web:{chat}", self._read.get(chat, 0))
        self._read[chat] = pushed[-1][0] if pushed else self._read.get(chat, 0)
        return [reply for _, reply in pushed]

    def headlines(self, chat: str = "owner") -> list[str]:
        return [reply.text.splitlines()[0] for reply in self.pushes(chat)]
