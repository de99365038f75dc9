"""Reading a backup, which may be damaged, or not ours at all."""

import io
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from bot.backup import layout
from bot.backup.layout import Manifest, Table
from graph.store.protocol import Contents
from graph.store.version import refuse_newer
from nlu_models.errors import UserError

_MOST_LINE_BYTES = 1 << 26  # of a row or of the manifest; far more than a cell may hold
# RuntimeError is a zip file with a password or an unknown method.
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, RuntimeError, OverflowError)


class Archive:
    def __init__(self, path: Path) -> None:
        """Checks every member against its checksum."""
        self._path = path
        self._file = path.open("rb")
        try:
            with self._explained(OSError):  # which is what a damaged offset gives
                self._zip = ZipFile(self._file)
                self.manifest = self._checked_manifest()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._file.close()

    def contents(self) -> Contents:
        imports = list(self.rows(layout.IMPORTS))
        return Contents(self.manifest.next_import, imports, self.rows(layout.CASES), self.rows(layout.CODES))

    def rows[T](self, table: Table[T]) -> Iterator[T]:
        with self._explained(), self._zip.open(table.name) as member:
            lines = io.BufferedReader(member)  # type: ignore[type-var]
            while line := lines.readline(_MOST_LINE_BYTES):
                yield table.row.validate_json(line)

    def unpack_files(self, folder: Path) -> None:
        needed = sum(self._zip.getinfo(layout.FILES + name).file_size for name in self.manifest.files)
        if needed > shutil.disk_usage(folder).free:
            raise UserError(f"The backup's files need {needed / 1e9:.1f} GB, and the data folder's disk has less free.")
        for name in self.manifest.files:
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            with self._zip.open(layout.FILES + name) as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
                target.flush()
                os.fsync(target.fileno())

    def _checked_manifest(self) -> Manifest:
        with self._zip.open(layout.MANIFEST) as member:
            fields = json.loads(member.read(_MOST_LINE_BYTES))
        refuse_newer(fields["format"], layout.FORMAT_VERSION, str(self._path))
        manifest = Manifest.model_validate(fields)
        expected = {layout.MANIFEST, *(table.name for table in layout.TABLES)}
        expected |= {layout.FILES + name for name in manifest.files if layout.is_kept(name)}
        names = {member.filename for member in self._zip.infolist() if not member.is_dir()}  # if it was zipped anew
        if strays := names - expected:
            raise UserError(f"{self._path} holds {min(strays)!r}, which has no place in a backup. Nothing was changed.")
        if names != expected or not all(map(layout.is_kept, manifest.files)) or self._zip.testzip():
            raise BadZipFile
        return manifest

    @contextmanager
    def _explained(self, *others: type[Exception]) -> Iterator[None]:
        damage: tuple[type[Exception], ...] = (*_DAMAGE, *others)
        try:
            yield
        except damage as error:
            raise UserError(f"{self._path} is damaged, or is not a faultbot backup. Nothing was changed.") from error
