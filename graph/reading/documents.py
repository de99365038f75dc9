"""Word documents and plain text, as a run of paragraphs and tables."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import docx
from docx.table import Table, _Cell
from docx.text.paragraph import Paragraph

from graph.reading.tables import limits
from graph.reading.tables.sheet import MergedCopy, Row, Sheet, tidy
from nlu_models.errors import UserError

_MOST_XML_BYTES = 200 << 20  # the whole tree is held in memory

_MARKDOWN_RULE = re.compile(r"\|? *:?-+:? *(?:\| *:?-+:? *)+\|?")
_LINE_BREAK_TAG = re.compile(r" ?</?br ?/?> ?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Line:
    number: int  # of the line in a text file; of the paragraph or table row in a Word document
    text: str
    heading: bool = False
    after_gap: bool = False


def text_lines(text: str) -> list[Line]:
    lines, gap = [], False
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if re.fullmatch(r"[-=_*~#—─\s]*", line):
            gap = True
        else:
            heading = re.match(r"#{1,6}\s+", line)
            lines.append(Line(number, line[heading.end() :] if heading else line, bool(heading), gap))
            gap = False
    return lines


def has_markdown_table(text: str) -> bool:
    return any(_MARKDOWN_RULE.fullmatch(line.strip()) for line in text.split("\n") if "|" in line)


def read_markdown(text: str) -> list[Line | Sheet]:
    """Return the tables of `text`, and the lines around them. A table is a run of lines that contain "|"."""
    blocks: list[Line | Sheet] = []
    for has_bars, group in groupby(text_lines(text), key=lambda line: "|" in line.text):
        lines = list(group)
        if not has_bars or not any(_MARKDOWN_RULE.fullmatch(line.text) for line in lines):
            blocks += lines
            continue
        for line in lines:
            if line is lines[0] or line.after_gap:
                blocks.append(sheet := Sheet(delimiter="|"))
            if not _MARKDOWN_RULE.fullmatch(line.text) and any(cells := _split_markdown_row(line.text)):
                limits.check_size(len(sheet.rows) + 1, len(cells))
                sheet.rows.append(Row(line.number, cells))
    return blocks


def _split_markdown_row(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
    return [_LINE_BREAK_TAG.sub("\n", cell.replace("\\|", "|").replace("**", "")).strip() for cell in cells]


def read_document(data: bytes) -> list[Line | Sheet]:
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(member.file_size for member in members if member.filename.endswith(".xml")) > _MOST_XML_BYTES:
            raise UserError(f"its text unpacks to more than the limit of {_MOST_XML_BYTES >> 20} MB. Split it.")
        document = docx.Document(io.BytesIO(data))
        headings = {style.style_id for style in document.styles if re.match("(?i)heading|title|标题", style.name or "")}
        return _blocks(list(document.iter_inner_content()), headings)
    except (KeyError, ValueError, SyntaxError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise UserError(f"it is damaged, or not a Word document ({error}). Open it and save it again.") from None


def _blocks(contents: list[Paragraph | Table], headings: set[str]) -> list[Line | Sheet]:
    blocks: list[Line | Sheet] = []
    number, gap = 0, False
    for content in contents:
        if isinstance(content, Table):
            rows = [Row(row_number, cells) for row_number, cells in enumerate(_read_table_rows(content), number + 1)]
            blocks.append(Sheet(rows=[row for row in rows if any(row.cells)]))
            number += len(rows)
            continue
        number += 1
        # Paragraph.style searches all styles for every paragraph.
        heading = content._p.style in headings
        for text in filter(None, map(str.strip, tidy(content.text).split("\n"))):
            blocks.append(Line(number, text, heading, gap))
            gap = False
        gap = not content.text.strip()
    return blocks


def _read_table_rows(table: Table) -> Iterator[list[str]]:
    """Yield each row's cells. A cell merged downwards is copied, and one merged across fills its first column.

    python-docx's `_Row.cells` walks up to the first row for every merged cell, which takes quadratic time.
    """
    copies: dict[int, MergedCopy] = {}  # by column index
    for row_count, row in enumerate(table._tbl.tr_lst, 1):
        limits.check_size(1, row.grid_before)
        cells = [""] * row.grid_before
        has_text = False
        for cell in row.tc_lst:
            limits.check_size(row_count, len(cells) + cell.grid_span)
            if cell.vMerge == "continue":
                text: str = copies.get(len(cells), "")
            else:
                text = tidy(_Cell(cell, table).text).strip()
                copies[len(cells)] = MergedCopy(text)
                has_text = has_text or bool(text)
            cells += [text, *[""] * (cell.grid_span - 1)]
        yield cells if has_text else []
