"""Tables in markup: Excel 2003 XML, HTML and MHTML. Web applications export all three under the suffix .xls."""

import email
import io
import re
from collections.abc import Iterable
from html.parser import HTMLParser
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from graph.reading.tables import limits
from graph.reading.tables.number_formats import format_number
from graph.reading.tables.sheet import MergedCopy, Row, Sheet, tidy
from graph.reading.tables.source import SAVE_AS, decode
from nlu_models.errors import UserError

_MARKUP_START = re.compile(
    r"\s*(?:<(?:\?xml|!doctype|!--|(?:html|head|meta|style|body|div|table|workbook)\b)|mime-version:)", re.IGNORECASE
)
_NAMESPACE = "{urn:schemas-microsoft-com:office:spreadsheet}"
_TIME_ONLY_PREFIX = "1899-12-31T"


class GridCell(NamedTuple):
    """A cell of a format that omits the positions that a merged cell covers."""

    text: str
    column_span: int = 1
    row_span: int = 1
    column_index: int | None = None  # None for the next free column


class _GridBuilder:
    """Expands merged cells as the workbook reader does: copied downwards, and left empty across."""

    def __init__(self, name: str) -> None:
        self.sheet = Sheet(name)
        self.row_number = 0
        self._merges: dict[int, tuple[int, MergedCopy]] = {}  # column index to the last row number and the value
        self._cell_count = 0

    def add_row(self, source: Iterable[GridCell]) -> None:
        self.row_number += 1
        covered = {index: copy for index, (last, copy) in self._merges.items() if last >= self.row_number}
        texts: dict[int, str] = {}
        index = 0
        for cell in source:
            while index in covered:
                index += 1
            index = index if cell.column_index is None else cell.column_index
            if cell.text:
                limits.check_size(1, index + 1)
                texts[index] = cell.text
            for offset in range(min(cell.column_span, limits.MOST_COLUMNS - index) if cell.row_span > 1 else 0):
                copy = MergedCopy("" if offset else cell.text)
                self._merges[index + offset] = self.row_number + cell.row_span - 1, copy
            index += cell.column_span
        if texts:
            texts = {**covered, **texts}
            cells = [texts.get(index, "") for index in range(max(texts) + 1)]
            self._cell_count += len(cells)
            limits.check_size(self._cell_count, 1)
            self.sheet.rows.append(Row(self.row_number, cells))

    def build_sheet(self) -> Sheet:
        """Return the sheet, with all rows padded to one width."""
        width = max((len(row.cells) for row in self.sheet.rows), default=0)
        limits.check_size(len(self.sheet.rows), width)
        for row in self.sheet.rows:
            row.cells.extend([""] * (width - len(row.cells)))
        return self.sheet


def is_markup(text: str) -> bool:
    return bool(_MARKUP_START.match(text, 0, 1000))


def read_markup(text: str) -> list[Sheet]:
    """Return a sheet for each worksheet or HTML table in `text`. Raises UserError if there is none."""
    if text[:1000].lstrip().lower().startswith("mime-version"):
        sheets = [sheet for page in _extract_html_parts(text) for sheet in _read_html(page)]
    elif re.search(r"<(?:\w+:)?Workbook\b", text[:2000]):
        sheets = _read_spreadsheet_xml(text)
    else:
        sheets = _read_html(text)
    if not (sheets := [sheet for sheet in sheets if sheet.rows]):
        raise UserError(f"it is a web page or XML that contains no table. Open it in a spreadsheet. {SAVE_AS}")
    return sheets


def _extract_html_parts(text: str) -> list[str]:
    parts = (part for part in email.message_from_bytes(text.encode()).walk() if part.get_content_type() == "text/html")
    payloads = (part.get_payload(decode=True) for part in parts)
    return [decode(payload, None)[0] for payload in payloads if isinstance(payload, bytes)]


