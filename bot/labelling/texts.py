"""The texts of a log that can be offered for labelling."""

import zlib
from collections import Counter
from collections.abc import Iterable

from graph.case import Case
from nlu_models.normalise import fold

# Nobody labels a longer text with care.
LONGEST = 1000


def unlabelled_texts(cases: Iterable[Case], labelled: Iterable[str]) -> list[str]:
    """Each wording once, the commonest first. Equally common ones come in a fixed shuffle, not by date."""
    cells = Counter(
        cell for case in cases for cell in (case.symptom, case.check, case.cause, case.repair, case.narrative)
    )
    taken = set(map(_wording, labelled))
    texts = []
    for cell in sorted(cells, key=lambda cell: (-cells[cell], zlib.crc32(cell.encode(errors="replace")))):
        if len(cell) <= LONGEST and any(map(str.isalpha, cell)) and (wording := _wording(cell)) not in taken:
            taken.add(wording)
            texts.append(cell)
    return texts


def _wording(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
