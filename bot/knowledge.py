"""Gives the actions their knowledge: from one version of the graph, and only of what the asker may see."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from actions.asker import Asker
from actions.learning.telling.costs import mask_sums
from graph.advisor import Advisor
from graph.answer import Answer, CodeReport, Diagnosis
from graph.assets import Mention
from graph.building.signs import Sign
from graph.case import Code, StoredCase
from graph.directory import Asset, Directory
from graph.model import Evidence
from graph.narrowing import NOTHING_TOLD, Told
from graph.site import Site
from nlu_models.annotation import Annotation
from nlu_models.normalise import fold

MOST_READ = 200
# Each log's cases have a run of numbers, so these meet every log that added a quarter to the site.
_SAMPLED = sorted({round(1.25**power) for power in range(70)})


class SiteKnowledge:
    def __init__(self, site: Site, asker: Asker, advisor: Advisor | None = None) -> None:
        self._store, self._advisor, self._asker = site.store, advisor or site.advisor(), asker
        self._workshops = asker.workshops
        if asker.workshops is not None:  # the index compares names exactly, so it needs each spelling in the log
            self._workshops = asker.workshops.union(self._advisor.directory_within(asker.workshops).workshops)

    def case_count(self) -> int:
        workshops = self._workshops
        return self._advisor.case_count if workshops is None else self._advisor.cases_in(workshops)

    def directory(self) -> Directory:
        return self._advisor.directory_within(self._workshops)

    def assets_in(self, text: str) -> list[Mention]:
        if self._workshops is None:
            return list(self._advisor.assets_in(text))
        return self._advisor.find_visible_assets(text, self._workshops)

    def is_about_other_workshop(self, text: str) -> bool:
        """Return whether `text` names an asset, part or word that only workshops hidden from the asker have."""
        if (workshops := self._workshops) is None:
            return False
        directory = self.directory()
        for mention in reversed(self._advisor.assets_in(text)):
            name = text[mention.start : mention.end]
            visible = directory.with_ids(asset.id for asset in mention.assets)
            if any(asset.id not in directory.former_asset_ids for asset in visible):
                text = f"{text[: mention.start]},{text[mention.end :]}"
            elif mention.assets and self._advisor.locate_terms(name, workshops) != {"visible"}:
                return True
        return "hidden" in self._advisor.locate_terms(text, workshops)

    def list_current_assets(self) -> dict[str, Asset]:
        """Return the visible assets by id, without those that have moved to a hidden workshop."""
        directory = self.directory()
        return {asset.id: asset for asset in directory.assets if asset.id not in directory.former_asset_ids}

    def annotate(self, text: str) -> Annotation:
        return self._advisor.annotate(text)

    def diagnose(self, text: str, told: Told = NOTHING_TOLD) -> Diagnosis:
        if told.asked or told.tried:
            yes, no, unknown = (
                tuple(_map_cause(sign, self._resolve_cause) for sign in signs)
                for signs in (told.yes, told.no, told.unknown)
            )
            told = replace(told, yes=yes, no=no, unknown=unknown, tried=tuple(map(self._resolve_cause, told.tried)))
        found = self._advisor.diagnose(text, told, self._workshops)
        ask = found.ask and _map_cause(found.ask, self.get_cause_id)
        ask = ask and ask._replace(words=self.mask_costs(ask.words))
        return Diagnosis(found.question, self._prepare_answers(found.answers), found.category, ask, found.predicted)

    def repairs(self, text: str) -> tuple[Answer, ...]:
        return self._prepare_answers(self._advisor.repairs(text, self._workshops))

    def code(self, code: str) -> CodeReport:
        report = self._advisor.code(code, self._workshops)
        return replace(report, answers=self._prepare_answers(report.answers))

    def code_meanings(self, code: str) -> list[Code]:
        return self._advisor.get_code_meanings(code, self._workshops)

    def get_cause_id(self, key: str, fallback_case: int | None = None) -> str:
        return self._advisor.get_cause_id(key, self._workshops, fallback_case)

    def evidence(self, cause: str, most: int) -> tuple[Evidence, Evidence] | None:
        return self._advisor.evidence(self._resolve_cause(cause), most, self._workshops)

    def mask_costs(self, text: str) -> str:
        """Return `text` of a case, without its sums of money unless the asker may see cost here."""
        return text if self._asker.can_see_cost_here() else mask_sums(text)

    def has_happened_on(self, cause: str, asset: str) -> bool:
        numbers = self._advisor.cases_of(self._resolve_cause(cause), self._workshops)
        if len(numbers) > MOST_READ:
            return True
        directory = self._advisor.directory
        ids = {stored.case.asset_id for stored in self._store.cases(numbers)}
        mine, theirs = directory.with_ids([asset]), directory.with_ids(ids)
        return not (mine and theirs) or any(_marks(mine[0]) & _marks(other) for other in theirs)

    def predicted_category(self, case: int) -> str | None:
        predicted = next((link.text for link in self._store.links([case]) if link.kind == "prediction"), None)
        return self._advisor.filter_category(predicted, self._workshops)

    def cases(self, numbers: Sequence[int]) -> list[StoredCase]:
        return self._shown(self._store.cases(numbers))

    def cases_labelled(self, label: str) -> list[StoredCase]:
        return self._shown(self._store.cases_labelled(label))

    def is_like_a_case_id(self, label: str) -> bool:
        # Short numbers are also codes, and places in a list.
        if label.isdigit() and len(label) < 5:
            return False
        sample = self._store.cases(sorted({*_SAMPLED, self._advisor.case_count}))
        return _shape(label) in {_shape(stored.case.label) for stored in sample}

    def _resolve_cause(self, cause_id: str) -> str:
        return self._advisor.resolve_cause(cause_id, self._workshops)

    def _prepare_answers(self, answers: Iterable[Answer]) -> tuple[Answer, ...]:
        if not self._asker.can_see_cost_here():
            answers = map(_mask_answer, answers)
        return tuple(replace(each, key=self.get_cause_id(each.key, each.cases[0].number)) for each in answers)

    def _shown(self, cases: Iterable[StoredCase]) -> list[StoredCase]:
        seen = [stored for stored in cases if self._asker.sees(stored.case.workshop)]
        return [replace(stored, case=self._asker.shown(stored.case)) for stored in seen]


def _mask_answer(answer: Answer) -> Answer:
    """Return `answer` without the sums of money that the log wrote in its text."""
    texts = [answer.cause or "", *(text for repair in answer.repairs for text in (repair.text, *repair.parts))]
    if all(mask_sums(text) == text for text in texts):
        return answer
    repairs = tuple(
        replace(repair, text=mask_sums(repair.text), parts=tuple(map(mask_sums, repair.parts)))
        for repair in answer.repairs
    )
    return replace(answer, cause=answer.cause and mask_sums(answer.cause), repairs=repairs)


def _map_cause(sign: Sign, convert: Callable[[str], str]) -> Sign:
    return sign._replace(concept=convert(sign.concept)) if sign.kind == "cause" else sign


def _shape(label: str) -> str:
    """The same for WO-7 and wo-1234. With no letter to go by, the length counts."""
    return re.sub(r"\d+" if any(map(str.isalpha, label)) else r"\d", "0", fold(label))


def _marks(asset: Asset) -> set[str]:
    """What it shares with others of its kind: "Lathe 2" is like "Lathe 3"."""
    return {asset.id, asset.model, re.sub(r"[\d\s#号]", "", asset.name)} - {""}
