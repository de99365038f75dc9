"""One file in, its cases and fault codes out."""

from pathlib import Path

from graph.bulk import without_collection
from graph.reading.cases import read_cases
from graph.reading.codes import is_code_table, read_code_lines, read_code_pairs, read_code_table
from graph.reading.column import Column, filter_columns
from graph.reading.documents import Line, has_markdown_table, read_document, read_markdown, text_lines
from graph.reading.headers import header_key, is_known, names_exactly
from graph.reading.log_file import LogFile, LogSheet
from graph.reading.mapping import STATUS_CORRECTIONS, TEXT_FIELDS, is_log, map_columns
from graph.reading.options import ReadOptions
from graph.reading.profile import mentions_repair
from graph.reading.report_entries import count_labelled, entries
from graph.reading.reports import report_table
from graph.reading.shorthand import expand_shorthand
from graph.reading.tables.date_parts import with_whole_dates
from graph.reading.tables.delimited import read_delimited
from graph.reading.tables.json_lines import is_json, read_json
from graph.reading.tables.markup import is_markup, read_markup
from graph.reading.tables.sheet import KnowsHeader, Sheet
from graph.reading.tables.source import decode, format_of, read_bytes
from graph.reading.tables.table import Table, find_table
from graph.reading.tables.workbook import read_workbook
from nlu_models.errors import UserError

__all__ = ["LogFile", "ReadOptions", "read_log"]

_NO_OPTIONS = ReadOptions()
_PROSE_SUFFIXES = (".txt", ".md", ".text")


@without_collection()
def read_log(path: Path | str, options: ReadOptions = _NO_OPTIONS) -> LogFile:
    """Raises UserError, naming the file, unless it holds at least one case or code."""
    path = Path(path)
    try:
        log = _Reader(path, options).read()
        if not any(sheet.cases or sheet.codes for sheet in log.sheets):
            raise UserError(_why_nothing(log))
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return log


