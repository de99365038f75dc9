from contextlib import closing

import pytest

from graph.site import Site
from graph.store.sqlite import SqliteStore


@pytest.fixture
def site(tmp_path):
    with closing(SqliteStore(tmp_path / "site.db")) as store:
        yield Site(store, tmp_path)
