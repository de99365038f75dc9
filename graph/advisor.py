"""Answers questions from one version of the graph."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from graph.answer import Answer, CodeReport, Diagnosis
from graph.assets import AssetFinder, Mention, merge_mentions
from graph.case import Code
from graph.choosing import MOST_ANSWERS, Chooser
from graph.citing import Citer
from graph.index import Index
from graph.learned.models import NO_MODELS, Models
from graph.model import EXAMPLES, Evidence, Kind, Link, Neighbour, Node
from graph.narrowing import NOTHING_TOLD, Told
from graph.picking import MOST_CASES, Choice, Workshops
from graph.shelf import Shelf
from graph.store.figures import Selection
from graph.store.protocol import Store
from nlu_models.annotation import Annotation
from nlu_models.normalise import fold

MOST_READ = 2000
CAUSE_KEY_PREFIX = "cause:"
_CAUSE_ID = re.compile("c([0-9]{1,18})")


class Advisor:
    def __init__(self, index: Index, store: Store, models: Models = NO_MODELS) -> None:
        self._store = store
        self._chooser = Chooser(index, models)
        self._picker = self._chooser.picker
        self.shelf = Shelf(store, index.causes, index.exhibits.numbers.tolist())
        self._citer = Citer(self.shelf, self._chooser.analyser, index.overview.holding)
        self.predict = self._chooser.predict
        self.case_count = index.overview.case_count
        self.directory = index.overview.directory
        self.directory_within = lru_cache(64)(self.directory.within)
        # Several steps of one turn ask this of its message.
        self.assets_in = lru_cache(16)(AssetFinder(self.directory.assets, self._chooser.annotate).find)
        self._get_renamed_asset_finder = lru_cache(64)(self._build_renamed_asset_finder)
        self.locate_terms = lru_cache(1000)(self._chooser.locate_terms)

    def cases_in(self, workshops: frozenset[str]) -> int:
        """Of the solved cases that the index holds."""
        return int(self._picker.counted(workshops).sum())

    def find_visible_assets(self, text: str, workshops: frozenset[str]) -> list[Mention]:
        """A mention of assets that have no case in `workshops` is returned with none, like an unknown id."""
        directory = self.directory_within(workshops)
        mentions = [
            Mention(each.start, each.end, tuple(directory.with_ids(asset.id for asset in each.assets)))
            for each in self.assets_in(text)
        ]
        return merge_mentions(mentions, self._get_renamed_asset_finder(workshops).find(text))

    def _build_renamed_asset_finder(self, workshops: frozenset[str]) -> AssetFinder:
        """For the assets whose name or model in `workshops` is not the site-wide one, as after a move."""
        visible = self.directory_within(workshops).assets
        pairs = zip(visible, self.directory.with_ids(asset.id for asset in visible), strict=True)
        renamed = [own for own, current in pairs if (own.name, own.model) != (current.name, current.model)]
        return AssetFinder(renamed, self._chooser.annotate)

    def get_cause_id(self, key: str, workshops: Workshops, fallback_case: int | None = None) -> str:
        """Return the public id of a cause node: the number of its first case in `workshops`.

        A node key holds the words of a case from any workshop, and a digest of it could be reversed with a word list.
        `fallback_case` is used where the index has no case of the cause. Without either, the result is empty.
        """
        number = self._picker.get_first_case(key, workshops) or fallback_case
        return f"c{number}" if number else ""

    def resolve_cause(self, cause_id: str, workshops: Workshops = None) -> str:
        """Return the node key for a result of `get_cause_id`, or "" if its case is not in `workshops`.

        Any other value is returned unchanged, since cards stored by earlier versions hold node keys.
        """
        if not (match := _CAUSE_ID.fullmatch(cause_id)):
            return cause_id
        file = self.shelf.files.of([number := int(match[1])]).get(number)
        if not file or (workshops is not None and file.stored.case.workshop not in workshops):
            return ""
        return next((key for key in file.words if key.startswith(CAUSE_KEY_PREFIX)), "")

    def filter_category(self, category: str | None, workshops: Workshops) -> str | None:
        """Return None for an inferred `category` that could only have been learned from other workshops' cases."""
        is_hidden = self.directory.categories and category not in self.directory_within(workshops).categories
        return None if workshops is not None and is_hidden else category

    def annotate(self, text: str) -> Annotation:
        """By the rules alone, which is quick."""
        return self._chooser.annotate(text)

    def diagnose(self, text: str, told: Told = NOTHING_TOLD, workshops: Workshops = None) -> Diagnosis:
        verdict = self._chooser.likely_causes(text, told, workshops)
        answers = self._citer.cite(verdict.choices, workshops)
        # The cited cases have the category in the asker's language.
        recorded = Counter(stored.case.category for answer in answers[:1] for stored in answer.cases)
        category = next((name for name, _ in recorded.most_common() if name), None)
        category = category or self.filter_category(verdict.category, workshops)
        return Diagnosis(verdict.question, answers, category, verdict.ask, verdict.predicted)

    def repairs(self, text: str, workshops: Workshops = None) -> tuple[Answer, ...]:
        """How the part that is asked about was mended before."""
        choices = self._chooser.causes_worked_on(self.annotate(text), workshops)
        return tuple(answer for answer in self._citer.cite(choices, workshops) if answer.repairs)

    def code(self, code: str, workshops: Workshops = None) -> CodeReport:
        if workshops is None:
            raised = self._store.cases_with_code(code)
            causes = [
                (cause.key, count, cases) for cause, count, cases in self._store.causes_of_code(code, MOST_ANSWERS)
            ]
        else:  # the store has them ranked only for the whole site
            tallies = self._store.figures.tally(Selection(codes=(code,), only={"workshop": tuple(workshops)}), "cause")
            raised = sum(tally.cases for tally in tallies)
            commonest = sorted((tally for tally in tallies if tally.key), key=lambda tally: (-tally.cases, tally.key))
            causes = [(tally.key, tally.cases, ()) for tally in commonest[:MOST_ANSWERS]]
        choices = [
            Choice(key, cases or tuple(self._picker.cases_of(key, workshops, code)[:MOST_CASES]), count=count)
            for key, count, cases in causes
        ]
        return CodeReport(
            code, tuple(self.get_code_meanings(code, workshops)), raised, self._citer.cite(choices, workshops)
        )

    def get_code_meanings(self, code: str, workshops: Workshops = None) -> list[Code]:
        """Return the code tables' rows, except those for a model that only other workshops have."""
        rows = self._store.code_meanings(code)
        if workshops is None or not rows:
            return rows
        hidden_models = set(map(fold, self.directory.models)) - set(map(fold, self.directory_within(workshops).models))
        return [row for row in rows if fold(row.model) not in hidden_models]

    def cases_of(self, cause: str, workshops: Workshops = None) -> list[int]:
        """The latest that the index holds, the latest first."""
        return self._picker.cases_of(cause, workshops)[:MOST_READ]

    def evidence(self, cause: str, most: int, workshops: Workshops = None) -> tuple[Evidence, Evidence] | None:
        """A cause's commonest symptoms, and its commonest repairs."""
        if workshops is None:
            found = [*self._store.symptoms([cause], most), *self._store.repairs([cause], most)]
            return (found[0], found[1]) if len(found) == 2 else None
        links = self._store.links(self.cases_of(cause, workshops))
        causes = _neighbours(links, "cause", 1)
        if not causes:
            return None
        node = causes[0].node
        return Evidence(node, _neighbours(links, "symptom", most)), Evidence(node, _neighbours(links, "repair", most))


def _neighbours(links: Sequence[Link], kind: Kind, most: int) -> tuple[Neighbour, ...]:
    """Counted and named from these links alone."""
    by_node = defaultdict(list)
    for link in links:
        if link.kind == kind:
            by_node[link.node].append(link)
    commonest = sorted(by_node.items(), key=lambda item: (-len(item[1]), item[0]))[:most]
    return tuple(
        Neighbour(Node(kind, key, own[-1].text, len(own)), len(own), tuple(link.case for link in own[-EXAMPLES:]))
        for key, own in commonest
    )