class _Reader:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._path, self._options = path, options
        self._corrected = {
            header_key(header) for header, field in options.columns.items() if field not in STATUS_CORRECTIONS
        }
        self._knows: KnowsHeader = lambda cell: is_known(cell.strip()) or self._is_corrected(cell)

    def read(self) -> LogFile:
        data = read_bytes(self._path)
        match format_of(data):
            case "workbook":
                return LogFile(self._path.name, self._read_sheets(read_workbook(data)))
            case "document":
                return LogFile(self._path.name, self._document(read_document(data)))
        text, encoding = decode(data, self._options.encoding)
        if is_markup(text):
            return LogFile(self._path.name, self._read_sheets(read_markup(text)), encoding)
        if self._path.suffix.lower() in _PROSE_SUFFIXES and has_markdown_table(text):
            return LogFile(self._path.name, self._document(read_markdown(text)), encoding)
        return LogFile(self._path.name, [self._text(text)], encoding)

    def _read_sheets(self, sheets: list[Sheet]) -> list[LogSheet]:
        sheets = [sheet for sheet in sheets if sheet.rows]
        return [self._sheet(sheet, len(sheets) > 1) for sheet in sheets]

    def _text(self, text: str) -> LogSheet:
        if not text.strip():
            raise UserError("it is empty.")
        if is_json(text):
            return self._sheet(read_json(text))
        head = read_delimited(text[:50_000], self._knows)
        if not self._has_header(head):
            if head.delimiter != "\t" and (codes := read_code_lines(text)):
                return codes
            labelled = count_labelled(text_lines(text[:50_000]))
            tabbed = head.delimiter in ("\t", "|") and 2 * labelled < len(head.rows)
            if self._path.suffix.lower() in _PROSE_SUFFIXES and not tabbed:
                return self._reports(list(text_lines(text)))
        return self._sheet(read_delimited(text, self._knows))

    def _has_header(self, sheet: Sheet) -> bool:
        """A row that is mostly headers. In a form, every second cell is a value."""
        for row in sheet.rows[:-1][:10]:
            cells = [cell for cell in row.cells if cell]
            known = [names_exactly(cell) or self._is_corrected(cell) for cell in cells]
            if 2 * sum(known) > len(cells) + 1 or (sum(known) > 1 and len(cells) > 2 and all(map(self._knows, cells))):
                return True
        return False

    def _is_list(self, sheet: Sheet) -> bool:
        """Return whether a document's table has its labels along the top, and not down the side as a form has."""
        if self._has_header(sheet):
            return True
        if len(sheet.rows) < 3 or any(names_exactly(row.cells[0]) for row in sheet.rows[1:10]):
            return False
        return sum(map(self._knows, sheet.rows[0].cells)) > 1

    def _document(self, blocks: list[Line | Sheet]) -> list[LogSheet]:
        """A table with a header is a log or a code table. The rest is reports."""
        sheets: list[LogSheet] = []
        rest: list[Line | Sheet] = []
        for block in blocks:
            read = self._sheet(block) if isinstance(block, Sheet) and self._is_list(block) else None
            if read and (read.codes or (read.cases and filter_columns(read.columns, "symptom", "narrative"))):
                read.name = f"Table {len(sheets) + 1}"
                sheets.append(read)
            else:
                rest.append(block)
        lines = [block for block in rest if isinstance(block, Line)]
        if sheets and not _reports_repairs(rest, is_manual=not any(sheet.cases for sheet in sheets)):
            codes = read_code_lines("\n".join(line.text for line in lines))
            return [*sheets, codes] if codes else sheets
        codes = read_code_lines("\n".join(line.text for line in lines)) if len(lines) == len(rest) else None
        return [*sheets, codes or self._reports(rest)]

    def _reports(self, blocks: list[Line | Sheet]) -> LogSheet:
        table = report_table(blocks)
        columns = map_columns(table, self._options.columns)
        columns[-1].field = columns[-1].field or "narrative"
        read = self._cases(table, columns, self._path.name, ",")
        read.kind = "reports"
        return read

    def _sheet(self, sheet: Sheet, one_of_several: bool = False) -> LogSheet:
        if codes := read_code_pairs(sheet):
            return codes
        table = expand_shorthand(with_whole_dates(find_table(sheet, self._knows)), self._path.stem)
        columns = map_columns(table, self._options.columns)
        if is_code_table(table, columns, self._path.stem):
            read = read_code_table(table, columns)
        elif is_log(columns, one_of_several):
            # Cases without ids are cited by file and row, so the sheet goes into the name.
            name = f"{self._path.stem}[{sheet.name}]{self._path.suffix}" if one_of_several else self._path.name
            read = self._cases(table, columns, name, sheet.delimiter)
        else:
            read = LogSheet("", "other", columns)
        read.name = sheet.name
        return read

    def _cases(self, table: Table, columns: list[Column], file: str, delimiter: str) -> LogSheet:
        read = read_cases(table, columns, file, delimiter, self._options)
        told = self._options.date_order or self._options.decimal
        read.corrected = bool(told) or any(map(self._is_corrected, table.headers))
        return read

    def _is_corrected(self, header: str) -> bool:
        return bool(self._corrected) and len(header) < 200 and header_key(header) in self._corrected


def _reports_repairs(blocks: list[Line | Sheet], is_manual: bool) -> bool:
    """Return False if the text beside a document's tables is only titles, signatures or a manual's instructions."""
    found = [entry for block in blocks for entry in entries(block)]
    if sum(entry.field in TEXT_FIELDS for entry in found) > 1:
        return True
    return not is_manual and any(len(entry.value) >= 60 and mentions_repair(entry.value) for entry in found)


def _why_nothing(log: LogFile) -> str:
    if any(sheet.kind != "other" for sheet in log.sheets) or not any(sheet.columns for sheet in log.sheets):
        skips = "".join(f" Row {skip.row}: {skip.text}." for skip in log.skips[:3])
        return f"it has no rows to import.{skips}"
    headers = [column.header[:40] for sheet in log.sheets for column in sheet.columns]
    return (
        f"no column seems to describe a fault or a repair. The columns are: {', '.join(headers[:30])}. "
        'Name one, as in --map "HEADER=symptom".'
    )
