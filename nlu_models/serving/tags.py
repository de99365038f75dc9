"""BIOES tags: how they are numbered and which may follow which."""

import numpy as np
from numpy.typing import NDArray

OUTSIDE = 0
# Label number n has the tags BEGIN + 4n, INSIDE + 4n, and so on.
BEGIN, INSIDE, END, SINGLE = 1, 2, 3, 4
TAGS_PER_LABEL = 4


def tag_count(labels: int) -> int:
    return 1 + TAGS_PER_LABEL * labels


def span_tags(label: int, words: int) -> list[int]:
    kinds = [SINGLE] if words == 1 else [BEGIN, *[INSIDE] * (words - 2), END]
    return [kind + TAGS_PER_LABEL * label for kind in kinds]


def legal_transitions(labels: int) -> NDArray[np.bool_]:
    """Whether the row's tag may be followed by the column's. A text begins after OUTSIDE and ends before it."""
    label, kind = np.divmod(np.arange(tag_count(labels)) - 1, TAGS_PER_LABEL)
    leaves_open = np.isin(kind + 1, (BEGIN, INSIDE))
    continues = np.isin(kind + 1, (INSIDE, END))
    return np.where(leaves_open[:, None], continues & (label[:, None] == label), ~continues)
