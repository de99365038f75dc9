"""Processor time of one round in which every channel of a large plant has a new reading.

Run: python -m benchmarks.watching [ASSETS] [CHANNELS]
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bot.opening import open_desks
from bot.readings.batch import Batch
from bot.readings.store import Readings
from bot.settings import Settings
from bot.watch.watcher import Watcher

HISTORY, ROUNDS = 1000, 3


def main(assets: int = 200, channels: int = 5) -> None:
    noise, now = np.random.default_rng(0), time.time()
    with (
        TemporaryDirectory() as home,
        open_desks(Settings.model_construct(home=Path(home))) as desks,
        ThreadPoolExecutor(1) as arithmetic,  # a thread, so that its time can be told apart from the round's own
    ):

        def send(rows: int) -> None:
            batch = Batch(desks.settings, now)
            for asset, channel in np.ndindex(assets, channels):
                batch.add(f"M-{asset}", f"c{channel}", now - 60 * np.arange(rows), noise.normal(50, 1, rows))
            batch.save()

        send(HISTORY)
        watcher = Watcher(desks, arithmetic)
        while len(Readings(Path(home)).bases()) < assets:
            watcher.round(now)
        for _ in range(ROUNDS):
            now += 60
            send(1)
            own, both = time.thread_time(), time.process_time()
            watcher.round(now)
            own, both = time.thread_time() - own, time.process_time() - both
            print(f"{assets} assets of {channels} channels: {own:.2f} s in the server, {both - own:.2f} s beside it")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
