from collections.abc import Iterator
from pathlib import Path

import pytest

from bot.opening import open_site
from bot.settings import Settings
from graph.site import Site
from tests.backup.sites import furnish, saved
from tests.bot.conftest import _without_the_developers_settings, empty_site, faultbot, start_server  # noqa: F401
from tests.bot.plant import HEADER, import_into, write_table


@pytest.fixture(scope="module")
def site(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Site]:
    """Tests share it, so they only read it."""
    with open_site(Settings(home=tmp_path_factory.mktemp("home"))) as opened:
        furnish(opened, tmp_path_factory.mktemp("logs"))
        yield opened


@pytest.fixture(scope="module")
def backup(site: Site, tmp_path_factory: pytest.TempPathFactory) -> Path:
    return saved(site, tmp_path_factory.mktemp("backups") / "备份 1.zip")


@pytest.fixture
def other_site(tmp_path: Path) -> Iterator[Site]:
    """It has some of the backup's files, lacks some, and has one more."""
    with open_site(Settings(home=tmp_path / "other")) as opened:
        (opened.home / "vocabulary.toml").write_text('[parts]\n"fan" = ["whirligig"]\n')
        (opened.home / "labels.jsonl").touch()
        rows = [(f"X-{n}", "2026-01-02", "F-01", "", "Fan noisy", "Blade bent", "Replaced blade", "") for n in (1, 2)]
        import_into(opened, [write_table(tmp_path / "fans.csv", [HEADER, *rows])])
        opened.store.ledger.put("token", "of the other site", {"person": "web:bo"})
        yield opened
