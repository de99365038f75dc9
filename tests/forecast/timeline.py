"""One asset's made-up readings, watched on a clock that the test moves."""

from dataclasses import dataclass, field

import numpy as np

from forecast.baseline import Baseline, learn_baseline
from forecast.forecasting import HISTORY, Forecast, Forecaster
from forecast.series import Series, regularise
from forecast.warnings.findings import Assessment, assess
from forecast.warnings.lifecycle import step
from forecast.warnings.state import AssetState, Change, Limits

START = 1_700_000_040.0
MINUTE = 60.0


def noise(count: int, level: float = 50.0, deviation: float = 0.5, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).normal(level, deviation, count)


def minutes(count: int) -> np.ndarray:
    return START + MINUTE * np.arange(count)


def series_of(**columns: np.ndarray) -> Series:
    return regularise({name: (minutes(len(values)), values) for name, values in columns.items()})


@dataclass
class Timeline:
    limits: dict[str, Limits] = field(default_factory=dict)
    forecaster: Forecaster = field(default_factory=Forecaster)
    baseline: Baseline | None = None
    state: AssetState = field(default_factory=lambda: AssetState(asset="P-1"))
    readings: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    now: float = START
    forecast: Forecast | None = None
    seen: Assessment | None = None

    def learn(self, **columns: np.ndarray) -> Timeline:
        for row in zip(*columns.values(), strict=True):
            self._read(dict(zip(columns, row, strict=True)))
        self.baseline = learn_baseline(self._series())
        return self

    def run(self, every: int = 1, **columns: np.ndarray | list[float]) -> list[str]:
        """A reading a minute. Gives the kinds of the changes."""
        kinds = []
        for at, row in enumerate(zip(*columns.values(), strict=True), 1):
            self._read(dict(zip(columns, row, strict=True)))
            kinds += self.wait(0) if at % every == 0 else []
        return kinds

    def wait(self, count: float) -> list[str]:
        self.now += count * MINUTE
        series = self._series()
        self.forecast = self.forecaster.forecast({"P-1": series}, {"P-1": self.baseline})["P-1"]
        self.seen = assess(series, self.forecast, self.baseline, self.limits)
        self.state, changes = step(self.state, self.seen, self.now)
        self.changes += changes
        return [change.kind for change in changes]

    def _read(self, row: dict[str, float]) -> None:
        self.now += MINUTE
        for name, value in row.items():
            self.readings.setdefault(name, []).append((self.now, value))

    def _series(self) -> Series:
        oldest = self.now - HISTORY * MINUTE
        recent = {name: np.array(pairs).T for name, pairs in self.readings.items()}
        return regularise({name: (t[t > oldest], v[t > oldest]) for name, (t, v) in recent.items()}, MINUTE)
