"""Trained forecasts, in numbered folders. The latest serves."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from forecast.forecasting import Forecaster

log = logging.getLogger(__name__)

KEPT = 3


def versions(home: Path) -> list[Path]:
    return sorted((path for path in (home / "forecasts").glob("*") if path.name.isdecimal()), key=lambda p: int(p.name))


@contextmanager
def new_version(home: Path) -> Iterator[Path]:
    """An empty folder. If it has been filled by the end, it becomes the latest version in one step."""
    root = home / "forecasts"
    root.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="unfinished-", dir=root) as draft:
        folder = Path(draft) / "version"
        folder.mkdir()
        yield folder
        if any(folder.iterdir()):
            with FileLock(root / "versions.lock"):
                earlier = versions(home)
                folder.rename(root / str(int(earlier[-1].name) + 1 if earlier else 1))
                for old in versions(home)[:-KEPT]:
                    shutil.rmtree(old)


def serving_forecaster(home: Path) -> Forecaster:
    latest = versions(home)[-1:]
    return _loaded(latest[0], latest[0].stat().st_mtime_ns) if latest else Forecaster()


@lru_cache(maxsize=1)
def _loaded(folder: Path, written: int) -> Forecaster:
    try:
        return Forecaster(folder)
    except Exception as error:  # ONNX Runtime's errors share no narrower class
        log.warning("The simple forecasts serve, as those in %s cannot be loaded: %s", folder, error)
        return Forecaster()
