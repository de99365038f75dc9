"""A log that is small enough to count by eye."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

import pytest

from actions.asker import Asker
from actions.reply import Reply
from bot.dialogue import Dialogue
from bot.opening import open_site
from bot.people import LOCAL
from bot.settings import Settings
from graph.site import Site
from tests.bot.plant import desks_of, import_into, write_table

NOW = datetime(2026, 6, 15, 12)
LATHE_1, LATHE_2 = ("一车间", "CK-01", "1号车床", "CK6150"), ("一车间", "CK-02", "2号车床", "CK6150")
PUMP = ("Utilities", "P-01", "Water pump 1", "WP-80")
NOISE = ("Breakdown", "E101", "机械", "主轴异响", "主轴轴承磨损", "更换主轴轴承")
LEAK = ("Breakdown", "", "Hydraulic", "Pump leaking", "Seal worn", "Replaced seal")
SERVICE = ("保养", "", "", "定期保养", "", "更换滤芯")
FORMULA = '=HYPERLINK("http://127.0.0.1/","x")'
HEADER = ("Work order", "Reported", "Workshop", "Asset", "Asset name", "Model", "Work type", "Fault code", "Category",
          "Symptom", "Cause", "Repair", "Downtime (h)", "Cost")  # fmt: skip
ROWS = [
    ("2025-05-01 08:00", *LATHE_1, *NOISE, 4, 1000),
    ("2025-06-20 08:00", *PUMP, *LEAK, 1, 50),
    ("2026-01-10 08:00", *PUMP, *LEAK, 2, 70),
    ("2026-04-30 23:59", *LATHE_1, *NOISE, 3, 900),
    ("2026-05-01 09:00", *LATHE_2, *SERVICE, 5, 300),
    ("2026-05-10 08:00", *LATHE_1, *NOISE, 6, 1100),
    ("2026-05-10 12:00", *LATHE_1, "抢修", "E220", "电气", "无法启动", "接触器烧坏", "更换接触器", 4, 200),
    ("2026-05-20 08:00", *LATHE_2, *NOISE, 2, 800),
    ("2026-05-31 23:00", *PUMP, *LEAK[:3], FORMULA, "<r>Seal worn</r>", "Replaced seal", 0.5, 777.25),
    ("2026-06-15 08:00", *PUMP, *LEAK, 1, 60),
]


@dataclass
class Chat:
    dialogue: Dialogue
    asker: Asker = LOCAL
    slots: dict[str, object] = field(default_factory=dict)

    def __call__(self, text: str) -> Reply:
        intent, reply, self.slots = self.dialogue.respond(text, self.slots, self.asker, NOW)
        assert intent in ("history", "answer"), (text, intent)
        return reply


@pytest.fixture(scope="session")
def small_site(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Site]:
    folder = tmp_path_factory.mktemp("history")
    rows = [(f"WO-{number}", *row) for number, row in enumerate(ROWS, 1)]
    with open_site(Settings(home=folder / "home")) as site:
        import_into(site, [write_table(folder / "log.csv", [HEADER, *rows])])
        yield site


@pytest.fixture(scope="session")
def small_dialogue(small_site: Site) -> Dialogue:
    return Dialogue(desks_of(small_site))


@pytest.fixture
def chat(small_dialogue: Dialogue) -> Chat:
    return Chat(small_dialogue)
