"""A cell of the spares column may list several parts, with quantities."""

import re
from collections.abc import Iterable
from operator import add

from graph.labels import normalise_label
from graph.store.figures import Tally

_BETWEEN = re.compile(r"[;；，、\n]|,(?![0-9])| \+ ")
_QUANTITY = re.compile(r"^[0-9]+ ?[x×] |(?: x|[×*]) ?[0-9]+$|[0-9]+ ?(?:[个只套件根条]|pcs)$", re.IGNORECASE)
_NONE = ("", "-", "/", "n/a", "na", "nil", "none", "无")


def split_spares(cell: str) -> dict[str, str]:
    """Return the name of each part that `cell` lists, by key. A cell that lists none gives the empty key."""
    names = (_QUANTITY.sub("", name.strip()).strip() for name in _BETWEEN.split(cell))
    return {key: name for name in names if (key := normalise_label(name)) not in _NONE} or {"": ""}


def by_single_spare(by_cell: Iterable[Tally]) -> list[Tally]:
    """A case counts once for each part that it lists."""
    found: dict[str, Tally] = {}
    for cell in sorted(by_cell, key=lambda tally: (-tally.cases, tally.key)):
        for key, name in split_spares(cell.key).items():
            so_far = found.get(key, Tally(key, name))
            found[key] = Tally(key, so_far.name, *map(add, so_far[2:], cell[2:], strict=True))
    return list(found.values())
