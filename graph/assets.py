"""Finds the assets that a message means."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from graph.asset_ids import AssetIds
from graph.asset_kinds import AssetKinds
from graph.directory import Asset
from nlu_models.annotation import Annotation
from nlu_models.normalise import fold


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    assets: tuple[Asset, ...]  # several for a kind of machine; none for what looks like an asset but is not in the log


class AssetFinder:
    def __init__(self, assets: Sequence[Asset], annotate: Callable[[str], Annotation]) -> None:
        self._assets = assets
        self._annotate = annotate

    def find(self, text: str) -> list[Mention]:
        """In order and without overlaps. The longest wins, and then the name as the log writes it."""
        if not self._assets:
            return []
        by_id, ids, kinds = self._tables
        said, folded = self._annotate(text), fold(text)
        tagged = (span for span in said.spans if span.label == "asset" and not span.text.startswith("a "))
        exact = [(s.start, s.end, (by_id[s.concepts[0]],)) for s in tagged if s.concepts[0] in by_id]
        others = [span for span in said.spans if span.label in ("code", "model")]
        loose = [
            (start, end, assets)
            for start, end, assets in (*ids.find(text, folded), *kinds.find(folded, said))
            # The tagger takes any "alarm VM3" for a code, but it does know that CK6150 is a model.
            if not any(s.start < end and start < s.end and (s.label == "model" or not assets) for s in others)
        ]
        mentions: list[Mention] = []
        for start, end, assets in sorted(exact + loose, key=lambda found: (found[0], -found[1])):
            if mentions and start < mentions[-1].end:
                continue
            mention = Mention(start, end, assets)
            if (
                mentions
                and not folded[mentions[-1].end : start].strip(" (")
                and (one := _as_one(mentions[-1], mention))
            ):
                mentions[-1] = one
            else:
                mentions.append(mention)
        return mentions

    @cached_property
    def _tables(self) -> tuple[dict[str, Asset], AssetIds, AssetKinds]:
        return {asset.id: asset for asset in self._assets}, AssetIds(self._assets), AssetKinds(self._assets)


def merge_mentions(mentions: Sequence[Mention], others: Sequence[Mention]) -> list[Mention]:
    """Combine two finders' results for one text. Equal spans pool their assets; overlaps keep the first."""
    assets_by_span: dict[tuple[int, int], tuple[Asset, ...]] = {}
    for mention in (*mentions, *(other for other in others if other.assets)):
        span = mention.start, mention.end
        assets_by_span[span] = tuple(dict.fromkeys((*assets_by_span.get(span, ()), *mention.assets)))
    merged: list[Mention] = []
    for start, end in sorted(assets_by_span, key=lambda span: (span[0], -span[1])):
        if not merged or merged[-1].end <= start:
            merged.append(Mention(start, end, assets_by_span[start, end]))
    return merged


def _as_one(first: Mention, second: Mention) -> Mention | None:
    """As in "lathe CK-02", which is about that lathe alone."""
    narrow, wide = sorted((first.assets, second.assets), key=len)
    is_one = all(asset in wide for asset in narrow[:1]) and len(narrow) <= 1 and (narrow or len(wide) > 1)
    return Mention(first.start, second.end, narrow) if is_one else None