def _read_spreadsheet_xml(text: str) -> list[Sheet]:
    sheets: list[Sheet] = []
    number_formats: dict[str, str] = {}
    grid = _GridBuilder("")
    try:
        for _, element in iterparse(io.StringIO(text.lstrip())):
            if element.tag == f"{_NAMESPACE}Style":
                if (number_format := element.find(f"{_NAMESPACE}NumberFormat")) is not None:
                    number_formats[_get_attribute(element, "ID")] = _get_attribute(number_format, "Format")
            elif element.tag == f"{_NAMESPACE}Row":
                grid.row_number = max(grid.row_number, _parse_count(_get_attribute(element, "Index")) - 1)
                grid.add_row(_read_xml_cell(cell, number_formats) for cell in element.findall(f"{_NAMESPACE}Cell"))
                element.clear()
            elif element.tag == f"{_NAMESPACE}Worksheet":
                grid.sheet.name = _get_attribute(element, "Name")
                sheets.append(grid.build_sheet())
                grid = _GridBuilder("")
    except (ParseError, DefusedXmlException) as error:
        raise UserError(f"it is damaged Excel 2003 XML ({error}). Open it and save it again.") from None
    return sheets


def _read_xml_cell(cell: Element, number_formats: dict[str, str]) -> GridCell:
    text = ""
    if (data := cell.find(f"{_NAMESPACE}Data")) is not None:
        text = tidy("".join(data.itertext())).strip()
        match _get_attribute(data, "Type"):
            case "Number" if re.fullmatch(r"-?\d{1,15}(\.\d*)?([eE][+-]?\d\d?)?", text):
                text = format_number(float(text), number_formats.get(_get_attribute(cell, "StyleID"), ""))
            case "DateTime":
                text = text.removeprefix(_TIME_ONLY_PREFIX).removesuffix(".000").replace("T", " ")
            case "Boolean":
                text = "TRUE" if text == "1" else "FALSE"
    across, down, index = (_parse_count(_get_attribute(cell, name)) for name in ("MergeAcross", "MergeDown", "Index"))
    return GridCell(text, across + 1, down + 1, index - 1 if index else None)


def _get_attribute(element: Element, name: str) -> str:
    return element.get(_NAMESPACE + name) or element.get(name, "")


def _parse_count(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0


def _read_html(text: str) -> list[Sheet]:
    parser = _TableParser()
    parser.feed(text)
    parser.close()
    return parser.sheets


class _OpenTable:
    """A table element whose end tag is still to come. End tags of rows and cells are optional in HTML."""

    def __init__(self) -> None:
        self.grid = _GridBuilder("")
        self.cells: list[GridCell] | None = None  # None between rows
        self.fragments: list[str] | None = None  # None between cells

    def end_cell(self) -> None:
        if self.cells and self.fragments is not None:
            lines = (" ".join(line.split()) for line in tidy("".join(self.fragments)).split("\n"))
            self.cells[-1] = self.cells[-1]._replace(text="\n".join(filter(None, lines)))
        self.fragments = None

    def end_row(self) -> None:
        self.end_cell()
        if self.cells is not None:
            self.grid.add_row(self.cells)
        self.cells = None


class _TableParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sheets: list[Sheet] = []
        self._open_tables: list[_OpenTable] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self._open_tables.append(_OpenTable())
        if not self._open_tables:
            return
        table = self._open_tables[-1]
        if tag == "tr":
            table.end_row()
            table.cells = []
        elif tag in ("td", "th"):
            table.end_cell()
            column_span, row_span = (_parse_count(dict(attrs).get(name)) or 1 for name in ("colspan", "rowspan"))
            table.cells = table.cells or []
            table.cells.append(GridCell("", column_span, row_span))
            table.fragments = []
        elif tag in ("br", "p", "div", "li") and table.fragments is not None:
            table.fragments.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if self._open_tables and tag == "table":
            self._end_table()
        elif self._open_tables and tag in ("td", "th"):
            self._open_tables[-1].end_cell()

    def handle_data(self, data: str) -> None:
        if self._open_tables and (fragments := self._open_tables[-1].fragments) is not None and not self.cdata_elem:
            fragments.append(data.replace("\n", " "))

    def close(self) -> None:
        super().close()
        while self._open_tables:
            self._end_table()

    def _end_table(self) -> None:
        table = self._open_tables.pop()
        table.end_row()
        table.grid.sheet.name = f"Table {len(self.sheets) + 1}"
        self.sheets.append(table.grid.build_sheet())
