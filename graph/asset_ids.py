"""Asset ids, however they are typed: vm03, ＶＭ－０３ and VM 3 are VM-03."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from graph.directory import Asset
from nlu_models.cues import any_cue
from nlu_models.normalise import fold

# After one of these a number counts or dates something, and names nothing.
COUNTING = (
    r"[-./:]\d|\s*(?:%|(?:times?|(?:day|week|month|year|hour|minute|fault|failure)s|day|week|month)\b"
    rf"|[月年天日周次个台季]|小时|分钟|{any_cue('unit')})"
)

_COUNTING = re.compile(COUNTING)
_PIECE = re.compile(r"[a-z]+|[0-9]{1,18}")
_BETWEEN_LETTERS = re.compile(r"(?<=[a-z])[^a-z0-9]+(?=[a-z])")
_WORD = re.compile(r"[a-z0-9]+(?:[-_./][a-z0-9]+)*")
_GAP = re.compile(r"\s?[-_#]?\s?")
_MOST_WORDS = 3

Key = tuple[str | int, ...]


class AssetIds:
    """Only ids with both letters and digits: the others could be any word or number, and need the tagger's cues."""

    def __init__(self, assets: Sequence[Asset]) -> None:
        self._assets: dict[Key, list[Asset]] = defaultdict(list)
        self._joined: dict[Key, list[Asset]] = defaultdict(list)  # U-7-1 typed as u71
        self._shapes: set[str] = set()
        self._most_digits: dict[Key, int] = {}  # for each family of ids, such as VM-
        for asset in assets:
            id = fold(asset.id)
            if id.isascii() and {type(piece) for piece in _key(id)} == {str, int}:
                self._assets[_key(id)].append(asset)
                if (joined := _key(re.sub("[^a-z0-9]", "", id))) != _key(id):
                    self._joined[joined].append(asset)
                self._shapes.add(_shape(id))
                self._most_digits[_family(id)] = max(_digits(id), self._most_digits.get(_family(id), 0))

    def find(self, text: str, folded: str) -> Iterator[tuple[int, int, tuple[Asset, ...]]]:
        words = [word.span() for word in _WORD.finditer(folded)] if self._assets else []
        for first, (start, _) in enumerate(words):
            for last in range(first, min(first + _MOST_WORDS, len(words))):
                end = words[last][1]
                if last > first and not _GAP.fullmatch(folded, words[last - 1][1], words[last][0]):
                    break
                if last > first and (_COUNTING.match(folded, end) or text[start : start + 2] in ("a ", "I ", "i ")):
                    continue
                if found := self._assets.get(key := _key(folded[start:end])) or self._joined.get(key):
                    yield start, end, tuple(found)
                elif self._could_be_one(text[start:end], folded[start:end]):
                    yield start, end, ()

    def _could_be_one(self, typed: str, folded: str) -> bool:
        if _digits(folded) == 0:
            return False
        # "Q3" and "top-10" have the shape of some site's ids, and yet are words.
        is_marked = "-" in folded or sum(map(str.isalpha, folded)) > 1
        if _digits(folded) <= self._most_digits.get(_family(folded), -1) + 1:
            return is_marked or _shape(folded) in self._shapes
        return "-" in folded and _shape(folded) in self._shapes and (typed.isupper() or len(str(_key(folded)[0])) < 3)


def _key(id: str) -> Key:
    return tuple(int(piece) if piece.isdigit() else piece for piece in _PIECE.findall(_BETWEEN_LETTERS.sub("", id)))


def _family(id: str) -> Key:
    return tuple(0 if isinstance(piece, int) else piece for piece in _key(id))


def _shape(id: str) -> str:
    return re.sub("[a-z]", "a", re.sub("[0-9]", "0", id))


def _digits(id: str) -> int:
    return sum(map(str.isdigit, id))
