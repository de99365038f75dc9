"""A made-up plant with workshops and costs, and a chart and a spreadsheet about it."""

from pathlib import Path

from tests.bot.plant import write_table

CHART = {
    "kind": "pareto",
    "name": "faults.png",
    "data": {
        "title": "Faults by asset",
        "subtitle": "January 2026",
        "axis": "Faults",
        "labels": ["P-01", "B-01"],
        "values": [6, 4],
        "whole": 10,
        "share": "Share",
    },
}
SHEET = {
    "kind": "spreadsheet",
    "name": "faults.xlsx",
    "data": {"headings": ["Asset", "Faults"], "rows": [["P-01", 6], ["B-01", 4]], "notes": []},
}

_HEADER = ("Work order", "Date", "Workshop", "Asset", "Symptom", "Cause", "Repair", "Cost")
_PRESS = ("Press", "P-01", "Pump noisy", "Bearing worn", "Replaced bearing", "120")
_PAINT = ("Paint", "B-01", "Nozzle drips", "Seal cracked", "Replaced seal", "30")


def write_two_shops(folder: Path) -> list[Path]:
    rows = [(f"WO-{n}", f"2026-01-{n:02}", *cells) for n, cells in enumerate([_PRESS] * 6 + [_PAINT] * 4, 1)]
    return [write_table(folder / "shops.csv", [_HEADER, *rows])]
