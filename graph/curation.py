"""An administrator's merges and splits of causes. Each is kept in the ledger, and rebuilds the graph."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from graph.building.curating import Curation, anchor, curations_in
from graph.building.phrases import unplaced
from graph.model import Evidence
from graph.site import Site
from nlu_models.errors import UserError
from nlu_models.normalise import fold

_MOST_ANCHORS = 20


def wordings(site: Site, cause: str) -> list[tuple[str, int]]:
    """How its latest cases word the cause, the commonest first."""
    cause = site.advisor().resolve_cause(cause)
    return Counter(
        {wording: len(cases) for wording, cases in _cases_by_wording(site, cause).items() if wording}
    ).most_common()


def merge(site: Site, causes: Sequence[str], by: str) -> Curation:
    causes = list(map(site.advisor().resolve_cause, causes))
    if len(set(causes)) < 2:
        raise UserError("It takes two different causes to merge.")
    return _keep(site, causes, [n for cause in causes for n in _some_of_each(_cases_by_wording(site, cause))], "", by)


def split(site: Site, cause: str, wording: str, by: str) -> Curation:
    cause = site.advisor().resolve_cause(cause)
    cases = {name: numbers for name, numbers in _cases_by_wording(site, cause).items() if fold(name) == fold(wording)}
    if not wording or not cases:
        raise UserError("No case words that cause so.")
    return _keep(site, [cause], _some_of_each(cases), wording, by)


def curations(site: Site) -> tuple[Curation, ...]:
    return curations_in(site.store.ledger)


def forget(site: Site, number: int) -> None:
    site.store.ledger.delete("curation", str(number))
    site.refresh()


def _keep(site: Site, causes: Sequence[str], cases: Sequence[int], split_off: str, by: str) -> Curation:
    names = tuple(found.cause.name or _repair_name(found) for found in site.store.repairs(causes, 1))
    if len(names) < len(causes):
        raise UserError("That cause is no longer in the graph. Ask again, and choose from the new answer.")
    anchors = tuple(dict.fromkeys(anchor(stored.case) for stored in site.store.cases(cases)))
    curation = Curation(site.store.ledger.next_number("curation"), by, names, anchors, split_off)
    site.store.ledger.put("curation", str(curation.number), asdict(curation))
    site.refresh()
    return curation


def _repair_name(found: Evidence) -> str:
    return next((mend.node.name for mend in found.neighbours), "")


def _cases_by_wording(site: Site, cause: str) -> dict[str, list[int]]:
    advisor = site.advisor()
    cases: dict[str, list[int]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for link in site.store.links(advisor.cases_of(cause)):
        if link.node == cause:
            wording = unplaced(advisor.annotate(link.text))
            cases[spellings.setdefault(fold(wording), wording)].append(link.case)
    return cases


def _some_of_each(cases: dict[str, list[int]]) -> list[int]:
    """The oldest, since a case that was told in chat may be taken back."""
    return [number for numbers in list(cases.values())[:_MOST_ANCHORS] for number in sorted(numbers)[:3]]
