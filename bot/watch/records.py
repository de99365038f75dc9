"""Each asset's warnings, in the ledger. A change and the push that tells of it are one write."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import BaseModel

from actions.warnings.items import Notice, Repeat
from bot.settings.sensors import LimitSettings
from forecast.warnings import handling
from forecast.warnings.state import AssetState, ChangeKind, SensorWarning
from graph.directory import Asset
from graph.store.ledger import Entry, Ledger

_KIND = "watch"


class Push(BaseModel, frozen=True):
    key: str
    kind: ChangeKind | Literal["returning"]
    time: float
    number: int = 0
    about: SensorWarning | Repeat | None = None  # None for a silence, and for its end
    channels: tuple[str, ...] = ()
    since: float = 0


class Record(BaseModel, frozen=True):
    state: AssetState
    repeats: tuple[Repeat, ...] = ()
    numbers: dict[str, int] = {}  # by the warning's id
    pushes: tuple[Push, ...] = ()  # not yet in the outbox
    limits: dict[str, LimitSettings] = {}  # set in chat
    seen_until: float = 0
    well_at: float = 0
    told_silent: tuple[str, ...] = ()
    told_silent_at: float = 0

    @property
    def warnings(self) -> tuple[SensorWarning | Repeat, ...]:
        return (*self.state.open, *self.state.closed, *self.repeats)

    def but(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def acknowledged(self, id: str, person: str) -> Self:
        if repeat := self._repeat(id):
            return self._with(replace(repeat, acknowledged_by=repeat.acknowledged_by or person))
        return self.but(state=handling.acknowledge(self.state, id, person))

    def marked(self, id: str, real: bool, now: float) -> Self:
        if repeat := self._repeat(id):
            return self._with(replace(repeat, verdict="real" if real else "false"))
        return self.but(state=handling.mark(self.state, id, real), well_at=0 if real else now)

    def muted(self, until: float) -> Self:
        return self.but(state=handling.mute(self.state, until))

    def notices(self, asset: Asset) -> list[Notice]:
        return [Notice(self.numbers.get(each.id, 0), asset, each, self.state.muted_until) for each in self.warnings]

    def _repeat(self, id: str) -> Repeat | None:
        return next((repeat for repeat in self.repeats if repeat.id == id), None)

    def _with(self, changed: Repeat) -> Self:
        return self.but(repeats=tuple(changed if repeat.id == changed.id else repeat for repeat in self.repeats))


class Records:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def all(self) -> dict[str, Record]:
        return {asset: _record(asset, entry) for asset, entry in self._ledger.all(_KIND).items()}

    def get(self, asset: str) -> Record:
        return _record(asset, self._ledger.get(_KIND, asset))

    def delete(self, asset: str) -> None:
        self._ledger.delete(_KIND, asset)

    def update(self, asset: str, change: Callable[[Record], Record]) -> Record:
        """Atomic, so `change` may be called more than once. New warnings, and their pushes, get their numbers here."""

        def changed(entry: Entry | None) -> Entry:
            new = change(_record(asset, entry))
            numbers = {w.id: new.numbers.get(w.id) or self._ledger.next_number("warning") for w in new.warnings}
            pushes = tuple(
                push.model_copy(update={"number": push.number or numbers[push.about.id]}) if push.about else push
                for push in new.pushes
            )
            return new.but(numbers=numbers, pushes=pushes).model_dump(mode="json")

        return _record(asset, self._ledger.update(_KIND, asset, changed))


def blank(asset: str) -> Record:
    return Record(state=AssetState(asset=asset))


def _record(asset: str, entry: Entry | None) -> Record:
    return Record.model_validate(entry) if entry else blank(asset)
