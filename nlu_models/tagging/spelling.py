"""English words that the lexicon lacks as they stand: inflected, mistyped, or run together."""

from collections.abc import Iterator
from functools import cached_property

from nlu_models.cues import cue_set
from nlu_models.tagging.token import NO_SENSES
from nlu_models.terms import Terms

_CORRECTED_LENGTHS = range(6, 25)
# With a letter more or less, a shorter word is too often another real one: "contract", "contact".
_LONG_WORD = 8
_SHORTEST_HALF = 4


class Speller:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self.known_words = {word for term in terms.senses for word in term.split(" ")}

    def mend(self, atom: str) -> list[tuple[str, int]]:
        """The word or two that were meant, each with the number of characters that it was typed with."""
        if self._is_known(atom) or len(atom) not in _CORRECTED_LENGTHS:
            return [(atom, len(atom))]
        if atom.isalpha() and (word := next(filter(self._is_known, _slips(atom)), None) or self._near_word(atom)):
            return [(word, len(atom))]
        for cut in range(len(atom) - 3, 0, -1):
            if self._run_together(atom[:cut], atom[cut:]):
                return [(atom[:cut], cut), (atom[cut:], len(atom) - cut)]
        return [(atom, len(atom))]

    def _is_known(self, word: str) -> bool:
        return word in self._terms.abbreviations or any(base in self.known_words for base, _ in base_forms(word))

    def _near_word(self, typed: str) -> str | None:
        longer = self._long_words
        return longer.get(typed) or next((word for word in _shortenings(typed) if longer.get(word) == word), None)

    @cached_property
    def _long_words(self) -> dict[str, str]:
        """Each long word, as it is and with a letter left out, to the word itself."""
        verbs = [term for term, senses in self._terms.senses.items() if "repair" in senses or "check" in senses]
        past = [verb.removesuffix("e") + "ed" for verb in verbs if verb.isascii() and verb.isalpha()]
        words = sorted(word for word in self.known_words if len(word) >= _LONG_WORD and word.isascii())
        words += [verb for verb in past if len(verb) >= _LONG_WORD or verb in cue_set("common verb")]
        return {short: word for word in words for short in _shortenings(word)} | {word: word for word in words}

    def _run_together(self, first: str, second: str) -> bool:
        joiners = cue_set("run together")
        if first.isdigit():
            return len(second) >= _SHORTEST_HALF and self._has_sense(second, "part", "failure")
        if len(first) < 3 or not self._is_known(first):
            return False
        if first in joiners or second in joiners:
            return self._is_known(second)
        if min(len(first), len(second)) < _SHORTEST_HALF:
            return False
        if first.endswith("ed") and self._has_sense(first, "repair", "check"):
            return True
        return self._has_sense(first, "part") and self._has_sense(second, "part", "failure", "repair")

    def _has_sense(self, word: str, *kinds: str) -> bool:
        senses = self._terms.senses
        return any(kind in senses.get(base, NO_SENSES) for base, _ in base_forms(word) for kind in kinds)


def _slips(word: str) -> Iterator[str]:
    """Those that seldom make another real word: two letters swapped, one doubled or not."""
    for index in range(1, len(word) - 1):
        head, first, second, tail = word[:index], word[index], word[index + 1], word[index + 2 :]
        yield head + second + first + tail
        yield head + first + tail if first == second else head + first + first + second + tail


def _shortenings(word: str) -> Iterator[str]:
    """Both ends stay, since they tell real words apart: "trailing", "railing"."""
    return (word[:index] + word[index + 1 :] for index in range(2, len(word) - 1))


def base_forms(word: str) -> list[tuple[str, str]]:
    """The word itself, then whatever it could be a regular inflection of."""
    forms = [(word, "")]
    if word.endswith(("ies", "ied")):
        forms.append((word[:-3] + "y", "s" if word[-1] == "s" else "ed"))
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        forms.append((word[:-1], "s"))
        if word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
            forms.append((word[:-2], "s"))
    for ending in ("ed", "ing"):
        root = word.removesuffix(ending)
        if root != word and len(root) > 1 and not word.endswith("eed"):
            forms += [(root + "e", ending), (root, ending)]
            if root[-1] == root[-2]:
                forms.append((root[:-1], ending))
    return forms
