"""A made-up repair log of any size, and questions for it.

    python -m benchmarks.made_up_log CASES FILE

Parts and failures come from the lexicon. Each kind of machine has its own faults, a few common and many rare, and a
larger log has more assets, kinds and faults. Wording, detail and language vary from case to case.
"""

import csv
import math
import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path

HEADER = (
    *("Work order", "Reported", "Finished", "Workshop", "Asset", "Model", "Work type", "Fault code", "Category"),
    *("Symptom", "Cause", "Repair", "Downtime (h)", "Cost"),
)
END, YEARS = datetime(2026, 12, 31), 10
_LEXICON = Path(__file__).parent.parent / "nlu_models" / "lexicon"
_CATEGORIES = ("mechanical", "electrical", "fluid")
_SYMPTOMS = [("noisy", "异响"), ("overheating", "过热"), ("vibrating", "振动大"), ("leaking", "泄漏")]
_SYMPTOMS += [("not working", "不工作"), ("tripping", "跳闸"), ("stuck", "卡住"), ("smoking", "冒烟")]
_FAILURES = [("worn", "磨损"), ("cracked", "开裂"), ("loose", "松动"), ("blocked", "堵塞"), ("broken", "断裂")]
_FAILURES += [("corroded", "腐蚀"), ("burnt", "烧坏"), ("bent", "变形")]
_VERBS = [("replaced", "更换"), ("repaired", "修复"), ("cleaned", "清洗"), ("adjusted", "调整"), ("tightened", "紧固")]
_BEFORE = [("", ""), ("operator reports ", "操作工反映"), ("after start-up ", "开机后"), ("again ", "再次出现")]
_AFTER = [
    ("", ""),
    (" under load", "，带载时明显"),
    (" since the night shift", "，夜班开始"),
    (" at times", "，时好时坏"),
]
_OUTCOMES = [("", ""), (", test run ok", "，试机正常"), (", handed back to production", "，交付生产")]

Term = tuple[list[str], list[str]]  # its English names, and its Chinese ones
Pair = tuple[str, str]


@dataclass(frozen=True)
class Fault:
    symptoms: list[tuple[Term, Pair]]
    part: Term
    failure: Pair
    verbs: list[Pair]
    code: str
    category: str


class Plant:
    def __init__(self, cases: int) -> None:
        chance, parts = random.Random(0), _parts()
        kinds = max(3, round(math.sqrt(cases) / 5))
        self._faults = [_faults_of_a_kind(parts, round(8 * cases**0.25), chance) for _ in range(kinds)]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._faults[0]) + 1)))
        self._assets = [(f"{chr(65 + n % kinds % 26)}M-{n:04}", n % kinds) for n in range(max(20, cases // 100))]
        self._cases = cases

    def rows(self, first: int, count: int) -> Iterator[tuple[object, ...]]:
        chance = random.Random(first)
        for number in range(first, first + count):
            reported = END - timedelta(minutes=round((1 - number / self._cases) * YEARS * 525_600))
            asset, kind, fault, zh = self._draw(chance)
            hours, part = round(chance.lognormvariate(0.5, 0.8), 1), chance.choice(fault.part[zh])
            is_preventive, space = chance.random() < 0.1, "" if zh else " "
            verb = chance.choice(fault.verbs)[zh]
            story = (
                _described(fault, zh, chance),
                f"{part}{space}{fault.failure[zh]}" if chance.random() < 0.85 else "",
                f"{verb}{space}{part}{chance.choice(_OUTCOMES)[zh]}",
            )
            yield (
                f"WO-{number:07}",
                *(f"{time:%Y-%m-%d %H:%M}" for time in (reported, reported + timedelta(hours=hours))),
                *(f"Shop {kind % 12 + 1}", asset, f"TX{kind}00"),
                *(("Preventive", "", "") if is_preventive else ("Breakdown", fault.code, fault.category)),
                *((("Monthly service", "月度保养")[zh], "", ("greased", "加油润滑")[zh]) if is_preventive else story),
                *(hours, round(hours * chance.uniform(50, 400))),
            )

    def questions(self, count: int) -> list[str]:
        chance = random.Random(-1 - count)
        drawn = (self._draw(chance) for _ in range(count))
        return [f"{asset if chance.random() < 0.5 else ''} {_described(f, zh, chance)}" for asset, _, f, zh in drawn]

    def assets(self) -> list[str]:
        return [asset for asset, _ in self._assets]

    def write(self, path: Path, first: int, count: int) -> Path:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerow(HEADER)
            csv.writer(file).writerows(self.rows(first, count))
        return path

    def _draw(self, chance: random.Random) -> tuple[str, int, Fault, int]:
        asset, kind = chance.choice(self._assets)
        return asset, kind, chance.choices(self._faults[kind], cum_weights=self._weights)[0], chance.randrange(2)


def _parts() -> list[Term]:
    lines = [line for name in _CATEGORIES for line in (_LEXICON / f"parts_{name}.txt").read_text("utf-8").splitlines()]
    names = (re.split(r"\s*[,|]\s*", line.strip()) for line in lines if line[:1].isalpha())
    plain = ([name for name in each if re.fullmatch(r"[\w ]+", name)] for each in names)
    terms = (([n for n in each if n.isascii()], [n for n in each if not n.isascii()]) for each in plain)
    return [term for term in terms if all(term)]


def _faults_of_a_kind(parts: list[Term], count: int, chance: random.Random) -> list[Fault]:
    seen = [(part, chance.choice(_SYMPTOMS)) for part in chance.sample(parts, 10 + count // 6)]
    return [
        Fault(
            chance.sample(seen, 3),
            chance.choice(parts),
            chance.choice(_FAILURES),
            [_VERBS[0], *chance.sample(_VERBS, 2)],
            f"E{chance.randrange(100, 999)}" if chance.random() < 0.3 else "",
            chance.choice(_CATEGORIES),
        )
        for _ in range(count)
    ]


def _described(fault: Fault, zh: int, chance: random.Random) -> str:
    space, comma = ("", "，") if zh else (" ", ", ")
    told = chance.sample(fault.symptoms, chance.choice([1, 2, 2, 3]))
    symptoms = comma.join(f"{chance.choice(part[zh])}{space}{how[zh]}" for part, how in told)
    reading = (
        f"{comma}{chance.randrange(20, 400) / 4}{chance.choice(['℃', 'A', 'bar'])}" if chance.random() < 0.2 else ""
    )
    return f"{chance.choice(_BEFORE)[zh]}{symptoms}{chance.choice(_AFTER)[zh]}{reading}"


if __name__ == "__main__":
    Plant(int(sys.argv[1])).write(Path(sys.argv[2]), 0, int(sys.argv[1]))
