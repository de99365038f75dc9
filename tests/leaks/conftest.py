import os
from contextlib import closing

import pytest

from graph.site import Site
from tests.bot.plant import desks_of


@pytest.fixture(autouse=True)
def _clear_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("FAULTBOT_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def desks(store, tmp_path):
    """An empty site, on each store."""
    opened = desks_of(Site(store, tmp_path), timezone="UTC", warnings={"limits": {"*": {"temperature": {"high": 60}}}})
    with closing(opened.state):
        yield opened
