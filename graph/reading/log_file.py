"""What reading a file gives."""

from dataclasses import dataclass, field
from typing import Literal

from graph.case import Case, Code
from graph.reading.column import Column
from graph.reading.tables.sheet import Remark


@dataclass(slots=True)
class LogSheet:
    """One sheet, or the whole of a file that has none. Each row read is a case, a code or a skip."""

    name: str
    kind: Literal["cases", "codes", "reports", "other"]
    columns: list[Column] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    codes: list[Code] = field(default_factory=list)
    skips: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # on columns and status values that could change a figure
    status_values: set[str] = field(default_factory=set)
    corrected: bool = False  # the user said how to read it

    @property
    def mapped_headers(self) -> list[str]:
        return [column.header for column in self.columns if column.field not in ("", "ignore", "failed_part", "status")]


@dataclass(frozen=True, slots=True)
class LogFile:
    name: str
    sheets: list[LogSheet]
    encoding: str = ""  # empty for workbooks and Word documents

    @property
    def cases(self) -> list[Case]:
        return [case for sheet in self.sheets for case in sheet.cases]

    @property
    def codes(self) -> list[Code]:
        return [code for sheet in self.sheets for code in sheet.codes]

    @property
    def skips(self) -> list[Remark]:
        return [skip for sheet in self.sheets for skip in sheet.skips]
