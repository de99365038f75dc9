"""Answers as programs get them: whole, and without the bot's wording."""

from collections.abc import Sequence
from typing import TypedDict

from graph.answer import Answer
from nlu_models.annotation import Annotation

MOST_ANSWERS = 5


class FaultFact(TypedDict):
    part: str
    failure: str
    negated: bool


class RepairFact(TypedDict):
    text: str
    cases: list[str]


class AnswerFact(TypedDict):
    cause: str | None
    probability: float
    cases: list[str]
    repairs: list[RepairFact]


def fault_facts(question: Annotation) -> list[FaultFact]:
    return [
        {"part": fault.part.text, "failure": fault.failure.text, "negated": fault.negated}
        for fault in question.faults
        if fault.part
    ]


def answer_facts(answers: Sequence[Answer], among: int = 0) -> list[AnswerFact]:
    """Outside a diagnosis, the probability is a cause's share of the cases: of `among`, or else of all the answers'."""
    among = among or sum(answer.count for answer in answers) or 1
    return [
        {
            "cause": answer.cause,
            "probability": round(answer.count / among if answer.probability is None else answer.probability, 4),
            "cases": [stored.case.label for stored in answer.cases],
            "repairs": [
                {"text": repair.text, "cases": [stored.case.label for stored in repair.cases]}
                for repair in answer.repairs
            ],
        }
        for answer in answers[:MOST_ANSWERS]
    ]
