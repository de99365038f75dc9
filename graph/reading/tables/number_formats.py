"""Excel number formats that carry meaning: leading zeros (0000), a prefix ("WO-"000) or a unit (0" min").

calamine returns values without their formats, so those of an XLSX file are read here.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from graph.reading.tables.sheet import TypedNumber, number_cell

_LITERALS = r'(?:"[^"]*"|\\.|[- ]|[^\x00-\x7f])*'
_FORMAT = re.compile(rf"({_LITERALS})([#0,.]+|General)({_LITERALS})(?:_.)?(?:;.*)?")
_NUMBER_CELL = re.compile(rb"<(?:\w+:)?c ([^<>]*)(?<!/)>")
_CHUNK_BYTES = 1 << 22


class FormattedCell(NamedTuple):
    row_index: int
    column_index: int
    number_format: str


class _Decoration(NamedTuple):
    prefix: str
    min_digit_count: int
    suffix: str


def format_number(value: float, number_format: str) -> str:
    """Return `value` at full precision, with the padding, prefix and unit that `number_format` displays."""
    cell = number_cell(value)
    if not (decoration := _parse_format(number_format)) or value < 0:
        return cell
    text = decoration.prefix + cell.zfill(decoration.min_digit_count) + decoration.suffix
    return cell if text == cell else TypedNumber(text)


@lru_cache(maxsize=1024)
def _parse_format(number_format: str) -> _Decoration | None:
    """Return None for a format that changes only the look: grouping, decimal places or a currency symbol."""
    found = _FORMAT.fullmatch(number_format)
    if not found or found[2].endswith(","):  # a trailing comma divides the displayed value by 1,000
        return None
    prefix, suffix = (re.sub(r'["\\]', "", found[group]) for group in (1, 3))
    prefix, suffix = (text if any(map(str.isalnum, text)) else "" for text in (prefix, suffix))
    min_digit_count = len(found[2]) if set(found[2]) == {"0"} else 1
    if not (prefix or suffix or min_digit_count > 1):
        return None
    return _Decoration(prefix.lstrip(), min_digit_count, suffix.rstrip())


def find_formatted_cells(data: bytes) -> dict[str, list[FormattedCell]]:
    """Return, by sheet name, the cells of the XLSX file `data` whose format `format_number` applies."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if not (formats := _read_style_formats(archive)):
        return {}
    names = set(archive.namelist())
    members = _find_sheet_members(archive).items()
    return {sheet: list(_scan_sheet(archive.open(name), formats)) for sheet, name in members if name in names}


def _scan_sheet(member: IO[bytes], formats: dict[int, str]) -> Iterator[FormattedCell]:
    tail = b""
    while chunk := member.read(_CHUNK_BYTES):
        for attributes in _NUMBER_CELL.findall(tail + chunk):
            style = re.search(rb"""\bs=["'](\d{1,9})["']""", attributes)
            number_format = formats.get(int(style[1])) if style else None
            if number_format and (reference := re.search(rb"""\br=["']([A-Z]{1,3})(\d{1,9})""", attributes)):
                yield FormattedCell(int(reference[2]) - 1, parse_column_letters(reference[1]) - 1, number_format)
        tail = chunk[-200:]


def parse_column_letters(letters: bytes) -> int:
    """Return the 1-based number of a column such as b"AB"."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _read_style_formats(archive: zipfile.ZipFile) -> dict[int, str]:
    """Return the meaningful number formats by style index."""
    styles = _parse_member(archive, "xl/styles.xml")
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    formats = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {index: number_format for index, number_format in enumerate(formats) if _parse_format(number_format)}


def _find_sheet_members(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return the name of each sheet's archive member, by sheet name."""
    members = {
        relationship.get("Id"): "xl/" + relationship.get("Target", "").removeprefix("/xl/")
        for relationship in _parse_member(archive, "xl/_rels/workbook.xml.rels")
    }
    return {
        sheet.get("name", ""): members.get(value, "")
        for sheet in _parse_member(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id")
    }


def _parse_member(archive: zipfile.ZipFile, name: str) -> Element:
    """Return an empty element if the member is missing or malformed, since the values are readable without it."""
    try:
        return fromstring(archive.read(name))
    except KeyError, ParseError, DefusedXmlException:
        return Element("empty")
