"""One wording of a symptom, check, cause or repair, reduced to what it means."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from graph.model import Kind, Subject
from graph.wording import content_words, head_noun, without
from nlu_models.analyser import Analyser
from nlu_models.annotation import NO_FAULT, Annotation, Fault, Span
from nlu_models.cues import cue_set

SUBJECT_LABELS = ("part", "signal")
_ACTION_LABELS = ("failure", "repair", "check", "code")
# What joins two positions goes with them: "left and right", 左、右.
_BETWEEN_POSITIONS = re.compile(r"(?:[\s,，、&/+和与及-]|and|or)*", re.IGNORECASE)
_DANGLING = re.compile(r"[(（]\s*[)）]|\s(?:on|at|in|of|from|to)(?:\sthe)?\s*$|\s(?=[,，])", re.IGNORECASE)
_LOOSE_ENDS = re.compile(r"^[\s,，、&/-]+|[\s,，、&/-]+$")


@dataclass(frozen=True)
class Meaning:
    kind: Kind
    action: frozenset[str]  # failures, verbs and codes
    part: frozenset[str] = frozenset()  # the concepts of the main part or signal
    words: frozenset[str] = frozenset()  # all else that is said, positions aside
    head: str = ""  # what kind of part it is: "valve"
    sort: str = field(default="", compare=False)  # what sort of that kind, where the lexicon knows: "relief valve"

    @cached_property
    def key(self) -> str:
        sets = (self.action, {self.head}, self.part - {self.head}, self.words)
        return ":".join([self.kind, *("+".join(sorted(terms)) for terms in sets)])

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.action | self.part | self.words


@dataclass(frozen=True, slots=True)
class Phrase:
    meaning: Meaning
    text: str  # the case's own words; empty for a cause known only by its repair
    name: str  # the same without positions
    about: tuple[Subject, ...] = ()


class Phraser:
    def __init__(self, analyser: Analyser) -> None:
        self._analyser = analyser

    def meaning(self, kind: Kind, action: Iterable[str], part: Span | None, words: Iterable[str] = ()) -> Meaning:
        if not part:
            return Meaning(kind, frozenset(action), words=frozenset(words))
        heads = [head_noun(concept, self._analyser) for concept in part.concepts]
        terms = frozenset((*part.concepts, *heads))
        sort = part.concepts[-1] if part.concepts[-1] != heads[-1] else ""
        if not sort and heads[-1] in cue_set("vague part") and len(heads) > 1:
            sort = " ".join(part.concepts[-2:])  # a brake system is no steering system
        return Meaning(kind, frozenset(action), terms, frozenset(words) - terms, heads[-1], sort)

    def implied_cause(self, repair: Meaning) -> Meaning:
        action = frozenset(self._analyser.mended_failure(verb) or verb for verb in repair.action)
        return replace(repair, kind="cause", action=action)

    def head(self, part: Span) -> str:
        return head_noun(part.concepts[-1], self._analyser)

    def unplaced(self, text: str) -> str:
        return unplaced(self._analyser.annotate(text))

    def fault_within(self, repair: Annotation) -> Annotation | None:
        """The "leaking boom hose" of "replace leaking boom hose"."""
        spans = [span for fault in real_faults(repair) for span in (fault.part, fault.failure) if span]
        if not spans:
            return None
        start, end = min(span.start for span in spans), max(span.end for span in spans)
        next_job = min((job.verb.start for job in repair.jobs if job.verb.start >= end), default=len(repair.text))
        end = max(span.end for span in repair.spans if span.end <= max(end, next_job))
        within = self._analyser.annotate(repair.text[start:end])
        return within if real_faults(within) else None

    def whole(self, kind: Kind, clauses: Sequence[Annotation]) -> Phrase:
        """Every word counts. The first clause says what it is, and the others add detail."""
        first = clauses[0]
        faults = [fault for fault in first.faults if not fault.negated]
        parts = [fault.part for fault in faults if fault.part and fault.failure == faults[0].failure][-1:]
        parts = parts or [span for span in first.spans if span.label in SUBJECT_LABELS][-1:]
        action = {term for span in first.spans if span.label in _ACTION_LABELS for term in _terms(span)}
        words = {word for said in clauses for word in self._words(said)} - action
        meaning = self.meaning(kind, action, parts[0] if parts else None, words)
        if not meaning.terms:
            meaning = Meaning(kind, frozenset([first.text.casefold()]))
        return Phrase(
            meaning, joined([said.text for said in clauses]), joined([*map(unplaced, clauses)]), subjects(parts)
        )

    def _words(self, said: Annotation) -> list[str]:
        loose = self._analyser.annotate(without(said, said.spans)).words
        return [
            *content_words(loose),
            *(term for span in said.spans if span.label != "position" for term in _terms(span)),
        ]


def _terms(span: Span) -> Iterable[str]:
    return (f"not {concept}" for concept in span.concepts) if span.negated else span.concepts


def real_faults(said: Annotation) -> list[Fault]:
    return [fault for fault in said.faults if not fault.negated and fault.failure.concepts != (NO_FAULT,)]


def is_vague(part: Span) -> bool:
    return cue_set("vague part").issuperset(part.concepts)


def subjects(spans: Iterable[Span | None]) -> tuple[Subject, ...]:
    found = (
        Subject("signal" if span.label == "signal" else "part", " ".join(span.concepts), span.text)
        for span in spans
        if span
    )
    return tuple({(subject.kind, subject.key): subject for subject in found}.values())


def unplaced(said: Annotation) -> str:
    """The text without "left" or "#2": a position belongs to one case, not to what its cases have in common."""
    positions: list[Span] = []
    for span in said.spans:
        if span.label == "position":
            is_listed = positions and _BETWEEN_POSITIONS.fullmatch(said.text, positions[-1].end, span.start)
            positions.append(replace(span, start=positions[-1].end) if is_listed else span)
    if not positions:
        return said.text
    bare = _DANGLING.sub("", " ".join(without(said, positions, filler="").split()))
    return _LOOSE_ENDS.sub("", bare) or said.text


def joined(texts: Sequence[str]) -> str:
    return (", " if texts[0].isascii() else "，").join(texts)
