"""What `faultbot extract` reports about a text."""

from typing import NotRequired, TypedDict

from actions.facts import FaultFact, fault_facts
from bot.limits import MOST_CHARACTERS
from graph.advisor import Advisor
from nlu_models.serving.annotating import annotate_entities


class Entity(TypedDict):
    start: int
    end: int
    label: str
    text: str
    confidence: NotRequired[float]  # only from a trained extractor


class Extraction(TypedDict):
    entities: list[Entity]
    faults: list[FaultFact]
    category: str | None
    error: NotRequired[str]


def extract_from(text: str, advisor: Advisor) -> Extraction:
    """By the trained models that serve, and otherwise by the rules and the log."""
    if len(text) > MOST_CHARACTERS:
        error = f"The text is too long: the limit is {MOST_CHARACTERS:,} characters."
        return Extraction(entities=[], faults=[], category=None, error=error)
    diagnosis = advisor.diagnose(text)
    predicted, said = diagnosis.predicted or advisor.predict(text), advisor.annotate(text)
    if predicted.entities is None:
        entities = [Entity(start=s.start, end=s.end, label=s.label, text=s.text) for s in said.spans]
    else:
        said = annotate_entities(predicted.entities, said)
        entities = [
            Entity(
                start=e.start, end=e.end, label=e.label, text=text[e.start : e.end], confidence=round(e.confidence, 3)
            )
            for e in predicted.entities
        ]
    return Extraction(entities=entities, faults=fault_facts(said), category=predicted.category or diagnosis.category)


def summarise(found: Extraction) -> str:
    """The same on one line, for a person."""
    pieces = [f"{entity['label']}: {entity['text']}" for entity in found["entities"]]
    pieces += [f"{'ruled out' if f['negated'] else 'fault'}: {f['part']} + {f['failure']}" for f in found["faults"]]
    if found["category"]:
        pieces.append(f"category: {found['category']}")
    return found.get("error") or " | ".join(pieces).replace("\n", " ") or "nothing found"
