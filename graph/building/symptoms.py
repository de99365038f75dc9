"""The symptoms of a case, from the clauses that describe it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from graph.building.phrases import Phrase, Phraser, subjects
from nlu_models.analyser import Analyser
from nlu_models.annotation import Annotation, Fault
from nlu_models.cues import any_cue
from nlu_models.normalise import fold

_SETTING = re.compile(rf"{any_cue('setting')}.*|.*(?:[时后中]|{any_cue('machine')})")


def symptom_phrases(phraser: Phraser, described: Sequence[Annotation]) -> Iterator[Phrase]:
    telling = [said for said in described if said.faults or not _is_setting(said)]
    for said in telling or described:
        if not said.faults:
            yield phraser.whole("symptom", [said])
        for fault in said.faults:
            if not fault.negated:
                meaning = phraser.meaning("symptom", fault.failure.concepts, fault.part)
                yield Phrase(meaning, said.text, phraser.unplaced(fault_name(fault)), subjects([fault.part]))


def fault_name(fault: Fault) -> str:
    spans = sorted(filter(None, (fault.part, fault.failure)), key=lambda span: span.start)
    return (" " if fault.failure.text.isascii() else "").join(span.text for span in spans)


def implied_fault(analyser: Analyser, order: Annotation) -> Annotation | None:
    """An order to "reseal the cylinder", with its verb read as the leak that it is for."""
    for job in order.jobs:
        if failure := analyser.mended_failure(job.verb.concepts[0]):
            span = replace(job.verb, label="failure", concepts=(failure,))
            spans = tuple(span if other == job.verb else other for other in order.spans)
            return replace(order, spans=spans, faults=(Fault(job.part, span),), jobs=())
    return None


def _is_setting(said: Annotation) -> bool:
    """Which machine it is, or when it happened."""
    if any(span.label == "code" for span in said.spans):
        return False
    names_machine = len(said.words) == 1 and any(span.label in ("asset", "model") for span in said.spans)
    return names_machine or bool(_SETTING.fullmatch(fold(said.text)))
