"""Where a graph's index is kept: one file, named after its stamp."""

from pathlib import Path

from graph.archive import save_archive
from graph.index import Index, Workings
from nlu_models.errors import UserError


def index_path(home: Path, stamp: str) -> Path:
    return home / "index" / f"{stamp}.npz"


def save_index(index: Index, workings: Workings, path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        save_archive(path, index, workings)
    except OSError as error:
        raise UserError(
            f"Cannot write to {path.parent} ({error.strerror}). Nothing was changed. Mend that, and try again."
        ) from error
