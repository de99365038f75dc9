"""What a user can say about a file that the file does not say itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import tzinfo

from graph.reading.tables.dates import DateOrder
from graph.reading.tables.numbers import DecimalMark


@dataclass(frozen=True, slots=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)  # header to one of mapping.FIELDS
    encoding: str | None = None
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    zone: tzinfo | None = None  # where times with an offset are moved to; the machine's zone if None
