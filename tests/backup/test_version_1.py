"""A backup of the first format must restore for ever. version_1/ is one, unpacked."""

import shutil
from pathlib import Path

from actions.asker import Role
from bot.people import People
from graph.curation import curations
from graph.importing import undo
from tests.backup.sites import restore_into


def test_a_backup_of_version_1_restores(empty_site, tmp_path):
    site, store = empty_site, empty_site.store
    restore_into(site, Path(shutil.make_archive(str(tmp_path / "old"), "zip", Path(__file__).parent / "version_1")))
    assert site.advisor().case_count == 35
    assert store.cases([35])[0].case.recorded_by == "web:ann"
    assert store.code_meanings("E305")[0].meaning == "Drive overload"
    assert [(person.id, person.role) for person in People(store.ledger).all()] == [("web:ann", Role.SUPERVISOR)]
    assert [each.by for each in curations(site)] == ["web:ann"]
    assert (len(site.terms()), list(site.registry.versions())) == (1, [1])
    with site.change() as change:
        undo(change, 2)
    assert store.cases_labelled("WO-1")[0].case.cause == "Bearing worn"
