"""Restoring a backup. The old site answers until the new one is whole."""

from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import cast
from uuid import uuid4

from bot.backup import layout
from bot.backup.access import AccessReport, merge_ledgers
from bot.backup.archive import Archive
from bot.backup.swap import Swap
from graph.building.progress import Progress, silent
from graph.site import RESTORE_ENTRY, Site
from graph.store.ledger import Ledger
from graph.store.protocol import Change, Store
from graph.store.sqlite.ledger import SqliteLedger
from nlu_models.errors import UserError


def restore(
    archive: Archive,
    store: Store,
    home: Path,
    replace: bool = False,
    progress: Progress = silent,
    with_access: bool = False,
) -> AccessReport:
    swap = Swap(store, home)
    with swap.prepared(), store.change() as change:
        if not replace and layout.has_data(change.imports(), change.last_case_number(), store.ledger, home):
            raise UserError("This site already has data. To lose it and take the backup's instead, add --replace.")
        progress("Loading", 0, 1)
        archive.unpack_files(swap.new)
        change.replace_contents(archive.contents())
        with closing(SqliteLedger(swap.new / "ledger.db")) as ledger:
            ledger.replace_entries(archive.rows(layout.LEDGER))
            # The graph follows from the backup's vocabulary, models and merges, none of which is in place yet.
            Site(cast(Store, _Draft(change, ledger)), swap.new).refresh(progress)
            # The current ledger is read last, so that a token revoked during the build stays revoked.
            entries, report = merge_ledgers(ledger.entries(), store.ledger.entries(), with_access)
        entries.append((*RESTORE_ENTRY, {"id": uuid4().hex}))
        swap.exchange((*layout.SINGLE_FILES, *layout.FOLDERS, "index"), entries)
    return report


@dataclass(frozen=True)
class _Draft:
    """As much of a store as building a first graph takes."""

    _change: Change
    ledger: Ledger

    def change(self) -> AbstractContextManager[Change]:
        return nullcontext(self._change)

    def stamp(self) -> str:
        return ""
