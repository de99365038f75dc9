import re
from contextlib import closing
from dataclasses import replace
from datetime import datetime

import pytest

from actions.asker import Role
from bot.dialogue import Dialogue
from bot.people import Person
from graph.site import Site
from graph.store.sqlite import SqliteStore
from tests.bot.plant import desks_of, direct, import_into, write_table

HEADER = ("Work order", "Date", "Workshop", "Asset", "Asset name", "Symptom", "Cause", "Repair")
FAULTS = [
    (6, "Utilities", "P-01", "Water pump 1", "Pump noisy", "Bearing worn", "Replaced bearing"),
    (2, "Utilities", "P-01", "Water pump 1", "Pump noisy", "Bearing worn", "Greased bearing"),
    (1, "Utilities", "P-01", "Water pump 1", "Pump noisy", "Worn bearings", "Replaced bearing"),
    (5, "Utilities", "P-01", "Water pump 1", "Pump noisy", "Impeller cracked", "Replaced impeller"),
    (3, "Utilities", "P-02", "Water pump 2", "Pump noisy", "Coupling loose", "Tightened coupling"),
    (2, "Utilities", "P-02", "Water pump 2", "Pump noisy", "Strainer blocked", "Cleaned strainer"),
    (5, "Machining", "VM-01", "1号加工中心", "主轴异响", "拉刀碟簧断裂", "更换碟簧"),
    (3, "Machining", "VM-01", "1号加工中心", "主轴异响", "皮带松动", "张紧皮带"),
    (3, "Machining", "VM-02", "2号加工中心", "液压站压力低", "溢流阀卡滞", "清洗溢流阀"),
    (2, "Machining", "SW-01", "锯床", "锯缝歪斜", "锯条磨损", "更换锯条"),
    (2, "Machining", "CK-02", "Lathe 2", "Turret won't index", "Proximity switch faulty", "Replaced switch"),
]
STAFF = {"ann": Role.TECHNICIAN, "bo": Role.TECHNICIAN, "sue": Role.SUPERVISOR, "ada": Role.ADMINISTRATOR}


class Plant:
    """A site of its own, with a clock, and a conversation for each person."""

    def __init__(self, site):
        self.site, self.desks, self.now, self.slots = site, desks_of(site), datetime(2026, 6, 10, 15, 30), {}
        cases = [cells for count, *cells in FAULTS for _ in range(count)]
        rows = [(f"WO-{n}", f"2026-{n // 28 + 1:02}-{n % 28 + 1:02}", *cells) for n, cells in enumerate(cases, 1)]
        import_into(site, [write_table(site.home / "log.csv", [HEADER, *rows])])
        for name, role in STAFF.items():
            self.hire(name, role)
        self.dialogue = Dialogue(self.desks)

    def hire(self, name, role, *workshops):
        self.desks.people.set(Person(f"web:{name}", role, frozenset(workshops) or None, name.title()))

    def asker(self, name, **changes):
        message = replace(direct(name, ""), person=f"web:{name}", chat=f"web:{name}")
        return replace(self.desks.people.asker(message), **changes)

    def say(self, name, text, **changes):
        slots = self.slots.get(name, {})
        _, reply, self.slots[name] = self.dialogue.respond(text, slots, self.asker(name, **changes), self.now)
        return reply

    def talk(self, name, *turns, **changes):
        """Each turn is (what is said, what is expected), in which … stands for anything."""
        for text, expected in turns:
            reply = self.say(name, text, **changes)
            pattern = ".*".join(map(re.escape, expected.split("…")))
            assert re.fullmatch(pattern, reply.text, re.DOTALL), f"{text}\n{reply.text}"
        return reply

    def recorded(self):
        return [stored.case for stored in self.site.store.all_cases() if stored.case.recorded_by]

    def pushed(self, name):
        return [reply.text for _, reply in self.desks.post.pushed(f"web:{name}")]


@pytest.fixture
def plant(tmp_path):
    with closing(SqliteStore(tmp_path / "faultbot.db")) as store:
        plant = Plant(Site(store, tmp_path))
        with closing(plant.desks.state):
            yield plant


@pytest.fixture
def plant_on_each_store(store, tmp_path):
    plant = Plant(Site(store, tmp_path))
    with closing(plant.desks.state):
        yield plant
