"""The parts that a told repair put in."""

import re
from collections.abc import Callable, Sequence

from nlu_models.annotation import Annotation, Clause, Span
from nlu_models.normalise import fold
from nlu_models.values.numbers import CHINESE_NUMERALS, ENGLISH_INTEGER

NEW_PART = re.compile(rf"(?:\d+ ?x? |an? |{ENGLISH_INTEGER} )?new\b|新的?")
_MAX_QUANTITY_LENGTH = 60
_QUANTITY = re.compile(
    rf"(?:(?:\d++ ?x|\d++|{ENGLISH_INTEGER}) |[0-9{CHINESE_NUMERALS}]++[个根只条套颗件块组支片桶]"
    r"|[a-z]*+\d[\w-]*+ ?){1,4}$",
    re.A,
)


def parts_replaced(clauses: Sequence[Clause], annotate: Callable[[str], Annotation]) -> list[str]:
    """For "replaced it", that is the part that had failed."""
    faulty = [c.annotation for role in ("cause", "symptom") for c in clauses if c.role == role]
    failed = [fault.part.text for said in faulty for fault in said.faults if fault.part and fault.part.label == "part"]
    spares = []
    for said in (clause.annotation for clause in clauses if clause.role == "repair"):
        if said.text.startswith("换") and not said.jobs:  # the tagger takes 换刀片 for a tool change
            said = annotate("更" + said.text)
        parts: Sequence[Span | None] = [job.part for job in said.jobs if job.verb.concepts == ("replace",)]
        if not parts and NEW_PART.match(fold(said.text)):
            parts = [span for span in said.spans if span.label == "part"][:1]
        for part in parts:
            quantity = (
                _QUANTITY.search(fold(said.text), part.start - _MAX_QUANTITY_LENGTH, part.start) if part else None
            )
            spares += [said.text[quantity.start() if quantity else part.start : part.end]] if part else failed[:1]
    return spares
