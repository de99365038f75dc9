from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from graph.importing import importer
from graph.store.sqlite import SqliteStore
from tests.importing.desk import Desk


@pytest.fixture(params=["small site", "large site"])
def desk(tmp_path: Path, request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator[Desk]:
    if request.param == "large site":
        monkeypatch.setattr(importer, "MANY_CASES", 0)
    with closing(SqliteStore(tmp_path / "faultbot.db")) as store:
        yield Desk(store, tmp_path)
