"""The asset-hours that MTBF, availability and fault rate are computed over."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise

from graph.directory import Asset, Directory
from graph.history.log_profile import CaseRange
from graph.history.query import Query
from graph.labels import normalise_label
from graph.store.figure_columns import get_group_key
from graph.store.figures import Field
from nlu_models.values.periods.calendar import Period

_ALWAYS = Period(datetime.min, datetime.max)


class AssetHours:
    """The assets that a query is about, each with the time during which it was in the workshops asked about."""

    def __init__(self, query: Query, directory: Directory, workshops: frozenset[str] | None) -> None:
        """`workshops` are those that the asker is limited to."""
        is_asset, is_model, is_workshop = (_make_filter(query, field) for field in ("asset", "model", "workshop"))
        allowed = None if workshops is None else set(map(normalise_label, workshops))
        names = {normalise_label(name): name for name in directory.workshops}
        self._stays: dict[str, list[tuple[Asset, str, Period]]] = {}
        assets = (asset for asset in directory.assets if is_asset(normalise_label(asset.id)))
        for key, asset in _merge_spellings(assets, directory).items():
            if is_model(normalise_label(asset.model)):
                stays = _get_stays(asset, directory.profile.workshop_ranges.get(key, {}))
                self._stays[key] = [
                    (asset, names.get(workshop, workshop), period)
                    for workshop, period in stays
                    if is_workshop(workshop) and (allowed is None or workshop in allowed)
                ]
        self._asset_counts = Counter(period for stays in self._stays.values() for period in _get_periods(stays))

    def sum_hours(self, spans: Sequence[Period]) -> float:
        """Return the hours of `spans`, summed over the assets."""
        return sum(count * _sum_common_hours(period, spans) for period, count in self._asset_counts.items())

    def sum_hours_by(self, field: Field, spans: Sequence[Period]) -> dict[str, tuple[str, float]]:
        """Return the name and hours of each asset, model or workshop, by group key."""
        hours: dict[str, float] = defaultdict(float)
        for name, period in self._list_stays_by(field):
            hours[name] += _sum_common_hours(period, spans)
        groups: dict[str, tuple[str, float]] = {}
        for name in filter(None, hours):
            key = get_group_key(name)
            groups[key] = name, groups.get(key, ("", 0))[1] + hours[name]
        return groups

    def _list_stays_by(self, field: Field) -> Iterator[tuple[str, Period]]:
        for stays in self._stays.values():
            if field == "workshop":
                yield from ((workshop, period) for _, workshop, period in stays)
            elif stays:
                name = stays[0][0].id if field == "asset" else stays[0][0].model
                yield from ((name, period) for period in _get_periods(stays))


def _make_filter(query: Query, field: Field) -> Callable[[str], bool]:
    only = set(map(normalise_label, query.only[field])) if field in query.only else None
    without = set(map(normalise_label, query.without.get(field, ())))
    return lambda label: (only is None or label in only) and label not in without


def _merge_spellings(assets: Iterable[Asset], directory: Directory) -> dict[str, Asset]:
    """Return one asset for each normalised id, under the spelling that has the most cases."""
    merged: dict[str, Asset] = {}
    case_counts: Counter[str] = Counter()  # filled at the first id that has two spellings
    for asset in assets:
        if other := merged.get(key := normalise_label(asset.id)):
            for row in () if case_counts else directory.counts.assets:
                case_counts[row.id] += row.case_count
            asset = Asset(
                max(other.id, asset.id, key=case_counts.__getitem__),
                "",
                other.model or asset.model,
                other.workshop or asset.workshop,
            )
        merged[key] = asset
    return merged


def _get_stays(asset: Asset, ranges: dict[str, CaseRange]) -> list[tuple[str, Period]]:
    """Return each normalised workshop of `asset`, with the period during which the asset belongs to it.

    An asset moves at its first case in the new workshop. One whose cases alternate between workshops, as between
    a mechanical and an electrical work centre, belongs to each of them throughout.
    """
    if len(ranges) < 2:
        return [(next(iter(ranges), None) or normalise_label(asset.workshop), _ALWAYS)]
    workshops = sorted(ranges, key=ranges.__getitem__)
    if any(ranges[earlier].last >= ranges[later].first for earlier, later in pairwise(workshops)):
        return [(workshop, _ALWAYS) for workshop in workshops]
    boundaries = [_ALWAYS.start, *(ranges[workshop].first for workshop in workshops[1:]), _ALWAYS.end]
    return [(workshop, Period(*ends)) for workshop, ends in zip(workshops, pairwise(boundaries), strict=True)]


def _get_periods(stays: Iterable[tuple[Asset, str, Period]]) -> set[Period]:
    """The periods of one asset are equal or disjoint, so their set counts each hour once."""
    return {period for _, _, period in stays}


def _sum_common_hours(period: Period, spans: Sequence[Period]) -> float:
    return sum(common.hours for span in spans if (common := span.intersect(period)))
