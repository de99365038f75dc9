"""The decimal mark of a table. It is decided for the whole table, never for a cell."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from graph.reading.tables.sheet import TypedNumber
from nlu_models.errors import UserError
from nlu_models.values.decimals import DECIMAL, get_possible_marks, has_ambiguous_mark
from nlu_models.values.decimals import DecimalMark as DecimalMark
from nlu_models.values.money import CURRENCY

_DECIMAL = re.compile(DECIMAL)
_PLAIN_NUMBER = re.compile(r"[0-9]{1,15}(\.[0-9][0-9]?)?")
_POINT_CURRENCY = re.compile("[¥£元万]|^\\$|rmb|cny|usd")
_CURRENCY = re.compile(f"(?<![a-z]){CURRENCY}")


def is_plain_number(cell: str) -> bool:
    """Whether float() reads it rightly whatever the decimal mark, as it does most cells."""
    return bool(_PLAIN_NUMBER.fullmatch(cell))


def plain(cell: str) -> str:
    """Lower case, with ordinary digits, spaces and minus signs."""
    return (cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")).lower().lstrip("'")


def settle_mark(columns: Mapping[str, Iterable[str]], delimiter: str) -> DecimalMark:
    """Return the decimal mark of `columns`, which are keyed by header. It matters only to numbers such as 1.234."""
    observed_marks: set[DecimalMark] = set()
    ambiguous_cell: tuple[str, str] | None = None
    # Spreadsheets that write decimal commas do not put commas between cells.
    is_point_likely, is_comma_likely = delimiter == ",", False
    for header, cells in columns.items():
        for cell in dict.fromkeys(cells):
            if isinstance(cell, TypedNumber) or len(cell) > 40 or ("point" in observed_marks and is_plain_number(cell)):
                continue
            text = plain(cell)
            for number in _DECIMAL.findall(text):
                if not has_ambiguous_mark(number):
                    if len(observed_marks) < 2 and len(marks := get_possible_marks(number)) == 1:
                        observed_marks.update(marks)
                    continue
                ambiguous_cell = ambiguous_cell or (header, cell)
                if _POINT_CURRENCY.search(text):
                    is_point_likely = True
                elif _CURRENCY.search(text) and not re.search(r"\d ?k(?!r)", text):
                    # A price has at most two decimals, so the separator of "15.000 €" groups thousands.
                    observed_marks.add("comma" if "." in number else "point")
                elif re.search("[一-鿿]", header):
                    is_point_likely = True
                elif "." in number and _CURRENCY.search(name := plain(header)) and not _POINT_CURRENCY.search(name):
                    is_comma_likely = is_comma_likely or "$" not in name
    if len(observed_marks) == 1:
        return observed_marks.pop()
    if ambiguous_cell and (observed_marks or is_comma_likely or not is_point_likely):
        header, cell = ambiguous_cell
        raise UserError(
            f'"{cell}" in column "{header}" could hold a decimal mark or a thousands separator. '
            "Say how the file writes decimals: --decimal point or --decimal comma."
        )
    return "point"
