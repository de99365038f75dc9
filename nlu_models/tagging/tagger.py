"""Finds the words and spans of a text. What belongs with what is the recombiner's job."""

import re
from collections.abc import Iterator
from operator import attrgetter
from typing import cast

from nlu_models.annotation import Label, Span
from nlu_models.normalise import HAN, fold
from nlu_models.tagging.chinese import ChineseReader
from nlu_models.tagging.english import EnglishReader
from nlu_models.tagging.failures import join_failures
from nlu_models.tagging.identifiers import Identifiers
from nlu_models.tagging.numbers import find_numbers
from nlu_models.tagging.parts import find_parts
from nlu_models.tagging.senses import settle_senses
from nlu_models.tagging.token import EDGE, NO_SENSES, NOUNS, Token
from nlu_models.terms import Terms
from nlu_models.vocabulary import Vocabulary

_HAN_RUN = re.compile(f"[{HAN}]+(?: [{HAN}]+)*")
_ID = re.compile(r"[a-z]{1,2}|[a-z]*[-_ .]?[0-9][-_ .a-z0-9]*|[a-z0-9]+(?:[-_][a-z0-9]+)+")
_SPANS_AS_THEY_ARE = frozenset({"failure", "repair", "check", "position"})
_LONGEST_SITE_PART = 5
_SITE_PART_WORDS = NOUNS | {"verb", "function", "position"}
_START = attrgetter("start")


class Tagger:
    def __init__(self, terms: Terms, vocabulary: Vocabulary) -> None:
        self._terms = terms
        self._identifiers = Identifiers(vocabulary, terms)
        self._english = EnglishReader(terms)
        self._chinese = ChineseReader(terms)
        self._site_parts = frozenset(filter(None, map(self._site_part, vocabulary.parts)))

    def tag(self, text: str) -> tuple[tuple[str, ...], list[Span]]:
        """The words, and the spans in order. A position or an asset's name may lie inside a part."""
        folded = fold(text)
        identifiers = self._identifiers.find(text, folded)
        tokens = self._tokens(folded, identifiers)
        words = tuple([word for token in tokens for word in token.words])
        spans = _on_word_edges(identifiers, tokens) if identifiers else []
        if self._site_parts:
            self._mark_site_parts(tokens)
        tokens = join_failures([EDGE, *tokens, EDGE, EDGE], self._terms)
        settle_senses(tokens)
        spans += find_parts(text, tokens)
        for token in tokens:
            if token.kind in _SPANS_AS_THEY_ARE:
                start, end = token.start, token.end
                spans.append(Span(start, end, cast(Label, token.kind), text[start:end], token.concepts))
        return words, sorted(spans, key=_START)

    def _tokens(self, folded: str, identifiers: list[Span]) -> list[Token]:
        fixed = [
            Token(
                span.start, span.end, span.concepts[0], span.label, span.concepts, NO_SENSES, (fold(span.concepts[0]),)
            )
            for span in identifiers
            # An asset's name, unlike its id, is read as words too: 3号水泵漏水 is about a pump.
            if span.label != "asset" or _ID.fullmatch(folded, span.start, span.end)
        ]
        if not folded.isascii():
            fixed += self._chinese.mixed_terms(folded)
        fixed += find_numbers(folded)
        tokens: list[Token] = []
        position = 0
        for token in sorted(fixed, key=_START):
            if token.start >= position:
                tokens += self._read(folded, position, token.start)
                tokens.append(token)
                position = token.end
        tokens += self._read(folded, position, len(folded))
        return tokens

    def _read(self, folded: str, start: int, end: int) -> Iterator[Token]:
        for run in _HAN_RUN.finditer(folded, start, end):
            if start < run.start():
                yield from self._english.read(folded, start, run.start())
            yield from self._chinese.read(folded, *run.span())
            start = run.end()
        if start < end:
            yield from self._english.read(folded, start, end)

    def _site_part(self, name: str) -> tuple[str, ...]:
        tokens = self._tokens(fold(name), [])
        if len(tokens) > _LONGEST_SITE_PART or not all(token.kind in _SITE_PART_WORDS for token in tokens):
            return ()
        return tuple(word for token in tokens for word in token.words)

    def _mark_site_parts(self, tokens: list[Token]) -> None:
        """A name from the log's parts column is a part anywhere. Its words keep their concepts, so synonyms meet."""
        for first in range(len(tokens)):
            words: tuple[str, ...] = ()
            for last in range(first, min(first + _LONGEST_SITE_PART, len(tokens))):
                if tokens[last].kind not in _SITE_PART_WORDS:
                    break
                words += tokens[last].words
                if words in self._site_parts:
                    for token in tokens[first : last + 1]:
                        if token.kind not in ("part", "signal", "position"):
                            token.read_as("part")


def _on_word_edges(identifiers: list[Span], tokens: list[Token]) -> list[Span]:
    """An asset called 行车 is not in 自行车."""
    starts, ends = {token.start for token in tokens}, {token.end for token in tokens}
    return [span for span in identifiers if span.start in starts and span.end in ends]
