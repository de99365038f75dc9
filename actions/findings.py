"""What a message reports of the search for a cause: parts found sound, and work that did not help."""

import re
from dataclasses import dataclass

from actions.knowledge import Knowledge
from graph.building.phrases import SUBJECT_LABELS, is_vague
from nlu_models.annotation import FAULTY, Annotation
from nlu_models.normalise import HAN, fold

_LONGEST = 120  # of a message; a longer one is a report, where "ok" may be said of any moment
_PAUSE = re.compile(
    rf"[,;。!\n]|\.(?: |$)|\bbut\b|但是?|不过"
    rf"|(?<=[{HAN}]) +(?=[{HAN}])|(?=还是)| and (?=still\b)"
)
_OPENING = r"(?:(?:and|also|so|well|no|yes|i|we|i've|have|already|just|checked|the|my|our) |我|已经|查了|看了|检查了)*"
_IS_SOUND = re.compile(
    rf"{_OPENING}(?P<what>.+?)(?:(?:'s| is| are| was| were| looks?| seems?| checks?| tests?| reads?| all| also)*"
    r" (?:ok|okay|fine|good|normal|full|new)(?: too)?"
    r"|(?:[看查量测]过了?|[也都是很还]|看着)*(?:正常|没有?问题|没毛病|没事|没坏|好的|完好|够|满的|新换?的)[的了啊呀]?)"
)
_IS_NOT_IT = re.compile(rf"{_OPENING}(?:(?:it's |its |it is )?not the |不是)(?P<what>.+?)(?:的问题|的事)?")
_PERSISTS = re.compile(r"(?:(?:it's|its|it is|it|and) )*still\b|no (?:luck|change|better)\b|还是|仍然|依然|照样|没用$")


@dataclass(frozen=True, slots=True)
class Findings:
    sound: tuple[str, ...]  # the concepts of each part, joined
    rest: str  # all else that the message says


def findings_in(text: str, knowledge: Knowledge) -> Findings:
    sound: list[str] = []
    rest = []
    clauses = _clauses(text) if len(text) <= _LONGEST else []
    for clause in clauses:
        if part := _sound_part(clause, knowledge):
            sound.append(part)
        else:
            rest.append(clause)
    return Findings(tuple(sound), (", " if text.isascii() else "，").join(rest) if sound else text)


def worked_on_in_vain(text: str, fault: str, knowledge: Knowledge) -> tuple[str, ...]:
    """The cooler of "I cleaned the cooler, still trips", if what goes on is this fault and no other."""
    clauses = _clauses(text) if len(text) <= _LONGEST else []
    if len(clauses) < 2 or not _PERSISTS.match(fold(clauses[-1])):
        return ()
    if not _concepts(knowledge.annotate(clauses[-1])) <= _concepts(knowledge.annotate(fault)):
        return ()
    jobs = [job for clause in clauses[:-1] for job in knowledge.annotate(clause).jobs]
    return tuple(" ".join(job.part.concepts) for job in jobs if job.part)


def parts_named(said: Annotation) -> list[str]:
    return [" ".join(span.concepts) for span in said.spans if span.label in SUBJECT_LABELS and not is_vague(span)]


def _clauses(text: str) -> list[str]:
    cuts = [0, *(end for pause in _PAUSE.finditer(fold(text)) for end in pause.span()), len(text)]
    return [clause for start, end in zip(cuts[::2], cuts[1::2], strict=True) if (clause := text[start:end].strip())]


def _sound_part(clause: str, knowledge: Knowledge) -> str | None:
    """Only where the part is all that is spoken of: 热车后正常 clears nothing."""
    found = _IS_SOUND.fullmatch(fold(clause)) or _IS_NOT_IT.fullmatch(fold(clause))
    if not found:
        return None
    said = knowledge.annotate(found["what"])
    is_all = sum(len(span.text.replace(" ", "")) for span in said.spans) == len(said.text.replace(" ", ""))
    parts = parts_named(said)
    return parts[0] if is_all and len(parts) == 1 and not said.faults else None


def _concepts(said: Annotation) -> set[str]:
    return {concept for span in said.spans for concept in span.concepts} - {FAULTY}
