import os
from pathlib import Path

import pytest

from tests.delivery.server import plant_in


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch) -> None:
    for name in [name for name in os.environ if name.startswith("FAULTBOT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FAULTBOT_LANGUAGE", "en")


@pytest.fixture
def home(tmp_path, _own_settings) -> Path:
    """A data folder with the small plant in it."""
    plant_in(tmp_path)
    return tmp_path
