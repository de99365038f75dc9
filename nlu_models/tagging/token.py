"""A word or term on its way to becoming a span."""

from dataclasses import dataclass

from nlu_models.terms import Senses

NO_SENSES: Senses = {}
# What a part's name is made of. A "noun" is a word that the lexicon lacks.
NOUNS = frozenset({"part", "signal", "noun"})

# A term with several senses starts as the first of these; its neighbours may then change that.
_LIKELIEST = (
    *("determiner", "copula", "conjunction", "unable", "not", "no", "failure", "unable after", "preposition"),
    *("state", "position", "repair", "check", "signal", "part", "normal", "adverb", "plain", "function"),
)


@dataclass(slots=True)
class Token:
    start: int
    end: int
    text: str  # folded
    kind: str  # a span's label, a cue's name, or "noun", "verb", "number" or "mark"
    concepts: tuple[str, ...]
    senses: Senses
    words: tuple[str, ...] = ()
    ending: str = ""  # the English inflection: "", "s", "ed" or "ing"
    chinese: bool = False

    def read_as(self, kind: str) -> None:
        self.kind = kind
        if kind in self.senses:
            self.concepts = (self.senses[kind],)

    def read_as_noun(self) -> None:
        self.read_as("signal" if "signal" in self.senses else "part" if "part" in self.senses else "noun")
        if self.kind == "noun" and not self.chinese:
            self.concepts = (self.text,)  # the "fire" of "fire pump" is not "ignite"


# Stands before the first token and after the last, so that every token has neighbours.
EDGE = Token(-1, -1, "", "mark", (), NO_SENSES)


def likeliest(senses: Senses, text: str) -> tuple[str, tuple[str, ...]]:
    """The kind and concepts that a term has until its neighbours say otherwise."""
    for kind in _LIKELIEST:
        if kind in senses:
            return kind, (senses[kind],)
    return "part" if "machine" in senses or "fluid" in senses else "noun", (text,)


def skip(tokens: list[Token], index: int, kinds: frozenset[str], step: int = 1) -> int:
    """The nearest token from this index on that is none of these kinds. It looks only a phrase's length away."""
    for _ in range(8):
        if tokens[index].kind not in kinds:
            break
        index += step
    return index
