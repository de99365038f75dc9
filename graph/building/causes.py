"""The cause of a case: what a cause cell names, or else the finding that the repair dealt with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graph.building.phrases import Meaning, Phrase, Phraser, is_vague, real_faults, subjects, unplaced
from graph.building.repairs import Work
from nlu_models.annotation import NO_FAULT, Annotation, Certainty, Clause, Fault, Span
from nlu_models.cues import cue_set

NOTHING_FOUND = Meaning("cause", frozenset([NO_FAULT]))
# It shares its action with NOTHING_FOUND, because the ranker pools the evidence of causes with one action.
CHECKED_ONLY = Meaning("cause", NOTHING_FOUND.action, words=frozenset(["checked only"]))
# What a finding loses for each clause between it and the repair.
DISTANCE_COST = 0.4
# What is said after the repair is mostly comment, so it counts as this many times as far.
AFTERWARDS = 3


@dataclass(frozen=True, slots=True)
class Finding:
    said: Annotation
    fault: Fault | None  # None for a cause in words that the lexicon lacks

    @property
    def part(self) -> Span | None:
        return self.fault.part if self.fault else None

    @property
    def is_tangible(self) -> bool:
        """Something wrong with a part, rather than how the trouble showed itself."""
        if not (self.fault and self.part) or is_vague(self.part):
            return False
        failure = self.fault.failure.concepts[-1]
        return failure not in cue_set("effect") and not failure.startswith(("no ", "hard "))


def best_finding(
    phraser: Phraser, clauses: Sequence[Clause], described: Sequence[Annotation], work: Work | None
) -> Finding | None:
    reported = {fault.failure.concepts for said in described for fault in real_faults(said)}
    end = work.place if work else len(clauses)
    mended = phraser.head(work.part) if work and work.part else None

    def merit(item: tuple[int, Finding]) -> float:
        place, finding = item
        part = finding.part if finding.part and not is_vague(finding.part) else None
        certainty = clauses[place].certainty if clauses[place].role == "cause" else 0
        worth = certainty + bool(finding.fault) + bool(part) + 1.5 * finding.is_tangible
        distance = end - place if place <= end else AFTERWARDS * (place - end)
        return worth + 3 * bool(part and phraser.head(part) == mended) - DISTANCE_COST * distance

    def is_news(item: tuple[int, Finding]) -> bool:
        """To have seen the reported trouble again, or just an alarm, explains nothing."""
        place, finding = item
        if not finding.fault or finding.is_tangible or clauses[place].role == "repair":
            return True
        failure = finding.fault.failure.concepts
        is_component = bool(finding.part and finding.part.concepts[-1] not in cue_set("host"))
        return failure not in reported and (is_component or failure[-1] not in cue_set("effect"))

    best = max(filter(is_news, _findings(phraser, clauses)), key=merit, default=None)
    return best[1] if best else None


def cause_phrase(phraser: Phraser, finding: Finding | None, repair: Phrase | None) -> Phrase | None:
    stated = _phrase(phraser, finding) if finding else None
    if not repair:
        return stated
    if stated and not repair.meaning.head:
        return stated
    # "Fan seized, replaced it" and a bare "replaced fan" are one answer, and so are "bolt loose" and "tightened bolt".
    implied = phraser.implied_cause(repair.meaning)
    if not (finding and stated):
        return Phrase(implied, "", "", repair.about[:1])
    # "Repaired" says nothing of what was wrong, and neither does work on another part.
    if finding.is_tangible and ("repair" in repair.meaning.action or stated.meaning.head not in repair.meaning.part):
        return stated
    if finding.is_tangible and not cue_set("renewing verb").issuperset(repair.meaning.action):
        return stated if implied.action == repair.meaning.action else replace(stated, meaning=implied)
    # Too high and too low stay two causes, though one repair mends both, and so do two codes.
    codes = {span.concepts[0] for span in finding.said.spans if span.label == "code"}
    implied = replace(implied, action=implied.action | (stated.meaning.action & cue_set("direction")) | codes)
    return Phrase(implied, stated.text, stated.name, stated.about or repair.about[:1])


def own_fault(phraser: Phraser, symptoms: Sequence[Annotation]) -> Phrase | None:
    """Where nothing else is known, the broken part that the report names is the finding."""
    findings = [Finding(said, fault) for said in symptoms for fault in real_faults(said)]
    on_parts = [finding for finding in findings if finding.part and finding.part.label == "part"]
    best = max(on_parts, key=lambda finding: finding.is_tangible, default=None)
    return _phrase(phraser, best) if best else None


def nothing_found(texts: Sequence[Annotation]) -> Phrase | None:
    for said in texts:
        for span in said.spans:
            if span.concepts == (NO_FAULT,):
                return Phrase(NOTHING_FOUND, span.text, span.text, ())
    return None


def named_cause(clauses: Sequence[Clause], cell: Annotation) -> list[Annotation]:
    """A short cause cell, without its lead-in and what was checked and found good on the way."""
    texts = [clause.annotation for clause in clauses]
    first = next((place for place, said in enumerate(texts) if real_faults(said)), None)
    if first is None:
        return [said for said in texts if nothing_found([said])][:1] or [cell]
    return [said for said in texts[first:] if real_faults(said) or not said.faults]


def _findings(phraser: Phraser, clauses: Sequence[Clause]) -> Iterator[tuple[int, Finding]]:
    for place, clause in enumerate(clauses):
        said = clause.annotation
        if clause.role == "repair" and (faulty := phraser.fault_within(said)):
            said = faulty
        elif clause.role != "cause" and (clause.role, clause.certainty) != ("check", Certainty.DOUBTED):
            continue
        yield from ((place, Finding(said, fault)) for fault in real_faults(said))
        if not said.faults and clause.role == "cause":
            yield place, Finding(said, None)


def _phrase(phraser: Phraser, finding: Finding) -> Phrase:
    said, fault = finding.said, finding.fault
    if not (fault and fault.part) or is_vague(fault.part):
        return phraser.whole("cause", [said])
    meaning = phraser.meaning("cause", fault.failure.concepts, fault.part)
    return Phrase(meaning, said.text, unplaced(said), subjects([fault.part]))
