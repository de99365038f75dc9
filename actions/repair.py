"""How do I fix X? Give the repairs that the log has for it."""

import re
from dataclasses import replace

from actions.diagnose import diagnosis_reply
from actions.facts import answer_facts, fault_facts
from actions.first_diagnosis import first_diagnosis
from actions.listing import cards_of, listing
from actions.quoting import quote
from actions.references import card_at, place_in
from actions.reply import Card, Reply
from actions.telling import asset_in_question, remember_told
from actions.turn import QuickAction, Turn
from graph.answer import Answer
from graph.narrowing import Told
from nlu_models.annotation import FAULTY, Annotation
from nlu_models.normalise import fold

_POINTING = re.compile(
    r"\b(?:it|that|this|them|one)\W*$|^(?:那|这个?|具体|该|要|应该)*(?:怎[么样]|咋|如何).{,2}[呢啊呀]?\W*$"
)


class Repair(QuickAction):
    intent = "repair"

    def reply(self, turn: Turn) -> Reply:
        if (place := _place_asked_about(turn)) is not None:
            turn.remember["awaiting"] = turn.slots.get("awaiting") if turn.slots.get("subject") == "diagnose" else None
            card = card_at(place, turn.slots.get("shown") or [])
            return repairs_of(turn, card) if card else turn.say("repair_which")
        if_symptom: dict[str, object] = {}
        first = first_diagnosis(replace(turn, remember=if_symptom))
        diagnosis = first.diagnosis
        answers = turn.knowledge.repairs(turn.text) or turn.knowledge.repairs(diagnosis.question.text)
        # "A noisy spindle" is a symptom: its repair depends on the cause, so the reply must say how likely each is.
        if not answers or (diagnosis.answers and _is_symptom(turn, diagnosis.question, answers[0])):
            turn.remember.update(if_symptom)
            return diagnosis_reply(turn, diagnosis, "no_repair", first.told, first.notes)
        remember_told(turn, Told(asset=asset_in_question(turn)))
        facts = {"faults": fault_facts(diagnosis.question), "answers": answer_facts(answers)}
        return listing(turn, turn.words.say("repairs_found"), cards_of(answers, turn.words), facts)


def repairs_of(turn: Turn, card: Card) -> Reply:
    """One cause that was shown, and its repairs as the log words them. The list that it is from stays as it is."""
    turn.remember["picked"] = card["rank"]
    lead = turn.words.say("repairs_of" if card["repairs"] else "repairs_of_none")
    reply = listing(replace(turn, remember=dict(turn.remember)), lead, [card], {})
    cases = [stored.case for stored in turn.knowledge.cases([repair["case"] for repair in card["repairs"]])]
    told = {case.label: case.repair or case.narrative for case in cases}
    closing = "\n".join(
        turn.words.say("field", name=quote(label, 120), text=quote(text, 400)) for label, text in told.items() if text
    )
    return replace(reply, text=f"{reply.text}\n\n{closing}".strip(), closing=closing)


def _place_asked_about(turn: Turn) -> int | None:
    """For "how do I fix the second one", and for "how do I fix it", which means the one just opened, or the first."""
    place = place_in(turn.text) or ((turn.slots.get("picked") or 1) if _POINTING.search(fold(turn.text)) else None)
    said = turn.knowledge.annotate(turn.text).spans if place else ()
    return None if any(span.label in ("part", "signal", "failure") for span in said) else place


def _is_symptom(turn: Turn, question: Annotation, best: Answer) -> bool:
    """Not if the question names only a part, or a failure that is the answer's own cause ("a worn seal")."""
    asked = _failures(question)
    return bool(asked) and not asked & _failures(turn.knowledge.annotate(best.cause or ""))


def _failures(said: Annotation) -> set[str]:
    return {concept for fault in said.faults if not fault.negated for concept in fault.failure.concepts} - {FAULTY}
