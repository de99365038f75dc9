"""Workers and commands that share the index files, each with a `Site` of its own."""

import threading
from contextlib import ExitStack

import pytest

from bot.opening import open_site
from bot.settings import Settings
from graph import site as site_module
from graph import upkeep
from graph.site import Site
from nlu_models.errors import UserError
from tests.bot.plant import import_into
from tests.faults.rig import fan_log


@pytest.fixture
def opened(home):
    with ExitStack() as sites:
        yield lambda: sites.enter_context(open_site(Settings(home=home)))


def add_fans(site: Site, count: int) -> None:
    import_into(site, [fan_log(site.home / "fans.csv", count)])


def join_refreshes() -> None:
    for thread in threading.enumerate():
        if thread.name == "refresh":
            thread.join()


def test_an_index_that_is_removed_just_before_it_is_read_costs_no_build(opened, monkeypatch):
    worker, other, load = opened(), opened(), site_module.load_archive

    def load_too_late(kind, path):
        monkeypatch.setattr(site_module, "load_archive", load)
        add_fans(other, 1)
        add_fans(other, 2)
        assert not path.exists()
        return load(kind, path)

    monkeypatch.setattr(site_module, "load_archive", load_too_late)
    monkeypatch.setattr(worker, "refresh", lambda: pytest.fail("it would wait for whoever is writing"))
    assert worker.advisor().case_count == 36


def test_a_question_does_not_wait_for_a_build_that_another_has_begun(opened):
    worker, other = opened(), opened()
    assert worker.advisor().case_count == 34
    add_fans(other, 2)
    (other.home / "vocabulary.toml").write_text('[parts]\nimpeller = ["whirligig"]\n')
    with other.change():
        assert worker.advisor().case_count == 34
    join_refreshes()
    assert worker.advisor().case_count == 36


def test_a_build_that_fails_aside_is_reported_and_tried_again(opened, monkeypatch):
    def fail(*_):
        raise UserError("no room")

    worker = opened()
    worker.advisor()
    add_fans(opened(), 2)
    for path in (worker.home / "index").iterdir():
        path.unlink()
    with monkeypatch.context() as patch:
        patch.setattr(upkeep, "save_index", fail)
        assert worker.advisor().case_count == 34
        join_refreshes()
    with pytest.raises(UserError, match="no room"):
        worker.advisor()
    join_refreshes()
    assert worker.advisor().case_count == 36
