"""The stored channels, gathered under the log's assets, each with its signal and the user's limits."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from actions.warnings.signals import concepts_of, in_words, words_of
from bot.readings.names import build_channel_keys, normalise_name, strip_unit
from bot.readings.store import Readings, Source
from bot.settings import Settings
from bot.settings.sensors import LimitSettings
from graph.advisor import Advisor
from graph.directory import Asset
from graph.site import Site

# At the end of a channel's name, "press" abbreviates the quantity. Elsewhere it is a machine.
_PRESSURE_ABBREVIATION_PATTERN = re.compile(r"(?<=\w )(press?|prs)(?=\s*([(\[].*)?$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Monitored:
    asset: Asset
    sources: tuple[Source, ...]  # all spellings of a channel have the name that was stored first
    aliases: Mapping[str, str] = field(default_factory=dict)  # from each stored spelling to that name


class Sensors:
    """Names are matched when readings are read, so it does not matter whether they or the log came first."""

    def __init__(self, site: Site, settings: Settings) -> None:
        self._advisor: Advisor = site.advisor()
        self._settings, self._readings = settings.warnings, Readings(settings.home)
        self._known = {asset.id: asset for asset in self._advisor.directory.assets}
        self._unlogged: dict[str, Asset] = {}
        self._annotate = cache(self._advisor.annotate)
        by_asset = defaultdict(list)
        for source in self._readings.sources():
            by_asset[self.asset(source.asset)].append(source)
        self.monitored = {asset.id: self._merge_spellings(asset, sources) for asset, sources in by_asset.items()}

    def asset(self, name: str) -> Asset:
        """The log's, however it is spelt, or else one that has only the first stored spelling of this name."""
        if name not in self._known:
            key = normalise_name(name)
            whole = [one.assets for one in self._advisor.assets_in(name) if one.end - one.start == len(name)]
            matches = list(whole[0]) if whole and len(whole[0]) == 1 else self._logged_by_key.get(key, [])
            is_logged = len(matches) == 1
            self._known[name] = matches[0] if is_logged else self._unlogged.setdefault(key, Asset(name, "", "", ""))
        return self._known[name]

    def is_logged(self, asset: Asset) -> bool:
        return asset in self._advisor.directory.assets

    def signals(self, asset: str) -> dict[str, str]:
        sources = self.monitored[asset].sources if asset in self.monitored else ()
        return {source.name: self._signal(asset, source.name) for source in sources}

    def limits(self, asset: str, from_chat: Mapping[str, LimitSettings]) -> dict[str, LimitSettings]:
        """Side by side, those from chat win over the asset's, its model's and then those for "*"."""
        given = [(channel, limit) for _, channel, limit in self.settings_for(asset)]
        given += [(channel, limit) for name, limit in from_chat.items() for channel in self.find_named(asset, name)]
        limits: dict[str, LimitSettings] = {}
        for channel, limit in given:
            limits[channel] = limits.get(channel, limit).model_copy(update=limit.model_dump(exclude_none=True))
        return limits

    def settings_for(self, asset: str) -> Iterator[tuple[tuple[str, str], str, LimitSettings]]:
        """Each limit in the settings that applies, the widest first: where it stands, and its channel."""
        limits, model = self._settings.limits, normalise_name(self.asset(asset).model)
        owners = [name for name in limits if name == "*"] + [name for name in limits if normalise_name(name) == model]
        for owner in owners + [name for name in limits if self.asset(name).id == asset]:
            for name in sorted(limits[owner], key=lambda name: self._get_specificity(asset, name)):
                yield from (((owner, name), channel, limits[owner][name]) for channel in self.channels(asset, name))

    def channels(self, asset: str, name: str) -> list[str]:
        """Those of that name, or else those that measure that signal, or else a narrower one of the same part."""
        if named := self.find_named(asset, name):
            return named
        concepts, signals = self.concepts(in_words(name)), self.signals(asset)
        measured = {channel: self.concepts(signal) for channel, signal in signals.items()}
        exact = [channel for channel, own in measured.items() if concepts and own == concepts]
        if exact or len(words := words_of(concepts)) < 2:
            return exact
        return [channel for channel, own in measured.items() if words_of(own)[-len(words) :] == words]

    def find_named(self, asset: str, name: str) -> list[str]:
        """Return the channels of `asset` that have `name`, another spelling of it, or a synonym of all of it."""
        aliases = self.monitored[asset].aliases if asset in self.monitored else {}
        keys, concepts = build_channel_keys([*aliases, name]), self._get_exact_concepts(name)
        channels = (
            channel
            for alias, channel in aliases.items()
            if keys[alias] == keys[name] or (concepts and self._get_exact_concepts(alias) == concepts)
        )
        return list(dict.fromkeys(channels))

    def concepts(self, signal: str) -> tuple[str, ...]:
        return concepts_of(self._annotate(signal))

    @cached_property
    def _logged_by_key(self) -> dict[str, list[Asset]]:
        assets = defaultdict(list)
        for asset in self._advisor.directory.assets:
            assets[normalise_name(asset.id)].append(asset)
        return assets

    def _get_specificity(self, asset: str, name: str) -> tuple[bool, int]:
        """Return a sort key that puts a channel's own name after a signal, and a narrow signal after a wide one."""
        return bool(self.find_named(asset, name)), len(words_of(self.concepts(in_words(name))))

    def _merge_spellings(self, asset: Asset, sources: Sequence[Source]) -> Monitored:
        """Synonyms, such as bearing_temp and 轴承温度, are one channel unless their readings overlap in time."""
        keys = build_channel_keys(source.name for source in sources)
        groups: dict[str, list[Source]] = defaultdict(list)
        for source in sources:
            groups[keys[source.name]].append(source)
        aliases: dict[str, str] = {}
        by_concepts: dict[tuple[str, ...], list[Source]] = {}
        for group in groups.values():
            concepts = self._get_exact_concepts(group[0].name) if len(groups) > 1 else ()
            earlier = by_concepts.setdefault(concepts, []) if concepts else []
            is_separate = bool(earlier) and self._have_overlap(earlier, group)
            if not is_separate:
                earlier += group
            aliases |= {source.name: (group if is_separate else earlier)[0].name for source in group}
        return Monitored(asset, tuple(source._replace(name=aliases[source.name]) for source in sources), aliases)

    def _have_overlap(self, *groups: Sequence[Source]) -> bool:
        ranges = [[time for source in group for time in self._readings.get_time_range(source.id)] for group in groups]
        return max(map(min, ranges)) <= min(map(max, ranges))

    def _get_exact_concepts(self, name: str) -> tuple[str, ...]:
        """Return the concepts of `name` if it is one signal and nothing more: not for "bearing temp 2"."""
        signal = in_words(name)
        spans = self._annotate(signal).spans
        return spans[0].concepts if len(spans) == 1 and spans[0].label == "signal" and spans[0].text == signal else ()

    def _signal(self, asset: str, channel: str) -> str:
        signal = _PRESSURE_ABBREVIATION_PATTERN.sub("pressure", in_words(channel))
        keys = {normalise_name(channel), normalise_name(strip_unit(channel))}
        for key, given in sorted(self._settings.signals.items(), key=lambda item: len(item[0])):
            owner, _, name = key.partition("/")
            if normalise_name(key) in keys or (normalise_name(name) in keys and self.asset(owner).id == asset):
                signal = given
        return signal or channel
