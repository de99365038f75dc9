"""The lines and form cells of a written report, each with its label if it has one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from graph.reading.documents import Line
from graph.reading.headers import meanings, names_exactly
from graph.reading.mapping import TEXT_FIELDS
from graph.reading.tables.sheet import Row, Sheet
from nlu_models.values.numbers import CHINESE_NUMERALS

PROSE_FIELDS = (*TEXT_FIELDS, "description", "remark")
_NUMBERING = re.compile(rf"(?:[(（]?(?:\d{{1,2}}|[{CHINESE_NUMERALS}]{{1,3}})[.、)）]|[-*•])\s*")
_LABELLED = re.compile(
    r"\*{0,2}(?:[【\[]([^】\]]{1,30})[】\]]\s*[:：]?|([^:：\t]{1,40}?)\*{0,2} {0,20}[:：\t])\*{0,2}\s*(.*)", re.DOTALL
)
_NEXT_LABEL = re.compile(
    r"(?:\s\s|[\t\u3000|;；])\s{0,40}(?=[^\d\s:：][^:：]{0,25}[:：])"  # several labels on one line
    r"|\s(?=[一-鿿]{2,6}[:：])"
)
TITLE = re.compile(
    rf"[【\[]?(?:(?:故障|维修|維修)?(?:案例|实例|例|报告|報告)\s*[\d{CHINESE_NUMERALS}]+"
    r"|(?:(?:fault|failure|incident|maintenance|repair) )?(?:case|report) (?:no\.? ?|#)?\d+\b)"
    r"|.{0,20}(?:报告单?|報告|记录表|维修单)$"
    r"|(?:\w+ ){0,3}(?:fault|failure|incident|maintenance|repair|breakdown) report$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Entry:
    line: Line
    label: str = ""
    field: str = ""
    value: str = ""

    @property
    def is_title(self) -> bool:
        return not self.field and (
            self.line.heading or (len(self.line.text) < 80 and bool(TITLE.match(self.line.text)))
        )


def count_labelled(lines: list[Line]) -> int:
    return sum(bool(entry.field and entry.value) for line in lines for entry in entries(line))


def entries(block: Line | Sheet) -> Iterator[Entry]:
    if isinstance(block, Sheet):
        for row in block.rows:
            yield from _form_entries(row)
        return
    numbering = _NUMBERING.match(block.text)
    text = block.text[numbering.end() :] if numbering else block.text
    if (named := _field(text.strip("*【】[]"))) in PROSE_FIELDS:
        yield Entry(block, text, named)
        return
    parts = [_labelled(block, part) for part in _NEXT_LABEL.split(text, maxsplit=12)]
    if all(part.field for part in parts):
        yield from parts
    else:
        yield _labelled(block, text)


def _labelled(line: Line, text: str) -> Entry:
    found = _LABELLED.fullmatch(text)
    label = (found[1] or found[2]).strip() if found else ""
    if found and not TITLE.match(label) and (named := _field(label)):
        return Entry(line, label, named, found[3].strip())
    return Entry(line, value=line.text)


def _form_entries(row: Row) -> Iterator[Entry]:
    """In a form, a label's value is in the next cell."""
    cells = [cell for cell in row.cells if cell]
    while cells:
        cell = cells.pop(0)
        label = cell.rstrip(":：")
        named = _field(label)
        if named and cells and not (len(row.cells) > 2 and names_exactly(cells[0]) and len(cells) % 2 == 0):
            yield Entry(Line(row.number, cell), label, named, cells.pop(0))
        elif named:
            yield Entry(Line(row.number, cell), label, named)
        elif cells and len(label) <= 20 and not _field(cells[0].rstrip(":：")) and not _LABELLED.match(label):
            yield Entry(Line(row.number, cell), label, "ignore", cells.pop(0))
        else:
            for text in filter(None, map(str.strip, cell.split("\n"))):
                yield from entries(Line(row.number, text))


def _field(label: str) -> str:
    found = meanings(label)
    if not found or not (
        names_exactly(label) or (found[0].field == "ignore" and len(label) < 16 and label.count(" ") < 2)
    ):
        return ""
    return found[0].field
