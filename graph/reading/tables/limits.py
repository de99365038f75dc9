"""How much one file may hold. A log of a million rows and fifty columns fits."""

from nlu_models.errors import UserError

MOST_FILE_BYTES = 1 << 30
MOST_UNPACKED_BYTES = 2 << 30
MOST_PACKING_RATIO = 200  # sheets of real data pack about 10 to 1
MOST_CELLS = 60_000_000
MOST_COLUMNS = 2_000
MOST_CELL_CHARACTERS = 100_000


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise UserError(f"it has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. Delete those not needed.")
    if rows * columns > MOST_CELLS:
        raise UserError(f"it has more than {MOST_CELLS:,} cells, which is the limit. Split it into several files.")


def check_cell_length(row: int, characters: int) -> None:
    if characters > MOST_CELL_CHARACTERS:
        raise UserError(
            f"row {row} has a text of {characters:,} characters, and the limit is {MOST_CELL_CHARACTERS:,}. Shorten it."
        )
