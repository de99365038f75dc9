"""A small made-up plant, and the means to import it."""

import csv
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from bot.desks import Desks
from bot.message import Message
from bot.settings import Settings
from bot.state.sqlite import SqliteState
from graph.importing import import_files
from graph.reading.logs import read_log
from graph.site import Site

HEADER = ("Work order", "Date", "Asset", "Fault code", "Symptom", "Cause", "Repair", "Spare parts")
MARKUP = '<img src=x onerror="document.title=1">'
LONG_REPAIR = (
    "Replaced the curtain strip " + "and fitted the rail with new screws along the whole door frame " * 3 + "last"
)

# (cases, asset, code, symptom, cause, repair, spares)
FAULTS = [
    (8, "P-01", "", "Pump noisy", "Bearing worn", "Replaced bearing", "6205 bearing"),
    (4, "P-01", "", "Pump noisy", "Impeller cracked", "Replaced impeller", "impeller"),
    (3, "P-02", "", "Pump noisy", "Coupling loose", "Tightened coupling", ""),
    (2, "P-02", "", "Pump noisy", "Strainer blocked", "Cleaned strainer", ""),
    (2, "P-02", "", "Pump noisy", "Shaft bent", "Straightened shaft", ""),
    (4, "CV-01", "E305", "Conveyor stops", "Belt slipping", "Adjusted belt", ""),
    (5, "VM-01", "", "主轴异响", "拉刀碟簧断裂", "更换碟簧", "碟簧"),
    (4, "VM-02", "", "液压站压力低", "溢流阀卡滞", "清洗溢流阀", ""),
    (2, "D-01", "", f"Curtain torn {MARKUP}", f"Curtain strip {MARKUP} split \x1b[2J", LONG_REPAIR, ""),
]
CODES = [("Code", "Meaning"), ("E305", "Drive overload"), ("E410", "Guard open")]


def write_table(path: Path, rows: Iterable[Sequence[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def write_plant(folder: Path) -> list[Path]:
    cases = [cells for count, *cells in FAULTS for _ in range(count)]
    rows = [(f"WO-{n}", f"2026-{n // 28 + 1:02}-{n % 28 + 1:02}", *cells) for n, cells in enumerate(cases, 1)]
    return [write_table(folder / "log.csv", [HEADER, *rows]), write_table(folder / "codes.csv", CODES)]


def import_into(site: Site, paths: Iterable[Path]) -> None:
    with site.change() as change:
        import_files(change, [read_log(path) for path in paths], datetime(2026, 6, 1))


def desks_of(site: Site, **settings: object) -> Desks:
    return Desks(site, Settings(**{"home": site.home, "language": "en", **settings}), SqliteState(site.home))


def direct(person: str, text: str) -> Message:
    return Message(f"test:{person}", f"test:{person}", text)
