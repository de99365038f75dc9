"""Finds the columns that tell a sensor file's series apart, by their cells, where no known header does."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from graph.reading.headers import header_key

_IDENTIFIER_PATTERN = re.compile(r".*(id|no|nr|number|name|code|serial|sn|eui|mac|号|名称|名|编码)")
_MIN_REPEATED_FRACTION = 0.05
_MAX_UNRESOLVED_FRACTION = 0.1


def is_identifier_header(header: str) -> bool:
    return bool(_IDENTIFIER_PATTERN.fullmatch(header_key(header)))


def find_key_columns(
    known_keys: Sequence[Sequence[str]], candidates: Mapping[int, Sequence[str]], headers: Sequence[str]
) -> list[int]:
    """Return the indexes among `candidates` that separate rows with equal `known_keys` (time, asset and channel)."""
    keys: list[object] = list(zip(*known_keys, strict=True))
    if len(set(keys)) > (1 - _MIN_REPEATED_FRACTION) * len(keys):
        return []
    row_count = len(set(zip(keys, *candidates.values(), strict=True)))  # exact duplicates are no conflict
    conflict_count = remaining = row_count - len(set(keys))
    group_size = max(Counter(keys).values(), default=0)
    labels = [index for index, cells in candidates.items() if _is_label_column(headers[index], cells, group_size)]
    selected = []
    while labels and remaining > _MAX_UNRESOLVED_FRACTION * conflict_count:
        counts = {index: len(set(zip(keys, candidates[index], strict=True))) for index in labels}
        best = max(labels, key=lambda index: (counts[index], not _is_integer(candidates[index][0])))
        labels.remove(best)
        selected.append(best)
        keys, remaining = list(zip(keys, candidates[best], strict=True)), row_count - counts[best]
    return sorted(selected) if remaining <= _MAX_UNRESOLVED_FRACTION * conflict_count else []


def is_interleaved(cells: Sequence[str]) -> bool:
    """Whether a few labels take turns from row to row, as devices do whose clocks differ. Batches and shifts do not."""
    label_count, change_count = len(set(cells)), sum(first != second for first, second in pairwise(cells))
    return all(cells) and 2 * label_count <= len(cells) and change_count >= max(0.4 * len(cells), label_count)


def _is_label_column(header: str, cells: Sequence[str], group_size: int) -> bool:
    """`group_size` is the most rows that share a key. Measurements and message ids have far more distinct values."""
    labels = set(cells) - {""}
    if len(labels) < 2 or cells.count("") > 0.1 * len(cells):
        return False
    recurs = 2 * len(labels) <= len(cells)
    if is_identifier_header(header):
        return recurs or len(labels) == group_size
    if all(map(_is_integer, labels)):
        return recurs and len(labels) <= group_size
    return len(labels) <= 3 * group_size and not any(re.fullmatch(r"[-+]?\d+[.,]\d+\D*", label) for label in labels)


def _is_integer(cell: str) -> bool:
    return cell.removeprefix("-").isdigit()
