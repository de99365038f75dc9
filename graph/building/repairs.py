"""The repair of a case: of all that was done, the job that fixed it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graph.building.phrases import Phrase, Phraser, is_vague, joined, real_faults, subjects, unplaced
from nlu_models.annotation import Annotation, Certainty, Clause, Span
from nlu_models.cues import cue_set
from nlu_models.normalise import language

SAME_VERB = {"install": "replace"}
# A part that is signed off with no verb that is known has most often been renewed.
UNNAMED_VERB = "replace"
MOST_QUOTED_CLAUSES = 3
# How many clauses after a job its outcome is looked for.
OUTCOME_REACH = 12


@dataclass(frozen=True, slots=True)
class Work:
    place: int  # of its clause
    verb: str
    part: Span | None


def main_work(phraser: Phraser, clauses: Sequence[Clause], described: Sequence[Annotation]) -> Work | None:
    found = _faulty_heads(phraser, [clause.annotation for clause in clauses if clause.role in ("cause", "repair")])
    reported = _faulty_heads(phraser, described)
    # Chinese accounts lead up to the job that worked. English notes start with it, and go on to what else was done.
    leads_up = language(" ".join(clause.annotation.text for clause in clauses)) == "zh"

    def merit(work: Work) -> tuple[int, ...]:
        certainty = clauses[work.place].certainty
        head = phraser.head(work.part) if work.part and not is_vague(work.part) else None
        worth = 2 * (work.verb in cue_set("renewing verb")) - (work.verb in cue_set("minor verb"))
        # A job that names no part is on the one just spoken of.
        worth += 3 if head in found else 2 if head in reported or not work.part else 0
        is_real = certainty > Certainty.DOUBTED, bool(work.verb), work.verb not in cue_set("incidental verb")
        if leads_up:
            return *is_real, work.verb != "restart", certainty, _end_of_run(clauses, work.place), worth, -work.place
        return *is_real, worth + bool(head), -work.place

    return max(_all_work(clauses), key=merit, default=None)


def repair_phrase(phraser: Phraser, work: Work, clauses: Sequence[Clause], part: Span | None) -> Phrase:
    """`part` is what the work was done to, wherever the case says so."""
    quoted = _quoted(work, clauses)
    texts, names = [said.text for said in quoted], [unplaced(said) for said in quoted]
    verb = SAME_VERB.get(work.verb, work.verb)
    is_specific = verb and part and not is_vague(part)
    meaning = phraser.meaning("repair", [verb], part) if is_specific else phraser.whole("repair", quoted).meaning
    others = (job.part for said in quoted for job in said.jobs if job.verb.label == "repair")
    return Phrase(meaning, joined(texts), joined(names), subjects([part, *others]))


def part_worked_on(work: Work, earlier: Sequence[Annotation], found: Span | None) -> Span | None:
    """In "intake gasket leaking, replaced gasket", what was replaced is the intake gasket."""
    failed = [fault.part for said in earlier for fault in real_faults(said) if fault.part]
    failed = [*filter(None, [found]), *(span for span in failed if span.label == "part")]
    named = [*failed, *(span for said in earlier for span in said.spans if span.label == "part")]
    part = work.part
    if part is None or is_vague(part):
        same_kind = (span for span in named if part and span.concepts[-1] == part.concepts[-1])
        specific = [span for span in (*same_kind, *named) if not is_vague(span)]
        return min(specific, key=lambda span: span.concepts[-1] in cue_set("host"), default=part)
    if part.concepts[-1] in cue_set("host"):
        return part
    fuller = (s for s in named if s.concepts[-1] == part.concepts[-1] and set(s.concepts) > set(part.concepts))
    return next(fuller, part)


def _all_work(clauses: Sequence[Clause]) -> Iterator[Work]:
    for place, clause in enumerate(clauses):
        if clause.role != "repair":
            continue
        said = clause.annotation
        jobs = [job for job in said.jobs if job.verb.label == "repair"]
        yield from (Work(place, job.verb.concepts[0], job.part) for job in jobs)
        if not jobs:
            yield Work(place, _unknown_verb(said), next((span for span in said.spans if span.label == "part"), None))


def _unknown_verb(said: Annotation) -> str:
    """Empty where nothing tells what was done."""
    first = said.text.lower().split()[0]
    if first.endswith("ed") and first.isalpha():
        return first
    return UNNAMED_VERB if any(span.label == "part" for span in said.spans) else ""


def _end_of_run(clauses: Sequence[Clause], place: int) -> int:
    """Jobs that share an outcome were done together."""
    following = range(place, min(len(clauses), place + OUTCOME_REACH))
    return next((later for later in following if clauses[later].role == "outcome"), following.stop)


def _faulty_heads(phraser: Phraser, texts: Sequence[Annotation]) -> set[str]:
    heads = {phraser.head(fault.part) for said in texts for fault in real_faults(said) if fault.part}
    return heads - cue_set("host")


def _quoted(work: Work, clauses: Sequence[Clause]) -> list[Annotation]:
    """The main job, with the nearest of those that were done along with it."""
    places = [work.place]
    for step in (1, -1):
        for place in range(work.place + step, work.place + step * (MOST_QUOTED_CLAUSES + 1), step):
            if not 0 <= place < len(clauses) or clauses[place].role not in ("repair", "check"):
                break
            least = clauses[work.place].certainty if place < work.place else Certainty.STATED
            if clauses[place].role == "repair" and clauses[place].certainty >= least:
                places.append(place)
    return [clauses[place].annotation for place in sorted(places[:MOST_QUOTED_CLAUSES])]
