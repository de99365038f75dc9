"""A table as a workbook. Text is written as text, so that no cell of a log becomes a formula, a link or a number."""

from io import BytesIO

from xlsxwriter import Workbook

_WIDEST = 420  # pixels


def draw(headings: list[str], rows: list[list[str | float | None]], notes: list[str]) -> bytes:
    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        sheet, bold = workbook.add_worksheet(), workbook.add_format({"bold": True})
        as_text = workbook.add_format({"num_format": "@"})  # so that it also stays text when it is edited
        for column, heading in enumerate(headings):
            sheet.write_string(0, column, _plain(heading), bold)
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    sheet.write_string(row, column, _plain(cell), as_text)
                elif cell is not None:
                    sheet.write_number(row, column, cell)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(headings) - 1)
        for column, cells in enumerate(map(list, zip(headings, *rows, strict=True))):
            sheet.set_column_pixels(column, column, min(_WIDEST, 30 + 7 * max(map(_width, cells))))
        basis = workbook.add_worksheet()
        for row, note in enumerate(notes):
            basis.write_string(row, 0, _plain(note), as_text)
    return file.getvalue()


def _plain(text: str) -> str:
    """XlsxWriter copies a string of the form <r>…</r> into the file as markup."""
    return text + " " if text.startswith("<r>") and text.endswith("</r>") else text


def _width(cell: object) -> int:
    return len(str(cell).encode("gb18030", errors="replace"))  # two bytes for a Chinese character, as it is two wide
