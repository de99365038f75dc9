"""The user's corrections to the mapping, which are kept for later files."""

import difflib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from graph.reading.headers import header_key
from graph.reading.log_file import LogFile
from graph.reading.mapping import AUTOMATIC, FIELDS, STATUS_CORRECTIONS
from nlu_models.errors import UserError

FILE_NAME = "columns.json"

_SHORT_NAMES = {"downtime": "downtime_hours", "date": "reported", "other": "ignore", "canceled": "cancelled"}


def parse_corrections(texts: Iterable[str]) -> dict[str, str]:
    """From texts such as "Notes=repair"."""
    corrections = {}
    for text in texts:
        header, _, field = text.replace("＝", "=").rpartition("=")
        if not header.strip():
            raise UserError(f'"{text}" is not a correction. Write it as --map "Header=field".')
        corrections[header.strip()] = _field(field)
    return corrections


def combined(earlier: Mapping[str, str], later: Mapping[str, str]) -> dict[str, str]:
    replaced = set(map(header_key, later))
    return {header: field for header, field in earlier.items() if header_key(header) not in replaced} | dict(later)


def check_used(corrections: Mapping[str, str], logs: Sequence[LogFile]) -> None:
    """Raise UserError if a correction names a header or a status value that none of `logs` has."""
    headers = {
        header_key(column.header): column.header for log in logs for sheet in log.sheets for column in sheet.columns
    }
    statuses = {header_key(value): value for log in logs for sheet in log.sheets for value in sheet.status_values}
    for header, field in corrections.items():
        if field in (*STATUS_CORRECTIONS, AUTOMATIC) and header_key(header) in statuses:
            continue
        if field in STATUS_CORRECTIONS:
            known = ", ".join(sorted(statuses.values())[:30]) or 'none; name their column with --map "Header=status"'
            raise UserError(f'There is no status value "{header}". The status values are: {known}.')
        if header_key(header) not in headers:
            raise UserError(f'There is no column "{header}". The columns are: {", ".join(headers.values())}.')


def load_corrections(home: Path) -> dict[str, str]:
    path = home / FILE_NAME
    try:
        saved = json.loads(path.read_text("utf-8-sig"))
        if not isinstance(saved, dict):
            raise UserError('it should read {"Header": "field"}')
        return {header: _field(str(field)) for header, field in saved.items()}
    except FileNotFoundError, NotADirectoryError:
        return {}
    except (OSError, ValueError, UserError) as error:
        raise UserError(f"Cannot use {path}. Mend or delete it: {error}") from None


def remember_corrections(home: Path, corrections: Mapping[str, str]) -> None:
    kept = {
        header: field for header, field in combined(load_corrections(home), corrections).items() if field != AUTOMATIC
    }
    draft = home / f"{FILE_NAME}.new"
    try:
        draft.write_text(json.dumps(kept, ensure_ascii=False, indent=2) + "\n", "utf-8")
        draft.replace(home / FILE_NAME)
    except OSError as error:
        raise UserError(f"The corrections cannot be saved in {home}: {error.strerror}.") from None


def _field(name: str) -> str:
    name = name.strip().lower().replace(" ", "_").replace("-", "_")
    name = _SHORT_NAMES.get(name, name)
    if name not in (*FIELDS, *STATUS_CORRECTIONS, AUTOMATIC):
        close = difflib.get_close_matches(name, (*FIELDS, *STATUS_CORRECTIONS), n=1)
        hint = f' Did you mean "{close[0]}"?' if close else ""
        raise UserError(f'There is no field "{name}".{hint} The fields are: {", ".join(FIELDS)}.')
    return name
