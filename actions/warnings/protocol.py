"""What questions about sensors need from a site. A method that is not allowed raises Refused."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import Protocol

from actions.warnings.items import Notice, Outlook, Place, Side, Silence
from actions.wording import Language
from graph.directory import Asset


class Watch(Protocol):
    @property
    def zone(self) -> tzinfo: ...

    @property
    def now(self) -> float:
        """In seconds since 1970, as all times here are."""

    @property
    def is_private(self) -> bool:
        """Whether others in this chat may have fewer rights than the asker."""

    def is_running(self) -> bool:
        """Whether a server has looked at the readings lately."""

    def assets(self) -> list[Asset]:
        """Those with readings. One that the log lacks has only an id."""

    def signals(self, asset: str) -> dict[str, str]:
        """For each channel, what it measures, in words."""

    def outlooks(self, asset: str) -> list[Outlook]: ...

    def warnings(self, cleared: bool = False) -> list[Notice]:
        """The open ones, the latest first; with `cleared`, those that have lately cleared too."""

    def silences(self) -> list[Silence]: ...

    def acknowledge(self, number: int) -> Notice: ...

    def mark(self, number: int, real: bool) -> Notice: ...

    def mute(self, asset: str, until: float) -> None: ...

    def set_limit(self, asset: str, channel: str, side: Side, value: float | None) -> None: ...

    def subscriptions(self) -> list[Place]:
        """Of this chat."""

    def subscribe(self, places: Sequence[Place], language: Language) -> None: ...

    def unsubscribe(self, places: Sequence[Place]) -> None: ...
