"""Written fault reports, gathered into a table with one row for each report."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from graph.reading.documents import Line
from graph.reading.profile import mentions_repair
from graph.reading.report_entries import PROSE_FIELDS, TITLE, Entry, entries
from graph.reading.tables import limits
from graph.reading.tables.dates import is_date
from graph.reading.tables.sheet import Remark, Row, Sheet, is_blank
from graph.reading.tables.table import Table

_SECTION = re.compile(
    r".{0,12}(conclusion|lesson|recommend|background|result|analysis|prevent|follow.up|verification"
    r"|结论|总结|建议|教训|背景|分析$|预防|效果|验证).{0,12}",
    re.IGNORECASE,
)
_LEADING_DATE = re.compile(r"\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?(?:\s*\d\d?:\d\d)?")
_MOST_PLAIN_PARAGRAPHS = 8  # in one report without any heading


@dataclass(slots=True)
class _Report:
    number: int
    values: dict[str, str] = field(default_factory=dict)  # by the label that it was written under
    text: list[str] = field(default_factory=list)
    sections: set[str] = field(default_factory=set)
    title: str = ""
    open_label: str = ""  # a section's heading, until its text comes

    @property
    def is_empty(self) -> bool:
        return not self.text and not self.values

    def add(self, entry: Entry) -> None:
        if entry.is_title and not self.text:
            self.title = "" if TITLE.fullmatch(entry.line.text) else entry.line.text
        elif entry.field and entry.field not in PROSE_FIELDS:
            if not is_blank(entry.value):
                self.values[entry.label] = f"{self.values.get(entry.label, '')} {entry.value}".strip()
                limits.check_cell_length(entry.line.number, len(self.values[entry.label]))
        else:
            if entry.field:
                self.sections.add(entry.field)
                self.open_label = entry.label + (": " if entry.label.isascii() else "：")
            if not is_blank(entry.value):
                self.text.append(self.open_label + entry.value)
                self.open_label = ""


def report_table(blocks: Iterable[Line | Sheet]) -> Table:
    """Labelled values ("Date: ...") become columns. The prose, with its headings, is the last column."""
    found = [entry for block in blocks for entry in entries(block)]
    marked = any(entry.field or entry.is_title for entry in found[1:]) or (found and found[0].field)
    reports = _marked_reports(found) if marked else _plain_reports(found)
    labels = list(dict.fromkeys(label for report in reports for label in report.values))
    limits.check_size(len(reports), len(labels))
    table = Table([*labels, "Narrative"])
    for report in reports:
        if report.is_empty:
            table.skips.append(Remark(report.number, "a heading with no report under it"))
        else:
            narrative = "\n".join([report.title, *report.text]).strip()
            table.rows.append(Row(report.number, [*(report.values.get(label, "") for label in labels), narrative]))
    return table


def _marked_reports(found: list[Entry]) -> list[_Report]:
    """A report ends at the next title, or where one of its labels comes again."""
    reports: list[_Report] = []
    for entry in found:
        if not reports or _starts_another(entry, reports[-1]):
            reports.append(_Report(entry.line.number))
        reports[-1].add(entry)
    return reports


def _starts_another(entry: Entry, report: _Report) -> bool:
    if report.is_empty:
        return False
    if entry.is_title:
        return bool(report.text) and bool(TITLE.match(entry.line.text) or not _SECTION.fullmatch(entry.line.text))
    if entry.field in ("symptom", "description"):
        return entry.field in report.sections
    return entry.field not in ("", "ignore", *PROSE_FIELDS) and entry.label in report.values


def _plain_reports(found: list[Entry]) -> list[_Report]:
    """Prose is cut before dates, or else into paragraphs if they tell of a repair each or are too many for one."""
    days = [day[0] if (day := _LEADING_DATE.match(entry.value)) and is_date(day[0]) else "" for entry in found]
    by_date = sum(map(bool, days)) > 1
    if by_date:
        starts = list(map(bool, days))
    elif any(after.line.after_gap and not before.is_title for before, after in pairwise(found)):
        starts = [entry.line.after_gap for entry in found]
    else:
        # Lines that were wrapped at a margin end anywhere, but the last one ends a sentence.
        stops = [entry.value.endswith(tuple(".。!！")) for entry in found]
        wrapped = bool(stops) and stops[-1] and 2 * sum(stops) <= len(stops)
        starts = [not wrapped] * len(found)
    reports = _cut(found, starts, days)
    mended = sum(any(map(mentions_repair, report.text)) for report in reports)
    if by_date or len(reports) > _MOST_PLAIN_PARAGRAPHS or 2 * mended > len(reports):
        return reports
    return _cut(found, [False] * len(found), days)


def _cut(found: list[Entry], starts: list[bool], days: list[str]) -> list[_Report]:
    reports: list[_Report] = []
    for entry, starts_one, day in zip(found, starts, days, strict=True):
        if not reports or (starts_one and not reports[-1].is_empty):
            reports.append(_Report(entry.line.number))
        reports[-1].add(entry)
        if day:
            reports[-1].values.setdefault("Date", day)
    return reports
