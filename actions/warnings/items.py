"""What the actions are told of sensors, warnings and subscriptions."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from graph.directory import Asset
from graph.labels import normalise_label

if TYPE_CHECKING:  # a site without sensors never loads these
    from forecast.forecasting import ChannelForecast
    from forecast.warnings.state import Finding, SensorWarning

Side = Literal["low", "high"]


@dataclass(frozen=True, slots=True)
class Repeat:
    """A fault that keeps returning on an asset."""

    id: str
    cause: str
    cases: tuple[int, ...]  # the latest first
    opened_at: float
    acknowledged_by: str | None = None
    verdict: Literal["real", "false"] | None = None
    cleared_at: float | None = None


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning of either kind, under the number that people call it by."""

    number: int  # 0 until a server has raised it
    asset: Asset
    about: SensorWarning | Repeat
    muted_until: float = 0


@dataclass(frozen=True, slots=True)
class Silence:
    asset: Asset
    channels: tuple[str, ...]
    since: float


class Limit(NamedTuple):
    value: float
    own: bool  # the user's, and not learned


@dataclass(frozen=True, slots=True)
class Outlook:
    """One channel's latest readings, and where they are heading."""

    channel: str
    times: list[float]
    values: list[float | None]  # the last is a reading
    limits: dict[Side, Limit]
    ahead: ChannelForecast | None
    finding: Finding | None
    off: bool
    stale: bool


class Place(NamedTuple):
    """What a subscription is to."""

    kind: Literal["all", "workshop", "asset"]
    name: str = ""

    def holds(self, asset: Asset) -> bool:
        if self.kind == "workshop":
            return normalise_label(self.name) == normalise_label(asset.workshop)
        return self.kind == "all" or self.name == asset.id


EVERYWHERE = Place("all")
