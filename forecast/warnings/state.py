"""What is remembered of an asset's warnings. All of it goes to JSON and back."""

from typing import Literal

from pydantic import BaseModel

from forecast.forecasting import Method

Direction = Literal["up", "down"]
ChangeKind = Literal["opened", "worsened", "breached", "escalated", "cleared", "silent", "heard"]

SIGNS: dict[Direction, int] = {"up": 1, "down": -1}


class Limits(BaseModel, frozen=True, allow_inf_nan=False):
    """The user's own, for one channel."""

    low: float | None = None
    high: float | None = None


class Finding(BaseModel, frozen=True):
    """Something wrong with one channel."""

    channel: str
    kind: Literal["limit", "departure", "wear"]
    direction: Direction
    time: float
    reading: float
    method: Method
    strength: float  # 1 where it becomes enough to open a warning; a weaker one only keeps a warning open
    limit: float | None = None
    own_limit: bool = False
    reaches_at: float | None = None  # equal to `time` if the limit has been passed; of wear, the expected failure
    expected: float | None = None  # of a departure: what the channel should read
    breached: bool = False  # raw readings have stayed past the site's own limit

    @property
    def rank(self) -> tuple[bool, bool, bool, int, float]:
        """The greatest tells most."""
        firm = self.strength >= 1
        return (
            firm,
            self.breached,
            self.own_limit and self.kind == "limit",
            ("departure", "limit", "wear").index(self.kind),
            self.strength,
        )


class SensorWarning(BaseModel, frozen=True):
    id: str
    asset: str
    opened_at: float
    finding: Finding  # the most telling one, as it last stood
    channels: tuple[str, ...]
    grew_at: float  # when a channel last joined, by the readings' clock
    calm_since: float | None = None  # likewise
    own_limit_told: bool = False
    unannounced_breach: Finding | None = None  # held back by a mute, if its channel is in muted_breaches
    announced: bool = False  # a mute holds back the "opened" change
    acknowledged_by: str | None = None
    escalated: bool = False
    verdict: Literal["real", "false"] | None = None
    cleared_at: float | None = None


class Pulse(BaseModel, frozen=True):
    """When a channel was last read, and how many seconds usually lie between its readings."""

    time: float
    spacing: float


class AssetState(BaseModel, frozen=True):
    asset: str
    open: tuple[SensorWarning, ...] = ()
    closed: tuple[SensorWarning, ...] = ()  # the latest few, which can still be marked
    pending: dict[str, float] = {}  # since when each channel has had a finding that is not yet a warning
    breach_times: dict[str, float] = {}  # the last reading handled, by Breach.key
    pulses: dict[str, Pulse] = {}
    silent: tuple[str, ...] = ()
    off: bool = False
    muted_until: float = 0.0
    muted_breaches: tuple[str, ...] = ()  # channels whose breach was pushed before or during the current mute


class Change(BaseModel, frozen=True):
    id: str  # the same for whoever steps the same state, so it can be an outbox key
    kind: ChangeKind
    asset: str
    time: float
    channels: tuple[str, ...]
    warning: SensorWarning | None = None  # None for "silent" and "heard"
    muted: bool = False  # to be recorded, and not pushed
