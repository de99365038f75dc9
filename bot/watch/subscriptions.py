"""Which chats get which warnings. Each subscription lasts only as long as the rights of whoever made it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from actions.asker import Asker, Role
from actions.warnings.items import Place
from actions.wording import Language
from bot.message import Message
from bot.people import People
from graph.directory import Asset
from graph.store.ledger import Entry, Ledger

_KIND = "subscription"


@dataclass(frozen=True, slots=True)
class Subscription:
    chat: str
    place: Place
    by: str
    had_role: bool
    language: Language


class Subscriptions:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._people = ledger, People(ledger)

    def all(self) -> list[Subscription]:
        return [each for entry in self._ledger.all(_KIND).values() for each in _listed(entry)]

    def of(self, chat: str) -> list[Subscription]:
        return _listed(self._ledger.get(_KIND, chat))

    def add(self, asker: Asker, places: Sequence[Place], language: Language) -> None:
        had_role = asker.role >= Role.TECHNICIAN
        added = [Subscription(asker.chat, place, asker.person, had_role, language) for place in places]

        def with_them(entry: Entry | None) -> Entry | None:
            return _entry([old for old in _listed(entry) if old.by != asker.person or old.place not in places] + added)

        self._ledger.update(_KIND, asker.chat, with_them)

    def remove(self, chat: str, gone: Sequence[Subscription]) -> None:
        self._ledger.update(_KIND, chat, lambda entry: _entry([old for old in _listed(entry) if old not in gone]))

    def least_role(self, in_group: bool) -> Role:
        """No chat service says reliably who is in a group. Where that matters, a supervisor has to vouch for it."""
        return Role.SUPERVISOR if in_group and self._people.has_limits() else Role.COLLEAGUE

    def holder(self, subscription: Subscription) -> Asker | None:
        """Whose rights it has now. None once they are not enough."""
        asker = self._people.asker(Message(subscription.by, subscription.chat, ""))
        least = max(self.least_role(asker.in_group), Role.TECHNICIAN if subscription.had_role else Role.COLLEAGUE)
        return asker if asker.role >= least else None

    def readers(self, asset: Asset, resolve_asset: Callable[[str], Asset]) -> list[tuple[Asker, Language]]:
        """One for each chat that is to hear of the asset, under any name that `resolve_asset` maps to it."""
        readers = {}
        for each in self.all():
            is_covered = (
                resolve_asset(each.place.name) == asset if each.place.kind == "asset" else each.place.holds(asset)
            )
            if is_covered and (asker := self.holder(each)) and asker.sees(asset.workshop):
                if asker.in_group and self._people.has_limits():  # the evidence must not come from other workshops
                    asker = Asker(asker.person, asker.chat, asker.role, frozenset({asset.workshop}))
                readers[each.chat] = asker, each.language
        return list(readers.values())


def _listed(entry: Entry | None) -> list[Subscription]:
    return [Subscription(**each | {"place": Place(*each["place"])}) for each in entry["all"]] if entry else []


def _entry(subscriptions: list[Subscription]) -> Entry | None:
    return {"all": [asdict(each) for each in subscriptions]} if subscriptions else None
