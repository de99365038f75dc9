"""Making a backup."""

import io
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from bot.backup import layout
from bot.backup.layout import Manifest, Table
from bot.backup.site_settings import SiteSettings
from bot.settings import Settings
from graph.building.progress import Progress, silent
from graph.case import StoredCase
from graph.site import Site
from nlu_models.errors import UserError

_BUFFER_BYTES = 1 << 20


def back_up(site: Site, settings: Settings, path: Path, progress: Progress = silent) -> Manifest:
    _check_target(path)
    _check_restorable(site)
    store, home, count = site.store, site.home, 0

    def counted(cases: Iterable[tuple[int, StoredCase]]) -> Iterator[tuple[int, StoredCase]]:
        nonlocal count
        for row in cases:
            count += not row[0]
            yield row

    with _new_archive(path) as (archive, scratch):
        progress("Saving cases", 0, 1)
        # It changes nothing, but holds other changes back, so that the cases and the ledger agree.
        with store.change() as change:
            if not layout.has_data(change.imports(), change.last_case_number(), store.ledger, home):
                raise UserError(f"The site in {home} is empty, so there is nothing to back up. Check FAULTBOT_HOME.")
            contents = change.contents()
            _write(archive, layout.LEDGER, layout.kept_entries(store.ledger))
            _write(archive, layout.IMPORTS, contents.imports)
            _write(archive, layout.CODES, contents.codes)
            _write(archive, layout.CASES, counted(contents.cases))
        progress("Saving files", 0, 1)
        files = []
        for name in layout.kept_files(home):
            source = _still_copy(home / name, scratch) if name == layout.READINGS else home / name
            archive.write(source, layout.FILES + name)
            files.append(name)
        manifest = Manifest(
            format=layout.FORMAT_VERSION,
            made=datetime.now(settings.zone).replace(microsecond=0),
            cases=count,
            next_import=contents.next_import,
            files=files,
            settings=SiteSettings.of(settings),
        )
        archive.writestr(layout.MANIFEST, manifest.model_dump_json(indent=2, exclude_defaults=True))
    return manifest


def _check_target(path: Path) -> None:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file, such as {path / 'site.zip'}")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}. Make it first.")
    if path.exists() and not _may_be_replaced(path):
        raise UserError(f"{path} exists and is not a backup, so it was left alone. Choose another name.")


def _check_restorable(site: Site) -> None:
    """A restore builds the graph with these."""
    try:
        site.terms()
        site.models()
    except UserError as error:
        raise UserError(f"No backup was made, since it could not be restored. {error}") from error


def _may_be_replaced(path: Path) -> bool:
    if not path.is_file():  # a device or a pipe
        return False
    with suppress(BadZipFile), ZipFile(path) as archive:
        return layout.MANIFEST in archive.namelist()
    return not path.stat().st_size


@contextmanager
def _new_archive(path: Path) -> Iterator[tuple[ZipFile, Path]]:
    """With a scratch folder. The archive gets its name only once it is whole and on disk."""
    path = path.resolve()
    with TemporaryDirectory(prefix="unfinished-backup-", dir=path.parent) as scratch:
        draft = Path(scratch) / "draft"
        draft.touch(0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                yield archive, Path(scratch)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def _write[T](archive: ZipFile, table: Table[T], rows: Iterable[T]) -> None:
    with io.BufferedWriter(archive.open(table.name, "w", force_zip64=True), _BUFFER_BYTES) as lines:
        lines.writelines(table.row.dump_json(row, exclude_defaults=True) + b"\n" for row in rows)


def _still_copy(database: Path, scratch: Path) -> Path:
    """The file itself may be in the middle of a write."""
    copy = scratch / database.name
    try:
        with closing(sqlite3.connect(database, timeout=30)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
    except sqlite3.Error as error:
        raise UserError(f"Cannot copy {database} ({error}). No backup was made.") from error
    return copy
