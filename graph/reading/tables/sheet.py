"""What every file format is read into."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple, Self

KnowsHeader = Callable[[str], bool]

_PLACEHOLDERS = frozenset(
    spelling
    for word in ("n/a", "n.a.", "na", "nan", "nat", "null", "nil", "none", "tbd", "(blank)", "(null)", "\\n")
    for spelling in (word, word.upper(), word.title())
) | {
    *("", "-", "--", "---", "–", "—", "——", "－", "/", "／", "\\", "?", "？", ".", "无", "無", "暂无", "暫無", "空"),
    *("NaN", "NaT", "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!"),
}

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00\xad\u200b\u200e\u200f\u2060\ufeff]")


class TypedNumber(str):
    """A cell that its file stored as a number, so its point is certainly a decimal point."""

    __slots__ = ()


class TypedDuration(str):
    """A cell that its file stored as a length of time, written as hours:minutes:seconds."""

    __slots__ = ()

    @classmethod
    def from_timedelta(cls, duration: timedelta) -> Self:
        minutes, seconds = divmod(round(duration.total_seconds()), 60)
        return cls(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}")


class MergedCopy(str):
    """The value of a merged cell, in a row below its first."""

    __slots__ = ()


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that the user should know about a row."""

    row: int
    text: str


@dataclass(slots=True)
class Sheet:
    """Rows that are not empty, with trimmed cells."""

    name: str = ""
    rows: list[Row] = field(default_factory=list)
    delimiter: str = ""
    keyed: bool = False  # the first row is known to be the header
    skips: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)


def tidy(text: str) -> str:
    """In NFC, with plain spaces and line feeds, and without the invisible characters that pasting brings along."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text).replace("\xa0", " ").replace("\u202f", " "))


def is_blank(cell: str) -> bool:
    """Whether the cell is empty, or holds one of the ways of writing "nothing"."""
    return cell in _PLACEHOLDERS


def without_placeholders(cells: Iterable[str]) -> list[str]:
    return ["" if cell in _PLACEHOLDERS else cell for cell in cells]


def number_cell(value: float) -> TypedNumber:
    """Excel keeps 15 digits, and hands integers over as floats."""
    return TypedNumber(int(value) if isinstance(value, int) or value.is_integer() else f"{value:.15g}")
