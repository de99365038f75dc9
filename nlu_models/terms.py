"""The lexicon files and a site's vocabulary, as one table from a term to its senses."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from nlu_models.cues import LEXICON_FOLDER, cue_words, data_lines, split_names
from nlu_models.normalise import HAN, fold
from nlu_models.vocabulary import SiteTerm

# Each kind of word that a term can be, with its concept as that kind: "seal" is both a part and a repair.
Senses = dict[str, str]

# A word, a number, a short form such as "l/h" or "r&r", or one mark. A hyphen inside a word counts as a space.
ATOM = re.compile(
    r"[a-z][/&][a-z](?![a-z0-9/])|w/(?= )|[a-zß-ÿ]+(?:'(?!s)[a-z]{1,2})?(?![a-z0-9])"
    r"|'s(?![a-z])|[a-z0-9]+(?:[-./:][0-9][a-z0-9]*)*|(?<![a-z0-9])-|-(?![a-z0-9])|[^ \t-]"
)

_HAS_HAN = re.compile(f"[{HAN}]")
_FILES = {
    "parts*.txt": "part",
    "heads.txt": "part",
    "signals.txt": "signal",
    "failures.txt": "failure",
    "states.txt": "state",
    "functions.txt": "function",
    "repairs.txt": "repair",
    "checks.txt": "check",
    "positions.txt": "position",
}
# The cues that the tagger meets as words. The others are looked for in running text.
_WORD_CUES = (
    *("determiner", "copula", "adverb", "conjunction", "preposition", "plain", "normal"),
    *("no", "not", "unable", "unable after", "machine", "whole", "fluid", "suffix", "naming", "watcher"),
    *("about", "vague", "asking"),
)


@dataclass
class Terms:
    senses: dict[str, Senses] = field(default_factory=dict)
    abbreviations: dict[str, tuple[str, ...]] = field(default_factory=dict)
    broader: dict[str, str] = field(default_factory=dict)  # among parts and signals
    general_failure: dict[str, str] = field(default_factory=dict)  # "oil leak" to "leak"
    mended_failure: dict[str, str] = field(default_factory=dict)  # a repair, to the one failure that calls for it
    failure_to: dict[str, str] = field(default_factory=dict)  # a function, to the failure of not doing it

    def spell(self, name: str) -> str:
        """A folded name as it is looked up: English with single spaces and abbreviations spelt out."""
        if not name.isascii() and _HAS_HAN.search(name):
            return name
        atoms = [name] if name.isalpha() else ATOM.findall(name)
        return " ".join([word for atom in atoms for word in self.abbreviations.get(atom, (atom,))])

    def add(self, kind: str, concept: str, names: Iterable[str]) -> None:
        for name in names:
            self.senses.setdefault(self.spell(name), {}).setdefault(kind, concept)

    def kinds(self, concept: str) -> tuple[str, ...]:
        chain = [concept]
        while (broader := self.broader.get(chain[-1])) and broader not in chain:
            chain.append(broader)
        return tuple(chain[1:])


@lru_cache(4)
def load_terms(site_terms: tuple[SiteTerm, ...]) -> Terms:
    """Its callers share the result, and only read it."""
    terms = Terms()
    abbreviations = _abbreviations(site_terms)
    for short, full in abbreviations.items():
        if short.isascii() and ATOM.fullmatch(short):
            terms.abbreviations[short] = tuple(full.split())
    for pattern, kind in _FILES.items():
        for path in sorted(LEXICON_FOLDER.glob(pattern)):
            for line in data_lines(path):
                _add_line(terms, kind, line)
    for cue in _WORD_CUES:
        for word in cue_words()[cue]:
            terms.add(cue, word, [word])
    for term in site_terms:
        if term.kind != "abbreviation":
            _add_site_term(terms, term)
    for short, full in abbreviations.items():
        # One of several words, or in Chinese, cannot be spelt out word by word, so it becomes a synonym.
        if short not in terms.abbreviations and (senses := terms.senses.get(terms.spell(full))):
            terms.senses[terms.spell(short)] = senses
    return terms


def lexicon() -> Terms:
    """Without any site's own words."""
    return load_terms(())


def _abbreviations(site_terms: Iterable[SiteTerm]) -> dict[str, str]:
    abbreviations = {}
    for line in data_lines(LEXICON_FOLDER / "abbreviations.txt"):
        full, _, shorts = line.partition(":")
        abbreviations.update(dict.fromkeys(split_names(shorts), full))
    for term in site_terms:
        if term.kind == "abbreviation":
            abbreviations.update(dict.fromkeys(map(fold, term.synonyms), fold(term.name)))
        else:
            for name in (term.name, *term.synonyms):
                abbreviations.pop(fold(name), None)
    return abbreviations


def _add_line(terms: Terms, kind: str, line: str) -> None:
    english, chinese, related, *_ = [*line.split("|"), "", ""]
    names = split_names(english) + split_names(chinese)
    # An abbreviation keeps its one meaning: spelt out, "flt" for a forklift would make every flight one.
    terms.add(kind, names[0], [name for name in names if name not in terms.abbreviations])
    related = related.strip()
    if kind == "function":
        terms.failure_to[names[0]] = related or f"no {names[0]}"
    elif related and kind == "repair":
        terms.mended_failure[names[0]] = related
    elif related:
        (terms.general_failure if kind == "failure" else terms.broader)[names[0]] = related


def _add_site_term(terms: Terms, term: SiteTerm) -> None:
    """The site's names take this meaning alone, and join the lexicon's concept if it has the first of them."""
    names = [terms.spell(fold(name)) for name in (term.name, *term.synonyms)]
    known = terms.senses.get(names[0], {})
    concept = known.get(term.kind, names[0])
    for name in names[1:] if term.kind in known else names:
        terms.senses[name] = {term.kind: concept}
