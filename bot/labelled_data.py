"""Reads labelled texts: spans from JSON Lines, categories from any table."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graph.reading.tables.delimited import read_delimited
from graph.reading.tables.json_lines import is_json, read_json
from graph.reading.tables.sheet import Sheet
from graph.reading.tables.source import decode, format_of, read_bytes
from graph.reading.tables.table import find_table
from graph.reading.tables.workbook import read_workbook
from nlu_models.errors import UserError
from nlu_models.serving.prediction import Entity
from nlu_models.training.examples import Example

_SPAN_LINE = '{"text": "pump leaking", "entities": [{"start": 0, "end": 4, "label": "part"}]}'
_TEXT_HEADERS = ("text", "文本")
_LABEL_HEADERS = ("label", "category", "标签", "类别")


def read_spans(path: Path) -> list[Example]:
    with _at(str(path)):
        text, _ = decode(read_bytes(path), None)
    examples = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            with _at(f"{path}, line {number}"):
                examples.append(_span_example(line))
    if not examples:
        raise UserError(f"{path}: it is empty.")
    return examples


def read_categories(path: Path) -> list[Example]:
    with _at(str(path)):
        table = find_table(_first_sheet(path), _is_header)
        text, label = _column(table.headers, _TEXT_HEADERS), _column(table.headers, _LABEL_HEADERS)
    if not table.rows:
        raise UserError(f"{path}: it has a header, but no rows.")
    # The table reader mends what it can, but a model must not learn from a guess.
    for note in table.notes:
        raise UserError(f"{path}, row {note.row}: {note.text}. Put a text that holds commas in double quotes.")
    for row in table.rows:
        if not row.cells[label]:
            raise UserError(f"{path}, row {row.number}: it has no label. Give it one, or delete the row.")
    return [Example(row.cells[text], category=row.cells[label]) for row in table.rows]


def _first_sheet(path: Path) -> Sheet:
    data = read_bytes(path)
    if format_of(data) == "workbook":
        return next(iter(read_workbook(data)), Sheet())
    text, _ = decode(data, None)
    return read_json(text) if is_json(text) else read_delimited(text, _is_header)


def _is_header(cell: str) -> bool:
    return cell.strip().lower() in _TEXT_HEADERS + _LABEL_HEADERS


def _column(headers: list[str], names: tuple[str, ...]) -> int:
    for column, header in enumerate(headers):
        if header.lower() in names:
            return column
    raise UserError(f'it has no column "{names[0]}". The first row must name the columns, as in: text,label')


def _span_example(line: str) -> Example:
    try:
        record = json.loads(line)
    except ValueError, RecursionError:
        raise UserError(f"it is not JSON. Write one object a line, such as {_SPAN_LINE}") from None
    match record:
        case {"text": str(text), "entities": list(entities)}:
            return Example(text, entities=tuple(_entity(entity, text) for entity in entities))
    raise UserError(f'it needs a "text" and a list of "entities", as in {_SPAN_LINE}')


def _entity(record: object, text: str) -> Entity:
    match record:
        case {"start": int(start), "end": int(end), "label": str(label)} if label.strip():
            if not 0 <= start < end <= len(text):
                raise UserError(
                    f"the span {start}-{end} is empty or outside the text, which has {len(text)} characters. "
                    "Offsets count characters from 0, and the end is exclusive."
                )
            return Entity(start, end, label)
    raise UserError(f'the entity {json.dumps(record)} needs a whole number as "start" and as "end", and a "label".')


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None
