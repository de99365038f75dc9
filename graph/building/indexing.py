"""Makes the index from placed cases, or extends it with a few more."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from graph.building.causes import CHECKED_ONLY, NOTHING_FOUND
from graph.building.findings import Findings
from graph.building.phrases import Meaning
from graph.building.placing import Placement
from graph.building.signs import Sign, cause_signs
from graph.digests import as_number
from graph.index import Exhibits, Index, Overview
from graph.ranking.cause_names import CauseName, Source
from graph.ranking.features import script_of
from graph.ranking.fitting import Example, extend_ranker, fit_ranker
from graph.ranking.question import Context
from graph.ranking.search import index_texts
from graph.ranking.sparse import Floats, Ints, Rows
from graph.ranking.topics import fit_topics
from graph.sign_rates import Signs

_USUAL_TYPICALITY = 0.5


def build_index(overview: Overview, placements: Sequence[Placement], by_topics: bool) -> Index:
    cases_of = _by_cause(placements)
    solved = [placement for cases in cases_of.values() for placement in cases]
    examples = [_example(each.found, cause) for cause, cases in enumerate(cases_of.values()) for each in cases]
    work_done, work_matrix = index_texts([each.found.done for each in solved])
    ranker = fit_ranker(examples, work_done, [_name(*item) for item in cases_of.items()])
    topics = None
    if by_topics:
        symptoms = [frozenset(each.node for each in case.placed if each.kind == "symptom") for case in solved]
        topics = fit_topics(ranker.described, [each.question.features for each in examples], symptoms, ranker.cause_of)
    return Index(
        overview=overview,
        ranker=ranker,
        exhibits=_exhibits(solved, _typicality(work_matrix, ranker.cause_of)),
        signs=Signs([], [], Rows.empty()).plus(list(map(_signs, solved))),
        causes=list(cases_of),
        categories=[_commonest(each.category for each in cases) for cases in cases_of.values()],
        surroundings=_surroundings_of_assets(placements),
        topics=topics,
    )


def extend_index(index: Index, overview: Overview, placements: Sequence[Placement], gone: Collection[int]) -> Index:
    new = {cause: cases for cause, cases in _by_cause(placements).items() if cause not in index.places}
    causes = [*index.causes, *new]
    places = {cause: place for place, cause in enumerate(causes)}
    solved = [each for each in placements if each.node("cause")]
    ranker = extend_ranker(
        index.ranker,
        [_example(each.found, places[each.node("cause")]) for each in solved],
        [each.found.done for each in solved],
        [_name(*item) for item in new.items()],
        np.isin(index.exhibits.numbers, list(gone)),
    )
    more = _exhibits(solved, np.full(len(solved), _USUAL_TYPICALITY))
    return replace(
        index,
        overview=overview,
        ranker=ranker,
        exhibits=Exhibits(*map(np.append, astuple(index.exhibits), astuple(more), strict=True)),
        signs=index.signs.plus(list(map(_signs, solved))),
        causes=causes,
        categories=[*index.categories, *(_commonest(each.category for each in cases) for cases in new.values())],
        surroundings=_surroundings_of_assets(placements) | index.surroundings,
    )


def cause_name(cause: Meaning, cases: Sequence[Findings]) -> CauseName:
    source: Source = "symptom" if all(found.cause_is_symptom for found in cases) else "prose"
    source = "column" if any(found.cause_has_column for found in cases) else source
    repairs = (found.repair.meaning for found in cases if found.repair and found.repair.meaning.head)
    remedy = _commonest(" ".join([*sorted(repair.action), repair.head]) for repair in repairs)
    return CauseName(cause.head, cause.part | cause.words, cause.action, source, remedy)


def is_fair_question(found: Findings) -> bool:
    """It has both a symptom and an outcome, so asking the one does not give the other away."""
    return bool(found.cause) and found.has_symptom and not found.cause_is_symptom


def _by_cause(placements: Sequence[Placement]) -> dict[str, list[Placement]]:
    """The latest first."""
    cases_of = defaultdict(list)
    for placement in reversed(placements):
        if cause := placement.node("cause"):
            cases_of[cause].append(placement)
    return cases_of


def _name(cause: str, cases: Sequence[Placement]) -> CauseName:
    meanings = [first.phrase.meaning for each in cases if (first := each.first("cause"))]
    own = next((meaning for meaning in meanings if meaning.key == cause), meanings[0])
    return cause_name(own, [each.found for each in cases])


def _commonest(names: Iterable[str]) -> str:
    counts = Counter(filter(None, names))
    return max(counts, key=counts.__getitem__, default="")


def _example(found: Findings, cause: int) -> Example:
    asset = [("asset", found.asset)] if found.asset else []
    context = (*(("code", code) for code in found.codes), *asset, *_surroundings(found))
    return Example(replace(found.question, context=context), cause, is_fair_question(found), found.stored.case.in_vain)


def _signs(placement: Placement) -> list[Sign]:
    found, cause = placement.found, placement.first("cause")
    is_finding = cause and not found.cause_is_symptom and cause.phrase.meaning not in (NOTHING_FOUND, CHECKED_ONLY)
    return [*found.signs, *(cause_signs(*cause) if cause and is_finding else ())]


def _exhibits(placements: Sequence[Placement], typicality: Floats) -> Exhibits:
    findings = [each.found for each in placements]
    return Exhibits(
        numbers=np.array([found.number for found in findings], np.int64),
        clarity=(typicality + 0.05) * [_plainness(found) for found in findings],
        chinese=np.array([_is_chinese(found) for found in findings], bool),
        workshops=np.array([as_number(found.stored.case.workshop) for found in findings], np.int64),
    )


def _surroundings_of_assets(placements: Iterable[Placement]) -> dict[str, list[Context]]:
    return {each.found.asset: _surroundings(each.found) for each in placements if each.found.asset}


def _surroundings(found: Findings) -> list[Context]:
    model = [("model", name)] if (name := found.stored.case.model) else []
    return [*model, *(("machine", machine) for machine in found.machines[-1:])]


def _is_chinese(found: Findings) -> bool:
    return any(script_of(name[0]) == "han" for name in found.done or found.question.features)


def _plainness(found: Findings) -> float:
    """A case that worked on several parts leaves open which of them was at fault."""
    return 1 / max(len(found.repair.about), 1) if found.repair else 0.7


def _typicality(texts: Any, cause_of: Ints) -> Floats:
    """Each case's mean cosine with the cases of its cause."""
    cases = np.repeat(np.arange(len(cause_of)), np.diff(texts.indptr))
    _, pairs = np.unique(cause_of[cases] * texts.shape[1] + texts.indices, return_inverse=True)
    shared = np.bincount(cases, texts.data * np.bincount(pairs, texts.data)[pairs], len(cause_of))
    typicality: Floats = shared / np.bincount(cause_of)[cause_of]
    return typicality
