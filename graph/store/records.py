"""Cases, codes and imports as rows of plain values, which both stores keep and give back unchanged."""

import hashlib
import json
import math
import re
from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any

from graph.case import Case, Code, Import, Merge, StoredCase, StoredCode

Row = Sequence[Any]

# What is read back. A written row has its lookup key in front.
CASE_COLUMNS = ("number", "origin", "written_by", *(field.name for field in fields(Case)), "duplicates")
CODE_COLUMNS = ("written_by", "code", "meaning", "model", "cause", "repair")
IMPORT_COLUMNS = ("number", "time", "files", "added", "updated", "builds_on", "removed", "periods")

_SURROGATE = re.compile("[\ud800-\udfff]")
_DIGEST_LENGTH = 64


def storable(text: str) -> str:
    """UTF-8 has no lone surrogates, which is how Python spells the bytes of a file name that it cannot decode."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def lookup_key(text: str) -> str:
    """What an index holds for a text. Neo4j refuses keys over 8 KB, and SQLite's JSON functions stop at a NUL."""
    text = storable(text)
    if len(text) < _DIGEST_LENGTH and "\0" not in text:
        return text
    return hashlib.sha256(text.encode()).hexdigest()


def label_key(label: str) -> str:
    return lookup_key(label.casefold())


def to_json(value: Sequence[object]) -> str:
    return storable(json.dumps(value, ensure_ascii=False)) if value else "[]"


def case_row(stored: StoredCase, written_by: int) -> Row:
    case = stored.case
    texts = (
        case.workshop,
        case.asset,
        case.asset_name,
        case.model,
        case.work_type,
        case.code,
        case.category,
        case.symptom,
        case.check,
        case.cause,
        case.repair,
        case.narrative,
        case.spares,
    )
    return (
        label_key(case.label),
        stored.number,
        stored.origin,
        written_by,
        storable(case.id),
        case.reported and case.reported.isoformat(),
        case.finished and case.finished.isoformat(),
        *map(storable, texts),
        _figure(case.downtime_hours),
        _figure(case.cost),
        to_json(case.other),
        storable(case.file),
        case.row,
        storable(case.recorded_by),
        case.in_vain,
        case.like,
        _dump_duplicates(stored),
    )


def read_case(row: Row) -> StoredCase:
    number, origin, written_by, *values, duplicates = row
    for time in (1, 2):
        values[time] = values[time] and datetime.fromisoformat(values[time])
    values[-2] = bool(values[-2])
    other = values[-6]
    values[-6] = () if other == "[]" else tuple(map(tuple, json.loads(other)))
    if duplicates is None:
        return StoredCase(number, origin, written_by, Case(*values))
    rows, distinct_from = json.loads(duplicates)
    parts = [read_case(part) for part in rows]
    merge = Merge(parts[0].case, tuple(parts[1:])) if parts else None
    return StoredCase(number, origin, written_by, Case(*values), merge, tuple(distinct_from))


def _dump_duplicates(stored: StoredCase) -> str | None:
    """Serialise `stored.merge` and `stored.distinct_from` as JSON, or return None if both are empty."""
    if not (stored.merge or stored.distinct_from):
        return None
    parts = [StoredCase(0, 0, 0, stored.merge.order), *stored.merge.records] if stored.merge else []
    return to_json([[case_row(part, 0)[1 : len(CASE_COLUMNS) + 1] for part in parts], stored.distinct_from])


def code_row(code: Code, written_by: int) -> Row:
    texts = (code.code, code.meaning, code.model, code.cause, code.repair)
    return (lookup_key(code.code), written_by, *map(storable, texts))


def read_codes(rows: Sequence[Row]) -> list[StoredCode]:
    """By code, then model. Sorted here because SQLite compares UTF-8 and Neo4j UTF-16, which disagree."""
    codes = (StoredCode(written_by, Code(*texts)) for written_by, *texts in rows)
    return sorted(codes, key=lambda stored: (stored.code.code, stored.code.model))


def read_replaced_codes(rows: Sequence[Row]) -> list[tuple[int, StoredCode]]:
    """Each row has the import that replaced it in front."""
    codes = ((by, StoredCode(written_by, Code(*texts))) for by, written_by, *texts in rows)
    return sorted(codes, key=lambda pair: (pair[0], pair[1].code.code, pair[1].code.model))


def import_row(record: Import) -> Row:
    time = record.time.isoformat()
    files, builds_on = to_json(record.files), to_json(record.builds_on)
    periods = None if record.periods is None else to_json([[*map(datetime.isoformat, each)] for each in record.periods])
    return (record.number, time, files, record.added, record.updated, builds_on, record.removed, periods)


def read_import(row: Row) -> Import:
    number, time, files, added, updated, builds_on, removed, periods = row
    files, builds_on = tuple(json.loads(files)), tuple(json.loads(builds_on))
    periods = periods and tuple(tuple(map(datetime.fromisoformat, period)) for period in json.loads(periods))
    return Import(number, datetime.fromisoformat(time), files, added, updated, builds_on, removed, periods)


def _figure(value: float | None) -> float | None:
    # SQLite reads NaN back as NULL, and Neo4j would carry it into every sum.
    return None if value is None or math.isnan(value) else float(value)
