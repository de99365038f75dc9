"""A column that names the failed part, beside cells that say only "worn" and "replaced"."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from graph.case import ORIGINALS, Case
from graph.reading.column import Column
from graph.reading.headers import meanings
from nlu_models.analyser import get_default_analyser
from nlu_models.annotation import NO_FAULT, Annotation
from nlu_models.normalise import fold

_LONGEST = 40  # characters; a longer cell speaks for itself
_REMEMBERED = 20_000


class Completer:
    """Writes the part into cells that name none. Others are left alone, as it may be as vague as "hydraulics"."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._fields = {column.header: column.field for column in columns}

    def completed(self, case: Case) -> Case:
        part = next((cell for header, cell in case.other if self._holds_part(header)), "")
        if not part or len(part) > _LONGEST:
            return case
        # A bare "replaced" means the part that the cause names, if it names one.
        cause_has_part = len(case.cause) > _LONGEST or _names_part(self._annotate(case.cause))
        texts: dict[str, Any] = {
            "symptom": self._symptom(case.symptom, part),
            "cause": self._cause(case.cause, part),
            "repair": case.repair if cause_has_part else self._repair(case.repair, part),
        }
        originals = [
            (header, getattr(case, field))
            for header, field in ORIGINALS.items()
            if texts[field] != getattr(case, field)
        ]
        return replace(case, **texts, other=(*case.other, *originals))

    @cached_property
    def _annotate(self) -> Callable[[str], Annotation]:
        return lru_cache(_REMEMBERED)(get_default_analyser().annotate)

    def _holds_part(self, header: str) -> bool:
        if header not in self._fields:  # the column of an earlier export
            self._fields[header] = next((meaning.field for meaning in meanings(header)), "")
        return self._fields[header] == "failed_part"

    def _symptom(self, cell: str, part: str) -> str:
        """Only a lone failure, since what was seen need not be of the part that turned out to have failed."""
        said = self._without_part(cell, part)
        return self._cause(cell, part) if said and [span.text for span in said.spans] == [cell] else cell

    def _cause(self, cell: str, part: str) -> str:
        said = self._without_part(cell, part)
        failures = [fault.failure for fault in said.faults if not fault.negated] if said else []
        return _joined(part, cell) if failures and NO_FAULT not in failures[0].concepts else cell

    def _repair(self, cell: str, part: str) -> str:
        said = self._without_part(cell, part)
        verbs = [span for span in said.spans if span.label == "repair" and not span.negated] if said else []
        return _joined(cell[: verbs[0].end], part) + cell[verbs[0].end :] if verbs else cell

    def _without_part(self, cell: str, part: str) -> Annotation | None:
        if len(cell) > _LONGEST or fold(part) in fold(cell):
            return None
        said = self._annotate(cell)
        return None if _names_part(said) else said


def _names_part(said: Annotation) -> bool:
    return any(span.label in ("part", "signal") for span in said.spans)


def _joined(first: str, second: str) -> str:
    return f"{first} {second}" if first[-1].isascii() or second[0].isascii() else first + second
