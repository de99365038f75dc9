"""What is found in a text. Offsets point into the text as it was typed, end exclusive."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

Label = Literal["part", "signal", "failure", "check", "repair", "position", "code", "asset", "model"]
Role = Literal["symptom", "check", "cause", "repair", "consequence", "outcome"]

# The failure that says only that something is wrong: "faulty", "u/s", 故障, 损坏.
FAULTY = "faulty"
# The failure concept of "no fault found", "could not duplicate", 未见异常.
NO_FAULT = "no fault found"


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    label: Label
    text: str
    # What the span means, without positions, head last: one concept for each term of the lexicon in it, whatever
    # the language or synonym. 风机轴承 and "fan bearings" are ("fan", "bearing"), but a compound that the lexicon
    # has is a single concept, ("relief valve",). A word that the lexicon lacks stands for itself.
    concepts: tuple[str, ...]
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Fault:
    part: Span | None  # a part or a signal; None where the text names neither
    failure: Span
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Job:
    """Something done: a repair or check verb, with what it was done to."""

    verb: Span
    part: Span | None


@dataclass(frozen=True, slots=True)
class Annotation:
    text: str
    # Every word in order, normalised, with abbreviations spelt out and English stemmed; no punctuation.
    words: tuple[str, ...]
    spans: tuple[Span, ...]
    faults: tuple[Fault, ...]
    jobs: tuple[Job, ...]


class Certainty(IntEnum):
    DOUBTED = 0  # a cause that was only suspected; a repair that was only advised, or did not help
    STATED = 1
    CONFIRMED = 2  # a cause that was found or concluded; a repair after which all was well


@dataclass(frozen=True, slots=True)
class Clause:
    """A piece of a longer text that has one role. Its annotation's offsets point into the piece."""

    role: Role
    start: int
    annotation: Annotation
    certainty: Certainty = Certainty.STATED
    heading: Role | None = None  # the role that the heading over it names, if there is one
