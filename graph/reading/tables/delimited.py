"""CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from graph.reading.tables import limits
from graph.reading.tables.sheet import KnowsHeader, Remark, Row, Sheet

_DELIMITERS = ("\t", ",", ";", "|", "，", "；")
_NO_DELIMITER = "\x00"
_MOST_SHARED = 50_000
_UNPAIRED = "its quotation marks do not pair up, so they were read as text"
_ENCLOSES_ROWS = "a quoted cell runs over lines that could be rows; if they are, remove the stray quotation marks"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop Excel from dropping leading zeros


def read_delimited(text: str, knows: KnowsHeader) -> Sheet:
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    lines = [line + "\n" for line in text.split("\n")]
    delimiter, width = _layout(lines, knows, (hint[1],) if hint else _DELIMITERS)
    limits.check_size(1, width)
    if len(lines) * width > limits.MOST_CELLS:  # it may well be too large, so find out before the cells fill memory
        filled = (line for line in lines if line.strip(f'{delimiter}" \n'))
        limits.check_size(sum(line.count(delimiter) >= width - 1 for line in filled), width)
    sheet = Sheet(delimiter=delimiter if width > 1 else "")
    has_formulas = '="' in text
    cell_count = 0
    shared: dict[str, str] = {}  # a million rows name the same few machines and faults
    for number, (record, doubt) in enumerate(_records(lines, delimiter, width), 1):
        cells = list(map(str.strip, record))
        if not any(cells):
            continue
        if has_formulas:
            cells = [kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else cell for cell in cells]
        if doubt:
            limits.check_cell_length(number, max(map(len, cells)))
            sheet.notes.append(Remark(number, doubt))
        cells = list(map(shared.setdefault, cells, cells, strict=True))
        if len(shared) > _MOST_SHARED:
            shared.clear()
        cell_count += max(width, len(cells))
        if cell_count > limits.MOST_CELLS:
            limits.check_size(cell_count, 1)
        sheet.rows.append(Row(number, cells))
    return sheet


def _layout(lines: list[str], knows: KnowsHeader, delimiters: tuple[str, ...]) -> tuple[str, int]:
    """The delimiter that gives the most known headers, then the most even rows; and the table's width.

    csv.Sniffer needs the header line, which cannot be found under title rows before the delimiter is known.
    """
    head = [line[:20_000] for line in islice(filter(str.strip, lines), 200)]
    best, best_score = (_NO_DELIMITER, 1), (0, 0.0)
    for delimiter in delimiters:
        rows = [cells for cells, _ in islice(_records(head, delimiter, 0), 60)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not widths:
            continue
        width, even_rows = widths.most_common(1)[0]
        header = max(rows, key=lambda cells: sum(map(knows, cells)))
        known = sum(map(knows, header))
        if known > 1:
            width = len(header)
        elif even_rows < 0.6 * len(rows) or (len(rows[0]) == 1 and knows(rows[0][0]) and header is rows[0]):
            continue  # one column of prose, with commas in it
        elif not delimiter.isascii() and len(rows[0]) == 1:
            continue  # Chinese prose under a header that is not known
        score = (known if known > 1 else 0, even_rows + min(width, 100) / 1000)
        if score > best_score:
            best, best_score = (delimiter, width), score
    return best


def _records(lines: list[str], delimiter: str, width: int) -> Iterator[tuple[list[str], str]]:
    """Each record, and any doubt about its quoting. A stray quotation mark spoils no line but its own."""
    start = 0
    while start < len(lines):
        offset = start
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                end = offset + reader.line_num
                if end - start == 1:
                    yield cells, ""
                elif _are_rows(lines[start:end], delimiter, width):
                    break
                else:
                    yield cells, _ENCLOSES_ROWS if _are_as_wide_as_rows(lines[start:end], delimiter, width) else ""
                start = end
            else:
                return
        except csv.Error:
            padded = _padded_record(lines, start, delimiter)
            if padded:
                yield padded[0], ""
                start += padded[1]
                continue
        yield _lone_line(lines[start], delimiter, width), _UNPAIRED
        start += 1


def _are_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether the lines of one quoted cell are really whole rows between two stray quotation marks."""
    if not _are_as_wide_as_rows(lines, delimiter, width):
        return False
    openings = {re.sub(r"\d+", "0", line.partition(delimiter)[0]) for line in lines}  # ids or dates, all alike
    return len(openings) == 1 and "0" in openings.pop()


def _are_as_wide_as_rows(lines: list[str], delimiter: str, width: int) -> bool:
    return width > 1 and all(line.count(delimiter) == width - 1 for line in lines)


def _padded_record(lines: list[str], start: int, delimiter: str) -> tuple[list[str], int] | None:
    """A record whose only flaw is a space after a closing quotation mark, and how many lines it takes."""
    padding = re.compile(f'" +(?={re.escape(delimiter)}|\n)')
    rest = (padding.sub('"', lines[index]) for index in range(start, min(start + 100, len(lines))))
    reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return None


def _lone_line(line: str, delimiter: str, width: int) -> list[str]:
    """Split a line in which quotation marks may be text: only those at both ends of a cell quote it."""
    cells = line.split(delimiter)
    if len(cells) > width and len(line) < limits.MOST_CELL_CHARACTERS:
        mark = re.escape(delimiter)
        cells = re.findall(f'(?:^|{mark})( *".{{0,2000}}?" *(?={mark}|$)|[^{mark}]*)', line.rstrip("\n"))
    return [_unquoted(cell.strip()) for cell in cells]


def _unquoted(cell: str) -> str:
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').replace('\\"', '"') if quoted else cell
