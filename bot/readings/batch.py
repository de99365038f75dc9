"""Readings on their way in, from any source. Those that cannot be right are counted, and the rest are kept."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from bot.readings.store import Point, Readings
from bot.settings import Settings
from forecast.cleaning import is_reading

LONGEST_NAME = 100
CLOCK_SKEW = 300  # seconds that a sender's clock may run ahead
SWITCH_VALUES = dict.fromkeys(("true", "on", "yes", "running", "开", "是", "运行"), 1.0) | dict.fromkeys(
    ("false", "off", "no", "stopped", "关", "否", "停机", "停止"), 0.0
)

_YEAR_1990 = 631_152_000  # anything earlier comes from a clock that was never set


class Batch:
    def __init__(self, settings: Settings, now: float) -> None:
        self.settings, self.now = settings, now
        self.points: dict[tuple[str, str], list[Point]] = defaultdict(list)
        self.refused: Counter[str] = Counter()  # by reason
        self.accepted = 0

    def add(self, asset: str, channel: str, times: Iterable[float], values: Iterable[float]) -> None:
        when, read = np.fromiter(times, np.float64), np.fromiter(values, np.float64)
        names = _name(asset), _name(channel)
        if not all(names):
            self.refused[f"no asset or channel name of 1 to {LONGEST_NAME} printable characters"] += len(when)
            return
        faults = {
            "no readable time": ~np.isfinite(when),
            "dated in the future (check the sender's clock and time zone)": when > self.now + CLOCK_SKEW,
            "dated before 1990": when < _YEAR_1990,
            "not a number, or a code for 'no value' such as -9999": ~is_reading(read),
        }
        good = np.ones(len(when), dtype=bool)
        for reason, bad in faults.items():
            if count := int((bad & good).sum()):
                self.refused[reason] += count
                good &= ~bad
        if good.any():
            period = self.settings.warnings.thin_seconds
            seconds = (when[good] // period * period).astype(np.int64)
            self.points[names].extend(zip(seconds.tolist(), read[good].tolist(), strict=True))
            self.accepted += len(seconds)

    def save(self) -> int:
        """All or nothing, and on disk when it returns. Gives how many readings were new or different."""
        keep = self.settings.warnings.keep_readings
        latest = {names: sorted(dict(own).items())[-keep:] for names, own in self.points.items()}
        return Readings(self.settings.home).add(latest, keep) if latest else 0


def _name(given: str) -> str:
    name = " ".join(given.split())
    return name if len(name) <= LONGEST_NAME and name.isprintable() else ""
