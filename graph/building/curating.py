"""Applies an administrator's merges and splits to the causes that fusion found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from graph.building.findings import Findings
from graph.case import Case
from graph.digests import digest
from graph.store.ledger import Ledger
from nlu_models.normalise import fold


@dataclass(frozen=True, slots=True)
class Curation:
    """It points at the text of cases, which outlasts their numbers and their nodes."""

    number: int
    by: str
    causes: tuple[str, ...]  # their names at the time
    anchors: tuple[str, ...]  # of some cases of each
    split_off: str = ""  # the wording that leaves the cause; without one, the causes are merged


def curations_in(ledger: Ledger) -> tuple[Curation, ...]:
    """The oldest first."""
    entries = map(_CURATION.validate_python, ledger.all("curation").values())
    return tuple(sorted(entries, key=lambda curation: curation.number))


_CURATION = TypeAdapter(Curation)


def anchor(case: Case) -> str:
    return digest([case.symptom, case.cause, case.repair, case.narrative])


def curated(findings: Sequence[Findings], causes: Mapping[int, str], curations: Sequence[Curation]) -> dict[int, str]:
    causes = dict(causes)
    anchored = [(anchor(found.stored.case), found) for found in findings if found.cause] if curations else []
    for curation in curations:
        anchors = set(curation.anchors)
        meant = {causes[found.number] for mark, found in anchored if mark in anchors}
        members = [found for _, found in anchored if causes[found.number] in meant]
        if curation.split_off:
            members = [f for f in members if f.cause and fold(f.cause.name) == fold(curation.split_off)]
            causes |= {found.number: f"{causes[found.number]}/{fold(curation.split_off)}" for found in members}
        elif meant:
            causes |= dict.fromkeys((found.number for found in members), min(meant))
    return causes
