"""Numbers that say which one ("#2 & 4", "nr. 1", 2号) or how many (一根, 3个)."""

import re
from collections.abc import Iterator

from nlu_models.tagging.token import NO_SENSES, Token
from nlu_models.values.numbers import CHINESE_NUMERALS, parse_integer

_DIGITS = re.compile("[0-9]+")
_HAS_NUMBER = re.compile(f"[0-9几{CHINESE_NUMERALS}]")
_NUMBER = re.compile(
    r"(?:#|(?<![a-z])(?:nr|no|nbr|num|number)\.?) ?"
    r"(?P<after>[0-9]{1,2}(?:(?:, ?|,? ?& ?|,? and |/)#? ?[0-9](?![0-9])){0,7})(?![0-9a-z]|[-.][0-9])"
    rf"|(?<![0-9a-z.第])第?(?P<before>[0-9]{{1,2}}|(?<![十百零])(?!两)[{CHINESE_NUMERALS}]{{1,5}})"
    r"(?:号|#(?! ?[0-9])|(?=缸(?![体盖套垫])))"
    rf"|(?<![0-9a-z.统唯万])(?:[0-9]{{1,4}}|[几{CHINESE_NUMERALS}]{{1,7}})[个根只条台套颗件块组支次处张把]"
)


def find_numbers(folded: str) -> Iterator[Token]:
    if not _HAS_NUMBER.search(folded):
        return
    for match in _NUMBER.finditer(folded):
        if written := match["after"] or match["before"]:
            numbers = tuple(_DIGITS.findall(written)) or _parse_chinese_positions(written)
            concepts = tuple(f"#{int(number)}" for number in numbers)
            yield Token(*match.span(), match[0], "position", concepts, NO_SENSES, numbers)
        else:
            yield Token(*match.span(), match[0], "determiner", (), NO_SENSES, (match[0],))


def _parse_chinese_positions(numeral: str) -> tuple[str, ...]:
    """Adjacent digits list positions: 二三缸 is cylinders 2 and 3."""
    number = parse_integer(numeral)
    return tuple(str(each) for each in ([number] if number else map(parse_integer, numeral)) if each)
