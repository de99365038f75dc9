"""Labelled texts that nobody labelled: the rule tagger and the log's own columns are the teachers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from graph.building.findings import Examiner
from graph.case import StoredCase
from graph.learned.categories import description
from graph.learned.roles import LEARNED_ROLES, is_narrative
from graph.learned.spans import OWN_LABELS
from nlu_models.analyser import Analyser
from nlu_models.annotation import Annotation, Clause, Role
from nlu_models.serving.prediction import Entity
from nlu_models.tidy import tidy
from nlu_models.training.examples import Example

# Bounds the time that training takes, whatever the size of the log. The latest cases are used.
MOST_CASES = 4000
MOST_TEXTS = 4000


class Teacher:
    def __init__(self, cases: Sequence[StoredCase], analyser: Analyser, examiner: Examiner) -> None:
        self._cases = cases[: -MOST_CASES - 1 : -1]
        self._analyser, self._examiner = analyser, examiner
        self._cells = [cell for stored in self._cases for cell in self._read(stored)]

    def spans_and_categories(self, corrections: Sequence[Example]) -> list[Example]:
        """People's corrections replace the rules' spans."""
        examples: dict[str, Example] = {}
        if len({stored.case.category for stored in self._cases} - {""}) > 1:
            for stored in self._cases:
                if stored.case.category and (text := description(stored, self._examiner)):
                    examples.setdefault(
                        text, Example(text, _entities(self._analyser.annotate(text)), stored.case.category)
                    )
        for said in (clause.annotation for clauses, _ in self._cells for clause in clauses):
            if len(examples) < MOST_TEXTS and (entities := _entities(said)):
                examples.setdefault(said.text, Example(said.text, entities))
        for corrected in corrections:
            examples[corrected.text] = replace(examples.get(corrected.text, corrected), entities=corrected.entities)
        return list(examples.values())

    def roles(self) -> list[Example]:
        """Each clause with the role that its column, its heading or its words give it. None without narratives."""
        if not any(is_narrative(clauses, column) for clauses, column in self._cells):
            return []
        clauses = (clause for clauses, _ in self._cells for clause in clauses if clause.role in LEARNED_ROLES)
        return list(dict.fromkeys(Example(c.annotation.text, category=c.role) for c in clauses))[:MOST_TEXTS]

    def _read(self, stored: StoredCase) -> Iterator[tuple[list[Clause], Role | None]]:
        cells: list[tuple[str, Role | None]] = [(getattr(stored.case, role), role) for role in LEARNED_ROLES]
        for text, column in (*cells, (stored.case.narrative, None)):
            if text:
                yield self._analyser.clauses(tidy(text), column), column


def _entities(said: Annotation) -> tuple[Entity, ...] | None:
    """None where the rules found no whole fault or job: they have likely missed something, and would teach that."""
    if not any(fault.part for fault in said.faults) and not any(job.part for job in said.jobs):
        return None
    return tuple(Entity(span.start, span.end, span.label) for span in said.spans if span.label in OWN_LABELS)
