"""What a technician could be asked about a case, with yes or no for an answer."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from graph.building.phrases import Phrase, is_vague, real_faults
from graph.building.symptoms import fault_name
from nlu_models.annotation import FAULTY, Annotation
from nlu_models.cues import cue_set

SignKind = Literal["fault", "part", "failure", "check", "cause", "culprit", "model"]
# These take work to find out. The others are what anyone at the machine can see.
CHECKS = ("check", "cause", "culprit")
# These are what a case's cause is, so all its cases have them.
FINDINGS = ("cause", "culprit")
_INNER = ("level", "contact", "coil", "spool", "impeller", "element", "bearing", "winding", "tube", "fin")


class Sign(NamedTuple):
    kind: SignKind
    concept: str
    words: str  # the log's own


def symptom_signs(described: Sequence[Annotation]) -> Iterator[Sign]:
    for said in described:
        for fault in real_faults(said):
            failure, part = fault.failure, fault.part if fault.part and not is_vague(fault.part) else None
            if failure.concepts != (FAULTY,):
                yield Sign("failure", failure.concepts[-1], failure.text)
            if part:
                yield Sign("part", part.concepts[-1], part.text)
                yield Sign("fault", f"{part.concepts[-1]}/{failure.concepts[-1]}", fault_name(fault))


def denied_signs(described: Sequence[Annotation]) -> Iterator[Sign]:
    for said in described:
        for fault in said.faults:
            if fault.negated:
                failure = fault.failure.concepts[-1]
                yield Sign("failure", failure, fault.failure.text)
                if fault.part:
                    yield Sign("fault", f"{fault.part.concepts[-1]}/{failure}", fault_name(fault))
                    yield Sign("culprit", " ".join(fault.part.concepts), fault.part.text)


def is_same_part(one: str, other: str) -> bool:
    """ "The cooler" may be the oil cooler, but "the oil" is not."""
    return f" {one}".endswith(f" {other}") or f" {other}".endswith(f" {one}")


def clears(sound: str, part: str) -> bool:
    """A sound contactor has sound contacts. A sound battery may still have a loose terminal."""
    whole, _, piece = part.rpartition(" ")
    return is_same_part(sound, part) or (piece in _INNER and is_same_part(sound, whole))


def check_signs(checks: Sequence[Annotation]) -> Iterator[Sign]:
    """Only what a check found: that one was made says nothing of the cause."""
    return (sign._replace(kind="check") for sign in symptom_signs(checks) if sign.kind == "fault")


def cause_signs(cause: Phrase, node: str) -> Iterator[Sign]:
    """What turned out to be wrong, which a technician can go and look for."""
    if cause.name:
        yield Sign("cause", node, cause.name)
    for subject in cause.about[:1]:
        if subject.key not in cue_set("vague part"):
            yield Sign("culprit", subject.key, subject.name)
