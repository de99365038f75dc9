"""The latest attempt to import that saved nothing, so that a bare `undo` does not take the import before it."""

from collections.abc import Sequence

from graph.store.protocol import Store
from nlu_models.errors import UserError

LEDGER_KIND = "import attempt"
_KEY = "latest"


def begin_attempt(store: Store, files: Sequence[str]) -> None:
    """Call before reading `files`, so that an import that is refused or interrupted is noted too."""
    if imports := store.imports():
        store.ledger.put(LEDGER_KIND, _KEY, {"files": list(files), "after_import": imports[-1].number})


def complete_attempt(store: Store) -> None:
    """Call once the attempt has saved an import."""
    store.ledger.delete(LEDGER_KIND, _KEY)


def check_latest_attempt_saved(store: Store) -> None:
    """Raise UserError if an attempt that changed nothing came after the latest import."""
    attempt, imports = store.ledger.get(LEDGER_KIND, _KEY), store.imports()
    if attempt and imports and attempt["after_import"] == (latest := imports[-1]).number:
        raise UserError(
            f"The last import ({', '.join(attempt['files'])}) changed nothing, so nothing was undone. "
            f"To undo import {latest.number} ({', '.join(latest.files)}), run: faultbot undo {latest.number}"
        )
