"""What a log is about: its assets, and the names and dates that questions can filter by."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Self

from graph.case import Case
from graph.history.log_profile import LogProfile
from graph.history.work_types import is_preventive, is_reactive
from graph.label_counts import LabelCounts
from graph.labels import deduplicate_labels, normalise_label
from nlu_models.normalise import fold


@dataclass(frozen=True, slots=True)
class Asset:
    id: str  # its name, in a log that has no ids
    name: str
    model: str
    workshop: str


@dataclass(frozen=True)
class Directory:
    assets: tuple[Asset, ...] = ()  # by id
    workshops: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    work_types: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()  # the cells of the code column
    # Of the imported cases: a repair told in chat today does not show that the log is complete until today.
    first: datetime | None = None
    last: datetime | None = None
    has_cost: bool = False
    has_downtime: bool = False
    has_spares: bool = False
    profile: LogProfile = field(default_factory=LogProfile, repr=False, compare=False)
    # From the site's settings: whether each normalised work type is preventive.
    configured_work_types: dict[str, bool] = field(default_factory=dict, compare=False)
    counts: LabelCounts = field(default=LabelCounts(), repr=False)  # the source of the assets and labels above
    # Set by `within`: the assets that have cases in those workshops, but have since moved to another.
    former_asset_ids: frozenset[str] = frozenset()

    @cached_property
    def plain_ids(self) -> dict[str, str]:
        """Those that are all letters or all digits, by their folded form."""
        return {fold(asset.id): asset.id for asset in self.assets if asset.id.isalpha() or asset.id.isdigit()}

    @cached_property
    def preventive_work_types(self) -> tuple[str, ...]:
        return tuple(name for name in deduplicate_labels(self.work_types) if self._classify_work_type(name))

    @cached_property
    def unclassified_work_types(self) -> tuple[str, ...]:
        """Those that count as faults only because nothing says what they are, such as PM02."""
        return tuple(name for name in deduplicate_labels(self.work_types) if self._classify_work_type(name) is None)

    def _classify_work_type(self, name: str) -> bool | None:
        """Return whether `name` is preventive, by the settings, its wording, or its orders' plans and texts."""
        if (key := normalise_label(name)) in self.configured_work_types:
            return self.configured_work_types[key]
        if is_preventive(name) or is_reactive(name):
            return is_preventive(name)
        return True if self.profile.maintenance_plan_balance.get(key, 0) > 0 else None

    def adding(self, cases: Iterable[Case], removed: Collection[Case] = ()) -> Directory:
        """An asset has the latest name, model and workshop that were given for it. `cases` is iterated once."""
        first, last = self.first, self.last
        has_cost, has_downtime = self.has_cost, self.has_downtime
        has_spares, profile = self.has_spares, self.profile.copy()
        for case in removed:
            profile.count_case(case, -1)

        def scan_cases() -> Iterator[Case]:
            nonlocal first, last, has_cost, has_downtime, has_spares
            for case in cases:
                yield case
                profile.count_case(case, 1)
                if case.recorded_by:
                    continue
                if date := case.date:
                    first, last = min(first or date, date), max(last or date, date)
                has_spares |= bool(case.spares)
                has_cost |= case.cost is not None
                has_downtime |= case.downtime_hours is not None

        return replace(
            self._apply_counts(self.counts.update(scan_cases(), removed)),
            first=first,
            last=last,
            has_cost=has_cost,
            has_downtime=has_downtime,
            has_spares=has_spares,
            profile=profile,
        )

    def with_ids(self, ids: Iterable[str]) -> list[Asset]:
        """Those of them that there are."""
        places = ((id, bisect_left(self.assets, id, key=lambda asset: asset.id)) for id in ids)
        return [asset for id, place in places for asset in self.assets[place : place + 1] if asset.id == id]

    def within(self, workshops: frozenset[str] | None) -> Self:
        """Return the assets and labels as the cases of `workshops` give them. Dates and flags stay site-wide."""
        if workshops is None:
            return self
        visible = self._apply_counts(self.counts.filter_workshops(workshops))
        current = self.with_ids(asset.id for asset in visible.assets)
        former_ids = frozenset(asset.id for asset in current if asset.workshop not in visible.workshops)
        return replace(visible, former_asset_ids=former_ids)

    def _apply_counts(self, counts: LabelCounts) -> Self:
        assets: dict[str, Asset] = {}
        for row in counts.assets:
            old = assets.get(row.id) or row
            assets[row.id] = Asset(row.id, row.name or old.name, row.model or old.model, row.workshop or old.workshop)
        return replace(
            self,
            counts=counts,
            assets=tuple(assets[id] for id in sorted(assets)),
            workshops=counts.list_labels("workshop"),
            models=counts.list_labels("model"),
            categories=counts.list_labels("category"),
            work_types=counts.list_labels("work_type"),
            codes=counts.list_labels("code"),
        )
