"""What the graph says in reply to a question."""

from dataclasses import dataclass

from graph.building.signs import Sign
from graph.case import Code, StoredCase
from nlu_models.annotation import Annotation
from nlu_models.serving.prediction import Prediction


@dataclass(frozen=True, slots=True)
class Held:
    held: int
    judged: int  # leaves out repairs that are too recent to tell
    in_vain: int  # times that someone reported trying it to no effect


@dataclass(frozen=True, slots=True)
class Repair:
    text: str
    count: int | None  # cases of this cause that it mended; None where only some of those cases are meant
    cases: tuple[StoredCase, ...]  # a few of them
    parts: tuple[str, ...]  # the spares that they used, or else the parts worked on
    held: Held | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    key: str  # the cause's node key; the actions get its public id instead (Advisor.get_cause_id)
    cause: str | None  # None where the log gives only the repair
    probability: float | None  # None where the question was not a diagnosis
    count: int  # cases with this cause
    cases: tuple[StoredCase, ...]  # a few of them, the most telling first
    repairs: tuple[Repair, ...]  # empty where the log gives none


@dataclass(frozen=True, slots=True)
class Diagnosis:
    question: Annotation
    answers: tuple[Answer, ...]  # up to five; none when nothing in the log is similar
    category: str | None = None
    ask: Sign | None = None  # what would best tell close causes apart
    predicted: Prediction | None = None  # what the trained models read in the question, if they were asked


@dataclass(frozen=True, slots=True)
class CodeReport:
    code: str
    meanings: tuple[Code, ...]  # from fault-code tables
    count: int  # cases that raised it
    answers: tuple[Answer, ...]  # their causes; here an answer counts only cases that raised the code
