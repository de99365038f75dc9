"""English text into tokens: the longest known phrase at each word, whatever its inflection."""

from functools import lru_cache
from typing import NamedTuple

from nlu_models.cues import cue_set
from nlu_models.stemming import stem
from nlu_models.tagging.spelling import Speller, base_forms
from nlu_models.tagging.token import NO_SENSES, Token, likeliest
from nlu_models.terms import ATOM, Senses, Terms

_VERBS = frozenset({"failure", "function", "repair", "check", "unable"})


class _Meaning(NamedTuple):
    kind: str
    concepts: tuple[str, ...]
    senses: Senses
    ending: str


class _Word(NamedTuple):
    text: str
    stems: tuple[str, ...]  # none for punctuation
    bases: tuple[tuple[str, str], ...]  # each word of the lexicon that this may be a form of, with the ending
    meaning: _Meaning
    opens_phrase: bool


class EnglishReader:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._speller = Speller(terms)
        self._known_words = self._speller.known_words
        self._openings: set[str] = set()
        for term in terms.senses:
            words = term.split(" ")
            for count in range(1, len(words)):
                self._openings.add(" ".join(words[:count]))
        self._spell_out = lru_cache(maxsize=50_000)(self._words_of)

    def read(self, folded: str, start: int, end: int) -> list[Token]:
        atoms = [
            (word, match.start() + first, match.start() + last)
            for match in ATOM.finditer(folded, start, end)
            for word, first, last in self._spell_out(match[0])
        ]
        if "." in folded:
            atoms = [atom for index, atom in enumerate(atoms) if not _shortens(folded, atoms, index)]
        words = [atom[0] for atom in atoms]
        tokens = []
        index = 0
        while index < len(words):
            word, start, end = atoms[index]
            text, stems, meaning = word.text, word.stems, word.meaning
            following = index + 1
            if word.opens_phrase and (phrase := self._longest_phrase(words, index)):
                following, meaning = phrase
                end = atoms[following - 1][2]
                text = folded[start:end]
                stems = tuple(stem for word in words[index:following] for stem in word.stems)
            tokens.append(Token(start, end, text, meaning[0], meaning[1], meaning[2], stems, meaning[3]))
            index = following
        return tokens

    def _longest_phrase(self, words: list[_Word], first: int) -> tuple[int, _Meaning] | None:
        longest = None
        openings = list(words[first].bases)
        for index in range(first + 1, len(words)):
            phrases = [
                (f"{opening} {base}", earlier if len(earlier) > len(ending) else ending)
                for opening, earlier in openings
                for base, ending in words[index].bases
            ]
            if meaning := self._meaning(phrases):
                longest = index + 1, meaning
            if not (openings := [phrase for phrase in phrases if phrase[0] in self._openings]):
                break
        return longest

    def _meaning(self, readings: list[tuple[str, str]]) -> _Meaning | None:
        senses: Senses = {}
        name = inflection = ""
        for term, ending in readings:
            for kind, concept in self._terms.senses.get(term, NO_SENSES).items():
                if _inflects(kind, ending):
                    senses.setdefault(kind, concept)
                    name, inflection = name or term, ending or inflection
        return _Meaning(*likeliest(senses, name), senses, inflection) if senses else None

    def _words_of(self, atom: str) -> tuple[tuple[_Word, int, int], ...]:
        """Each with where in the atom it starts and ends."""
        words: list[tuple[_Word, int, int]] = []
        start = 0
        for meant, length in self._speller.mend(atom):
            words += [(self._word(word), start, start + length) for word in self._in_full(meant)]
            start += length
        return tuple(words)

    def _in_full(self, word: str) -> tuple[str, ...]:
        abbreviations = self._terms.abbreviations
        is_plural = len(word) > 3 and word[-1] == "s" and word not in self._known_words
        return abbreviations.get(word) or (is_plural and abbreviations.get(word[:-1])) or (word,)

    def _word(self, text: str) -> _Word:
        forms = base_forms(text)
        bases = [form for form in forms if form[0] in self._known_words]
        stems = (stem(text),) if text[0].isalnum() else ()
        meaning = self._meaning(bases) or self._done_again(forms) or _guess(text, stems, forms[-1][1])
        return _Word(text, stems, tuple(bases), meaning, any(base in self._openings for base, _ in bases))

    def _done_again(self, forms: list[tuple[str, str]]) -> _Meaning | None:
        """Workshops coin verbs freely: "rebushed", "relamped", "repolished"."""
        for base, ending in forms:
            senses = self._terms.senses.get(base[2:], NO_SENSES)
            if ending == "ed" and base.startswith("re") and len(base) > 5 and ("part" in senses or "repair" in senses):
                return _Meaning("repair", (senses.get("repair", base),), NO_SENSES, ending)
        return None


def _shortens(folded: str, atoms: list[tuple[_Word, int, int]], index: int) -> bool:
    """The full stop inside a name: "cyl. hose"."""
    if atoms[index][0].text != "." or not 0 < index < len(atoms) - 1:
        return False
    _, start, end = atoms[index - 1]
    return folded[start:end] in cue_set("shortened") and atoms[index + 1][0].meaning.kind in ("part", "signal")


def _inflects(kind: str, ending: str) -> bool:
    if ending == "s":
        return kind not in ("determiner", "conjunction", "preposition", "no", "not", "state", "adverb", "normal")
    return not ending or kind in _VERBS or kind == "plain"


def _guess(word: str, stems: tuple[str, ...], ending: str) -> _Meaning:
    if not stems:
        kind = "mark"
    elif not word.isalpha():
        kind = "number" if any(map(str.isdigit, word)) else "plain"
    elif word.endswith("ly"):
        kind = "adverb"
    else:
        kind = "verb" if ending in ("ed", "ing") else "noun"
    return _Meaning(kind, (_singular(word) if ending == "s" else word,), NO_SENSES, ending)


def _singular(plural: str) -> str:
    if plural.endswith("ies"):
        return plural[:-3] + "y"
    return plural[:-2] if plural.endswith(("sses", "xes", "ches", "shes")) else plural[:-1]
