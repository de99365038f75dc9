"""Trains the forecasts from the stored readings, with the log's faults as known failures."""

import time
from collections.abc import Callable

from bot.readings.store import Readings
from bot.settings import Settings
from bot.watch.examining import LEARNED_ROWS, series_of
from bot.watch.faults import failures
from bot.watch.sensors import Sensors
from bot.watch.versions import new_version
from forecast.training.train import Trial, train_forecasts
from graph.site import Site


def train_site_forecasts(
    site: Site, settings: Settings, progress: Callable[[str, float], None], seed: int
) -> list[Trial]:
    """A running server takes them up with each asset's next reading. With too few readings there are no trials."""
    now, readings, monitored = time.time(), Readings(settings.home), Sensors(site, settings).monitored
    series = {id: series_of(readings, each, now, LEARNED_ROWS) for id, each in monitored.items()}
    known = {id: [start for start, _ in failures(site, id, now, settings.zone)] for id in series}
    with new_version(settings.home) as folder:
        return train_forecasts(series, folder, known, progress, seed)
