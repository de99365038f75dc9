"""Small logs, and short ways to ask them."""

from datetime import datetime
from importlib.resources import files
from pathlib import Path

from graph.case import Case, Import, StoredCase
from graph.reading.logs import read_log


def add(site, cases):
    with site.change() as change:
        number, known = change.next_import_number(), sum(1 for _ in change.cases())
        stored = [StoredCase(known + place, number, number, case) for place, case in enumerate(cases, 1)]
        change.add_import(Import(number, datetime(2026, 1, 1), ("log.csv",), len(stored), 0, ()), stored, [])
    return site.advisor()


def log(*rows, **shared):
    """Each row is (how many cases, symptom, cause, repair), and perhaps a dict of other fields."""
    cells = [row[1:] for row in rows for _ in range(row[0])]
    return [
        Case(id=f"WO-{number}", symptom=symptom, cause=cause, repair=repair, **shared, **(other[0] if other else {}))
        for number, (symptom, cause, repair, *other) in enumerate(cells, 1)
    ]


def demo_cases():
    folder = Path(str(files("bot") / "demo"))
    return [case for name in ("log_en.csv", "log_zh.csv") for case in read_log(folder / name).cases]


def causes(advisor, question):
    return [answer.cause for answer in advisor.diagnose(question).answers]


def counts(advisor, question):
    return {answer.cause: answer.count for answer in advisor.diagnose(question).answers}
