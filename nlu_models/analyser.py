"""Understands a text with no training: the lexicon and the site's vocabulary are all that it needs."""

from functools import cache

from nlu_models.annotation import Annotation, Clause, Role
from nlu_models.recombine import recombine
from nlu_models.tagging.tagger import Tagger
from nlu_models.terms import load_terms
from nlu_models.vocabulary import Vocabulary

_NO_VOCABULARY = Vocabulary()


class Analyser:
    def __init__(self, vocabulary: Vocabulary = _NO_VOCABULARY) -> None:
        self._terms = load_terms(vocabulary.terms)
        self._tagger = Tagger(self._terms, vocabulary)

    def annotate(self, text: str) -> Annotation:
        words, spans = self._tagger.tag(text)
        return Annotation(text, words, *recombine(text, spans))

    def clauses(self, text: str, column: Role | None = None) -> list[Clause]:
        """The pieces of a narrative, or of a cell whose column gives the role where the words do not."""
        from nlu_models.clauses import find_clauses  # slow to load, and answering has no use for it

        return find_clauses(text, column, self.annotate)

    def kinds(self, concept: str) -> tuple[str, ...]:
        """The broader concepts of a part, nearest first: a relief valve is a valve."""
        return self._terms.kinds(concept)

    def knows(self, word: str) -> bool:
        return word in self._terms.senses or word in self._terms.abbreviations

    def mended_failure(self, verb: str) -> str | None:
        """What a repair shows to have been wrong: whatever is resealed was leaking."""
        return self._terms.mended_failure.get(verb)


@cache
def get_default_analyser() -> Analyser:
    """Return the shared analyser that has the lexicon and no site vocabulary."""
    return Analyser()
