"""Finds workshops in a question: by name, by number in either language, and by the first part of a name."""

import re
from collections.abc import Iterator
from functools import lru_cache

from actions.history.reading.spellings import Spellings
from actions.history.reading.tokens import Token
from nlu_models.normalise import fold
from nlu_models.values.numbers import CHINESE_DIGITS, INTEGER, parse_integer
from nlu_models.values.spans import find_overlapping_matches

_PLACE = r"workshop|shop|hall|plant|area|line|bay|building|department|dept|车间|厂房|分厂|产线|生产线|工段|工区|线"
_NUMBERED = re.compile(
    rf"(?:{_PLACE}) ?(?:no\.? ?|#)?({INTEGER})(?![0-9月年号次共般直起季周天个])"
    rf"|(?:no\.? ?|第)?({INTEGER})[号# ]?(?:{_PLACE})"
)
_DIGIT = f"[1-9{CHINESE_DIGITS[1:]}]"
_LISTED = re.compile(
    rf"(?:{_PLACE})s? [1-9](?:(?:, ?| and | ?& ?)[1-9])+(?![0-9])"
    rf"|(?<![上本这下期拜]周)(?:{_DIGIT}[、和]|[一二三四](?=[二三四五]))+{_DIGIT}号?(?:{_PLACE})"
)
_PLACE_WORD = re.compile(rf" ?(?:{_PLACE}|section|zone|room|(?<=厂)区|区域?|部门?)$")
_LINE = re.compile("lines?|(?:生?产|条)?线")
_FIRST_YEAR = 1900  # "by workshop 2025" names no workshop
_RANK = 600  # 上周一车间 has no Monday in it


def workshops_in(folded: str, workshops: tuple[str, ...]) -> Iterator[Token]:
    numbers, lines, spellings = _known(workshops)

    def numbered(wanted: int | None, words: str) -> tuple[str, ...]:
        return tuple(name for name in workshops if numbers[name] == wanted and (name in lines) == _is_line(words))

    for found in find_overlapping_matches(_NUMBERED, folded):
        if (wanted := _number_of(found)) and wanted < _FIRST_YEAR:
            fitting = numbered(wanted, found[0])
            yield Token(*found.span(), "workshop", fitting, _RANK if fitting else 0)
    for found in find_overlapping_matches(_LISTED, folded):
        if all(each := [numbered(parse_integer(digit), found[0]) for digit in re.findall(_DIGIT, found[0])]):
            yield Token(*found.span(), "workshop", sum(each, ()), _RANK)
    if lines:
        yield from (Token(*found.span(), "by", "workshop", 3) for found in find_overlapping_matches(_LINE, folded))
    yield from spellings.find(folded)


@lru_cache(32)
def _known(workshops: tuple[str, ...]) -> tuple[dict[str, int | None], set[str], Spellings]:
    """Each one's number, those that are lines, and their names."""
    numbers = {name: _number_of(_NUMBERED.fullmatch(fold(name))) for name in workshops}
    alike: dict[str, tuple[str, ...]] = {}
    for name in workshops:
        alike[fold(name)] = (*alike.get(fold(name), ()), name)
    names = []
    for name in workshops:
        same = alike[fold(name)]
        written = [name] if len(name) > 1 else [f"workshop {name}", f"{name}车间"]
        names += [(each, same, _RANK + 1) for each in written]
        if len(short := _PLACE_WORD.sub("", fold(name))) > 1 and not numbers[name]:
            names.append((short, same, 1))
    return numbers, {name for name in workshops if _is_line(fold(name))}, Spellings("workshop", names)


def _is_line(words: str) -> bool:
    return bool(_LINE.search(words))


def _number_of(found: re.Match[str] | None) -> int | None:
    return parse_integer(found[1] or found[2]) if found else None
