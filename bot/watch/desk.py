"""Fulfils actions.warnings.protocol.Watch, for one turn. Every right over sensors and warnings is checked here."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from actions.asker import Role
from actions.refusal import Refused, needs_role
from actions.warnings.items import EVERYWHERE, Notice, Outlook, Place, Side, Silence
from actions.wording import Language
from bot.settings.sensors import LimitSettings
from bot.watch.sensors import Sensors
from bot.watch.subscriptions import Subscription, Subscriptions
from bot.watch.visibility import restrict_asset, restrict_notice
from graph.directory import Asset

# The modules that load forecast/ are imported where they are used, so that a diagnosis never waits for them.
if TYPE_CHECKING:
    from bot.desks import SiteDesk
    from bot.watch.records import Record, Records

BEAT, BEAT_SECONDS = "watch round", 300
LOG_CHECKED = "watcher", "log"


class SiteWatch:
    def __init__(self, desk: SiteDesk) -> None:
        self._desk = desk
        self._desks, self._asker, self._settings = desk.desks, desk.asker, desk.desks.settings
        self._ledger = desk.desks.site.store.ledger
        self._subscriptions = Subscriptions(self._ledger)
        self.zone = self._settings.zone
        self.now = desk.now.replace(tzinfo=self.zone).timestamp()

    @property
    def is_private(self) -> bool:
        return self._asker.in_group and self._desks.people.has_limits()

    def is_running(self) -> bool:
        return self._desks.state.tally.age(BEAT, 1) < BEAT_SECONDS

    def assets(self) -> list[Asset]:
        return [self._get_asset(id) for id in sorted(self._sensors.monitored) if self._sees(id)]

    def signals(self, asset: str) -> dict[str, str]:
        return self._sensors.signals(asset) if self._sees(asset) else {}

    def outlooks(self, asset: str) -> list[Outlook]:
        from bot.watch.examining import Subject
        from bot.watch.outlooks import outlooks

        if not self.signals(asset):
            return []
        limits = self._sensors.limits(asset, self._records.get(asset).limits)
        subject = Subject(self._sensors.monitored[asset], limits, signals=self.signals(asset))
        return list(outlooks(subject, self._settings, self.now))

    def warnings(self, cleared: bool = False) -> list[Notice]:
        from bot.watch.faults import log_version, recent_groups, with_repeats
        from bot.watch.records import blank

        site, records = self._desks.site, self._records.all()
        if self._ledger.get(*LOG_CHECKED) != log_version(site, self.now):  # no server has looked at this log yet
            for id, groups in recent_groups(site, self.now, self.zone).items():
                known, least = records.get(id) or blank(id), self._settings.warnings.repeats
                records[id] = with_repeats(known, groups, self.now, self.zone, least)
        notices = [n for id, own in records.items() if self._sees(id) for n in own.notices(self._sensors.asset(id))]
        visible = filter(None, (restrict_notice(notice, self._desk) for notice in notices))
        shown = [notice for notice in visible if cleared or notice.about.cleared_at is None]
        return sorted(shown, key=lambda notice: (-notice.about.opened_at, -notice.number))

    def silences(self) -> list[Silence]:
        from bot.watch.stepping import last_heard

        states = [own.state for id, own in self._records.all().items() if own.state.silent and self._sees(id)]
        settings = self._settings.warnings
        return [Silence(self._get_asset(s.asset), s.silent, last_heard(s, s.silent, settings)) for s in states]

    def acknowledge(self, number: int) -> Notice:
        self._may_change(Role.COLLEAGUE)
        person = self._asker.name or self._asker.person
        return self._handle(number, lambda record, id: record.acknowledged(id, person))

    def mark(self, number: int, real: bool) -> Notice:
        self._may_change(Role.TECHNICIAN)
        return self._handle(number, lambda record, id: record.marked(id, real, self.now))

    def mute(self, asset: str, until: float) -> None:
        self._may_change(Role.TECHNICIAN, asset)
        self._records.update(asset, lambda record: record.muted(until))

    def set_limit(self, asset: str, channel: str, side: Side, value: float | None) -> None:
        self._may_change(Role.SUPERVISOR, asset)

        def with_limit(record: Record) -> Record:
            # A limit stored under another spelling of the channel is replaced too.
            names = {channel, *(name for name in record.limits if channel in self._sensors.find_named(asset, name))}
            limits = record.limits | {
                name: record.limits.get(name, LimitSettings()).model_copy(update={side: value}) for name in names
            }
            both = self._sensors.limits(asset, limits).get(channel, limits[channel])
            if both.low is not None and both.high is not None and both.low >= both.high:
                raise Refused("limit_crossed", low=f"{both.low:g}", high=f"{both.high:g}")
            return record.but(limits=limits)

        self._records.update(asset, with_limit)

    def subscriptions(self) -> list[Place]:
        active = (each.place for each in self._own() if self._subscriptions.holder(each))
        return list(dict.fromkeys(filter(self._sees_place, active)))

    def subscribe(self, places: Sequence[Place], language: Language) -> None:
        self._may_subscribe()
        if hidden := [place.name for place in places if not self._sees_place(place)]:
            raise Refused("asset_unknown", name=hidden[0])
        self._subscriptions.add(self._asker, places, language)

    def unsubscribe(self, places: Sequence[Place]) -> None:
        self._may_subscribe()
        gone = [each for each in self._own() if EVERYWHERE in places or each.place in places]
        self._subscriptions.remove(self._asker.chat, gone)

    @cached_property
    def _sensors(self) -> Sensors:
        return Sensors(self._desks.site, self._settings)

    @cached_property
    def _records(self) -> Records:
        from bot.watch.records import Records

        return Records(self._ledger)

    def _handle(self, number: int, change: Callable[[Record, str], Record]) -> Notice:
        found = next((notice for notice in self.warnings(cleared=True) if number and notice.number == number), None)
        if not found:
            raise Refused("warning_unknown", number=number)
        record = self._records.update(found.asset.id, lambda record: change(record, found.about.id))
        changed = next((notice for notice in record.notices(found.asset) if notice.number == number), found)
        return restrict_notice(changed, self._desk) or found

    def _own(self) -> list[Subscription]:
        """In a group, only those that the asker may know of."""
        listed = self._subscriptions.of(self._asker.chat)
        return [each for each in listed if not self._asker.in_group or self._sees_place(each.place)]

    def _get_asset(self, id: str) -> Asset:
        return restrict_asset(self._sensors.asset(id), self._desk)

    def _sees(self, asset: str) -> bool:
        return self._asker.sees(self._sensors.asset(asset).workshop)

    def _sees_place(self, place: Place) -> bool:
        return place == EVERYWHERE or (self._sees if place.kind == "asset" else self._asker.sees)(place.name)

    def _may_subscribe(self) -> None:
        self._may_change(Role.COLLEAGUE)
        if self._asker.role < self._subscriptions.least_role(self._asker.in_group):
            raise Refused("subscribe_group_needs_supervisor")

    def _may_change(self, role: Role, asset: str | None = None) -> None:
        if self._asker.role < role:
            raise Refused(needs_role(role))
        if asset and not self._sees(asset):
            raise Refused("asset_unknown", name=asset)
        if not self._asker.writes:
            raise Refused("warning_read_only")
