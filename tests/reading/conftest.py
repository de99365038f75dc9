from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from graph.reading.logs import LogFile, ReadOptions, read_log


@pytest.fixture
def read(tmp_path: Path) -> Callable[..., LogFile]:
    """Saves a file's content and reads it back. Keywords other than the name are ReadOptions."""

    def save_and_read(content: str | bytes, name: str = "log.csv", **options: Any) -> LogFile:
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_log(path, ReadOptions(**options))

    return save_and_read
