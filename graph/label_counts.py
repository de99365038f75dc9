"""Reference counts of the assets and labels that each workshop's cases mention."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from graph.case import Case
from graph.labels import normalise_label

LABEL_FIELDS = ("workshop", "model", "category", "work_type", "code")


class AssetRow(NamedTuple):
    """One distinct description of an asset in the log."""

    id: str
    name: str
    model: str
    workshop: str
    is_imported: bool
    case_count: int
    last_reported: datetime


class LabelRow(NamedTuple):
    workshop: str
    field: str  # one of LABEL_FIELDS
    label: str
    case_count: int


@dataclass(frozen=True)
class LabelCounts:
    # In ascending order of authority: imported rows follow rows recorded in chat, and later rows follow earlier ones.
    assets: tuple[AssetRow, ...] = ()
    labels: tuple[LabelRow, ...] = ()

    def update(self, added: Iterable[Case], removed: Iterable[Case] = ()) -> LabelCounts:
        """Return the counts after the change. A row is dropped when its last case is removed."""
        assets = {row[:5]: (row.case_count, row.last_reported) for row in self.assets}
        combinations: Counter[tuple[str, ...]] = Counter()
        for cases, step in ((removed, -1), (added, 1)):
            for case in cases:
                combinations[case.workshop, case.model, case.category, case.work_type, case.code] += step
                if asset_id := case.asset_id:
                    key = asset_id, case.asset_name, case.model, case.workshop, not case.recorded_by
                    count, last_reported = assets.pop(key, (0, datetime.min))  # reinserted, so that it wins a tie
                    if count + step > 0:
                        assets[key] = count + step, max(last_reported, case.date or datetime.min)
        labels = Counter({row[:3]: row.case_count for row in self.labels})
        for cells, count in combinations.items():
            for field, label in zip(LABEL_FIELDS, cells, strict=True):
                labels[cells[0], field, label] += count
        rows = (AssetRow(*key, *value) for key, value in assets.items())
        return LabelCounts(
            tuple(sorted(rows, key=lambda row: (row.is_imported, row.last_reported))),
            tuple(LabelRow(*key, count) for key, count in sorted(labels.items()) if count > 0 and key[2]),
        )

    def filter_workshops(self, workshops: frozenset[str]) -> LabelCounts:
        keys = set(map(normalise_label, workshops))
        return LabelCounts(
            tuple(row for row in self.assets if normalise_label(row.workshop) in keys),
            tuple(row for row in self.labels if normalise_label(row.workshop) in keys),
        )

    def list_labels(self, field: str) -> tuple[str, ...]:
        return tuple(sorted({row.label for row in self.labels if row.field == field}))
