"""One spelling for each fault code."""

import re

from nlu_models.normalise import fold

_SEPARATORS = re.compile(r"[\s_-]+")
_NOT_BETWEEN_DIGITS = re.compile(r"(?<![0-9])-|-(?![0-9])")
_NUMBERED_CODE = re.compile(r"([A-Z]*)0*([0-9]{1,6})")
_MAX_PADDED_DIGITS = 6


def canonical_code(text: str) -> str:
    """Ｅ４１０, e410, "E 410" and "E-410" are all E410. A break between digits stays: 1-23 is not 12-3."""
    return _NOT_BETWEEN_DIGITS.sub("", _SEPARATORS.sub("-", fold(text))).upper()


def list_zero_paddings(code: str) -> list[str]:
    """Return the canonical `code`, then its spellings with other numbers of leading zeros: 401, 0401, 00401, ...

    Spreadsheets drop the zeros that a machine displays, and so do people.
    """
    if not (found := _NUMBERED_CODE.fullmatch(code)):
        return [code]
    widths = range(len(found[2]), _MAX_PADDED_DIGITS + 1)
    return list(dict.fromkeys([code, *(found[1] + found[2].zfill(width) for width in widths)]))
