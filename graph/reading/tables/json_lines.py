"""JSON Lines, and a JSON list of objects. Keys become headers."""

import json
import re
from collections.abc import Iterator

from graph.reading.tables import limits
from graph.reading.tables.sheet import Remark, Row, Sheet, number_cell, tidy
from nlu_models.errors import UserError

_START = re.compile(r'(\s*+(#|//|```).*+\n){0,20}\s*+(\[\s*+)?\{\s*["}]')
# Comment lines, code fences and trailing commas. Strings are matched too, so that they are passed over.
_NOT_JSON = re.compile(r"""("(?:[^"\\\n]|\\.)*+"?)|^[ \t]*+(?:#|//|```).*|,(?=\s*+[\]}])""", re.MULTILINE)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can escape these, but no store can hold them


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def read_json(text: str) -> Sheet:
    sheet = Sheet(keyed=True)
    positions: dict[str, int] = {}
    sheet.name, records = _records(text)
    for number, record in records:
        if not isinstance(record, dict):
            sheet.skips.append(Remark(number, "not a JSON object"))
            continue
        cells = {positions.setdefault(key, len(positions)): cell for key, cell in _cells(record, "")}
        limits.check_size(len(sheet.rows) + 1, len(positions))
        if any(cells.values()):
            sheet.rows.append(Row(number, [cells.get(position, "") for position in range(len(positions))]))
    if not sheet.rows:
        raise UserError("no line of it is a JSON object with values. Write one object a line.")
    sheet.rows.insert(0, Row(0, [_text(key) for key in positions]))
    return sheet


def _records(text: str) -> tuple[str, Iterator[tuple[int, object]]]:
    """Return the key under which the records are listed, if any, and the numbered records."""
    whole, name = _parsed(text) or _parsed(_NOT_JSON.sub(r"\1", text)), ""
    if isinstance(whole, dict):
        keys = [key for key, value in whole.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
        is_envelope = len(keys) == 1 and len(whole) <= 4 and ("\n" in text.strip() or len(whole[keys[0]]) > 1)
        whole, name = (whole[keys[0]], _text(keys[0])) if is_envelope else ([whole], "")
    if isinstance(whole, list):
        return name, enumerate(whole, 1)
    lines = enumerate((line.strip().removesuffix(",") for line in text.split("\n")), 1)
    return name, ((number, _parsed(line) or _parsed(_NOT_JSON.sub(r"\1", line))) for number, line in lines if line)


def _parsed(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except ValueError, RecursionError:
        return None


def _cells(record: dict[str, object], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < 5:
            yield from _cells(value, f"{prefix}{key}.")
        else:
            yield prefix + key, _text(value)


def _text(value: object) -> str:
    if isinstance(value, str):
        return tidy(_HALF_CHARACTER.sub("\ufffd", value)).strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return number_cell(value)
    if isinstance(value, list) and not any(isinstance(item, list) for item in value):
        return "; ".join(filter(None, map(_text, value)))
    return "" if value is None else _text(json.dumps(value, ensure_ascii=False))
