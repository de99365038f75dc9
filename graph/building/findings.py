"""What one case says: its symptoms, checks, cause and repair, whichever columns they were written in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from graph.building import causes
from graph.building.phrases import Phrase, Phraser, joined
from graph.building.repairs import main_work, part_worked_on, repair_phrase
from graph.building.signs import Sign, check_signs, symptom_signs
from graph.building.site_words import codes_in_cell
from graph.building.symptoms import implied_fault, symptom_phrases
from graph.case import Case, StoredCase
from graph.order_status import get_order_status
from graph.ranking.features import features, is_concept_feature
from graph.ranking.question import Question, as_question
from nlu_models.analyser import Analyser
from nlu_models.annotation import Annotation, Clause, Label, Role
from nlu_models.tidy import tidy

# A cause cell of up to this many words is the name of a cause; a longer one is prose.
LONGEST_NAME = 16
REMEMBERED = 20_000


@dataclass(frozen=True, slots=True)
class Findings:
    stored: StoredCase
    question: Question  # what was known before the work began
    done: tuple[str, ...]  # the features of the cause and the repair
    symptoms: tuple[Phrase, ...]
    checks: tuple[Phrase, ...]
    cause: Phrase | None
    cause_has_column: bool
    cause_is_symptom: bool  # the case says what was wrong, and nothing of what was found or done
    has_symptom: bool  # told apart from the work, not read out of it
    repair: Phrase | None
    remedy: frozenset[str]  # the concepts in the repair and the spares
    codes: tuple[str, ...]
    asset: str
    machines: tuple[str, ...]  # what kind of machine the asset's name or model says it is
    signs: tuple[Sign, ...]

    @property
    def number(self) -> int:
        return self.stored.number


class Examiner:
    def __init__(self, analyser: Analyser, plain: Analyser) -> None:
        """`plain` knows no assets or models, and so sees the kind of machine in their names."""
        self._analyser = analyser
        self._phraser = Phraser(analyser)
        # Logs repeat themselves, and their clauses do so more than their cells.
        analyser.annotate = lru_cache(3 * REMEMBERED)(analyser.annotate)  # type: ignore[method-assign]
        self._clauses = lru_cache(REMEMBERED)(lambda cell, role: analyser.clauses(tidy(cell), role))
        self._annotate = lru_cache(REMEMBERED)(lambda cell: analyser.annotate(tidy(cell)))
        self._machines = lru_cache(REMEMBERED)(lambda name: _heads([plain.annotate(name)], "part"))

    def described(self, case: Case) -> list[Annotation]:
        """What a technician could have asked with."""
        if _has_symptom_column(case):
            return [c.annotation for c in self._clauses(case.symptom, "symptom") if c.role != "consequence"]
        work = self._work(case)
        if symptoms := _with_role(work, "symptom"):
            return symptoms
        # One line may be both the fault and the order to mend it: "replace leaking hose".
        orders = [said for said in _with_role(work, "repair") if not case.cause]
        faults = (self._phraser.fault_within(said) or implied_fault(self._analyser, said) for said in orders)
        return list(filter(None, faults))

    def findings(self, stored: StoredCase) -> Findings:
        case = stored.case
        if case.other and get_order_status(case) == "cancelled":
            case = Case()  # its text, such as "raised twice by mistake", is no evidence of a fault or repair
        work = self._work(case)
        described = self.described(case)
        checks, found, repairs = (_with_role(work, role) for role in ("check", "cause", "repair"))
        cause, repair = self._cause_and_repair(work, described)
        cell = case.cause or _under_cause_heading(work)
        named = 0 < len(self._annotate(cell).words) <= LONGEST_NAME
        if named:
            found = causes.named_cause(self._clauses(cell, "cause"), self._annotate(cell))
            cause = causes.nothing_found(found[:1]) or self._phraser.whole("cause", found)
        cause = cause or causes.nothing_found([clause.annotation for clause in work])
        if not repair and case.repair and (named or not cause or cause.meaning == causes.NOTHING_FOUND):
            # It has no job, so the parts that it mentions were not worked on.
            repair = replace(self._phraser.whole("repair", [self._annotate(case.repair)]), about=())
            cause = cause or Phrase(causes.CHECKED_ONLY, "", "", ())
        mended = features([*repairs, self._annotate(case.spares)], self._analyser)
        model = [Sign("model", case.model, case.model)] if case.model else []
        return Findings(
            stored=stored,
            question=as_question(described or [*found, *repairs], self._analyser),
            done=tuple(dict.fromkeys([*features(found, self._analyser), *mended])),
            symptoms=tuple(symptom_phrases(self._phraser, described)),
            checks=tuple(self._phraser.whole("check", [said]) for said in checks),
            cause=cause or causes.own_fault(self._phraser, described),
            cause_has_column=named,
            cause_is_symptom=not cause,
            has_symptom=bool(described if _has_symptom_column(case) else _with_role(work, "symptom")),
            repair=repair,
            remedy=frozenset(filter(is_concept_feature, mended)),
            codes=tuple(dict.fromkeys([*codes_in_cell(case.code), *_heads(described, "code")])),
            asset=case.asset_id or next(iter(_heads(described, "asset")), ""),
            machines=self._machines(case.asset_name) or self._machines(case.model),
            signs=(*symptom_signs(described), *check_signs(checks), *model),
        )

    def _work(self, case: Case) -> list[Clause]:
        cells: list[tuple[str, Role | None]] = [
            (case.check, "check"),
            (case.cause, "cause"),
            (case.repair, "repair"),
            # Beside a symptom column, a narrative is the account of the work.
            (case.narrative, "repair" if case.symptom and not case.repair else None),
        ]
        if not (case.cause or case.repair or case.narrative):
            cells.append((case.symptom, None))
        return [clause for text, role in cells if text for clause in self._clauses(text, role)]

    def _cause_and_repair(
        self, clauses: Sequence[Clause], described: Sequence[Annotation]
    ) -> tuple[Phrase | None, Phrase | None]:
        work = main_work(self._phraser, clauses, described)
        finding = causes.best_finding(self._phraser, clauses, described, work)
        repair = None
        if work:
            before = clauses[: work.place][::-1]
            earlier = [*_with_role(before, "repair"), *_with_role(before, "cause"), *described]
            part = part_worked_on(work, [*earlier, *_with_role(before, "check")], finding.part if finding else None)
            repair = repair_phrase(self._phraser, work, clauses, part)
        return causes.cause_phrase(self._phraser, finding, repair), repair


def _has_symptom_column(case: Case) -> bool:
    """A log's only text is the whole story, whatever its header says."""
    return bool(case.symptom and (case.cause or case.repair or case.narrative))


def _under_cause_heading(clauses: Iterable[Clause]) -> str:
    """In a report, "Cause:" does what a column does in a table."""
    texts = [clause.annotation.text for clause in clauses if clause.heading == "cause" and clause.role != "repair"]
    return joined(texts) if texts else ""


def _with_role(clauses: Iterable[Clause], role: Role) -> list[Annotation]:
    return [clause.annotation for clause in clauses if clause.role == role]


def _heads(texts: Iterable[Annotation], label: Label) -> tuple[str, ...]:
    return tuple(span.concepts[-1] for said in texts for span in said.spans if span.label == label and not span.negated)
